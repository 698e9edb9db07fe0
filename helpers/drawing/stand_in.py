"""A stand-in for matplotlib's Axes, which writes each call straight to SVG with NumPy alone.

The lab draws on it because an artist for each of its sixty parts would take several frames, and
the website's panels because a browser has no matplotlib. An unknown call or keyword is an error.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from helpers.drawing import styles, svg
from helpers.plots import GRIP, NOTE, RIM

_SHORT = {
    "c": "color", "ls": "linestyle", "lw": "linewidth", "ms": "markersize", "fc": "facecolor",
    "mec": "markeredgecolor", "mfc": "markerfacecolor", "mew": "markeredgewidth", "ec": "edgecolor",
    "fontsize": "size", "fontweight": "weight", "fontstyle": "style",
    "horizontalalignment": "ha", "verticalalignment": "va",
}  # fmt: skip
_NO_LINE = ("", " ", "none", "None")
_BELOW_ZERO = -1000  # On a log scale, matplotlib gives this exponent to what is not positive.


def _spelt_out(method: Any) -> Any:
    def call(*arguments: Any, label: Any = None, **keywords: Any) -> Any:
        return method(*arguments, **{_SHORT.get(k, k): v for k, v in keywords.items()})

    return call


@dataclass(eq=False)
class StandIn:
    """`box` is its left, top, width and height in points, with y running down.

    `quick` spares the browser work: a line's markers are one path, so where they overlap they
    neither hide each other's rims nor add up to a darker colour. `lasting` is a Scene's list for
    the axes that this one replaces.
    """

    box: Sequence[float]
    xlim: Sequence[float]
    ylim: Sequence[float]
    xscale: str = "linear"
    yscale: str = "linear"
    quick: bool = False
    aspect: Any = "auto"
    axison: bool = True
    lasting: Sequence[tuple[float, str | None]] = ()
    colour_maps: dict[str, np.ndarray] = field(default_factory=dict)

    def __post_init__(self) -> None:
        left, top, width, height = self.box
        self._logs = [self.xscale == "log", self.yscale == "log"]
        self._low, high = self._even(self.xlim, self.ylim)
        self._corner = np.array([left, top + height])
        self._scale = np.array([width, -height]) / (high - self._low)
        self._clip = svg.clip(self.box)
        self.next_frame()

    def __getattr__(self, name: str) -> Any:
        # These belong to the background, and the build has seen that it stays the same.
        if name.startswith("set") or name in ("grid", "legend", "tick_params"):
            return lambda *_, **__: None
        raise AttributeError(f"ax.{name} has no stand-in for the browser")

    def get_xlim(self) -> tuple[float, ...]:
        return tuple(self.xlim)

    def get_ylim(self) -> tuple[float, ...]:
        return tuple(self.ylim)

    def get_aspect(self) -> Any:
        return self.aspect

    def next_frame(self) -> None:
        self._parts: list[tuple[float, str]] = []
        self._next_colour = 0

    def markup(self) -> str:
        first = next((i for i, (_, part) in enumerate(self.lasting) if part is None), 0)
        order = [*self.lasting[:first], *self._parts, *self.lasting[first:]]
        parts = "".join(part or "" for _, part in sorted(order, key=lambda each: each[0]))
        return parts.replace(f"</svg>{self._clip}", "") if self.quick else parts

    def to_data(self, points: np.ndarray) -> np.ndarray:
        places = self._low + (points - self._corner) / self._scale
        places[..., self._logs] = 10 ** places[..., self._logs]
        return places

    def to_points(self, x: Any, y: Any) -> np.ndarray:
        return (self._even(x, y) - self._low) * self._scale + self._corner

    def _even(self, x: Any, y: Any) -> np.ndarray:
        """A row for each place, in units that are evenly spaced."""
        rows = np.array([x, y], float)
        for row, log in zip(rows, self._logs, strict=True):
            if log:
                row[:] = np.log10(row, out=np.full(len(row), _BELOW_ZERO, float), where=~(row <= 0))
        return rows.T

    def _add(self, zorder: float, markup: str, clip_on: bool = True) -> None:
        self._parts.append((zorder, f"{self._clip}{markup}</svg>" if clip_on else markup))

    @_spelt_out
    def plot(self, *data: Any, **look: Any) -> None:
        if isinstance(data[-1], str):
            data, look = data[:-1], styles.read_format(data[-1]) | look
        *given, y = (np.atleast_1d(np.asarray(each, float)) for each in data)
        (x,) = given or [np.arange(len(y))]
        if x.ndim == y.ndim == 1:
            return self._line(self.to_points(x, y), **look)
        columns = (each if each.ndim == 2 else each[:, None] for each in (x, y))
        for one_x, one_y in zip(*(each.T for each in np.broadcast_arrays(*columns)), strict=True):
            self._line(self.to_points(one_x, one_y), **look)

    @_spelt_out
    def axvline(self, x: float = 0, color: Any = "C0", **look: Any) -> None:
        self._line(self.to_points([x, x], self.get_ylim()), color, **look)

    @_spelt_out
    def axhline(self, y: float = 0, color: Any = "C0", **look: Any) -> None:
        self._line(self.to_points(self.get_xlim(), [y, y]), color, **look)

    def _line(
        self,
        places: np.ndarray,
        color: Any = None,
        linestyle: Any = "-",
        linewidth: float = 1.5,
        alpha: float | None = None,
        solid_capstyle: str = "projecting",
        marker: str | None = None,
        markersize: float = 6,
        markeredgecolor: Any = None,
        markerfacecolor: Any = None,
        markeredgewidth: float = 1,
        zorder: float = 2,
        gid: str | None = None,
        clip_on: bool = True,
    ) -> None:
        if color is None:
            color, self._next_colour = f"C{self._next_colour % 10}", self._next_colour + 1
        if not len(places):
            return
        if linestyle not in _NO_LINE:
            pen = styles.pen(styles.rgba(color, alpha), linewidth, linestyle, solid_capstyle)
            self._add(zorder, svg.line(places, pen), clip_on)
        if marker and markersize:
            shape, join = styles.marker(marker, markersize, self.quick)
            edge, face = (
                styles.rgba(color if own is None else own, alpha)
                for own in (markeredgecolor, markerfacecolor)
            )
            if markeredgecolor is None and markerfacecolor != "none":
                edge = *edge[:3], face[3]
            write = svg.merged_markers if self.quick else svg.markers
            self._add(zorder, write(places, shape, edge, markeredgewidth, face, join), clip_on)
            if gid == GRIP:
                self._add(zorder, svg.grips(places), clip_on=False)

    @_spelt_out
    def text(
        self,
        x: float,
        y: float,
        words: Any,
        color: Any = "black",
        size: float = 10,
        ha: str = "left",
        va: str = "baseline",
        weight: Any = "normal",
        style: str = "normal",
        alpha: float | None = None,
        zorder: float = 3,
        gid: str | None = None,
        parse_math: bool = True,
        clip_on: bool = False,
        rotation: float = 0,
        rotation_mode: str = "anchor",
    ) -> None:
        rim = (styles.rgba("white", alpha), RIM) if gid == NOTE else None
        font = size, ha, va, styles.WEIGHTS.get(weight, weight), style
        left, top = self.to_points([x], [y])[0]
        markup = svg.text(left, top, str(words), styles.rgba(color, alpha), *font, rim)
        if rotation:  # About its anchor, as with matplotlib's rotation_mode="anchor".
            markup = f'<g transform="rotate({-rotation:g} {left:.1f} {top:.1f})">{markup}</g>'
        self._add(zorder, markup, clip_on)

    @_spelt_out
    def imshow(
        self,
        pixels: Any,
        cmap: str = "viridis",
        vmin: float | None = None,
        vmax: float | None = None,
        origin: str = "upper",
        extent: Sequence[float] | None = None,
        interpolation: str = "auto",
        alpha: Any = None,
        aspect: Any = None,
        zorder: float = 0,
    ) -> None:
        pixels = np.asarray(pixels)
        rows, columns = pixels.shape[:2]
        if pixels.ndim == 2:
            pixels, colours = pixels.astype(float), self.colour_maps[cmap]
            low = np.nanmin(pixels) if vmin is None else vmin
            high = np.nanmax(pixels) if vmax is None else vmax
            index = np.nan_to_num((pixels - low) / (high - low or np.inf) * len(colours))
            rgba = colours[index.clip(0, len(colours) - 1).astype(int)]
            rgba[~np.isfinite(pixels)] = 0
        else:
            rgba = np.full((rows, columns, 4), 255, np.uint8)
            rgba[..., : pixels.shape[2]] = (
                255 * pixels.clip(0, 1) if pixels.dtype.kind == "f" else pixels
            )
        if alpha is not None:
            rgba[..., 3] = rgba[..., 3] * alpha
        if extent is None:
            across, down = [-0.5, columns - 0.5], [-0.5, rows - 0.5]
        else:
            across, down = list(extent[:2]), list(extent[2:])[:: -1 if origin == "upper" else 1]
        first, last = self.to_points(across, down)
        zoom = (abs(last - first) / [columns, rows]).min()
        smooth = interpolation == "bilinear" or (interpolation == "auto" and zoom < 2)
        self._add(zorder, svg.image(rgba, (*first, *(last - first)), smooth))

    @_spelt_out
    def bar(self, x: Any, height: Any, width: Any = 0.8, bottom: Any = 0, **look: Any) -> None:
        self._bars(np.subtract(x, np.divide(width, 2)), bottom, width, height, **look)

    @_spelt_out
    def barh(self, y: Any, width: Any, height: Any = 0.8, left: Any = 0, **look: Any) -> None:
        self._bars(left, np.subtract(y, np.divide(height, 2)), width, height, **look)

    def _bars(self, *edges: Any, color: Any = "C0", **look: Any) -> None:
        one_colour = isinstance(color, str) or isinstance(color[0], int | float)
        colours = [color] if one_colour else color
        bars = np.column_stack(np.broadcast_arrays(*map(np.atleast_1d, edges)))
        for index, (x, y, width, height) in enumerate(bars):
            corners = self.to_points([x, x + width, x + width, x], [y, y, y + height, y + height])
            self._polygon(corners, **{"facecolor": colours[index % len(colours)]} | look)

    @_spelt_out
    def fill(self, x: Any, y: Any, **look: Any) -> None:
        corners = self.to_points(x, y)
        self._polygon(corners[:-1] if (corners[0] == corners[-1]).all() else corners, **look)

    @_spelt_out
    def fill_between(self, x: Any, y1: Any, y2: Any = 0, **look: Any) -> None:
        x, y1, y2 = np.broadcast_arrays(x, y1, y2)
        upper, lower = self.to_points(x, y1), self.to_points(x, y2)
        self._polygon(np.vstack([lower[:1], upper, lower[-1:], lower[::-1]]), "round", **look)

    def _polygon(
        self,
        corners: np.ndarray,
        join: str = "miter",
        color: Any = None,
        facecolor: Any = "C0",
        edgecolor: Any = "none",
        linewidth: float = 1,
        alpha: float | None = None,
        zorder: float = 1,
    ) -> None:
        edge, face = (styles.rgba(color or own, alpha) for own in (edgecolor, facecolor))
        look = svg.look(edge, linewidth if edge[3] else 0, face, join=join)
        self._add(zorder, svg.shape(svg.polygon(corners), look))
