"""Was it luck? Pictures of the same training repeated from many seeds."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers import plots
from helpers.pictures import show
from helpers.sliders import panel, slider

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


def _name_rows(ax: Axes, names: list[str]) -> None:
    ax.set_yticks(range(len(names)), names, parse_math=False)
    ax.set(ylim=(len(names) - 0.5, -0.5), ylabel="")


def rates(ax: Axes, succeeded: Mapping[str, ArrayLike]) -> None:
    """For each named experiment, its success rate as a dot and the likely range as a bar."""
    for row, rate in enumerate(map(success_rate, succeeded.values())):
        ax.plot([100 * rate.low, 100 * rate.high], [row, row], color=plots.SKY, lw=5)
        plots.points(ax, 100 * rate.share, row, ms=6, color=plots.INK, label=None)
        plots.note(ax, 104, row, f"{round(rate.share * rate.runs)} of {rate.runs}", ha="left")
    _name_rows(ax, list(succeeded))
    ax.set(xlim=(-3, 122), xticks=range(0, 101, 25), xlabel="runs that succeed (%)")


def spread(ax: Axes, losses: Mapping[str, ArrayLike], goal: float | None = None) -> None:
    """For each named experiment, a dot for every run's loss and a stroke at their median."""
    names = []
    for row, (name, values) in enumerate(losses.items()):
        each = np.nan_to_num(np.ravel(values).astype(float), nan=np.inf, posinf=np.inf)
        each, diverged = np.maximum(each, 1e-15), np.isinf(each).sum()
        scatter = np.random.default_rng(0).uniform(-0.25, 0.25, each.size)
        plots.points(ax, each, row + scatter, color=plots.RED, alpha=0.4, label="one run")
        ax.plot([np.median(each)] * 2, [row - 0.36, row + 0.36], color=plots.INK, label="median")
        names.append(f"{name}\n({diverged} diverged)" if diverged else name)
    if goal is not None:
        plots.mark(ax, goal, label="goal")
    _name_rows(ax, names)
    ax.set(xscale="log", xlabel="final loss (log scale)")
    low, high = np.log10(ax.get_xlim())
    ax.set_xlim(10 ** np.floor(low), 10 ** np.ceil(high))
    ax.tick_params(axis="x", which="minor", labelbottom=False)


def _curve_axes(ax: Axes, x: ArrayLike, y: ArrayLike) -> None:
    plots.target(ax, x, y, zorder=3)
    heights = np.asarray(y, dtype=float)
    margin = 0.25 * (np.ptp(heights) or 1)
    ax.set_ylim(heights.min() - margin, heights.max() + margin)


def report(runs: "Runs", x: ArrayLike, y: ArrayLike, *, goal: float) -> None:
    """Show all curves over the target, the spread of the losses, and how many beat `goal`."""
    rate = success_rate(runs.final_loss < goal)
    curves, losses = plots.axes(2, widths=[4, 5], title=["Every run's curve", f"Success: {rate}"])
    _curve_axes(curves, x, y)
    plots.bundle(curves, x, runs.predict(x))
    spread(losses, {"": runs.final_loss}, goal)
    show(
        curves,
        f"Left: the curves of {rate.runs} runs over the target. Right: a dot for each run's final "
        f"loss. A run succeeds if its dot is left of the goal, {goal:g}.",
    )


def browse(runs: "Runs", x: ArrayLike, y: ArrayLike) -> None:
    """A slider that goes through the runs from the best to the worst."""
    ranking, curves = np.argsort(runs.final_loss, kind="stable"), runs.predict(x)

    def draw(ax: Axes, rank: int) -> str:
        seed = ranking[min(rank, len(ranking)) - 1]
        plots.network(ax, x, curves[seed])
        loss = runs.final_loss[seed]
        outcome = f"final loss {loss:.3g}" if np.isfinite(loss) else "it diverged"
        return f"Rank {rank} of {len(ranking)} is seed {seed}: {outcome}"

    ax = plots.axes()
    _curve_axes(ax, x, y)
    rank = slider(1, max(2, len(ranking)), step=1, label="rank (1 is best)")
    panel(draw, ax, "One run at a time over the target, from the best to the worst.", rank=rank)
