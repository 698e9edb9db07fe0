"""Show digits, and a pad on which a network reads the learner's own while they draw it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import pairwise, product
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from helpers import digits, plots

if TYPE_CHECKING:
    from helpers.sliders import Pointer

Weights = Sequence[ArrayLike]
_EXAMPLES = slice(4000, 4100)  # Chapter 10 does not train on these.


def bars(ax: Any, heights: np.ndarray, chosen: int) -> None:
    """A bar for each digit, with the chosen one in red. Thick lines are quicker than `ax.bar`."""
    rows = np.column_stack([np.zeros(10), heights, np.full(10, np.nan)])
    is_chosen = np.arange(10) == chosen
    for which, colour in [(~is_chosen, plots.SKY), (is_chosen, plots.RED)]:
        x = np.repeat(np.arange(10)[which], 3)
        ax.plot(x, rows[which].ravel(), color=colour, lw=13, solid_capstyle="butt")


def percent(probability: float) -> str:
    """Softmax is never quite certain, so this does not round up to 100%."""
    return "over 99%" if probability > 0.99 else f"{probability:.0%}"


def gallery(
    ax: Any, pictures: ArrayLike, labels: Sequence[Any] = (), columns: int = 10, **style: Any
) -> None:
    """Pictures in rows, each over its label. `style` is for `plots.image`."""
    side, below = digits.SIDE, 5 if len(labels) else 1
    cards = np.reshape(pictures, (-1, columns, side, side)).astype(float)
    cards = np.pad(cards, [(0, 0), (0, 0), (1, below), (1, 1)], constant_values=np.nan)
    if len(ax.get_xticks()):
        ax.set(xticks=[], yticks=[], xlabel="", ylabel="", facecolor="#e8e8e8")
        ax.spines[:].set_visible(False)
    plots.image(ax, np.vstack([np.hstack(list(row)) for row in cards]), **style)
    for place, label in enumerate(labels):
        row, column = divmod(place, columns)
        x, y = (column + 0.5) * (side + 2) - 0.5, (row + 1) * (side + 1 + below) - 2.7
        ax.text(x, y, str(label), ha="center", va="center", size=9.5, parse_math=False)


def layer_diagram(ax: Any, picture: np.ndarray) -> None:
    """Chapter 10's network, with a few of its hidden neurons and the pixels' lines to one."""
    pixels = (np.argwhere(np.ones_like(picture)) + 0.5) * 10 / digits.SIDE
    hidden = [(18, row + 0.5) for row in (0, 1, 2, 3, 4, 5, 8, 9)]
    outputs = [(28, digit + 0.5) for digit in range(10)]
    plots.image(ax, picture, extent=(0, 10, 10, 0))
    ax.plot([0, 10, 10, 0, 0], [0, 0, 10, 10, 0], color=plots.GREY, lw=1)
    for pixel in pixels:
        ax.plot(*np.transpose([pixel, hidden[4]]), color=plots.SKY, lw=0.4, alpha=0.7)
    for link in product(hidden, outputs):
        ax.plot(*np.transpose(link), color="#aaa", lw=0.4, alpha=0.7)
    plots.points(ax, *np.transpose(hidden + outputs), ms=12, color=plots.INK, mfc="w", label=None)
    plots.points(ax, *hidden[4], ms=12, color=plots.BLUE, label=None)
    plots.note(ax, 18, 7, "⋮", size=16)
    for digit, (x, y) in enumerate(outputs):
        plots.note(ax, x + 1.2, y, str(digit))
    names = ["196 inputs\n(pixels)", "100 hidden neurons\n(ReLU)", "10 outputs\n(softmax)"]
    for x, name in zip([5, 18, 28], names, strict=True):
        plots.note(ax, x, -1.3, name, size=10.5)
    ax.set(xlim=(-0.5, 31), ylim=(10.3, -2.5))
    ax.set_axis_off()


def draw(
    ax: Any,
    strokes: Sequence[ArrayLike],
    example: int = 0,
    centred: bool = True,
    network: str = "",
    *,
    read: Callable[..., ArrayLike],
    networks: Mapping[str, Weights],
    examples: Sequence[np.ndarray],
) -> str:
    if example:
        picture, meant = (each[example - 1] for each in examples)
        plots.image(ax[0], picture, extent=(0, 1, 1, 0), interpolation="bilinear")
    elif len(strokes):
        picture = digits.picture_of(strokes, centred)
        plots.ink(ax[0], strokes)
    else:
        plots.note(ax[0], 0.5, 0.5, "Draw here", color=plots.GREY, size=15)
        return "Draw a digit from 0 to 9, with the mouse, a pen or a finger."
    plots.image(ax[1], picture)
    chances = np.ravel(read(picture.ravel(), *networks[network]))
    if chances.size != 10 or not (abs(chances.sum() - 1) < 0.01 and chances.min() >= 0):
        raise ValueError(
            "The pad needs a probability for each of the ten digits, and they must add up to 1. "
            f"The network gave {np.array2string(chances, precision=2, threshold=10)}."
        )
    first, second = np.argsort(-chances, kind="stable")[:2]
    bars(ax[2], 100 * chances, first)
    plots.note(ax[2], first, 100 * chances[first] + 21, str(first), size=15, weight="bold")
    remarks = []
    if chances[second] >= 0.01:
        remarks.append(f"Next comes {second}, with {chances[second]:.0%}.")
    if example:
        remarks.append(f"Its writer meant {meant}.")
    reading = f"Read as {first}, with probability {percent(chances[first])}."
    return f"{reading}\n{' '.join(remarks)}".strip()


def _at_the_edge(inside: np.ndarray, outside: np.ndarray) -> np.ndarray:
    """Where the line between two places crosses the edge of the pad."""
    edges = outside.clip(0, 1)
    crossed = edges != outside
    way = outside - inside
    return inside + way * np.min((edges - inside)[crossed] / way[crossed])


def _on_the_pad(path: np.ndarray) -> list[list[list[float]]]:
    """The pieces of a path that leave ink. As on paper, a pen beyond the edge leaves none."""
    path = np.vstack([path[0].clip(0, 1), path[1:]])  # Rounding can put a press just outside.
    is_on = np.ravel(((path >= 0) & (path <= 1)).all(axis=1))
    pieces = [[path[0]]]
    for before, now in pairwise(range(len(path))):
        if is_on[before] and is_on[now]:
            pieces[-1].append(path[now])
        elif is_on[before]:
            pieces[-1].append(_at_the_edge(path[before], path[now]))
        elif is_on[now]:
            pieces.append([_at_the_edge(path[now], path[before]), path[now]])
    return [np.round(piece, 3).tolist() for piece in pieces]


def on_drag(
    pointer: "Pointer", strokes: Sequence[ArrayLike], example: int = 0, **_: Any
) -> dict[str, Any] | None:
    """Add the stroke. Drawing over an example puts the example away, and starts afresh."""
    if pointer.axes != 0:
        return None
    earlier = [] if example else strokes
    return {"strokes": [*earlier, *_on_the_pad(pointer.path)], "example": 0}


def _axes() -> list[Any]:
    """Narrow enough for a phone to show all of it, with a pad that has room for a finger."""
    pad, picture, answers, spare = plots.axes(2, 2, size=(4.4, 4.3), widths=[7, 3])
    grid = pad.get_gridspec()
    grid.set_height_ratios([7, 2])
    answers.set_subplotspec(grid[1, :])
    spare.remove()
    plots.pad(pad)
    pad.set_title("You draw", size=11)
    plots.image(picture, np.zeros((digits.SIDE, digits.SIDE)))
    picture.set(xticks=[], yticks=[], xlabel="", ylabel="")
    picture.set_title("The network\ngets 14 by 14\npixels", size=11)
    picture.spines[:].set_visible(True)
    answers.set(xlim=(-0.7, 9.7), xticks=range(10), ylim=(0, 145), yticks=[], ylabel="")
    answers.set_xlabel("It answers with a probability for each digit", size=11)
    answers.tick_params(labelsize=11)
    answers.spines["left"].set_visible(False)
    answers.grid(False)
    return [pad, picture, answers]


def drawing_pad(
    read: Callable[..., ArrayLike],
    weights: Weights | Mapping[str, Weights] = (),
    *,
    start: Sequence[ArrayLike] = (),
    centred: bool | None = None,
    description: str = "A pad to draw on, the picture that the network gets, and its ten answers.",
) -> None:
    """Show the pad. `read(pixels, *weights)` turns 196 pixels into ten probabilities.

    A dict of weights gives a menu of networks, and True or False for `centred` a checkbox.
    `start` holds strokes to begin with.
    """
    from helpers.sliders import Held, panel, slider  # A website runs the rest without widgets.

    examples = [each[_EXAMPLES].copy() for each in digits.load()]
    controls = {
        "strokes": Held([np.asarray(stroke).tolist() for stroke in start]),
        "example": slider(0, len(examples[0]), 0, step=1, label="example"),
    }
    if isinstance(weights, Mapping):
        controls["network"] = list(weights)
    if centred is not None:
        controls["centred"] = centred
    networks = dict(weights) if isinstance(weights, Mapping) else {"": weights}
    bound = partial(draw, read=read, networks=networks, examples=examples)
    clear = {"strokes": [], "example": 0}
    panel(bound, _axes(), description, on_drag=on_drag, clear=clear, **controls)
