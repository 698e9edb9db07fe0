"""Was it luck? Pictures of the same training repeated from many seeds."""

from collections.abc import Mapping
from numbers import Real
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from ipywidgets import IntSlider
from matplotlib import ticker
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers import plots
from helpers._checks import real_numbers, x_and_y
from helpers.pictures import show
from helpers.sliders import panel

if TYPE_CHECKING:
    from helpers.training import Runs


class Rate(NamedTuple):
    """A share of successes, with the range in which the true share lies (95% Wilson interval)."""

    share: float
    low: float
    high: float
    runs: int

    def __repr__(self) -> str:
        count = round(self.share * self.runs)
        return (
            f"{count} of {self.runs} ({self.share:.0%}; likely {self.low:.0%} to {self.high:.0%})"
        )


def success_rate(succeeded: ArrayLike) -> Rate:
    """The rate of True among one True or False for each run."""
    outcomes = np.ravel(succeeded)
    if outcomes.dtype != bool or not outcomes.size:
        raise ValueError("Give one True or False for each run, such as runs.final_loss < 0.01.")
    runs, share, z = outcomes.size, float(outcomes.mean()), 1.96
    centre = (runs * share + z**2 / 2) / (runs + z**2)
    reach = z * (runs * share * (1 - share) + z**2 / 4) ** 0.5 / (runs + z**2)
    return Rate(share, max(0.0, centre - reach), min(1.0, centre + reach), runs)


def _experiments(results: Mapping[str, ArrayLike]) -> Mapping[str, ArrayLike]:
    if not isinstance(results, Mapping) or not results or not all(map(np.size, results.values())):
        raise ValueError('Give each experiment\'s name and its results: {"name": results, ...}.')
    return results


def _name_rows(ax: Axes, names: list[str]) -> None:
    ax.set_yticks(range(len(names)), names, parse_math=False)
    ax.set(ylim=(len(names) - 0.5, -0.5), ylabel="")


def rates(
    ax: Axes, succeeded: Mapping[str, ArrayLike], *, label: str = "runs that succeed (%)"
) -> None:
    """For each named experiment, its success rate as a dot and the likely range as a bar."""
    for row, rate in enumerate(map(success_rate, _experiments(succeeded).values())):
        ax.plot([100 * rate.low, 100 * rate.high], [row, row], color=plots.SKY, lw=5)
        plots.points(ax, 100 * rate.share, row, ms=6, color=plots.INK, label=None)
        plots.note(ax, 104, row, f"{round(rate.share * rate.runs)} of {rate.runs}", ha="left")
    _name_rows(ax, list(succeeded))
    ax.set(xlim=(-3, 122), xticks=range(0, 101, 25), xlabel=label)


def spread(
    ax: Axes,
    losses: Mapping[str, ArrayLike],
    goal: float | None = None,
    *,
    label: str = "final loss",
    log: bool = True,
    limits: tuple[float, float] | None = None,
    failed: str = "diverged",
    medians: str = "",
) -> None:
    """For each named experiment, a dot for every run's loss and a stroke at their median.

    Any other result will do, with its `label`. Runs without a finite result are counted as
    `failed`. `medians` is a format, such as "{:.0f}": it writes each median at the end of its row.
    """
    names = []
    for row, (name, values) in enumerate(_experiments(losses).items()):
        each = real_numbers(str(name), values).ravel()
        each = np.where(np.isfinite(each), each, np.inf)
        if log and each.min() < 0:
            raise ValueError(f"A log scale cannot show {each.min():.3g}: use log=False.")
        median, lost = np.median(each), np.isinf(each).sum()
        each = np.maximum(each, 1e-15) if log else each  # A loss of 0 has no place on a log scale.
        if limits:  # A run beyond them sits on the edge, so that none goes unseen.
            each = np.where(np.isfinite(each), np.clip(each, *limits), each)
        scatter = np.random.default_rng(0).uniform(-0.25, 0.25, each.size)
        plots.points(ax, each, row + scatter, color=plots.RED, alpha=0.4, label="one run")
        ax.plot([np.median(each)] * 2, [row - 0.36, row + 0.36], color=plots.INK, label="median")
        remark = f"({lost} {failed})" if lost else ""
        if medians:
            text = f"{medians.format(median) if np.isfinite(median) else ''}\n{remark}".strip()
            place = ax.get_yaxis_transform()
            plots.note(ax, 1.02, row, text, ha="left", size=8.5, transform=place, clip_on=False)
        names.append(name if medians else f"{name}\n{remark}".strip())
    if goal is not None:
        plots.mark(ax, goal, label="goal")
    _name_rows(ax, names)
    ax.set_xlabel(f"{label} (log scale)" if log else label)
    if log:
        ax.set_xscale("log")
        if ax.get_xlim()[0] <= 0:  # No run has a dot.
            ax.set_xlim(1, 10)
        low, high = np.log10(ax.get_xlim())
        ax.set_xlim(10 ** np.floor(low), 10 ** np.ceil(high))
        ax.tick_params(axis="x", which="minor", labelbottom=False)
    if limits:
        ax.set_xlim(limits)
    if log and limits and limits[0] >= 1:  # Counts read better as 100, 300 and 1000.
        ax.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 3)))
        ax.xaxis.set_major_formatter("{x:.0f}")


def _curves(runs: "Runs", x: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """x and y from left to right, and a row of answers for each run."""
    if not hasattr(runs, "final_loss"):
        raise ValueError(f"This draws the result of train_many, but it got {runs!r:.60}.")
    x, y = x_and_y(x, y)
    if x[0].size > 1:
        cause = f"x has {x[0].size} inputs"
    elif (answers := runs.predict(x))[0].size > len(x) or y[0].size > 1:
        cause = f"there are {max(answers[0].size // len(x), y[0].size)} outputs"
    else:
        order = np.argsort(x.ravel(), kind="stable")
        return x.ravel()[order], y.ravel()[order], answers.reshape(-1, len(x))[:, order]
    raise ValueError(
        f"This draws curves of one output over one input, but {cause} for each example. "
        "luck.spread and luck.rates can show any runs."
    )


def _curve_axes(ax: Axes, x: ArrayLike, y: ArrayLike) -> None:
    plots.target(ax, x, y, zorder=3)
    heights = np.asarray(y, dtype=float)
    margin = 0.25 * (np.ptp(heights) or 1)
    ax.set_ylim(heights.min() - margin, heights.max() + margin)


def report(runs: "Runs", x: ArrayLike, y: ArrayLike, *, goal: float) -> None:
    """Show all curves over the target, the spread of the losses, and how many beat `goal`."""
    x, y, answers = _curves(runs, x, y)
    if not (isinstance(goal, Real) and 0 < goal < np.inf):
        raise ValueError(f"goal is the loss to beat: a number above 0, not {goal!r}.")
    rate = success_rate(runs.final_loss < goal)
    curves, losses = plots.axes(2, widths=[4, 5], title=["Every run's curve", f"Success: {rate}"])
    _curve_axes(curves, x, y)
    plots.bundle(curves, x, answers)
    spread(losses, {"": runs.final_loss}, goal)
    show(
        curves,
        "Left: every run's curve over the target. Right: a dot for each run's final "
        "loss, and a stroke at the middle one (the median). A run succeeds if its dot is left of "
        f"the goal, {goal:g}. The true success rate is probably in the range called likely.",
    )


def rank_slider(runs: int) -> IntSlider:
    """A slider from 1 to `runs`. With a single run it cannot move."""
    return IntSlider(1, min=1, max=runs, description="rank (1 is best)", disabled=runs == 1)


def browse(runs: "Runs", x: ArrayLike, y: ArrayLike) -> None:
    """A slider that goes through the runs from the best to the worst."""
    x, y, curves = _curves(runs, x, y)
    losses = runs.final_loss.copy()
    ranking = np.argsort(losses, kind="stable")

    def draw(ax: Axes, rank: int) -> str:
        seed = ranking[rank - 1]
        plots.network(ax, x, curves[seed])
        loss = losses[seed]
        outcome = f"final loss {loss:.3g}" if np.isfinite(loss) else "it diverged"
        return f"Rank {rank} of {len(ranking)} is seed {seed}: {outcome}"

    ax = plots.axes()
    _curve_axes(ax, x, y)
    about = "One run at a time over the target, from the best to the worst."
    panel(draw, ax, about, rank=rank_slider(len(ranking)))
