"""What the lab's controls and pointer do, and what it shows, with no widgets."""

import re

import numpy as np
import pytest
from matplotlib.figure import Figure
from pytest import approx

from helpers import plots
from helpers.lab import Lab, diagram, loop, still, ticks
from helpers.lab.console import Console
from helpers.lab.features import FEATURES

PLAIN = {"activation": "relu", "neurons": 15, "optimizer": "SGD", "batch_size": 1}


def control(console, name):
    return next(each for row in console.controls() for each in row if each.name == name)


def point(console, x, y, *kinds):
    """Report the pointer at a place on the page."""
    for kind in kinds:
        console.point(kind, x, console.picture.size[1] - y)


def click(console, x, y):
    point(console, *console.picture.main.to_page(x, y), "press", "release")


def texts(console):
    return re.findall(r">([^<]+)</text>", console.frame().markup.replace("−", "-"))


def test_buttons(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    console = Console(Lab(), saves_files=True)
    start = console.frame()
    console.press("step")
    assert console.frame().caption.startswith("1 update,")
    console.press("reset")
    assert console.frame() == start
    console.press("new_start")
    assert console.frame() != start and console.message == ("Lab(seed=1)", "plain")
    console.press("save_model")
    assert console.message.text.startswith("Saved lab-1.keras") and console.message.tone == "done"
    assert (tmp_path / "lab-1.txt").read_text().strip() in console.message.text


def test_only_a_view_that_saves_files_offers_to():
    assert "save_model" not in [each.name for each in Console(Lab()).controls()[-1]]


def test_saving_says_how_to_call_the_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for lab, words in [
        (Lab(x=[1.7e9, 1.7e9 + 60], y=[0, 1]), "model.predict(x - 1700000000.0)"),
        (Lab(x=np.eye(3, 2), y=["small", "medium", "large"]), "['large', 'medium', 'small']"),
    ]:
        console = Console(lab, saves_files=True)
        console.press("save_model")
        assert words in console.message.text


def test_a_tick_makes_the_updates_that_are_due_or_that_fit():
    console = Console(Lab(speed=30))
    console.tick(1, 1)
    assert not console.lab.updates
    console.press("play")
    for _ in range(20):
        console.tick(0.05, 100)
    assert console.lab.updates == 31
    console.set("speed", "full")
    console.tick(0.05, 1e-9)
    assert console.lab.updates == 32


def test_it_trains_on_while_the_compiler_works(monkeypatch):
    monkeypatch.setattr(loop, "prepare", lambda *_: loop.Future())
    console = Console(Lab())
    console.press("step")
    console.press("play")
    console.set("layers", 2)
    console.tick(0.02, 1)
    assert console.lab.updates > 1 and "training restarts" in console.message.text


def test_the_reason_for_a_divergence_outlasts_the_drag_that_caused_it():
    console = Console(Lab(**PLAIN, speed=1000).train(500))
    console.press("play")
    console.set("learning_rate", 2)
    while console.running:
        console.tick(0.02, 1)
    for name, value in ("learning_rate", 10), ("learning_rate", 8), ("optimizer", "adam"):
        console.set(name, value)
        assert "Diverged" in console.frame().caption
    assert console.frame().caption.endswith("Try a rate of 0.01.")
    console.set("learning_rate", 0.01)
    assert "Diverged" not in console.frame().caption


def test_a_bad_formula_or_range_is_explained_and_loses_nothing():
    console = Console(Lab().train(100))
    before = console.lab.timeline.now
    console.set("formula", "sin(<b>")
    assert "sin(<b>\n      ^" in console.message.text and console.lab.timeline.now is before
    console.set("low", 5)
    assert "smaller first" in console.message.text and control(console, "low").value == -3.14
    console.set("formula", "ln x")
    console.set("high", 9)
    assert console.message == ("Lab(target='ln x', x_range=(5.0, 9.0))", "plain")


def test_a_formula_waits_for_a_range_on_which_it_is_defined():
    console = Console(Lab())
    for name, value in ("formula", "ln x"), ("low", 0):
        console.set(name, value)
        assert "ln x is undefined" in console.message.text and console.lab.call == "Lab()"
    console.set("low", 0.1)
    assert console.message.text == "Lab(target='ln x', x_range=(0.1, 3.14))"


def test_a_waiting_formula_can_be_cancelled_and_a_senseless_one_never_waits():
    console = Console(Lab())
    console.set("formula", "ln x")
    assert control(console, "cancel").visible
    console.press("cancel")
    assert console.message.tone == "plain" and not control(console, "cancel").visible
    console.set("formula", "sin(")
    console.set("low", -9)
    assert console.message.text == "Lab(x_range=(-9.0, 3.14))"


@pytest.mark.parametrize("formula", ["|x|", "exp", "x²", "2x"])
def test_a_typed_formula_keeps_the_range_and_a_chosen_target_brings_its_own(formula):
    console = Console(Lab(x_range=(-7, 9)))
    console.set("formula", formula)
    assert (console.lab.settings.target, console.lab.settings.x_range) == (formula, (-7, 9))
    console.set("target", "wiggly")
    assert console.lab.settings.x_range == (0, 1)


@pytest.mark.parametrize("formula", ["sqrt(x)", "e^2x"])
def test_a_refusal_stays_and_the_controls_show_what_is_trained(formula):
    console = Console(lab := Lab(target="2x"))
    console.set("formula", formula)
    console.press("step")
    assert "Not changed" in console.message.text and formula in console.message.text
    assert control(console, "formula").value == lab.settings.target == "2x"
    console.set("target", "exp")
    assert console.message.text == "Lab(target='exp')" and not control(console, "formula").value
    console.set("formula", formula)
    lab.change(target="|x|")
    assert console.message.text == "Lab(target='|x|')"


def test_features_are_switched_one_by_one_and_each_gets_a_map():
    console = Console(Lab(target="circle", controls=["features"]))
    for name in FEATURES:
        console.set(name, True)
    assert {*FEATURES, "7-8-8-1"} <= set(texts(console))
    for name in FEATURES:
        console.set(name, False)
    assert "at least one" in console.message.text and control(console, "sin x₂").value
    assert "1-8-8-1" in texts(console)


def test_a_click_adds_or_removes_an_example_and_can_be_undone():
    console = Console(lab := Lab(points=5).train(10))
    click(console, 1.234, -1.2)
    assert lab.call == "Lab(points=5).add([1.23], [-1.2])" and lab.updates == 10
    click(console, 0.03, 0.02)
    click(console, 1.25, -1.2)
    click(console, 5, 0)  # Beside the plot.
    point(console, 100, 100, "press")
    point(console, 120, 100, "drag", "release")
    assert lab.call == "Lab(points=5).remove([0.0], [0.0])"
    for _ in range(3):
        console.press("undo")
    assert lab.call == "Lab(points=5)" and not control(console, "undo").visible


def test_a_click_removes_one_of_several_examples_at_the_same_x():
    console = Console(lab := Lab(x=[0, 0, 1, 1], y=[0, 1, 0, 1]))
    for count, place in enumerate([(0, 1), (0, 0), (1, 1), (1, 0)], 1):
        click(console, *place)
        assert len(lab.examples.x) == 4 - count
    assert "0 examples" in console.frame().caption and not lab.diagnosis


@pytest.mark.parametrize("narrow", [False, True])
def test_points_of_four_classes_are_placed_on_an_empty_plane(narrow):
    console = Console(lab := Lab(target="empty plane", controls=[]))
    console.narrow = narrow
    console.press("play")
    assert "Place some examples" in console.message.text and not console.running
    for label in range(4):
        console.set("brush", label)
        click(console, label - 1.5, 1)
    assert lab.clicks == {"add": [[[-1.5, 1], [-0.5, 1], [0.5, 1], [1.5, 1]], [0, 1, 2, 3]]}
    lab.train(500)
    assert {"2-8-8-4", "class 3"} <= set(texts(console)) and "100.0%" in console.frame().caption


@pytest.mark.parametrize("target", ["sine", "circle"])
def test_pointing_shows_a_neuron_large_and_names_a_weight(target):
    console = Console(Lab(target=target, layers=1, neurons=3).train(50))
    plain, weights = console.frame().markup, console.lab.timeline.now.weights
    net = console.picture.diagram
    point(console, net.xs[1], net.ys[1][2], "hover")
    assert f"layer 1, neuron 3: bias {weights[1][2]:.3g}" in texts(console)
    assert ("white 0" if target == "circle" else 'stroke-width="3"') in console.frame().markup
    point(console, net.xs[1:].mean(), (net.ys[1][0] + net.ys[2][0]) / 2, "hover")
    assert f"weight {weights[2][0, 0]:.3g}" in texts(console)
    point(console, 0, 0, "leave")
    assert console.frame().markup == plain


def test_the_neurons_that_matter_most_are_drawn():
    console = Console(lab := Lab(neurons=20).train(500))
    console.frame()
    most = np.sort(np.argsort(-lab.neuron_shares.std(axis=0))[: diagram.MOST_DRAWN])
    assert console.picture.diagram.numbers[1].tolist() == most.tolist() != list(range(8))


def test_each_map_shows_its_own_neuron():
    lab = Lab(target="quadrants", layers=1, neurons=5).train(100)
    picture, figure = Console(lab).picture, Figure()
    corners = np.array([[-1, -1], [1, -1], [-1, 1], [1, 1]])
    with still.drawn_on(figure, picture):
        sheet, net = figure.axes[-1].images[1], picture.diagram
        pixels, (left, right, bottom, top) = sheet.get_array() / 255, sheet.get_extent()
    for neuron, y in enumerate(net.ys[1]):
        places = [net.xs[1], y] + corners * net.size * 0.41
        cells = (places - [left, bottom]) / [right - left, top - bottom] * pixels.shape[1::-1]
        columns, rows = cells.astype(int).T
        wanted = diagram.signed_colours(lab.neuron_answers(2 * corners)[:, 0, neuron])
        assert np.asarray(pixels)[rows, columns, :3] == approx(wanted, abs=0.08)


def drawn_lines(console, colour):
    paths = re.findall(f'<path d="([^"]*)" fill="none" stroke="{colour}"', console.frame().markup)
    return [np.array(re.findall(r"[\d.]+", path), float).reshape(-1, 2) for path in paths]


def test_the_losses_lie_at_their_ticks_and_the_held_out_one_goes_on_after_a_rewind():
    console = Console(lab := Lab().train(100, 4))
    whole = lab.history
    lab.rewind(50)
    _, ahead, past = drawn_lines(console, plots.ORANGE.lower())  # The first is the legend's.
    markup = console.frame().markup
    tenth, one = (
        float(re.search(f'y="([\\d.]+)"[^>]*>{label}<', markup)[1]) - 0.26 * 9
        for label in ("10⁻¹", "10⁰")
    )
    heights = one + (one - tenth) * np.log10(whole.held_out_loss)
    assert np.vstack([past, ahead[1:]])[:, 1] == approx(heights, abs=0.3)


def test_the_learners_labels_stay_text(tmp_path):
    lab = Lab(x=np.eye(12, 2), y=["<b>$\\no$", "_b"] * 6, x_name="$\\no$")
    assert {"&lt;b&gt;$\\no$", "_b", "$\\no$"} <= set(texts(Console(lab)))
    assert lab.save_picture(tmp_path / "lab").exists()


def test_large_numbers_are_written_out():
    assert {"-100", "10000"} <= set(texts(Console(Lab(target="x²", x_range=(-100, 100)))))


def test_dates_show_as_dates_until_another_target_is_chosen():
    console = Console(lab := Lab(x=range(9500, 11700, 30), y=range(74), x_is_date=True))
    assert "2000" in texts(console) and "x_is_date=True" in lab.call
    lab.change(target="sine")
    assert {"-2", "2"} <= set(texts(console))


def test_any_axis_has_a_few_short_labels_that_say_where_their_ticks_are():
    random, lowered = np.random.default_rng(0), str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")
    for _ in range(2000):
        span = 10 ** random.uniform(-12, 12)
        low = span * random.normal() * 10 ** random.uniform(-1, 11)
        axis = ticks.numbers("x", low, low + span)
        assert 2 <= len(set(axis.labels)) == len(axis.ticks) <= 7
        assert max(len(label.lstrip("−")) for label in axis.labels) <= 6
        name = re.fullmatch(r"x( . \S+?)?(?:, in units of 10(.+))?", axis.name.translate(lowered))
        start, unit = -float((name[1] or "0").replace(" ", "")), 10.0 ** int(name[2] or 0)
        read = [start + unit * float(label.translate(lowered)) for label in axis.labels]
        assert read == approx(axis.ticks, abs=span / 1000, rel=0)


def test_any_span_of_dates_has_labels_that_are_parts_of_their_dates():
    random = np.random.default_rng(0)
    for _ in range(2000):
        low = random.uniform(-30_000, 30_000)
        axis = ticks.dates("day", low, low + 10 ** random.uniform(-4, 5))
        assert 1 <= len(axis.ticks) <= 6
        for day, label in zip(axis.ticks, axis.labels, strict=True):
            assert label in str(np.datetime64(round(day * 86_400), "s"))
