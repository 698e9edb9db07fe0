"""The panels of chapter 8: choosing a table, and taking the fit away."""

import csv
import datetime
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from helpers.fitting import fit_curve
from helpers.picker import Picker
from helpers.tables import XY
from helpers.takeaway import save_fit, show_fit
from tools import browser


@pytest.fixture
def picker(tmp_path, monkeypatch, panels):
    monkeypatch.chdir(tmp_path)
    Path("first.csv").write_text("a,b,c\n1,10,100\n2,20,200\n3,30,300\n")
    picker = Picker("first.csv")
    picker.show()
    yield picker
    assert not panels[0].live.error


def upload(picker, text):
    file = {"name": "up.csv", "type": "", "size": len(text), "content": memoryview(text.encode())}
    picker.upload.value = [file | {"last_modified": datetime.datetime(2024, 1, 1)}]


def test_columns_can_be_chosen_and_survive_an_edit_of_the_file(picker):
    assert list(picker.data.y) == [10, 20, 30]
    picker.y.value = "c"
    Path("first.csv").write_text("a,b,c\n1,10,7\n2,20,8\n")
    picker.read_again.click()
    assert list(picker.data.y) == [7, 8]
    assert "Read 2 of 2 rows" in picker.account.value


def test_the_latest_source_wins_and_the_axes_follow(picker, panels):
    (ax,) = panels[0].live.figure.axes
    upload(picker, "n,day\n5,2024-01-30\n6,2024-01-31\n")
    assert picker.data.x_is_date and (picker.x.value, picker.y.value) == ("day", "n")
    assert ax.get_xlim()[0] > 19_000
    picker.pasted.value = "u\tv\n1\t2\n3\t4"
    assert list(picker.data.y) == [2, 4]
    assert ax.get_xlim() == approx((1, 3), abs=0.2) and ax.get_xlabel() == "u"
    upload(picker, "n,day\n5,2024-01-30\n6,2024-01-31\n")
    assert list(picker.data.y) == [5, 6]


def test_a_failure_never_leaves_the_old_data_in_place(picker):
    picker.path.value = "missing.csv"
    assert "Cannot open" in picker.account.value
    with pytest.raises(ValueError, match="Cannot open"):
        _ = picker.data
    picker.path.value = '"first.csv"'
    assert len(picker.data.x) == 3


def test_an_option_settles_a_doubt(picker):
    picker.pasted.value = "a\tb\n1\t1,234\n2\t2,345"
    assert "ambiguous" in picker.account.value and picker.y.value == "b"
    picker.options.value = "decimal=','"
    assert list(picker.data.y) == [1.234, 2.345]


@pytest.mark.parametrize("text", ["decimal=,", "colour='red'", "missing=len('a')", "1", "**{}"])
def test_mistyped_options_are_explained(picker, text):
    picker.options.value = text
    assert "Write options like this" in picker.account.value


@pytest.mark.parametrize("text", ["sheet=3", "encoding=3", "encoding='no'", "lines=3", "dates=[]"])
def test_options_with_odd_values_never_leave_the_panel_hanging(picker, text):
    picker.options.value = text
    assert "Reading" not in picker.account.value


def test_names_stay_text(picker, panels):
    picker.pasted.value = "<b>cost</b>\t$\\oops{$\n1\t2\n3\t4"
    assert "&lt;b&gt;cost" in picker.account.value and "<b>" not in picker.account.value
    assert "oops" in bytes(panels[0].live.background.value).decode()


def test_a_long_table_is_thinned_only_in_the_picture(picker, panels):
    upload(picker, "".join(f"{n},{n % 7}\n" for n in range(6000)))
    assert len(picker.data.x) == 6000 and "one point in 3" in panels[0].live.caption


@pytest.fixture(scope="module")
def fitted():
    x = 1.7e9 + np.arange(0, 3600, 60)
    data = XY(x, np.sin(x / 600), '=time"""\n{x}', "µg", False, "")
    return fit_curve(data.x, data.y), data


def test_the_saved_files_agree_with_the_fit_without_the_helpers(fitted, tmp_path):
    fit, data = fitted
    folder = save_fit(fit, data, tmp_path / "Übung 1")
    names, *rows = csv.reader((folder / "predictions.csv").read_text("utf-8-sig").splitlines())
    assert names[0].startswith("'=time") and names[1] == "predicted µg"
    assert np.array(rows, float) == approx(np.column_stack([data.x, fit.predict(data.x)]))
    code = "import sys, runpy; sys.modules['helpers'] = None; runpy.run_path(sys.argv[1])"
    printed = subprocess.check_output([sys.executable, "-c", code, folder / "predict.py"])
    assert json.loads(printed.splitlines()[-1]) == approx(fit.predict(data.x[[0, -1]]), abs=1e-3)


def test_only_the_button_saves_and_it_never_overwrites(fitted, tmp_path, monkeypatch, panels):
    monkeypatch.chdir(tmp_path)
    show_fit(*fitted)
    _, button, outcome = panels[0].widget.children
    assert not list(tmp_path.iterdir())
    button.click()
    Path("my-fit/predictions.csv").write_text("my notes")
    button.click()
    assert Path("my-fit/predictions.csv").read_text() == "my notes"
    assert Path("my-fit-2/model.keras").exists()
    assert "my-fit-2" in outcome.value and "Call the model as" in outcome.value


def test_values_beyond_keras_still_get_their_predictions(fitted, tmp_path, monkeypatch, panels):
    monkeypatch.chdir(tmp_path)
    data = XY(fitted[1].x, 1e-40 * fitted[1].y, "x", "y", False, "")
    show_fit(fit_curve(data.x, data.y), data)
    _, button, outcome = panels[0].widget.children
    button.click()
    assert "too small for a Keras model" in outcome.value
    assert [file.name for file in Path("my-fit").iterdir()] == ["predictions.csv"]


def test_a_real_upload_and_the_same_name_again(needs_browser, tmp_path):
    with browser.jupyterlab() as session:
        start = "from helpers.picker import Picker\npicker = Picker('data/nile.csv')\npicker.show()"
        page = session.open(
            session.write("upload.ipynb", start, "print('sum', picker.data.y.sum())")
        )
        browser.run_cell(page, 0)

        def send(text):
            (tmp_path / "mine.csv").write_text(text)
            with page.expect_file_chooser() as chooser:
                page.get_by_text("Upload a file").last.click()
            chooser.value.set_files(tmp_path / "mine.csv")

        send("t;v\n1;0,5\n2;1,5\n")
        page.get_by_text("Read 2 of 2 rows from mine.csv").wait_for()
        send("t;v\n1;0,5\n2;1,5\n3;7,5\n")
        page.get_by_text("Read 3 of 3 rows from mine.csv").wait_for()
        page.get_by_placeholder("cells copied").fill("p\tq\n1\t2\n3\t4")
        page.get_by_text("from the pasted cells").wait_for()
        send("t;v\n1;0,5\n2;1,5\n3;7,5\n")
        page.get_by_text("Read 3 of 3 rows from mine.csv").wait_for()
        browser.run_cell(page, 1)
        assert page.get_by_text("sum 9.5").text_content().strip() == "sum 9.5"
        # Past the 10 MB that a stock server lets through.
        send("t;v;remark\n" + "".join(f"{n};{n % 7};{'word ' * 200}\n" for n in range(12_000)))
        page.get_by_text("Read 12,000 of 12,000 rows from mine.csv").wait_for()
