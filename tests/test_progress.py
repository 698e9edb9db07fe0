"""Checks leave ticks in the learner's folder, and a teacher gets them as one table."""

import csv
import importlib
import io
import json
import pkgutil
import subprocess
import sys
from pathlib import Path

import pytest

import helpers.exercises
from helpers.exercises import Exercise, my_progress
from helpers.exercises._ticks import course_name
from helpers.exercises.start_here import hit_the_point
from neuron_lessons import course, launcher, progress, register
from neuron_lessons.folder import Folder
from neuron_lessons.progress import FILE, Progress
from tests.chapter_run import ROOT

NAME = "start_here.hit_the_point"
TOTAL = sum(map(len, course.exercises().values()))
# Learners' files hold these names, so they must stay.
RELEASED = {
    "start_here": "hit_the_point",
    "one_step": "falling_step own_loss sharp_fit",
    "staircases": "podium heights_from_levels uneven_stairs",
    "xor": "nand_gate relu_xor reliable_relu",
    "activation_functions": "own_leaky_relu tent parameter_count awkward_units",
    "live_lab": "thrifty every_wiggle stop_in_time",
    "digit_sum": "place_values longer_limit four_teachers nines",
    "bias_momentum_stopping": "chain rolling strict_stop smudges",
    "own_data": "flat_baseline step_year awkward_units",
}


def learner(folder, **attempts):
    folder.mkdir(parents=True)
    (folder / course.FIRST_LESSON).write_text("never opened")
    for name, passed in attempts.items():
        progress.record(folder / FILE, f"one_step.{name}", passed)
    return folder


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(learner(tmp_path / "mine"))
    return tmp_path / "mine" / FILE


def test_a_stub_leaves_nothing_a_try_is_noted_and_a_pass_stays(file):
    hit_the_point.check(..., ...), hit_the_point.hint(), hit_the_point.solution()
    assert not file.exists()
    assert "earlier" not in hit_the_point.check(1, 1)._repr_html_()
    assert progress.read(file) == Progress({NAME: False})
    for _ in range(3):
        hit_the_point.check(1, 3)
        verdict = hit_the_point.check(1, 1)
    assert verdict.status == "Not yet" and "tick stays" in verdict._repr_html_()
    assert progress.read(file) == Progress({NAME: True})
    entries = list(map(json.loads, file.read_text().splitlines()))
    assert entries == [{"format": 1, "exercise": NAME, "passed": each} for each in (False, True)]
    assert repr(my_progress()) == f"You have passed 1 of {TOTAL} exercises."
    assert my_progress()._repr_html_().count("✔") == 1


def test_a_notebook_in_a_subfolder_counts_and_one_elsewhere_does_not(file, monkeypatch):
    (file.parent / "backup").mkdir()
    for place in (file.parent.parent, course.LESSONS, ROOT):
        monkeypatch.chdir(place)
        assert hit_the_point.check(1, 3).status == "Right" and not (place / FILE).exists()
        assert "your own copy" in repr(my_progress())
    monkeypatch.chdir(file.parent / "backup")
    hit_the_point.check(1, 3)
    assert progress.read(file).passed == {NAME: True}


def test_a_notebook_in_the_backup_folder_ticks_the_learners_own_file(tmp_path, monkeypatch):
    Folder(tmp_path).update()
    monkeypatch.chdir(learner(tmp_path / "backup"))
    hit_the_point.check(1, 3)
    assert list(tmp_path.rglob(FILE)) == [tmp_path / FILE]


def test_an_own_exercise_counts_if_it_has_a_name(file):
    Exercise(lambda n: n == 1, lambda: 1, []).check(1)
    assert not file.exists()
    Exercise(lambda n: n == 1, lambda: 1, [], name="<b>mine").check(1)
    assert progress.read(file).passed == {"<b>mine": True}
    assert "&lt;b&gt;mine ✔" in my_progress()._repr_html_()


def test_the_table_lists_every_exercise_under_the_name_that_it_records():
    recorded = []
    for found in pkgutil.iter_modules(helpers.exercises.__path__):
        module = importlib.import_module(f"helpers.exercises.{found.name}")
        recorded += [course_name(e) for e in vars(module).values() if isinstance(e, Exercise)]
    assert sorted(recorded) == sorted(sum(course.exercises().values(), []))
    assert {f"{m}.{name}" for m, names in RELEASED.items() for name in names.split()} <= {*recorded}


@pytest.mark.parametrize(
    "junk, trouble",
    [
        (b'{"format": 1, "exer', "line 2 of progress.jsonl is damaged"),
        (b"\xff\xfe\0\0", "damaged"),
        (b"[" * 50_000, "damaged"),
        (b'{"format": 1, "exercise": [], "passed": "yes"}\n', "damaged"),
        (b'{"format": 2, "exercise": "x", "passed": true}\n', "newer Neuron Lessons"),
    ],
    ids=range(5),
)
def test_damage_costs_only_its_own_line(file, junk, trouble):
    progress.record(file, "earlier", True)
    file.write_bytes(before := file.read_bytes() + junk)
    assert hit_the_point.check(1, 3).status == "Right"
    assert progress.read(file).passed == {"earlier": True, NAME: True}
    assert trouble in repr(my_progress()) and file.read_bytes().startswith(before)


@pytest.mark.parametrize("fault", ["folder", "huge", "forbidden"])
def test_a_file_that_cannot_be_used_never_breaks_a_check(file, monkeypatch, fault):
    def refuse(path, *arguments, open=Path.open, **options):
        if path == file:  # File modes would not stop root.
            raise PermissionError(13, "Permission denied")
        return open(path, *arguments, **options)

    file.mkdir() if fault == "folder" else file.write_bytes(b"x" * 2_000_000 * (fault == "huge"))
    if fault == "forbidden":
        monkeypatch.setattr(Path, "open", refuse)
    assert hit_the_point.check(1, 3).status == "Right"
    assert "Some ticks may be missing" in repr(my_progress())


def test_two_kernels_writing_at_once_lose_nothing(file):
    code = "import sys, pathlib; from neuron_lessons import progress; print(flush=True); input()\n"
    code += "for n in range(150): progress.record(pathlib.Path(sys.argv[1]), sys.argv[2] + str(n), "
    code += "True)"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": ROOT}
    kernels = [subprocess.Popen([sys.executable, "-c", code, file, k], **pipes) for k in "ab"]
    for kernel in kernels:
        kernel.stdout.readline()
    for kernel in kernels:
        kernel.stdin.write(b"\n"), kernel.stdin.flush()
    for kernel in kernels:
        kernel.communicate()
    assert progress.read(file) == Progress({f"{k}{n}": True for k in "ab" for n in range(150)})


def marks(capsys):
    """The printed table's column for chapter 1, by learner."""
    table = capsys.readouterr().out.partition("\n\n")[0]
    head, *rows = (line.split() for line in table.splitlines())
    return {row[0]: row[head.index("1")] for row in rows}


@pytest.fixture
def small_course(tmp_path_factory, monkeypatch):
    """Three exercises in chapter 1, whatever the real course has."""
    monkeypatch.setattr(course, "LESSONS", tmp_path_factory.mktemp("course"))
    for file, module, names in [
        (course.FIRST_LESSON, "start_here", ["hit_the_point"]),
        ("01_one_step.ipynb", "one_step", ["falling_step", "own_loss", "sharp_fit"]),
        ("11_words.ipynb", "words", ["pairs"]),
        (course.PRIMER, "primer", ["mask", "axis"]),
    ]:
        code = [f"from helpers.exercises.{module} import *\n", *(f"{n}.check()\n" for n in names)]
        cells = [{"cell_type": "code", "source": code}]
        (course.LESSONS / file).write_text(json.dumps({"cells": cells}))


def test_one_table_for_a_class(tmp_path, capsys, small_course):
    learner(tmp_path / "ada/lessons", falling_step=True, sharp_fit=False)
    learner(tmp_path / "bo/lessons")
    before = sorted(tmp_path.rglob("*"))
    launcher.main(["--progress", str(tmp_path / "*/lessons")])
    assert capsys.readouterr().out.splitlines()[:3] == [
        "Chapter  0  primer  1    11  Passed",
        "ada      .  ..      #.o  .   1 of 7",
        "bo       .  ..      ...  .   0 of 7",
    ]
    assert sorted(tmp_path.rglob("*")) == before


def test_the_primer_has_a_name_where_a_chapter_has_a_number(small_course):
    titles = list(map(register.title, course.exercises()))
    assert titles == ["Chapter 0", "Primer", "Chapter 1", "Chapter 11"]
    assert b'"0.1 hit_the_point","primer.1 mask","primer.2 axis","1.1 ' in register.as_csv({})


def test_files_that_were_handed_in_and_a_single_folder(tmp_path, capsys, monkeypatch, small_course):
    monkeypatch.chdir(tmp_path)
    content = (learner(tmp_path / "my-lessons", own_loss=True) / FILE).read_bytes()
    Path("ada.jsonl").write_bytes(b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n\r\n"))
    Path("b.o.jsonl").write_bytes(content)
    launcher.main(["ada.jsonl", "--progress", "b.o.jsonl"])
    assert marks(capsys) == {"ada": ".#.", "b.o": ".#."}
    for place in (tmp_path, tmp_path / "my-lessons"):
        monkeypatch.chdir(place)
        launcher.main(["--progress"])
        assert marks(capsys) == {"my-lessons": ".#."}


def test_a_wrong_folder_is_not_shown_as_an_idle_learner(tmp_path, capsys, small_course):
    learner(tmp_path / "ada", own_loss=True), (tmp_path / "bo").mkdir()
    with pytest.raises(SystemExit, match=r"bo: .* holds no lessons\.\ncy: .* is missing"):
        launcher.main(["--progress", *(str(tmp_path / name) for name in ("ada", "bo", "cy"))])
    assert marks(capsys) == {"ada": ".#.", "bo": "???", "cy": "???"}


def test_names_stay_text_in_a_spreadsheet_and_a_terminal(tmp_path, capsysbinary, small_course):
    risky, plain = ["=1+1", "007", "-x", "@a", "mar-5", "TRUE", "1e3"], ["Jörg, K", "maria5"]
    folders = [str(learner(tmp_path / name, own_loss=True)) for name in risky + plain]
    progress.record(tmp_path / "007" / FILE, "=A1\x1b[2J\ud800", False)
    launcher.main(["--progress", "--csv", *folders])
    written = capsysbinary.readouterr().out
    table = list(csv.DictReader(io.StringIO(written.decode("utf-8-sig"))))
    assert [row["learner"] for row in table] == [f"'{name}" for name in risky] + plain
    assert [table[1][key] for key in ("passed", "1.1 falling_step", "1.2 own_loss")] == [
        *("1", "", "passed")
    ]
    assert table[1][r"'=A1\x1b[2J\ud800"] == "tried" and written.startswith(b"\xef\xbb\xbf")
    launcher.main(["--progress", *folders])
    assert b"\x1b" not in capsysbinary.readouterr().out
