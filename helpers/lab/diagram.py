"""The network from left to right, with each neuron's own answer drawn inside it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from helpers import plots
from helpers.lab.furniture import Box
from helpers.lab.network import Arrays
from helpers.lab.settings import Settings
from helpers.lab.ticks import minus

MOST_DRAWN, MAP_PIXELS = 8, 16
SMOOTH: dict[str, Any] = {"origin": "lower", "aspect": "auto", "interpolation": "bilinear"}
_GAP_PIXELS, _CURVE_POINTS = 2, 18
_WEIGHTS = [0.25, 0.5, 1, 2, 4]  # Between these, a link keeps its look.
_LINKS = [(0.5, 0.3), (0.6, 0.45), (0.75, 0.55), (1, 0.6), (1.4, 0.7), (2.1, 0.8)]  # Width, alpha.
_RED, _BLUE = (np.array(list(bytes.fromhex(each[1:]))) / 255 for each in (plots.RED, plots.BLUE))
_SHADES = 20  # Of each colour, from white up to three quarters of its strength.
_PALENESS = np.linspace(0.25, 1, _SHADES + 1)[:, None]
_SIGNED = np.vstack([_RED + _PALENESS * (1 - _RED), (_BLUE + _PALENESS * (1 - _BLUE))[-2::-1]])
_KEEPS_ITS_PLACE = 1.3  # A neuron that is drawn gives way only to one that matters this much more.
_SQUARE = np.array([[-1, 1, 1, -1, -1, np.nan], [-1, -1, 1, 1, -1, np.nan]]) / 2


class Part(NamedTuple):
    """A hidden neuron; or with `source`, the link into a neuron or an output. All count from 0."""

    layer: int
    neuron: int
    source: int | None = None


def signed_colours(levels: np.ndarray) -> np.ndarray:
    """As for weights: red at -1, white at 0 and blue at 1."""
    return _SIGNED.take((_SHADES * levels + (_SHADES + 0.5)).astype(int), axis=0, mode="clip")


def reach(settings: Settings, answers: np.ndarray) -> np.ndarray:
    """The answer that fills each neuron's picture."""
    if settings.activation in ("sigmoid", "tanh", "sine"):
        return np.ones(answers.shape[1:])
    return largest(answers)


def largest(answers: np.ndarray) -> np.ndarray:
    """The size of each column's largest answer, but never 0."""
    return np.maximum(abs(answers).max(axis=0), 1e-6)


def that_matter(weights: Arrays, hidden: Arrays, before: Arrays) -> Arrays:
    """Of each layer, the neurons that move the next layer most.

    Those drawn `before` are preferred, or else two close rivals would flicker.
    """
    if hidden[0].shape[1] <= MOST_DRAWN:
        return [np.arange(answers.shape[1]) for answers in hidden]
    chosen = []
    for layer, answers in enumerate(hidden):
        effect = answers.std(axis=0) * np.linalg.norm(weights[2 * layer + 2], axis=1)
        if before:
            effect[before[layer]] *= _KEEPS_ITS_PLACE
        chosen.append(np.sort(np.argsort(-effect, kind="stable")[:MOST_DRAWN]))
    return chosen


class Diagram:
    """`drawn` lists the hidden neurons of each layer. In a plane, their pictures are square."""

    def __init__(
        self, box: Box, settings: Settings, weights: Arrays, drawn: Arrays, dimensions: int
    ) -> None:
        left, right, bottom, top = box
        inputs, outputs = len(weights[0]), len(weights[-1])
        # The first layer's biases are the weights of one more input, which is always 1.
        kernels = [np.vstack(weights[:2]) if settings.bias else weights[0], *weights[2::2]]
        self.numbers = [np.arange(len(kernels[0])), *drawn, np.arange(outputs)]
        self.kernels = [
            kernel[sources][:, ends]
            for kernel, (sources, ends) in zip(kernels, pairwise(self.numbers), strict=True)
        ]
        widest = 0.52 * (right - left) / len(self.numbers)
        self.pitch = min((top - bottom) / max(map(len, self.numbers)), 1.2 * widest)
        height = self.pitch * MAP_PIXELS / (MAP_PIXELS + _GAP_PIXELS)
        self.size = np.array([height if dimensions == 2 else max(height, widest), height])
        self.xs = np.linspace(left + self.size[0] / 2, right - self.size[0] / 2, len(self.numbers))
        self.ys = [
            (top + bottom) / 2 + self.pitch * ((len(each) - 1) / 2 - np.arange(len(each)))
            for each in self.numbers
        ]
        self._inputs = inputs

    def part_at(self, x: float, y: float) -> Part | None:
        for layer, (centre, ys) in enumerate(zip(self.xs[1:-1], self.ys[1:-1], strict=True)):
            row = int(abs(ys - y).argmin())
            if abs(x - centre) <= self.size[0] / 2 and abs(ys[row] - y) <= self.pitch / 2:
                return Part(layer, int(self.numbers[layer + 1][row]))
        for layer in range(len(self.kernels)):
            (begin, end), (starts, ends) = self._span(layer), self.ys[layer : layer + 2]
            slopes = (ends - starts[:, None]) / (end - begin)
            away = abs(starts[:, None] + slopes * (x - begin) - y) / np.hypot(1, slopes)
            if begin < x < end and away.min() < 3:
                source, row = divmod(int(away.argmin()), len(ends))
                numbers = self.numbers[layer + 1][row], self.numbers[layer][source]
                return Part(layer, *map(int, numbers))
        return None

    def draw_links(self, page: Any) -> None:
        """Links that look alike share one line, with gaps."""
        layers = []
        for layer, kernel in enumerate(self.kernels):
            links = np.full((*kernel.shape, 3, 2), np.nan)  # A start, an end and a gap.
            links[..., :2, 0] = self._span(layer)
            links[..., 0, 1], links[..., 1, 1] = self.ys[layer][:, None], self.ys[layer + 1]
            layers.append(links.reshape(-1, 3, 2))
        links, weights = np.concatenate(layers), np.concatenate(self.kernels, axis=None)
        sizes = np.searchsorted(_WEIGHTS, abs(weights))
        for signed, colour, dashes in (
            (weights >= 0, plots.BLUE, "-"),
            (weights < 0, plots.RED, "--"),
        ):
            for size in sorted(set(sizes[signed].tolist())):
                (width, alpha), alike = _LINKS[size], links[signed & (sizes == size)]
                pen = {"color": colour, "ls": dashes, "lw": width, "alpha": alpha, "zorder": 1}
                page.plot(*alike.reshape(-1, 2).T, **pen)

    def draw_frames(self, page: Any, input_names: Sequence[str]) -> None:
        centres = self._centres()
        page.plot(*self._outlines(centres), color=plots.GREY, lw=0.9, zorder=3)
        for name, y in zip(input_names, self.ys[0], strict=False):
            plots.note(page, self.xs[0] - self.size[0] / 2 - 3, y, name, size=9, ha="right")
        if len(self.ys[0]) > self._inputs:
            place = self.xs[0] + self.size[0] / 2 - 8, self.ys[0][-1]
            plots.points(page, *place, ms=16, color=plots.GREY, mfc="white", label=None)
            plots.note(page, *place, "1", size=9)

    def draw_curves(self, page: Any, levels: Arrays) -> None:
        """`levels` has for each column a row for each x, and numbers from -1 to 1."""
        centres, (width, height) = self._centres(), self.size
        rows = np.linspace(0, len(levels[0]) - 1, _CURVE_POINTS).round().astype(int)
        across = np.append(np.linspace(-0.5, 0.5, _CURVE_POINTS), np.nan)
        xs = centres[0][:, None] + width * across
        heights = np.hstack([each[np.append(rows, 0)] for each in levels]).clip(-1.1, 1.1)
        ys = centres[1][:, None] + 0.42 * height * heights.T
        zeros = xs[:-1, [0, -2, -1]].ravel(), np.repeat(centres[1][:-1], 3)
        page.plot(*zeros, color="#d8d8d8", lw=0.6)
        first = self._inputs
        for part, colour in (slice(first), plots.INK), (slice(first, -1), plots.GREEN):
            page.plot(xs[part].ravel(), ys[part].ravel(), color=colour, lw=1.5)
        plots.network(page, xs[-1], ys[-1], lw=1.5, label=None)

    def draw_maps(self, page: Any, colours: Arrays) -> None:
        """`colours` has for each column its maps, by neuron, pixel and colour."""
        half = self.size[0] / 2
        for x, ys, maps in zip(self.xs, self.ys, colours, strict=True):
            # A column is one image, with clear gaps.
            sheet = np.zeros((len(maps), MAP_PIXELS + _GAP_PIXELS, MAP_PIXELS, 4), np.uint8)
            sheet[:, :MAP_PIXELS, :, :3] = 255 * maps[::-1].reshape(-1, MAP_PIXELS, MAP_PIXELS, 3)
            sheet[:, :MAP_PIXELS, :, 3] = 255
            extent = x - half, x + half, ys[len(maps) - 1] - half, ys[0] + half
            pixels = sheet.reshape(-1, MAP_PIXELS, 4)[:-_GAP_PIXELS]
            page.imshow(pixels, extent=extent, zorder=2, **SMOOTH)

    def draw_pointed(self, page: Any, part: Part) -> None:
        row = np.searchsorted(self.numbers[part.layer + 1], part.neuron)
        x, y = self.xs[part.layer + 1], self.ys[part.layer + 1][row]
        if part.source is None:
            page.plot(*self._outlines(np.array([[x], [y]])), color=plots.INK, lw=2.2, zorder=4)
            return
        source = np.searchsorted(self.numbers[part.layer], part.source)
        xs, ys = self._span(part.layer), (self.ys[part.layer][source], y)
        page.plot(xs, ys, color=plots.INK, lw=2.6, zorder=4)
        weight = minus(f"weight {self.kernels[part.layer][source, row]:.3g}")
        plots.note(page, float(np.mean(xs)), float(np.mean(ys)) + 10, weight, size=10.5)

    def _span(self, layer: int) -> tuple[float, float]:
        return self.xs[layer] + self.size[0] / 2, self.xs[layer + 1] - self.size[0] / 2

    def _centres(self) -> np.ndarray:
        """A row of x and one of y, for all that has a picture."""
        columns = [self.ys[0][: self._inputs], *self.ys[1:]]
        return np.array([np.repeat(self.xs, list(map(len, columns))), np.concatenate(columns)])

    def _outlines(self, centres: np.ndarray) -> np.ndarray:
        return (centres[..., None] + (self.size[:, None] * _SQUARE)[:, None]).reshape(2, -1)
