"""The learner's folder: fresh copies, updates that lose nothing, and where it opens."""

import itertools
import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
import pytest

from neuron_lessons import course, folder, launcher
from neuron_lessons.folder import LEDGER, LOCK, Folder
from tests.chapter_run import NOTEBOOKS, ROOT

PAGE, ONE, TWO, TABLE = course.FIRST_LESSON, "01_one.ipynb", "02_two.ipynb", "data/flow.csv"


def contents(path):
    files = [file for file in path.rglob("*") if file.is_file() and file.name != LOCK]
    return {file.relative_to(path).as_posix(): file.read_bytes() for file in files}


def save(path, edit=False, later=60):
    """What running a notebook and saving it does to the file."""
    notebook = nbformat.read(path, 4)
    notebook.metadata["language_info"] = {"name": "python", "version": "3.13.1"}
    cell = next(cell for cell in notebook.cells if cell.cell_type == "code")
    cell.outputs, cell.execution_count = [nbformat.v4.new_output("stream", text="mine")], 7
    cell.source += "  # my note" * edit
    notebook.cells.append(nbformat.v4.new_code_cell())
    nbformat.write(notebook, path)
    os.utime(path, (time.time() + later,) * 2)


@pytest.fixture
def release(tmp_path, monkeypatch):
    """A small course. Call this to bring out its next version."""
    lessons, versions = tmp_path / "course", itertools.count(1)
    (lessons / "data").mkdir(parents=True)
    monkeypatch.setattr(course, "LESSONS", lessons)

    def bring_out():
        version = next(versions)
        for name in (PAGE, ONE, TWO):
            cells = [nbformat.v4.new_code_cell(f"print({name!r}, {version})")]
            nbformat.write(nbformat.v4.new_notebook(cells=cells), lessons / name)
        (lessons / TABLE).write_text(f"x,y\n1,{version}\n", newline="\n")

    bring_out()
    return bring_out


@pytest.fixture
def mine(tmp_path, release):
    Folder(tmp_path / "mine").update()
    return tmp_path / "mine"


def test_copies_have_the_cells_without_the_outputs(tmp_path):
    Folder(tmp_path).update()
    for source in NOTEBOOKS:
        copy, original = nbformat.read(tmp_path / source.name, 4), nbformat.read(source, 4)
        nbformat.validate(copy)
        for cell, was in zip(copy.cells, original.cells, strict=True):
            assert (cell.source, cell.metadata) == (was.source, was.metadata)
            assert cell.get("execution_count") is None
        outputs = [output for cell in copy.cells for output in cell.get("outputs", ())]
        assert bool(outputs) == (source.name == PAGE)
        assert all("image/png" in output.data for output in outputs)


def test_a_second_run_changes_nothing_but_restores_what_is_missing(mine, capsys):
    save(mine / ONE), save(mine / TWO, edit=True)
    before = contents(mine)
    (mine / TABLE).unlink()
    launcher.main([str(mine), "--copy-only", "--newer"])
    assert contents(mine) | {LEDGER: 0} == before | {LEDGER: 0}
    said = capsys.readouterr().out
    assert f"own version of: {TWO}. For a fresh copy" in said and "newer" not in said


def test_a_release_updates_what_was_only_run_and_keeps_the_old_files(mine, release):
    for backup in ("backup/01_one.ipynb", "backup/01_one-2.ipynb"):
        save(mine / ONE)
        (mine / TABLE).write_bytes((mine / TABLE).read_bytes().replace(b"\n", b"\r\n"))
        old = (mine / ONE).read_bytes()
        release()
        assert Folder(mine).update() == {"updated": [PAGE, ONE, TWO, TABLE]}
        assert (mine / backup).read_bytes() == old
        assert (mine / ONE).read_bytes() == folder.fresh_copy(ONE)


def test_an_edited_file_is_never_touched_and_gets_the_newer_one_beside_it(mine, release, capsys):
    save(mine / ONE, edit=True), (mine / TABLE).write_text("x,y\n5,5\n")
    before = contents(mine)
    release()
    for _ in range(2):
        launcher.main([str(mine), "--copy-only"])
        assert (
            f"newer one exists, of: {ONE}, {TABLE}. Start with --newer" in capsys.readouterr().out
        )
    launcher.main([str(mine), "--copy-only", "--newer"])
    assert "beside yours: 01_one-new.ipynb, data/flow-new.csv." in capsys.readouterr().out
    assert (mine / "01_one-new.ipynb").read_bytes() == folder.fresh_copy(ONE)
    save(mine / "01_one-new.ipynb", edit=True)
    before["01_one-new.ipynb"] = (mine / "01_one-new.ipynb").read_bytes()
    assert Folder(mine).update(newer=True)["edited"] == [ONE, TABLE]
    release()
    assert Folder(mine).update(newer=True)["beside"][0] == "01_one-new-2.ipynb"
    assert all((mine / name).read_bytes() == before[name] for name in (ONE, TABLE))
    assert (mine / "01_one-new.ipynb").read_bytes() == before["01_one-new.ipynb"]


def test_a_newer_version_that_was_deleted_comes_back_when_asked_for(mine, release):
    save(mine / ONE, edit=True)
    release()
    for _ in range(2):
        assert Folder(mine).update(newer=True)["beside"] == ["01_one-new.ipynb"]
        assert (mine / "01_one-new.ipynb").read_bytes() == folder.fresh_copy(ONE)
        (mine / "01_one-new.ipynb").unlink()
        assert Folder(mine).update()["edited"] == [ONE]


def test_a_newer_version_that_took_the_old_ones_place_does_not_come_back(mine, release):
    save(mine / ONE, edit=True)
    release()
    Folder(mine).update(newer=True)
    (mine / "01_one-new.ipynb").replace(mine / ONE)
    assert ONE in Folder(mine).update(newer=True)["current"]
    save(mine / ONE, edit=True)
    assert Folder(mine).update(newer=True)["edited"] == [ONE]


def test_starts_at_once_update_each_file_once(mine, release, monkeypatch):
    old = contents(mine)
    del old[LEDGER]
    release()
    monkeypatch.setattr(os, "fsync", lambda _: time.sleep(0.02))  # A slow disk.
    with ThreadPoolExecutor() as pool:
        starts = list(pool.map(Folder.update, [Folder(mine) for _ in range(3)]))
    assert sorted(sorted(start) for start in starts) == [["current"], ["current"], ["updated"]]
    assert contents(mine / "backup") == old
    assert all((mine / name).read_bytes() == folder.fresh_copy(name) for name in old)


def test_a_file_that_is_held_open_gets_no_backup_until_it_is_free(mine, release, monkeypatch):
    def as_on_windows(act):
        def refusing(path, *arguments):
            if Path(path) == mine / TABLE:
                raise PermissionError(13, "The file is in use")
            return act(path, *arguments)

        return refusing

    release()
    with (mine / TABLE).open("rb") as held, monkeypatch.context() as patch:
        old = held.read()
        if os.name != "nt":
            for name in ("rename", "unlink"):
                patch.setattr(os, name, as_on_windows(getattr(os, name)))
        for _ in range(2):
            assert Folder(mine).update()["failed"][0].startswith(TABLE)
            assert contents(mine / "data") == {"flow.csv": old}
    assert Folder(mine).update()["updated"] == [TABLE]
    assert contents(mine / "backup/data") == {"flow.csv": old}


def test_a_folder_that_cannot_be_locked_is_left_alone_and_still_opens(mine, release, capsys):
    (mine / LOCK).unlink(missing_ok=True)
    (mine / LOCK).mkdir()
    before = contents(mine)
    release()
    launcher.main([str(mine), "--copy-only"])
    assert contents(mine) == before and f"brought in: {LOCK} (" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["my-lessons", "class"])
@pytest.mark.parametrize("within", ["", "data"])
def test_the_command_inside_a_learners_folder_uses_that(mine, monkeypatch, capsys, name, within):
    mine = mine.rename(mine.with_name(name))
    before = contents(mine)
    monkeypatch.chdir(mine / within)
    launcher.main(["--copy-only"])
    assert contents(mine) == before and f"{name} (0 files added)" in capsys.readouterr().out


@pytest.mark.parametrize("name, holds", [("Downloads", PAGE), ("my-lessons", "start.py")])
def test_a_look_alike_is_no_learners_folder(tmp_path, release, monkeypatch, name, holds):
    (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / name)
    Path(holds).touch()
    launcher.main(["--copy-only"])
    assert Path("my-lessons", ONE).exists() and not Path(ONE).exists()


def test_no_copy_goes_among_the_courses_own_files(release, monkeypatch):
    monkeypatch.setattr(launcher, "LESSONS", course.LESSONS.resolve())
    monkeypatch.chdir(course.LESSONS)
    with pytest.raises(SystemExit, match="course's own files"):
        launcher.main(["--copy-only"])
    assert not Path("my-lessons").exists()


@pytest.mark.parametrize("junk", [b"", b"[]", b'{"cells": [3]}', b'{"given": 3}', b"\xff\0"])
@pytest.mark.parametrize("name", [ONE, LEDGER])
def test_a_damaged_notebook_or_ledger_loses_nothing(mine, release, name, junk):
    (mine / name).write_bytes(junk)
    old = (mine / ONE).read_bytes()
    release()
    assert ONE in Folder(mine).update()["outdated"] and (mine / ONE).read_bytes() == old


def test_a_file_that_cannot_be_backed_up_stays_and_the_lessons_open(mine, release, capsys):
    (mine / "backup").write_text("a file of that name")
    before = contents(mine)
    release()
    launcher.main([str(mine), "--copy-only"])
    assert before.items() <= contents(mine).items()
    assert f"Could not be brought in: {PAGE} (" in capsys.readouterr().out


def test_a_cut_at_any_point_loses_nothing_and_the_next_run_finishes(mine, release, monkeypatch):
    save(mine / ONE), save(mine / TWO, edit=True)
    before = contents(mine)
    del before[LEDGER]
    release()

    def cutting(act, steps, last):
        def step(*arguments):
            if next(steps) == last:
                raise KeyboardInterrupt
            return act(*arguments)

        return step

    results = []
    for last in itertools.count():
        copy, steps = shutil.copytree(mine, mine.with_name(f"cut-{last}")), itertools.count()
        with monkeypatch.context() as patch:
            for name in ("fsync", "rename", "replace"):
                patch.setattr(os, name, cutting(getattr(os, name), steps, last))
            try:
                Folder(copy).update(newer=True)
                break
            except KeyboardInterrupt:
                assert set(before.values()) <= set(contents(copy).values())
        Folder(copy).update(newer=True)
        results.append({name: data for name, data in contents(copy).items() if name != LEDGER})
    whole = {name: data for name, data in contents(copy).items() if name != LEDGER}
    assert len(results) > 15 and all(result == whole for result in results)


def test_it_opens_where_the_learner_stopped_even_after_an_update(mine, release, monkeypatch):
    launched = []
    monkeypatch.chdir(mine)
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", launched.append)

    def opens():
        launcher.main([str(mine)])
        return launched[-1][1].removeprefix("--LabApp.default_url=/lab/tree/")

    assert opens() == opens() == PAGE
    save(mine / TWO, later=30), save(mine / ONE)
    assert opens() == ONE
    release()
    assert opens() == opens() == ONE
    os.utime(mine / TWO, (time.time() + 30,) * 2)  # As after a cut before the ledger's entry.
    assert opens() == ONE
    save((mine / TWO).rename(mine / "Übung #2.ipynb"))
    assert opens() == "%C3%9Cbung%20%232.ipynb"
    (mine / "Übung #2.ipynb").unlink()
    assert opens() == PAGE


@pytest.mark.skipif(os.name == "nt", reason="JupyterHub does not run on Windows")
def test_under_a_hub_the_folder_is_private_and_the_hubs_server_opens_it(tmp_path):
    (tmp_path / "jupyterhub").mkdir()
    (tmp_path / "jupyterhub/__init__.py").touch()
    (tmp_path / "jupyterhub/singleuser.py").write_text(
        "import os, sys\n"
        "def main(): print(sys.argv[1:], *(os.environ[f'JUPYTERHUB_{name}'] "
        "for name in ('ROOT_DIR', 'DEFAULT_URL')))"
    )
    command = [sys.executable, "-m", "neuron_lessons.launcher", "lessons", "--hub", "--debug"]
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(ROOT)}, "umask": 0o022}
    said = subprocess.check_output(command, text=True, **options)
    assert said.endswith(f"['--debug'] {(tmp_path / 'lessons').resolve()} /lab/tree/{PAGE}\n")
    assert (tmp_path / "lessons").stat().st_mode & 0o777 == 0o700


def test_the_courses_own_folder_is_left_alone(release):
    before = contents(course.LESSONS)
    Folder(course.LESSONS).update()
    assert contents(course.LESSONS) == before


def made_by_release(commit, package, place):
    command = ["git", "archive", f"--output={place}/old.zip", commit, package, "notebooks"]
    if not shutil.which("git") or subprocess.run(command, cwd=ROOT).returncode:
        pytest.skip("this clone lacks the release's commit")
    shutil.unpack_archive(place / "old.zip", place)
    old_command = [sys.executable, "-m", f"{package}.launcher", "mine", "--copy-only"]
    subprocess.run(old_command, cwd=place, check=True)
    return place / "mine"


def test_a_folder_made_by_the_second_release(tmp_path):
    mine = made_by_release("6f618d5", "neuron_lessons", tmp_path)
    chapters = sorted(path.name for path in mine.glob("*.ipynb"))
    edited = chapters[1::2]
    for name in chapters:
        save(mine / name, edit=name in edited)
    before = contents(mine)
    outcomes, after = Folder(mine).update(), contents(mine)
    assert all(after[name] == before[name] for name in edited)
    assert all(after[f"backup/{name}"] == before[name] for name in outcomes["updated"])
    assert Folder(mine).update()["current"] == [n for n in course.files() if n not in edited]


def test_a_folder_made_by_the_first_release(tmp_path):
    mine = made_by_release("e1df9fd", "helpers", tmp_path)
    ran, edited = "01_one_step.ipynb", ["02_staircases.ipynb", "data/nile.csv"]
    assert json.loads((ROOT / "neuron_lessons/first_release.json").read_bytes()) == {
        name: folder.fingerprint(name, content) for name, content in contents(mine).items()
    }
    untouched = Folder(shutil.copytree(mine, tmp_path / "untouched"))
    untouched.update()
    assert untouched.stopped_at == PAGE
    save(mine / ran, later=90), save(mine / edited[0], edit=True)
    (mine / edited[1]).write_text("Year,Flow\n1,2\n")
    before = contents(mine)
    outcomes, after = Folder(mine).update(), contents(mine)
    assert ran in outcomes["updated"] and outcomes["outdated"] == edited[:1]
    assert all(after[name] == before[name] for name in edited)
    assert all(after[f"backup/{name}"] == before[name] for name in outcomes["updated"])
    assert Folder(mine).update()["current"] == [n for n in course.files() if n not in edited]
    assert json.loads(after[LEDGER])["stopped_at"] == ran
