"""Draw a lab: the curve or the plane, the network's diagram and the losses.

It draws on four layers, which may be matplotlib's Axes or their stand-in. Places on the page are
in points, with y running up.
"""

from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from helpers import plots
from helpers.drawing.stand_in import StandIn
from helpers.lab import diagram, furniture, losses, network, ticks
from helpers.lab.diagram import MAP_PIXELS, Diagram
from helpers.lab.examples import MEASURED, Pairs, places
from helpers.lab.furniture import Box, Entry, Plot
from helpers.lab.network import Arrays
from helpers.lab.settings import OWN_DATA
from helpers.lab.ticks import minus
from helpers.words import count

if TYPE_CHECKING:
    from helpers.lab import Lab

DESCRIPTIONS = {
    1: "The curve, the network with each neuron's own curve, and the loss.",
    2: "The points and the regions, the network with each neuron's own map, and the loss.",
}


class Layout(NamedTuple):
    width: float
    legend_width: float
    main: Box
    diagram: Box
    losses: Box


# By the number of inputs. The places are fixed, so that nothing jumps.
_WIDE = {
    1: Layout(691.2, 470, Box(50, 276, 29, 211), Box(294, 480, 13, 213), Box(532, 685, 29, 211)),
    2: Layout(691.2, 470, Box(50, 232, 29, 211), Box(264, 486, 13, 213), Box(536, 685, 29, 211)),
}
_NARROW = {
    1: Layout(300, 245, Box(50, 294, 350, 500), Box(50, 294, 150, 312), Box(50, 294, 29, 116)),
    2: Layout(300, 235, Box(60, 270, 350, 560), Box(40, 294, 150, 312), Box(50, 294, 29, 116)),
}
_LEGEND_MARGIN = 7.4
# Pixels across the plane. A network with many weights gets fewer, or a frame would take too long.
_FINE, _COARSE, _MANY_WEIGHTS = 4 * MAP_PIXELS, 2 * MAP_PIXELS, 2000
_NEAR = 3.5  # A click within this many points of an example means that example.
_HOLLOW: dict[str, Any] = {"color": plots.ORANGE, "mfc": "white"}
_SHARES: dict[str, Any] = {"color": plots.GREEN, "alpha": 0.7}


class Picture:
    """`pointer` is a place on the page, or None. A `narrow` picture stacks its three parts."""

    def __init__(self, lab: "Lab", narrow: bool = False) -> None:
        self.lab, self.layout = lab, (_NARROW if narrow else _WIDE)[lab.inputs]
        self.pointer: tuple[float, float] | None = None
        self._furnished: tuple[Any, str] = None, ""
        self._drawn: tuple[Any, int, Arrays] = None, 0, []

    @cached_property
    def size(self) -> tuple[float, float]:
        legend = furniture.LEGEND_ROW * len(self._legend())
        return self.layout.width, self.layout.main.top + legend + _LEGEND_MARGIN

    @property
    def main(self) -> Plot:
        return Plot(self.layout.main, self.lab.examples.view)

    @property
    def loss_plot(self) -> Plot:
        return losses.plot_for(self.layout.losses, self.lab.timeline, self.lab.inputs)

    def layers(self) -> list[Plot]:
        """From the back: the furniture, the main plot, the losses, and the page over them all."""
        width, height = self.size
        page = Plot(Box(0, width, 0, height), ((0, width), (0, height)))
        return [page, self.main, self.loss_plot, page]

    def markup(self) -> str:
        """The whole picture as SVG elements."""
        lab, layers = self.lab, self.layers()
        back, main, loss_axes, page = map(self._stand_in, layers)
        wanted = layers, lab.shares, lab.settings.target, lab.classes
        if wanted != self._furnished[0]:
            self.furnish(back)
            self._furnished = wanted, back.markup()
        self.draw(main, loss_axes, page)
        return self._furnished[1] + main.markup() + loss_axes.markup() + page.markup()

    def _stand_in(self, plot: Plot) -> StandIn:
        (left, right, bottom, top), (xlim, ylim) = plot
        box = left, self.size[1] - top, right - left, top - bottom
        return StandIn(box, xlim, ylim, quick=True)

    def furnish(self, page: Any) -> None:
        """Draw what seldom changes."""
        lab, main, loss_plot = self.lab, self.main, self.loss_plot
        as_dates = lab.x_is_date and lab.settings.target == OWN_DATA
        across = (ticks.dates if as_dates else ticks.numbers)(lab.x_name[:40], *main.limits[0])
        up = ticks.numbers(lab.y_name[:36], *main.limits[1], most=8)
        furniture.draw_axes(page, main, across, up, grid=lab.inputs == 1)
        furniture.draw_legend(page, main.box, self._legend())
        up = ticks.powers("loss", *loss_plot.limits[1])
        furniture.draw_axes(page, loss_plot, losses.updates_axis(loss_plot), up)
        furniture.draw_legend(page, loss_plot.box, [losses.LEGEND])

    def draw(self, main: Any, loss_axes: Any, page: Any) -> None:
        """Draw what moves."""
        if self.lab.inputs == 1:
            self._draw_curves(main, page)
        else:
            self._draw_maps(main, page)
        losses.draw(loss_axes, page, self.loss_plot, self.lab.timeline)

    def caption(self, diagnosis: list[str]) -> str:
        lab, examples = self.lab, self.lab.examples
        if not len(examples.x):
            return "0 examples. Click on the empty plot to place some."
        scores = {"training": (lab.loss, lab.accuracy)}
        if len(examples.held_out[1]):
            scores["held-out"] = lab.held_out_loss, lab.held_out_accuracy
        text = count(lab.updates, "update")
        for name, (loss, accuracy) in scores.items():
            text += f", {name} loss {loss:.3g}"
            if examples.classes:
                text += f" (accuracy {accuracy:.1%})"
        if len(examples.x) > MEASURED:
            whole = lab.own.y if lab.own and lab.settings.target == OWN_DATA else examples.y
            text += f" (measured on a sample of the {len(whole):,} points)"
        return "\n".join([text, *diagnosis[:2]])

    def example_near(self, x: float, y: float) -> np.ndarray | None:
        """The place in the data of the example that is drawn here on the page, if there is one."""
        drawn = np.vstack([places(*pairs) for pairs in self._drawn_examples()])
        distances = np.linalg.norm(self.main.to_page(*drawn.T).T - [x, y], axis=1)
        return drawn[distances.argmin()] if distances.min(initial=np.inf) < _NEAR else None

    def _legend(self) -> list[list[Entry]]:
        lab, own = self.lab, self.lab.settings.target == OWN_DATA
        if lab.classes:
            names = lab.examples.class_names[: len(lab.classes)]
            looks = zip(names, plots.CLASS_COLOURS, plots.CLASS_MARKERS, strict=False)
            entries = [
                Entry(name, plots.points, {"color": colour, "marker": marker, "ms": 4.5})
                for name, colour, marker in looks
            ]
        else:
            entries = [Entry("examples", plots.points, {}), Entry("network", plots.network, {})]
        if own:
            colour = plots.GREY if lab.classes else plots.ORANGE
            entries.append(Entry("held out", plots.points, _HOLLOW | {"color": colour}))
        elif not lab.classes:
            entries.append(Entry("target", plots.target, {"lw": 1.6}))
        if lab.shares:
            entries.append(Entry("shares", plots.bundle, _SHARES))
        return furniture.in_rows(entries, self.layout.legend_width)

    def _drawn_examples(self) -> tuple[Pairs, Pairs]:
        """Those that it trains on; and of the learner's own data, some that it holds out."""
        examples = self.lab.examples
        some = slice(MEASURED // 4 if self.lab.settings.target == OWN_DATA else 0)
        return examples.measured, (examples.held_out[0][some], examples.held_out[1][some])

    def _draw_curves(self, ax: Any, page: Any) -> None:
        examples, now = self.lab.examples, self.lab.timeline.now
        x = examples.scaled(examples.grid)
        *hidden, outputs = network.answers(now.settings, now.weights, x)
        curve, (low, high) = examples.answers(outputs), examples.view[1]
        levels, pointed = self._draw_diagram(page, x, hidden)
        output_level = 1.5 * (2 * curve[:, None] - low - high) / (high - low)
        self.diagram.draw_curves(page, [*levels, output_level])
        if pointed:
            self._draw_fit(ax, curve, alpha=0.2)
            self._draw_neurons_curve(ax, hidden[pointed.layer][:, pointed.neuron])
        else:
            self._draw_fit(ax, curve)

    def _draw_fit(self, ax: Any, curve: np.ndarray, **faint: Any) -> None:
        lab, examples, grid = self.lab, self.lab.examples, self.lab.examples.grid
        (x, y), held_out = self._drawn_examples()
        if examples.curve is not None:
            plots.target(ax, grid, examples.curve, **faint)
        plots.points(ax, *held_out, **_HOLLOW | faint)
        added = len(lab.timeline.now.edits.added)
        size = 4 if len(x) - added < 50 else 2.6
        plots.points(ax, x[added:], y[added:], ms=size, mew=0, **{"alpha": 0.75} | faint)
        plots.points(ax, x[:added], y[:added], ms=6.5, mec="white", zorder=3, **faint)
        if lab.shares:
            step = 5 if lab.settings.neurons <= 20 else 15  # Both divide the grid up to its end.
            plots.bundle(ax, grid[::step], lab.neuron_shares[::step].T, **_SHARES | faint)
        plots.network(ax, grid, curve, **faint)

    def _draw_neurons_curve(self, ax: Any, answers: np.ndarray) -> None:
        """It has a scale of its own, which three guides give."""
        examples, reach = self.lab.examples, float(diagram.reach(self.lab.settings, answers))
        middle, half = np.mean(examples.view[1]), 0.4 * np.ptp(examples.view[1])
        for level in (-1, 0, 1):
            height, words = middle + level * half, minus(f"{level * reach:.3g}")
            ax.plot(examples.view[0], [height] * 2, color=plots.GREEN, ls=":", lw=0.9)
            end = examples.grid[-1]
            plots.note(ax, end, height, words, color=plots.GREEN, ha="right", va="bottom")
        ax.plot(examples.grid, middle + half * answers / reach, color=plots.GREEN, lw=3, zorder=4)

    def _draw_maps(self, ax: Any, page: Any) -> None:
        examples, now = self.lab.examples, self.lab.timeline.now
        pixels = _FINE if sum(part.size for part in now.weights) < _MANY_WEIGHTS else _COARSE
        xs, ys, x = examples.pixels(pixels)
        *hidden, outputs = network.answers(now.settings, now.weights, x)
        chances = examples.answers(outputs)

        def small(rows: np.ndarray) -> np.ndarray:
            """Those pixels that a neuron's small map has."""
            step = pixels // MAP_PIXELS
            square = rows.reshape(pixels, pixels, -1)[step // 2 :: step, step // 2 :: step]
            return square.reshape(MAP_PIXELS**2, -1)

        levels, pointed = self._draw_diagram(page, small(x), list(map(small, hidden)))
        maps = [diagram.signed_colours(each.T) for each in levels]
        self.diagram.draw_maps(page, [*maps, _output_maps(small(chances))])
        if pointed:
            self._draw_neurons_map(ax, hidden[pointed.layer][:, pointed.neuron].reshape(pixels, -1))
        elif len(examples.y):
            plots.regions(ax, xs, ys, chances)
        self._draw_classes(ax)

    def _draw_neurons_map(self, ax: Any, answers: np.ndarray) -> None:
        reach = float(diagram.reach(self.lab.settings, answers.ravel()))
        (left, right), (bottom, top) = self.lab.examples.view
        colours = diagram.signed_colours(answers / reach)
        ax.imshow(colours, extent=(left, right, bottom, top), zorder=0.6, **diagram.SMOOTH)
        words = f"red −{reach:.3g}, white 0, blue {reach:.3g}"
        plots.note(ax, (left + right) / 2, top, words, va="top", size=9)

    def _draw_classes(self, ax: Any) -> None:
        (x, y), (held_out_x, held_out_y) = self._drawn_examples()
        size = 6.5 if len(y) < 60 else 4
        for index in np.unique(held_out_y):
            alike, colour = held_out_y == index, plots.CLASS_COLOURS[index]
            hollow: dict[str, Any] = {"ms": size - 1, "mec": colour, "mfc": "white", "mew": 0.9}
            plots.classes(ax, held_out_x[alike], held_out_y[alike], **hollow)
        plots.classes(ax, x, y, ms=size)

    def _draw_diagram(
        self, page: Any, x: np.ndarray, hidden: Arrays
    ) -> tuple[Arrays, diagram.Part | None]:
        """Draw all but the neurons' own pictures.

        Returns what those are to show, from -1 to 1, and the neuron that is pointed at.
        """
        lab, now, settings = self.lab, self.lab.timeline.now, self.lab.settings
        drawn = self._neurons_to_draw(hidden)
        net = self.diagram = Diagram(self.layout.diagram, settings, now.weights, drawn, lab.inputs)
        net.draw_links(page)
        net.draw_frames(page, ["x"] if lab.inputs == 1 else settings.features)
        sizes = [x.shape[1], *[settings.neurons] * settings.layers, lab.examples.outputs]
        words = "-".join(map(str, sizes))
        if settings.neurons > diagram.MOST_DRAWN:
            words += f", with the {diagram.MOST_DRAWN} that matter most"
        part = net.part_at(*self.pointer) if self.pointer else None
        if part:
            net.draw_pointed(page, part)
        neuron = part if part and part.source is None else None
        if neuron:
            bias = minus(f"{now.weights[2 * neuron.layer + 1][neuron.neuron]:.3g}")
            words = f"layer {neuron.layer + 1}, neuron {neuron.neuron + 1}: bias {bias}"
        plots.note(page, net.xs.mean(), self.layout.diagram.bottom - 7, words, size=9)
        shown = [layer[:, chosen] for layer, chosen in zip(hidden, drawn, strict=True)]
        levels = [each / diagram.reach(settings, each) for each in shown]
        return [x / diagram.largest(x), *levels], neuron

    def _neurons_to_draw(self, hidden: Arrays) -> Arrays:
        now, (settings, updates, before) = self.lab.timeline.now, self._drawn
        goes_on = now.settings == settings and now.updates >= updates
        drawn = diagram.that_matter(now.weights, hidden, before if goes_on else [])
        self._drawn = now.settings, now.updates, drawn
        return drawn


def _output_maps(chances: np.ndarray) -> np.ndarray:
    """The regions for a single output; for several, each where its class is the likeliest."""
    colours, classes = plots.shading(chances), chances.shape[1]
    if classes == 2:
        return colours[None]
    likeliest = chances.argmax(axis=1) == np.arange(classes)[:, None]
    return np.where(likeliest[..., None], colours, 1)
