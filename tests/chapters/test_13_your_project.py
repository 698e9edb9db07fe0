"""What chapter 13's prose claims, and that its cells follow a table of the learner's own."""

from unittest import mock

import nbformat
import numpy as np
import pytest
from pytest import approx

from helpers.exercises.your_project import honest_split, scale_new_rows, yes_no_columns
from tests.chapter_run import ROOT, EveryChapter

CELLS = [
    cell.source
    for cell in nbformat.read(ROOT / "notebooks/13_your_project.ipynb", 4).cells
    if cell.cell_type == "code"
]


class TestChapter(EveryChapter):
    least_panels = 0


def test_the_mass_alone_does_not_tell_the_sex_and_the_species_alone_says_nothing(chapter):
    mass, is_male = chapter.data["body_mass_g"], chapter.data["sex"] == "male"
    assert max(np.mean((mass > limit) == is_male) for limit in mass) < 0.75
    for species in set(chapter.data["species"]):
        assert is_male[chapter.data["species"] == species].mean() == approx(0.5, abs=0.02)


def test_the_sets_are_apart_and_only_the_training_rows_set_the_scale(chapter):
    sets = [chapter.rows_train, chapter.rows_validation, chapter.rows_test]
    assert sorted(np.concatenate(sets)) == list(range(333)) and max(map(len, sets[1:])) < 70
    assert chapter.x_train.mean(axis=0) == approx(0) and chapter.x_train.std(axis=0) == approx(1)
    assert np.abs(chapter.x_test.mean(axis=0)).max() > 0.01


def test_the_linear_model_is_as_good(chapter):
    constant, linear, network = map(np.median, chapter.errors.values())
    assert constant > 45 and linear < 8 and abs(network - linear) < 3.1
    assert chapter.chosen is chapter.linear
    assert chapter.network.flat.shape[1] > 10 * chapter.linear.flat.shape[1]
    assert np.median(chapter.test_errors) > 2 * linear


def test_the_species_matters_and_the_island_does_not(chapter):
    assert np.median(chapter.rises["species"]) > 10 and np.median(chapter.rises["island"]) < 3


def test_copies_make_the_score_too_good(chapter):
    own, new = map(np.median, chapter.leak.values())
    assert 2 * own < new < 5 * own


@pytest.fixture
def on_table(tmp_path, monkeypatch):
    """Run the cells on a German export of these columns, up to the first that has `until`."""
    monkeypatch.chdir(tmp_path)

    def run(columns, until="import keras"):
        *inputs, target = columns
        rows = [columns, *zip(*columns.values(), strict=True)]
        text = "\n".join(";".join(map(str, row)) for row in rows).replace(".", ",")
        (tmp_path / "mine.csv").write_text(text, encoding="utf-8")
        settings = f"file, inputs, target = 'mine.csv', {inputs}, {target!r}\nkeep ="
        names = {}
        with mock.patch("helpers.pictures.publish"):
            for source in CELLS:
                if until in source:
                    break
                exec(source.replace("keep =", settings), names)
        return names

    return run


SIZE = np.random.default_rng(0).uniform(-2, 2, 200).round(2)
KIND = np.where(SIZE > 0, "groß", "$klein_$")


def test_useless_columns_and_a_class_of_one_are_named_and_left_out(on_table, capsys):
    columns = {"Nr": range(1, 201), "Name": [f"P{n}x" for n in range(200)], "Jahr": [2024] * 200}
    names = on_table(columns | {"Größe": SIZE, "Art": ["selten", *KIND[1:]]})
    printed = capsys.readouterr().out
    for words in [
        "Nr looks like an ID",
        "Name looks like an ID",
        "Jahr is constant",
        "out: selten",
    ]:
        assert words in printed
    assert names["x"].shape == (199, 1) and len(names["classes"]) == 2


@pytest.mark.parametrize(
    "columns, words",
    [
        ({"Größe": SIZE[:20], "Art": KIND[:20]}, "Too few rows"),
        ({"Größe": SIZE, "Art": ["eine"] * 200}, "nothing to predict"),
        ({"Jahr": [2024] * 200, "Art": KIND}, "No input is left"),
    ],
)
def test_a_table_that_cannot_serve_stops_with_the_cause(on_table, columns, words):
    with pytest.raises(ValueError, match=words):
        on_table(columns)


def test_inputs_that_say_nothing_are_called_that(on_table, capsys):
    on_table({"Größe": SIZE, "Preis": SIZE[::-1]}, until="first_run =")
    assert "Neither model clearly beats the constant" in capsys.readouterr().out


def test_on_a_curved_number_the_network_is_chosen_and_answers_in_its_units(on_table):
    price = (5000 + 1000 * SIZE**2).round(1)
    names = on_table({"Größe": SIZE, "Art": KIND, "Preis": price}, until="def build_large")
    assert names["chosen"] is names["network"]
    assert 1 < np.median(names["test_errors"]) < 0.15 * price.std()


@pytest.mark.parametrize(
    "exercise, answer, words",
    [
        (yes_no_columns, 4, "counts the inputs"),
        (yes_no_columns, 12, "one for each category"),
        (scale_new_rows, lambda old, new: (new - old.mean()) / old.std(), "Use axis=0"),
        (scale_new_rows, lambda old, new: (new - new.mean(0)) / new.std(0), "both from old"),
        (scale_new_rows, lambda old, new: (new - old.mean(0)) / old.std(0, ddof=1), "Right"),
        (honest_split, lambda animals: np.arange(len(animals)) % 5 == 0, "both sides"),
        (honest_split, lambda animals: animals % 5, "Give a mask"),
        (honest_split, lambda animals: animals < 100, "Aim for about 20%"),
        (honest_split, lambda animals: animals < animals.max() / 5, "Right"),
    ],
)
def test_answers(exercise, answer, words):
    assert words in repr(exercise.check(answer))
