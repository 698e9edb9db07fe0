"""The plot of the losses. Its y axis holds their exponents of ten."""

import math
from typing import Any

import numpy as np

from helpers import plots
from helpers.lab.furniture import Box, Entry, Plot
from helpers.lab.ticks import Axis
from helpers.lab.timeline import Timeline, loss_curves

_SHORT = {"learning_rate": "rate", "batch_size": "batch", "x_range": "range"}
_THIN = {"lw": 1.2}
_OTHER = {"color": "#b0b0b0", "lw": 1.3}  # Training that was abandoned, or that lies ahead.
_CROSS_ENTROPIES = (-3, math.log10(4))
_NOISY, _NAMED_CHANGES = 0.2, 3
LEGEND = [Entry("training", plots.training, {}), Entry("held out", plots.validation, _THIN)]


def plot_for(box: Box, timeline: Timeline, inputs: int) -> Plot:
    """The limits move in large steps, so that the picture seldom jumps."""
    longest = max(100, timeline.moments[-1].updates, *(each[0, -1] for each in timeline.abandoned))
    power = 10 ** math.floor(math.log10(longest))
    span = next(power * factor for factor in (1, 2, 3, 5, 10) if power * factor >= longest)
    return Plot(box, ((0, span), _squared_errors(timeline) if inputs == 1 else _CROSS_ENTROPIES))


def _squared_errors(timeline: Timeline) -> tuple[float, float]:
    moments = [*(moment for moment in timeline.moments if moment.updates), timeline.now]
    baselines = [moment.baseline for moment in moments]
    # Noise keeps the held-out loss high, and its rise is easier to see on a shorter scale.
    decades = 3 if all(moment.settings.noise >= _NOISY for moment in moments) else 5
    low, high = round(math.log10(min(baselines))), round(math.log10(max(baselines)))
    return low - decades, high + decades / 4


def updates_axis(plot: Plot) -> Axis:
    span = plot.limits[0][1]
    ticks = [0, span / 2, span]
    labels = [f"{each:,.0f}" if each < 500_000 else f"{each / 1e6:g} M" for each in ticks]
    return Axis("updates", ticks, labels)


def draw(ax: Any, page: Any, plot: Plot, timeline: Timeline) -> None:
    (_, span), (low, high) = plot.limits

    def heights(losses: np.ndarray) -> np.ndarray:
        return np.log10(losses.clip(1.1 * 10.0**low, 10.0**high))

    for updates, loss, _ in timeline.abandoned:
        plots.training(ax, updates, heights(loss), **_OTHER)
    if len(ahead := timeline.moments[timeline.place :]) > 1:
        updates, loss, held_out = loss_curves(ahead)
        plots.training(ax, updates, heights(loss), **_OTHER)
        plots.validation(ax, updates, heights(held_out), alpha=0.55, **_THIN)
    past = timeline.past
    updates, loss, held_out = loss_curves(past)
    plots.training(ax, updates, heights(loss))
    plots.validation(ax, updates, heights(held_out), **_THIN)
    plots.mark(page, *plot.to_page(updates[-1], heights(loss[-1])))

    changes = [moment for moment in past if moment.changed]
    marks = np.repeat([moment.updates for moment in changes], 3)
    ax.plot(marks, [low, high, np.nan] * len(changes), color=plots.GREY, ls=":", lw=1.2)
    latest = {moment.changed[0]: moment.updates for moment in changes}
    for row, name in enumerate(sorted(latest, key=latest.__getitem__)[-_NAMED_CHANGES:]):
        x, top = plot.to_page(latest[name], high)
        side = "left" if latest[name] < 0.6 * span else "right"
        words = _SHORT.get(name, name.replace("_", " "))
        plots.note(page, x, top - 7 - 12 * row, words, size=9, ha=side)
