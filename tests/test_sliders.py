import math
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import ipywidgets
import numpy as np
import pytest
from pytest import approx

from helpers import plots
from helpers.data import sigmoid
from helpers.sliders import explore, panel, slider, with_numbers
from helpers.sliders.names import kept

X = np.linspace(-2, 2, 41)


def neuron(x, w=2, b=-1):
    return sigmoid(w * x + b)


def test_a_panel_shows_the_formula_and_the_error_of_the_drawn_curve(panels):
    explore(neuron, X, target=neuron(X, 3, -1)[:, None], w=(-5, 5), b=(-5, 5))
    error = np.mean((neuron(X) - neuron(X, 3)) ** 2)
    assert (
        panels[0].live.caption == f"y = sigmoid(2 · x − 1)\nerror (mean squared miss): {error:.3g}"
    )
    assert panels[0].set("weight w", 3).endswith(": 0")


def test_reset_returns_to_the_first_picture(panels):
    explore(neuron, X, w=(-5, 5), b=(-5, 5))
    shown, first = panels[0], panels[0].live.frame
    shown.set("weight w", 5), shown.set("bias b", 4)
    assert shown.live.frame != first
    shown.widget.children[1].children[1].click()
    assert shown.live.frame == first and shown.controls["bias b"].value == -1


def test_moves_leave_no_artists_behind_and_keep_the_background(panels):
    explore(neuron, X, w=(-5, 5))
    live = panels[0].live
    background = live.background.value
    for w in np.linspace(-5, 5, 30):
        panels[0].set("weight w", w)
    assert len(live.figure.axes[0].lines) == 1 and live.background.value is background


def test_new_limits_bring_a_new_background(panels):
    panel(lambda ax, top: ax.set_ylim(0, top) and None, plots.axes(), "Limits", top=(1, 9))
    background = panels[0].live.background.value
    panels[0].set("top", 7)
    assert panels[0].live.background.value != background


def test_a_failure_is_explained_and_clears_at_the_next_good_value(panels):
    def risky(x, w):
        return x * (1 / w)

    explore(risky, X, w=(-1, 1))
    message = panels[0].set("weight w", 0)
    assert "divides by zero" in message and "return x * (1 / w)" in message
    assert panels[0].set("weight w", 0.5).startswith("y = x · (1 / 0.5)")
    assert not panels[0].live.error


@pytest.mark.parametrize(
    "function, words",
    [
        (lambda x, w: None, "needs a `return`"),
        (lambda x, w: x[:3], "41 values of x went in, but 3"),
        (lambda x, w: math.exp(x), "whole array as one number"),
        (lambda x, w: w if x > 0 else 0, "whole array as one number"),
        (lambda x, w: np.log(x), "no finite value at x = -2"),
    ],
)
def test_a_learners_mistakes_are_named(panels, function, words):
    explore(function, X, w=(0, 2))
    assert words in panels[0].live.caption


def test_text_stays_text(panels):
    text = '<img src="x"> & $_$'

    def draw(ax, on):
        plots.note(ax, 0.5, 0.5, text[:15])
        plots.network(ax, [0, 1], [0, 1], label=text)
        return text

    panel(draw, plots.axes(xlabel=text), text, on=True)
    page = ElementTree.fromstring(f"<div>{panels[0].live.overlay.value}</div>")
    assert not panels[0].live.error and not list(page.iter("img"))
    assert page.find("div").text == text and page.find("svg").get("aria-label") == text


def test_lines_land_where_matplotlib_puts_them_and_break_at_gaps(panels):
    xs, ys = [1, 2, 3, 4, 5], [1, 100, np.nan, 10, 0.5]
    ax = plots.axes(yscale="log", xlim=(0, 6), ylim=(0.1, 1000))
    panel(lambda ax, on: plots.network(ax, xs, ys), ax, "A line", on=True)
    outline = re.search(r' d="(.*?)"', panels[0].live.frame)[1]
    expected = ax.transData.transform(np.delete(np.column_stack([xs, ys]), 2, axis=0))
    expected[:, 1] = ax.figure.bbox.height - expected[:, 1]
    moves = list(dict.fromkeys(re.findall(r"([ML])([\d.]+) ([\d.]+)", outline)))
    assert [move[0] for move in moves] == ["M", "L", "M", "L"]
    assert np.array([move[1:] for move in moves], float) == approx(expected, abs=0.06)


def test_other_artists_are_drawn_without_styles_that_reach_the_page(panels):
    def draw(ax, height):
        ax.bar([0.5], [height], color="#123456")

    panel(draw, plots.axes(ylim=(0, 3)), "A bar", height=(0, 3))
    frame = panels[0].live.frame
    ElementTree.fromstring(f"<svg>{frame}</svg>")
    assert "#123456" in frame and "<style" not in frame


def test_kinds_of_control():
    assert isinstance(slider(1, 9, step=1), ipywidgets.IntSlider)
    assert slider(-20, 20).step == approx(0.1) and slider(0, 0.02).readout_format == ".4f"
    assert slider(1e-3, 10, 0.1, log=True).min == approx(-3)


@pytest.mark.parametrize(
    "wish, words",
    [((5, 1), "smaller number first"), ((0, 1, 7), "cannot start at 7"), (3, r"w=\(low, high\)")],
)
def test_impossible_controls_are_refused(wish, words):
    with pytest.raises(ValueError, match=words):
        explore(neuron, X, w=wish)


@pytest.mark.parametrize(
    "formula, expected",
    [
        ("w · x + b", "−2 · x − 3"),
        ("w ** 2 + b ** 2", "(−2) ** 2 + (−3) ** 2"),
        ("x - b", "x − (−3)"),
        ("f(x, w=w) + np.b", "f(x, w=−2) + np.b"),
    ],
)
def test_negative_numbers_keep_a_formula_true(formula, expected):
    assert with_numbers(formula, w=-2, b=-3) == expected


def test_new_values_for_names_never_change_a_panel(panels):
    notebook = {"panel": panel, "plots": plots, "__name__": "__main__"}
    exec(
        """import functools
height, unread = 2, 0
def deep(n): return height if n == 0 else deep(n - 1)
def wrap(inner): return lambda: inner(1)
table = {"a": [wrap(deep)], "b": [functools.partial(deep, 2)]}
def draw(ax, on, plain=deep):
    return str([each[0]() for each in table.values()] + [plain(0), on(0)])
panel(draw, plots.axes(), "Kept", on={"x": deep, "y": lambda n: -height})
height = deep = table = None""",
        notebook,
    )
    assert panels[0].set("on", panels[0].controls["on"].options["y"]) == "[2, 2, 2, -2]"
    assert {*panels[0].live.binding.draw.__globals__} >= {"height", "deep", "table"}
    assert "unread" not in panels[0].live.binding.draw.__globals__


def test_a_drag_moves_the_sliders_from_where_they_were_at_the_press(panels):
    def slide(pointer, w, b):
        return {"b": b - w * pointer.moved[0]}

    explore(neuron, X, w=(-5, 5), b=(-5, 5), on_drag=slide, grip=lambda w, b: (-b / w, 0.5))
    assert "neuron-grip" in panels[0].live.frame
    assert "2 · x − 3)" in panels[0].drag((0.5, 0.5), (0.9, 0.5), (1.501, 0.5))
    assert "2 · x − 5)" in panels[0].drag((0, 0.5), (40, 0.5))
    assert "2 · x − 5)" in panels[0].drag((40, 0.5), (0, 0.5))  # It began beside the axes.


def test_a_failing_pointer_handler_is_explained(panels):
    explore(neuron, X, w=(-5, 5), on_drag=lambda pointer, w: {"w": 1 / 0})
    assert "divides by zero" in panels[0].drag((0, 0.5))
    assert "sigmoid" in panels[0].set("weight w", 1)


def test_panels_on_two_threads_share_the_formula_parser(panels):
    def draw(ax, power):
        ax.set_ylim(10.0**-power, 10.0 ** (power + 1))

    for _ in range(2):
        panel(draw, plots.axes(size=(2, 2), yscale="log"), "Log", power=slider(1, 40, step=1))

    def move(number):
        return [panels[number].set("power", power) for power in range(10 + number, 40, 6)]

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(move, [0, 1])) == [[""] * 5] * 2


def test_a_message_waits_while_another_thread_draws(panels):
    explore(neuron, X, w=(-5, 5))
    live, w = panels[0].live, panels[0].controls["weight w"]
    live.adopt(panels[0].widget)
    message = {"view": "test", "number": 1, "values": {w.model_id: 4}}
    other = threading.Thread(target=live.receive, args=[message])
    with live.lock:
        other.start()
        other.join(0.2)
        assert w.value == 2
    other.join()
    assert "4 · x" in live.caption and live.overlay.answered == {"test": 1}


def test_a_function_that_is_defined_too_late_asks_for_the_panels_cell_again(panels):
    notebook = {"explore": explore, "X": X, "__name__": "__main__"}
    exec("explore(lambda x, w: late(x), X, w=(0, 2))\nlate = abs", notebook)
    assert "run this cell again" in panels[0].set("weight w", 2)


def test_a_draw_may_be_the_first_to_need_a_module():
    notebook = {"time": time}
    exec("def draw(): return time.strptime('2020', '%Y').tm_year", notebook)  # It imports from C.
    assert kept(notebook["draw"])() == 2020
