"""Draw arrays on matplotlib axes, with one look for each role."""

# The website's Python has no matplotlib, so only the functions that need it import it.
from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import contourpy
import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, RED, GREEN, PURPLE, ORANGE, SKY = (
    "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9",
)  # fmt: skip
INK, GREY = "#222222", "#767676"
_SERIES = [(GREEN, "-"), (PURPLE, "--"), (ORANGE, "-."), (SKY, ":"), (INK, (0, (6, 2, 1, 2, 1, 2)))]
CLASS_COLOURS = (ORANGE, BLUE, GREEN, PURPLE, RED, SKY, "#B8A800", GREY, "#7B3294", "#8C510A")
CLASS_MARKERS = "os^Dv<>pPX"
# The gids by which a panel knows these parts.
GRIP, PAD, KEY, NOTE = "grip", "pad", "key", "note"
TRAINING: dict[str, Any] = {"color": INK, "lw": 1.5, "label": "training"}
VALIDATION: dict[str, Any] = {"color": ORANGE, "ls": "--", "lw": 1.8, "label": "validation"}
PEN, RIM = 13, 3  # The widths of ink and of a note's white rim, in points.


def axes(
    columns: int = 1,
    rows: int = 1,
    *,
    size: tuple[float, float] | None = None,
    widths: Sequence[float] | None = None,
    **settings: Any,
) -> Any:
    """Return new axes: one, or a flat list of several. `size` is in inches, `widths` in ratios.

    `settings` are matplotlib's (xlabel, ylim, yscale, title, ...). A list gives each axes its own
    value, with None for the default; anything else applies to all.
    """
    from matplotlib.figure import Figure

    figure = Figure(size or (8, 0.6 + 2.5 * rows), layout="constrained", facecolor="white")
    all_axes = list(figure.subplots(rows, columns, squeeze=False, width_ratios=widths).flat)
    for index, ax in enumerate(all_axes):
        ax.spines[["top", "right"]].set_visible(False)
        ax.grid(color="#e8e8e8", linewidth=0.6)
        ax.set_axisbelow(True)
        ax.tick_params(labelsize=9)
        for name, value in ({"xlabel": "x", "ylabel": "y"} | settings).items():
            own = value[index] if isinstance(value, list) else value
            if own is not None:
                ax.set(**{name: own})
        ax.title.set_fontsize(10.5)
        for text in (ax.title, ax.xaxis.label, ax.yaxis.label):
            text.set_parse_math(False)
    return all_axes[0] if len(all_axes) == 1 else all_axes


def x_ticks(ax: Axes, as_dates: bool) -> None:
    """Label the x axis with plain numbers, or as dates counted in days since 1970."""
    from matplotlib import dates, ticker

    locator = dates.AutoDateLocator() if as_dates else ticker.AutoLocator()
    ax.xaxis.set_major_locator(locator)
    formatter = dates.ConciseDateFormatter(locator) if as_dates else ticker.ScalarFormatter()
    ax.xaxis.set_major_formatter(formatter)


def _line(ax: Axes, x: ArrayLike, y: ArrayLike, look: dict[str, Any]) -> None:
    ax.plot(np.ravel(x), np.ravel(y), **look)


def target(ax: Axes, x: ArrayLike, y: ArrayLike, **style: Any) -> None:
    """The curve to be matched: blue and dashed."""
    _line(ax, x, y, {"color": BLUE, "ls": "--", "lw": 2.4, "label": "target"} | style)


def points(ax: Axes, x: ArrayLike, y: ArrayLike, **style: Any) -> None:
    """Examples to learn from: blue dots."""
    look = {"color": BLUE, "ls": "", "marker": "o", "ms": 3.5, "label": "examples"}
    _line(ax, x, y, look | style)


def network(ax: Axes, x: ArrayLike, y: ArrayLike, **style: Any) -> None:
    """What the network answers: red and solid."""
    _line(ax, x, y, {"color": RED, "lw": 2, "label": "network", "zorder": 2.5} | style)


def series(ax: Axes, x: ArrayLike, y: ArrayLike, index: int, **style: Any) -> None:
    """One of several curves that are compared; `index` picks its colour and dashes."""
    color, dashes = _SERIES[index % len(_SERIES)]
    _line(ax, x, y, {"color": color, "ls": dashes, "lw": 1.8} | style)


def shares(ax: Axes, x: ArrayLike, columns: np.ndarray) -> None:
    """Each neuron's share of the answer, one in each column: thin lines, named if they are few."""
    count = columns.shape[1]
    if count > len(_SERIES):
        bundle(ax, x, columns.T, color=GREEN, alpha=0.6, label="each neuron's share")
        return
    for index, share in enumerate(columns.T):
        series(ax, x, share, index, lw=1.3, label=f"neuron {index + 1}")


def bundle(ax: Axes, x: ArrayLike, curves: ArrayLike, **style: Any) -> None:
    """Many faint curves, one in each row, drawn as a single line with gaps."""
    rows = np.reshape(curves, (-1, np.size(x)))
    ys = np.column_stack([rows, np.full(len(rows), np.nan)])
    xs = np.tile(np.append(x, np.nan), len(rows))
    _line(ax, xs, ys, {"color": RED, "lw": 0.7, "alpha": 0.35} | style)


def loss(ax: Axes, values: ArrayLike, **style: Any) -> None:
    """A loss for each epoch, counted from 1: black and solid."""
    training(ax, np.arange(1, np.size(values) + 1), values, **{"label": None} | style)


def training(ax: Axes, x: ArrayLike, y: ArrayLike, **style: Any) -> None:
    """A score on the examples that are trained on: black and solid."""
    _line(ax, x, y, TRAINING | _dot_if_alone(x) | style)


def validation(ax: Axes, x: ArrayLike, y: ArrayLike, **style: Any) -> None:
    """A score on examples that are held out: orange and dashed."""
    _line(ax, x, y, VALIDATION | _dot_if_alone(x) | style)


def _dot_if_alone(x: ArrayLike) -> dict[str, Any]:
    """A line through a single point would not show."""
    return {"marker": "o", "ms": 4} if np.size(x) == 1 else {}


def mark(ax: Axes, x: float | None = None, y: float | None = None, **style: Any) -> None:
    """A dotted guide line at `x` or at `y`; with both, a red dot for "you are here"."""
    guide: dict[str, Any] = {"color": GREY, "ls": ":", "lw": 1.4} | style
    if x is not None and y is not None:
        dot = {"color": RED, "ms": 8, "mec": "white", "label": None, "zorder": 4}
        points(ax, x, y, **dot | style)
    elif x is not None:
        ax.axvline(x, **guide)
    elif y is not None:
        ax.axhline(y, **guide)


def note(ax: Axes, x: float, y: float, text: str, **style: Any) -> None:
    """A few words at a point, with a white rim that keeps them readable over lines."""
    look: dict[str, Any] = {"ha": "center", "va": "center", "size": 9.5, "color": INK, "zorder": 5}
    drawn = ax.text(x, y, text, parse_math=False, gid=NOTE, **look | style)
    if drawn is not None:  # The stand-in for Axes gives no artist, and knows a note by its gid.
        from matplotlib.patheffects import withStroke

        drawn.set_path_effects([withStroke(linewidth=RIM, foreground="white")])


def surface(
    ax: Axes,
    xs: ArrayLike,
    ys: ArrayLike,
    z: ArrayLike,
    levels: Sequence[float],
    name: str = "loss",
) -> None:
    """A map of `z` in bands between `levels`, darker where it is lower, with its key."""
    from matplotlib import colormaps

    blues = colormaps["Blues_r"](np.linspace(0.15, 0.97, len(levels) + 1))
    bands = ax.contourf(xs, ys, z, levels, colors=blues, extend="both")
    # A panel keeps the key from frame to frame, since making one is slow.
    owner, wanted = f"{id(ax)} ", f"{id(ax)} {name} {list(levels)}"
    key = next((each for each in ax.figure.axes if str(each.get_label()).startswith(owner)), None)
    if key is None or key.get_label() != wanted:
        if key:
            key.clear()
            key.set_axes_locator(None)  # type: ignore[arg-type]
        ax.figure.colorbar(bands, key, ax, label=name, format="%g").ax.set(gid=KEY, label=wanted)


def image(ax: Axes, pixels: ArrayLike, **style: Any) -> None:
    """A grey picture, with its first row at the top: 0 is white and 1 is black."""
    ax.grid(False)
    look = {"cmap": "gray_r", "vmin": 0, "vmax": 1, "interpolation": "nearest"}
    ax.imshow(pixels, **look | style)  # type: ignore[arg-type]


def classes(
    ax: Axes, places: ArrayLike, labels: ArrayLike, names: Sequence[str] = (), **style: Any
) -> None:
    """Points in a plane, one in each row. Classes 0 to 9 differ in colour and in shape."""
    places, labels = np.reshape(places, (-1, 2)), np.ravel(labels)
    for index in np.unique(labels).astype(int):
        look = {"color": CLASS_COLOURS[index], "marker": CLASS_MARKERS[index], "ms": 5}
        look |= {"mec": "white", "mew": 0.5, "label": names[index] if names else f"class {index}"}
        x, y = places[labels == index].T
        points(ax, x, y, **look | style)


def shading(probabilities: ArrayLike) -> np.ndarray:
    """Red, green and blue for each place: its likeliest class's colour, paler with more doubt.

    The last axis holds a probability for each class.
    """
    chances = np.nan_to_num(probabilities)
    count = chances.shape[-1]
    colours = np.array([list(bytes.fromhex(colour[1:])) for colour in CLASS_COLOURS]) / 255
    confidence = ((count * chances.max(axis=-1, keepdims=True) - 1) / max(1, count - 1)).clip(0, 1)
    return 1 - 0.45 * confidence * (1 - colours[chances.argmax(axis=-1)])


def regions(ax: Axes, xs: ArrayLike, ys: ArrayLike, probabilities: ArrayLike) -> None:
    """Shade an even grid by `shading`, and draw the decision boundary.

    There is a row for each y and a column for each x. Without a last axis of classes, the numbers
    are the probabilities of class 1.
    """
    xs, ys, chances = np.unique(xs), np.unique(ys), np.asarray(probabilities, float)
    chances = chances.reshape(len(ys), len(xs), -1)
    if chances.shape[-1] == 1:
        chances = np.dstack([1 - chances, chances])
    reach = [(xs[1] - xs[0]) / 2, (ys[1] - ys[0]) / 2]
    extent = (xs[0] - reach[0], xs[-1] + reach[0], ys[0] - reach[1], ys[-1] + reach[1])
    look: dict[str, Any] = {"origin": "lower", "interpolation": "bilinear", "zorder": 0.6}
    ax.imshow(shading(chances), extent=extent, aspect=ax.get_aspect(), **look)
    borders = [np.zeros((0, 2))]
    for index in range(1, chances.shape[-1]):
        lead = chances[..., index] - np.delete(chances, index, axis=-1).max(axis=-1)
        tracer: Any = contourpy.contour_generator(xs, ys, lead, line_type="Separate")
        borders += [np.vstack([border, [np.nan] * 2]) for border in tracer.lines(0)]
    ax.plot(*np.vstack(borders).T, color=INK, lw=1.2, zorder=1.9)


def grip(ax: Axes, x: ArrayLike, y: ArrayLike, **style: Any) -> None:
    """Rings that invite a drag. A finger drags from them, and scrolls the page elsewhere."""
    look = {"color": INK, "ms": 11, "mfc": (1, 1, 1, 0.7), "mew": 1.6, "label": None, "zorder": 6}
    points(ax, x, y, gid=GRIP, **look | style)


def pad(ax: Axes, name: str = "drawing pad") -> None:
    """Make `ax` a square from 0 to 1 that takes ink, with y running down as in a picture."""
    ax.set(xlim=(0, 1), ylim=(1, 0), xticks=[], yticks=[], xlabel="", ylabel="", aspect="equal")
    ax.set(gid=PAD, label=name)
    ax.spines[:].set_visible(True)


def ink(ax: Axes, strokes: Sequence[ArrayLike]) -> None:
    """Strokes on a pad, each a row of x and y for every place."""
    # Each ends on its last place twice, so that a single touch leaves a dot.
    rows = [np.vstack([each, np.asarray(each)[-1], [np.nan] * 2]) for each in strokes]
    ax.plot(*np.vstack([np.zeros((0, 2)), *rows]).T, color=INK, lw=PEN, solid_capstyle="round")


def diagram(
    ax: Axes,
    kernels: Sequence[ArrayLike],
    node_names: Sequence[str] = (),
    link_names: Sequence[str] = (),
) -> None:
    """A network from left to right. Each kernel is a layer's weights, shaped (inputs, neurons).

    A link is thicker for a larger weight; blue and solid if positive, red and dashed if negative.
    Names go layer by layer, from the top down.
    """
    layers = [np.atleast_2d(kernel) for kernel in kernels]
    sizes = [len(layers[0])] + [layer.shape[1] for layer in layers]
    heights = [((size - 1) / 2 - np.arange(size)) / max(sizes) for size in sizes]
    links = np.array([
        (depth, depth + 1, np.nan, heights[depth][i], heights[depth + 1][j], np.nan, weight)
        for depth, layer in enumerate(layers)
        for (i, j), weight in np.ndenumerate(layer)
    ])  # fmt: skip
    if ax.axison:
        ax.set_axis_off()
        ax.set(xlim=(-0.3, len(layers) + 0.3), ylim=(-0.55, 0.55))
    # Links of one rounded width share a line, which keeps a large network quick to draw.
    widths = np.copysign(np.ceil(8 * np.tanh(abs(links[:, 6]) / 6) + 0.01) / 2, links[:, 6])
    for width in np.unique(widths[np.isfinite(widths)]):
        alike = links[widths == width]
        color, dashes = (BLUE, "-") if width > 0 else (RED, "--")
        _line(ax, alike[:, :3], alike[:, 3:6], {"color": color, "ls": dashes, "lw": abs(width)})
    depths, nodes = np.repeat(np.arange(len(sizes)), sizes), np.concatenate(heights)
    diameter = min(26, 110 / max(sizes))
    points(ax, depths, nodes, ms=diameter, color=INK, mfc="white", label=None)
    for depth, height, name in zip(depths, nodes, node_names, strict=False):
        note(ax, float(depth), height, name)
    for link, name in zip(links, link_names, strict=False):
        below = link[3] < link[4]
        note(ax, link[0] + 0.55, (link[3] + link[4]) / 2 + (-0.11 if below else 0.11), name)
