"""Showing a fit, asking it, and taking it away."""

import csv
import json
import runpy
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from helpers import pictures, training
from helpers.backend import keras
from helpers.fitting import fit_curve
from helpers.tables import XY, parse_table, read_xy
from helpers.takeaway import print_predictions, save_fit, show_fit


@pytest.fixture(scope="module")
def fitted():
    x = 1.7e9 + np.arange(0, 3600, 60)
    data = XY(x, np.sin(x / 600), '=time"""\n{x}', "µg", False, "", source="<i>\nlog.csv")
    return fit_curve(data.x, data.y), data


def test_the_saved_files_agree_with_the_fit_without_the_helpers(fitted, tmp_path):
    fit, data = fitted
    folder = save_fit(fit, data, tmp_path / "Übung 1")
    names, *rows = csv.reader((folder / "predictions.csv").read_text("utf-8-sig").splitlines())
    assert names[0].startswith("'=time") and names[1:] == ["µg", "predicted µg"]
    assert np.array(rows, float) == approx(np.column_stack([data.x, data.y, fit.predict(data.x)]))
    code = "import sys, runpy; sys.modules['helpers'] = None; runpy.run_path(sys.argv[1])"
    printed = subprocess.check_output([sys.executable, "-c", code, folder / "predict.py"])
    assert json.loads(printed.splitlines()[-1]) == approx(fit.predict(data.x[[0, -1]]), abs=1e-3)


def test_only_the_button_saves_and_only_once_and_it_never_overwrites(
    fitted, tmp_path, monkeypatch, panels
):
    monkeypatch.chdir(tmp_path)
    show_fit(*fitted)
    _, button, outcome = panels[0].widget.children
    assert not list(tmp_path.iterdir())
    button.click()
    button.click()
    assert [each.name for each in tmp_path.iterdir()] == ["my-fit"]
    Path("my-fit/predictions.csv").write_text("my notes")
    show_fit(*fitted)
    _, button, outcome = panels[1].widget.children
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


def test_the_panel_and_its_save_name_their_data(fitted, tmp_path, monkeypatch, panels):
    monkeypatch.chdir(tmp_path)
    show_fit(*fitted)
    live, (_, button, outcome) = panels[0].live, panels[0].widget.children
    button.click()
    legend, script = "".join(pictures.legend_entries(live.figure)), Path("my-fit/predict.py")
    for text in live.description, legend, button.description, outcome.value, script.read_text():
        assert "log.csv" in text and "your data" not in text.lower()
    assert "<i>" not in outcome.value


def test_predictions_are_in_the_dialect_of_the_source(tmp_path):
    data = parse_table("t;v\n" + "".join(f"{n},5;{2 * n},25\n" for n in range(5))).pick()
    folder = save_fit(fit_curve(data.x, data.y), data, tmp_path / "fit")
    names, *rows = (folder / "predictions.csv").read_text("utf-8-sig").splitlines()
    x, y, predicted = rows[1].split(";")
    assert (names.count(";"), x, y) == (2, "1,5", "2,25")
    assert "." not in predicted and float(predicted.replace(",", ".")) == approx(2.25)


@pytest.fixture(scope="module")
def pressure():
    data = XY(np.arange(5.0), np.linspace(101324.8, 101325.2, 5), "t", "Pa", False, "")
    return fit_curve(data.x, data.y), data


def test_a_prediction_has_the_digits_that_tell_the_data_apart(pressure, capsys):
    print_predictions(*pressure, [1.23, 5])
    assert capsys.readouterr().out.splitlines()[1:] == [
        "at t = 1.23, Pa = 101324.923",
        "at t = 5, Pa = 101325.3 (beyond the data: a guess)",
    ]


def test_dates_are_asked_and_answered_as_dates(pressure, capsys):
    fit, data = pressure
    for question in "1970-01-03", [2]:
        print_predictions(fit, replace(data, x_is_date=True), question)
        assert capsys.readouterr().out.endswith("at t = 1970-01-03, Pa = 101325\n")
    with pytest.raises(ValueError, match="Write dates like"):
        print_predictions(fit, replace(data, x_is_date=True), "3.1.1970")


@pytest.mark.parametrize("x", [[2024], 2024.5, [20240131], "20240131"])
def test_a_year_is_not_taken_for_a_count_of_days(pressure, x):
    fit, data = pressure
    with pytest.raises(ValueError, match='Write dates like "2024-01-31"'):
        print_predictions(fit, replace(data, x_is_date=True), x)


def test_times_are_asked_answered_and_saved_as_times(tmp_path, capsys):
    times = ["23:35", "23:45", "23:55", "0:05", "0:15"]
    data = parse_table("t,v\n" + "".join(f"{t},{10 * n}\n" for n, t in enumerate(times))).pick()
    fit = fit_curve(data.x, data.y)
    capsys.readouterr()
    print_predictions(fit, data, ["23:40", "0:10", 23.75])
    said = ["at t = 23:40, v = 5", "at t = 24:10, v = 35", "at t = 23:45, v = 10"]
    assert capsys.readouterr().out.splitlines()[1:] == said
    saved = (save_fit(fit, data, tmp_path / "fit") / "predictions.csv").read_text("utf-8-sig")
    assert [row[:5] for row in saved.splitlines()[1:]] == [*times[:3], "24:05", "24:15"]
    with pytest.raises(ValueError, match="Write times like"):
        print_predictions(fit, data, "noon")


def test_an_old_button_does_not_save_under_the_name_of_an_edited_file(
    pressure, tmp_path, monkeypatch, panels
):
    monkeypatch.chdir(tmp_path)
    Path("log.csv").write_text("t,v\n1,2\n3,4")
    show_fit(pressure[0], read_xy("log.csv"))
    Path("log.csv").write_text("t,v\n1,2\n3,5")
    _, button, outcome = panels[0].widget.children
    button.click()
    assert "log.csv has changed" in outcome.value and not Path("my-fit").exists()


def test_what_version_0_2_saved_still_predicts(tmp_path):
    zipfile.ZipFile(Path(__file__).with_name("saved_by_6f618d5.zip")).extractall(tmp_path)
    saved = read_xy(tmp_path / "my-fit/predictions.csv", y="predicted sales")
    answers = runpy.run_path(str(tmp_path / "my-fit/predict.py"))["y"]
    assert answers.ravel() == approx(saved.y[[0, -1]], rel=1e-4)


@pytest.mark.parametrize("y", [np.arange(5.0), np.arange(3.0)])
def test_the_fit_of_another_table_does_not_answer(pressure, y):
    fit, data = pressure
    with pytest.raises(ValueError, match="other points than those now in new.csv"):
        print_predictions(fit, replace(data, x=data.x[: len(y)], y=y, source="new.csv"), 1)


def test_what_the_first_release_saved_still_predicts(pressure, tmp_path):
    zipfile.ZipFile(Path(__file__).with_name("saved_by_e1df9fd.zip")).extractall(tmp_path)
    assert save_fit(*pressure, tmp_path / "my-fit").name == "my-fit-2"
    predicted = np.loadtxt(tmp_path / "my-fit/predictions.csv", delimiter=",", skiprows=1)[:, 1]
    answers = runpy.run_path(str(tmp_path / "my-fit/predict.py"))["y"]
    assert answers.ravel() == approx(predicted[[0, -1]], abs=1e-4)
    lab_model = keras.saving.load_model(tmp_path / "lab-1.keras")
    expected = [0.94806, -0.13914, -0.81453]  # What that lab's `predict` gave.
    assert training.predict(lab_model, [1900, 1950, 2000]) == approx(expected, abs=1e-4)
