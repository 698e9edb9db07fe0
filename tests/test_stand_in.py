"""The stand-in for Axes. tests/test_website.py compares whole frames with matplotlib's."""

import re

import numpy as np
import pytest

from helpers import plots
from helpers.drawing import styles
from helpers.drawing.stand_in import StandIn
from helpers.sliders import artists
from helpers.sliders.live import Live
from tools.website.panels import likeness

BOX, LIMITS = (10, 20, 100, 200), {"xlim": (0, 2), "ylim": (0.01, 100)}


def test_every_colour_dash_and_marker_is_matplotlibs():
    ax = plots.axes(**LIMITS, yscale="log")
    stand_in = StandIn(Live(ax, "").areas()[0].box, **LIMITS, yscale="log")
    looks = [{"color": name} for name in styles.COLOURS if name != "none"]
    looks += [{"ls": name} for name in styles.DASHES]
    looks += [{"marker": name, "ms": 40, "mec": "k"} for name in styles.MARKERS]
    for look in looks:
        stand_in.next_frame()
        stand_in.plot([0.5, 1, 1.2], [0.1, 5, 2], **{"color": "C1"} | look)
        (line,) = ax.plot([0.5, 1, 1.2], [0.1, 5, 2], **{"color": "C1"} | look)
        wanted = artists.markup(line, *ax.figure.bbox.size)
        frames = [f'{each}<div class="neuron-caption">' for each in (stand_in.markup(), wanted)]
        assert not likeness.difference(*frames), look


def test_places_go_to_points_and_back_on_a_log_axis():
    ax = StandIn(BOX, **LIMITS, yscale="log")
    points = ax.to_points([0, 1, 2], [0.01, 1, 100])
    assert points == pytest.approx(np.array([[10, 220], [60, 120], [110, 20]]))
    assert ax.to_data(points) == pytest.approx(np.array([[0, 0.01], [1, 1], [2, 100]]))


def test_a_point_that_is_not_a_number_leaves_a_gap():
    ax = StandIn(BOX, (0, 100), (200, 0))
    ax.plot([np.nan, 0, 1, 2, np.nan, 4, 5, 6], [0, 0, 1, np.nan, np.nan, 4, 5, np.nan])
    assert re.findall(' d="(.*?)"', ax.markup()) == ["M10.0 20.0L11.0 21.0M14.0 24.0L15.0 25.0"]


def test_a_quick_one_has_one_clip_and_a_path_for_each_class():
    ax = StandIn(BOX, (0, 100), (200, 0), quick=True)
    plots.classes(ax, [(0, 0), (5, 5), (10, 10), (20, 20)], [0, 0, 1, 1], ms=4)
    assert re.findall("<[a-z]+", ax.markup()) == ["<svg", "<path", "<path"]
    assert "M20.0 30.0m-2.0 2.0l4.0 0.0 0.0 -4.0 -4.0 0.0zM30.0 40.0m" in ax.markup()
