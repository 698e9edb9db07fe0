"""The digits, the way from strokes to a picture, and the pad."""

import subprocess
import sys
from pathlib import Path

import ipywidgets
import numpy as np
import pytest
from scipy import ndimage

from helpers import digits
from helpers.pad import drawing_pad
from helpers.sliders.live import descendants
from tests import strokes
from tests.chapter_run import ROOT
from tools.pen_digits import written

pytestmark = pytest.mark.usefixtures("beside_the_data")
SEVEN = [(0.1, 0.1), (0.35, 0.1), (0.2, 0.5)]


@pytest.fixture
def beside_the_data(monkeypatch):
    monkeypatch.chdir(ROOT / "notebooks")


def read(pixels, w1, b1, w2, b2):
    votes = np.exp(np.maximum(0, pixels @ w1 + b1) @ w2 + b2)
    return votes / votes.sum()


def test_there_are_500_of_each_and_every_ten_hold_all_digits():
    pictures, labels = digits.load()
    assert pictures.shape == (5000, 14, 14) and (pictures.min(), pictures.max()) == (0, 1)
    assert (np.sort(labels.reshape(500, 10)) == range(10)).all()
    assert len(np.unique(pictures, axis=0)) == 5000


def test_each_pen_writer_gave_about_25_of_each_digit_prepared_as_on_the_pad():
    pictures, labels, writers = digits.load_pen()
    assert pictures.shape == (7494, 14, 14) and (pictures.min(), pictures.max()) == (0, 1)
    counts = np.array([np.bincount(labels[writers == writer]) for writer in range(1, 31)])
    assert counts.sum() == 7494 and counts == pytest.approx(25, abs=5)
    drawn = digits.picture_of([SEVEN])
    centre = ndimage.center_of_mass(pictures.mean(axis=0))
    assert centre == pytest.approx(ndimage.center_of_mass(drawn), abs=0.1)


def test_the_source_of_the_pen_digits_is_read_with_y_running_down():
    text = '.LEXICON "7"\n.SEGMENT DIGIT 0 ? "7"\n.COMMENT 7 12 224\n'
    text += ".PEN_DOWN\n 0 500\n 250 400\n.PEN_UP\n.DT 100\n.PEN_DOWN\n 50 0\n.PEN_UP\n"
    (((first, second), label, writer),) = written(text)
    assert first.tolist() == [[0, 0], [0.5, 0.2]] and second.tolist() == [[0.1, 1]]
    assert (label, writer) == (7, 12)


def test_a_missing_file_is_named_with_the_remedy(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileNotFoundError, match="digits.npz.*Starting the course again"):
        digits.load()


def test_moving_agrees_with_scipy():
    pictures = digits.load()[0][:4]
    right, down, slant = np.random.default_rng(0).normal(0, [[2], [2], [0.3]], (3, 4))
    look = {"order": 1, "mode": "grid-constant"}
    for i, moved in enumerate(digits.moved(pictures, right, down, slant)):
        leaning = ndimage.affine_transform(
            pictures[i], [[1, 0], [slant[i], 1]], (0, -right[i] - 6.5 * slant[i]), **look
        )
        assert moved == pytest.approx(ndimage.shift(leaning, (down[i], 0), **look))
    flat = pictures.reshape(4, 196)
    assert (digits.moved(flat) == flat).all() and not digits.moved(flat, right=-99).any()
    with pytest.raises(ValueError, match="14 by 14"):
        digits.moved(np.zeros((28, 28)))


def test_a_drawing_gets_the_size_centre_and_ink_of_the_data():
    pictures, _ = digits.load()
    drawn = np.array([digits.picture_of(each) for _, each in strokes.sample("corner", 1)])
    centre = ndimage.center_of_mass(pictures.mean(axis=0))
    for picture in drawn:
        assert ndimage.center_of_mass(picture) == pytest.approx(centre, abs=0.1)
        assert 10 <= picture.any(axis=1).sum() <= 11
    assert drawn.mean() == pytest.approx(pictures.mean(), rel=0.25)


def test_place_size_and_the_speed_of_the_pen_do_not_matter():
    first, corner, last = np.array(SEVEN)
    slow = np.vstack([np.linspace(first, corner, 5000), np.linspace(corner, last, 7)])
    for same in (1.8 * np.array(SEVEN) + 0.05, slow):
        assert digits.picture_of([same]) == pytest.approx(digits.picture_of([SEVEN]), abs=0.1)
    assert not digits.picture_of([SEVEN], centred=False)[8:].any()


def test_nothing_a_dot_and_a_flat_line_are_pictures_too():
    assert not digits.picture_of([]).any()
    assert 0.8 < digits.picture_of([[(1, 1)]]).sum() < 1.5
    assert digits.picture_of([[(0, 0), (1, 0)]]).any(axis=1).sum() == 2


def test_the_stored_weights_read_the_test_digits():
    pictures, labels = digits.load()
    weights = digits.stored_weights()
    answers = [read(picture.ravel(), *weights).argmax() for picture in pictures[4250:]]
    assert np.mean(answers == labels[4250:]) > 0.94
    assert Path("data", digits.READER).stat().st_size < 50_000


def test_the_stored_weights_read_every_digit_of_the_test_writers():
    pictures, labels, writers = digits.load_pen()
    weights, meant = digits.stored_weights(), labels[writers > 25]
    right = [read(each.ravel(), *weights).argmax() for each in pictures[writers > 25]] == meant
    assert right.mean() > 0.96 and min(right[meant == digit].mean() for digit in range(10)) > 0.88


@pytest.mark.parametrize(
    ("digit", "drawn"),
    [
        (1, [[(0.36, 0.42), (0.58, 0.15), (0.58, 0.85)]]),
        (1, [[(0.4, 0.3), (0.5, 0.15), (0.5, 0.85)], [(0.3, 0.85), (0.7, 0.85)]]),
        (1, [[(0.5, 0.15), (0.5, 0.85)]]),
        (7, [[(0.3, 0.15), (0.7, 0.15), (0.45, 0.85)], [(0.38, 0.5), (0.75, 0.5)]]),
        (7, [SEVEN]),
    ],
)
def test_the_stored_weights_read_both_ways_to_write_a_1_and_a_7(digit, drawn):
    assert read(digits.picture_of(drawn).ravel(), *digits.stored_weights()).argmax() == digit


@pytest.mark.parametrize("place", ["large", "small", "corner"])
def test_the_stored_weights_read_model_written_digits(place):
    weights = digits.stored_weights()
    right = [
        read(digits.picture_of(drawn).ravel(), *weights).argmax() == digit
        for digit, drawn in strokes.sample(place)
    ]
    assert np.mean(right) >= 0.95


def press(panel, label):
    buttons = [each for each in descendants(panel.widget) if isinstance(each, ipywidgets.Button)]
    next(each for each in buttons if each.description == label).click()
    return panel.live.caption


def test_the_pad_reads_during_a_stroke_adds_strokes_up_and_clears(panels):
    drawing_pad(read, digits.stored_weights())
    (pad,) = panels
    assert pad.live.caption.startswith("Draw a digit")
    assert pad.drag((2, 50), (5, 50), axes=2).startswith("Draw a digit")
    pad.point("press", 0.7, 0.1)
    assert pad.point("drag", 0.5, 0.9).startswith("Read as 1")
    pad.point("release", 0.5, 0.9)
    assert pad.drag((0.2, 0.1), (0.7, 0.1)).startswith("Read as 7")
    assert press(pad, "Clear").startswith("Draw a digit")
    assert pad.drag((0.5, 0.1), (0.5, 40)).startswith("Read as 1")
    assert np.max(pad.live.binding.controls["strokes"].value) == 1


def test_the_first_ink_does_not_move_the_pad_which_would_end_the_stroke(panels):
    drawing_pad(read, digits.stored_weights())
    (pad,) = panels
    watched = pad.live.overlay.touch
    pad.point("press", 0.2, 0.2)
    assert pad.live.overlay.touch == watched


def test_a_pen_beyond_the_edge_leaves_no_ink(panels):
    drawing_pad(read, digits.stored_weights())
    (pad,) = panels
    pad.drag((0.8, 0.2), (1.2, 0.4), (1.3, 0.6), (1.1, 0.8), (0.9, 0.8), (0.5, 1.6), (-1, 2))
    leaving, returning = pad.live.binding.controls["strokes"].value
    assert leaving == pytest.approx(np.array([(0.8, 0.2), (1, 0.3)]), abs=0.005)
    assert returning == pytest.approx(np.array([(1, 0.8), (0.9, 0.8), (0.8, 1)]), abs=0.005)


def test_a_phone_shows_the_whole_pad_with_room_for_a_finger_and_legible_words(panels):
    drawing_pad(read, digits.stored_weights())
    figure, phone = panels[0].live.figure, 358  # The pixels between a phone's margins.
    pad, _, answers = figure.axes
    assert pad.get_position().width * phone > 210
    points = answers.get_xticklabels()[0].get_fontsize()
    assert points * phone / (72 * figure.get_figwidth()) > 11


def test_examples_give_way_to_drawing_and_to_clear(panels):
    drawing_pad(read, digits.stored_weights(), start=[SEVEN])
    (pad,) = panels
    meant = digits.load()[1][4000]
    assert pad.set("example", 1).endswith(f"Its writer meant {meant}.")
    assert pad.set("example", 0).startswith("Read as 7")
    pad.set("example", 100)
    assert pad.drag((0.8, 0.2), (0.8, 0.8)).startswith("Read as 1")
    pad.set("example", 5)
    assert press(pad, "Clear").startswith("Draw a digit")


def test_clear_keeps_the_choices_and_reset_does_not(panels):
    networks = {"trained": digits.stored_weights()}
    networks["blank"] = [0 * each for each in networks["trained"]]
    drawing_pad(read, networks, start=[SEVEN], centred=True)
    (pad,) = panels
    assert "with probability 10%" in pad.set("network", "blank")
    press(pad, "Clear")
    assert pad.controls["network"].value == "blank"
    assert press(pad, "Reset").startswith("Read as 7")


@pytest.mark.parametrize("answer", [7, np.ones(10), np.full(10, np.nan), np.ones(5) / 5])
def test_an_answer_that_is_not_ten_probabilities_is_explained(panels, answer):
    drawing_pad(lambda pixels: answer, start=[SEVEN])
    assert "a probability for each of the ten digits" in panels[0].live.error


def test_the_pad_imports_neither_widgets_nor_keras():
    code = "import sys, helpers.pad; print({'ipywidgets', 'keras', 'jax'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"set()"
