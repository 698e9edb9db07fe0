"""Exercises on their way into a browser, and the lecturer's page. `--check` tries them there."""

import gzip
import json
import linecache

import nbformat
import pytest

from neuron_lessons.server import PANEL_MARK
from tools.website import boxes, chapters, lecture
from tools.website.in_browser.answers import check
from tools.website.panels.exercises import Collector

v4 = nbformat.v4
SETUP = """
import threading, numpy as np, scipy.special
from helpers import digits
from helpers.exercises import Exercise, number
lock, large, small = threading.Lock(), np.random.default_rng(0).random(50_000), [1, 2]
def double(v): return 2 * v
def solve():
    my_x = double(3)
    return my_x
def solve_with_scipy():
    my_x = 12 * scipy.special.expit(0)
    return my_x
def judge(x): return number(x) == 6
six, homework = Exercise(judge, solve, ["Double 3."]), Exercise(judge)
needs_scipy = Exercise(judge, solve_with_scipy)
"""
CELLS = [
    SETUP,
    "import math\n\nmy_x = ...  # </textarea>\n\nsix.check(my_x)",
    "small = 'changed later'",
    "my_x = ...\nneeds_scipy.check(my_x)",
    "my_x = ...\nhomework.check(my_x)",
]


@pytest.fixture(scope="module")
def packed(tmp_path_factory):
    folder, collector = tmp_path_factory.mktemp("exercises"), Collector()
    names = {"__name__": "__main__"}
    for number, source in enumerate(CELLS):
        name = f"cell-{number}"
        linecache.cache[name] = (0, None, source.splitlines(keepends=True), name)
        exec(compile(source, name, "exec"), names)
        collector.after(v4.new_code_cell(source, id=name), names)
    collector.write(folder)
    return folder, json.loads((folder / "exercises.json").read_text())


def answer(packed, code, name="six"):
    parcel = gzip.decompress((packed[0] / f"answer-{name}.bin").read_bytes())
    return json.loads(check(parcel, code))


def test_an_exercise_is_live_unless_its_solution_needs_another_library(packed):
    six, needs_scipy, homework = packed[1]
    assert (six["stub"], six["obstacle"]) == ("my_x = ...  # </textarea>", "")
    assert "scipy cannot run in a browser" in needs_scipy["obstacle"]
    assert (homework["obstacle"], homework["help"]) == ("", "")
    assert answer(packed, "my_x = 6", "homework")["status"] == "Right"


@pytest.mark.parametrize(
    ("code", "status", "words"),
    [
        ("my_x = ...", "Not tried yet", "press Check"),
        ("my_x = 2 * ...", "Not tried yet", "press Check"),
        ("my_x = double(np.sum(small))", "Right", ""),
        ("import math\nmy_x = math.sqrt(36)\nsix.check(my_x)", "Right", ""),
        ("from helpers import digits\nmy_x = 6", "Right", ""),
        ("my_y = 6", "Not yet", "Check the spelling (NameError: name 'my_x'"),
        ("a = 1\nmy_x = a / 0", "Not yet", "The line is: my_x = a / 0"),
        ("a = 1\nmy_x = (6", "Not yet", "Python cannot read line 2"),
        ("if True:\nmy_x = 6", "Not yet", "The indentation is wrong in line 2"),
        ("def f(): return large\nmy_x = f()", "Not yet", "large is only in the installed course"),
        ("import keras", "Not yet", "keras cannot run in a browser"),
        ("raise SystemExit", "Not yet", "ends the program"),
    ],
)
def test_an_answer_gets_a_verdict_in_plain_words(packed, code, status, words):
    said = answer(packed, code)
    assert said["status"] == status and words in said["text"]


def test_one_check_leaves_nothing_for_the_next(packed):
    code = "small.append(3)\nprint(small)\nmy_x = 6"
    assert [answer(packed, code)["printed"] for _ in range(2)] == ["[1, 2, 3]\n"] * 2


def test_endless_printing_is_cut_short(packed):
    printed = answer(packed, "for i in range(50_000): print(i)")["printed"]
    assert printed.startswith("0\n1\n") and printed.endswith("left out.]") and len(printed) < 6000


def test_a_chapter_gets_boxes_notes_and_ticks(packed, tmp_path):
    sources = [*CELLS, "my_progress()"]
    cells = [v4.new_code_cell(source, id=f"cell-{i}") for i, source in enumerate(sources)]
    nbformat.write(v4.new_notebook(cells=cells), path := tmp_path / "a.ipynb")
    ticks = boxes.ticks({("a", "A <title>"): packed[1]}, "../")
    cells = chapters.for_the_site(path, [], tmp_path, packed[1], ticks).cells
    box, note, _, table = (cell.outputs[0].data["text/html"] for cell in cells if cell.outputs)
    assert box.count("</textarea>") == 1 and 'aria-label="Your answer' in box and "Double 3" in box
    assert "installed course" in note and "<textarea" not in note
    assert table.count("data-tick") == 2 and "A &lt;title&gt;" in table


def test_a_prediction_goes_with_the_panel_that_answers_it():
    def shows(metadata):
        return v4.new_code_cell(outputs=[v4.new_output("display_data", {}, metadata=metadata)])

    text, panel = v4.new_markdown_cell, shows({PANEL_MARK: True})
    cells = [
        text("So. **Predict.** Up?"),
        v4.new_code_cell(),
        panel,
        text("<details>Yes</details>"),
    ]
    cells += [text("**Predict.** Down?"), shows({}), panel]
    cells += [text("**Predict.** Left?"), text("### Next"), panel]
    found = [lecture.prediction(cells, place) for place in (2, 6, 9)]
    assert found == ["**Predict.** Up?\n\n<details>Yes</details>", "", ""]
