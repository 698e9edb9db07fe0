"""What chapter 8's prose claims, and how its exercises answer."""

from contextlib import nullcontext
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from pytest import approx

from helpers.exercises.own_data import awkward_units, flat_baseline, sensor_readings, step_year
from helpers.picker.choices import MEMORY
from tests.chapter_run import ROOT, EveryChapter, run_chapter
from tools.refresh import scratch_lessons


@pytest.fixture(scope="module")
def chapter():
    """The picker reads its file at each move, so the folder has to outlast the run."""
    with scratch_lessons() as folder:
        with mock.patch("tests.chapter_run.scratch_lessons", lambda: nullcontext(folder)):
            executed = run_chapter(ROOT / "notebooks/08_your_own_data.ipynb")
        yield executed


class TestChapter(EveryChapter):
    # Neither end of the picker's boxes is a file or an option, so both clear its picture.
    # Some settings of the lab show only once it trains, and some do not apply to a table.
    leave_the_picture_alone = (
        "file in use",
        "options",
        "rate",
        "optimizer",
        "batch size",
        "speed",
        "timeline",
        "penalty",
        "points",
    )


def test_nothing_of_a_learners_is_left_among_the_notebooks(chapter):
    for pattern in "my-fit*", "pasted*", MEMORY:
        assert not list((ROOT / "notebooks").glob(pattern))


def test_part_4_needs_only_the_first_cell_and_never_answers_from_another_table(
    chapter, tmp_path, monkeypatch, panels, capsys
):
    start = next(i for i, cell in enumerate(chapter.cells) if "## Part 4" in cell.source)
    cells = [chapter.cells[1], *chapter.cells[start:]]
    first, choose, fit, ask, lab = (cell.source for cell in cells if cell.cell_type == "code")
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(f"{first}\n{choose}", names)
    names["picker"].pasted.value = "t,v\n" + "".join(f"{n},{2104 * n}\n" for n in range(-1, 4))
    exec(f"{fit}\n{ask}\n{lab}", names)
    assert "t = 1, v = 2104" in capsys.readouterr().out

    Path("pasted.txt").write_text("t,v\n" + "".join(f"{n},{-2104 * n}\n" for n in range(-1, 4)))
    exec(f"{fit}\n{ask}", names)
    assert "t = 1, v = -2104" in capsys.readouterr().out

    names["picker"].pasted.value = "t,v\n1,2\n3,4"
    with pytest.raises(ValueError, match="Too few points"):
        exec(fit, names)
    with pytest.raises(ValueError, match="made from other points"):
        exec(ask, names)


def test_the_step_can_be_placed_by_hand(chapter):
    year, flow = chapter.year, chapter.flow
    levels = flow[year <= 1898].mean(), flow[year > 1898].mean()
    assert levels == approx((1097.75, 849.97), abs=0.005)
    caption = chapter.draw_by_hand(chapter.plots.axes(), 1898.5, 1098, -248)
    assert float(caption.split()[-1]) == approx(126, abs=1)


def test_on_raw_numbers_no_step_moves_and_no_run_reaches_the_data(chapter):
    runs = chapter.raw_runs
    curves = runs.predict(chapter.year)
    assert np.ptp(curves, axis=1).max() < 1 and curves.max() < 650
    assert np.median(abs(runs.weights[0] - runs.start.weights[0])) < 1e-6
    stuck_at_one = runs.weights[0].ravel() > 0
    assert curves[stuck_at_one].min() > 1.5 * curves[~stuck_at_one].max()
    assert runs.loss.shape[1] * len(chapter.year) / 20 == 3000


def test_on_scaled_numbers_every_run_finds_the_step(chapter):
    answers = chapter.unscaled(chapter.answers.ravel(), like=chapter.flow)
    assert answers == approx([1100, 1100, 975, 850, 850], abs=35)
    assert chapter.scaled_curves[:, 0] == approx(1100, abs=35)
    assert chapter.scaled_curves[:, -1] == approx(850, abs=35)
    w, b = (weight.ravel() for weight in chapter.scaled_runs.weights[:2])
    assert chapter.unscaled(-b / w, like=chapter.year) == approx(1898.5, abs=1)
    assert abs(w).max() / chapter.year.std() < 2  # The step placed by hand has steepness 4.
    assert np.mean(abs(chapter.y_scaled) < 2) > 0.9


def test_each_column_gets_its_own_scale(chapter):
    table = np.column_stack([chapter.year, chapter.flow / 1e6])
    scaled = chapter.scaled(table, like=table)
    assert scaled.mean(axis=0) == approx([0, 0]) and scaled.std(axis=0) == approx([1, 1])
    assert chapter.unscaled(scaled, like=table) == approx(table)


def test_wider_networks_overfit(chapter):
    training, held_out = (
        np.median(list(chapter.misses[name].values()), axis=1) for name in ("training", "held-out")
    )
    assert held_out[:2].max() < 0.9 * chapter.line_miss
    assert training[-2:].max() < 0.9 * training[:2].min()
    assert held_out[-2:].min() > 1.05 * held_out[:2].max()
    assert held_out[-2:] == approx(chapter.line_miss, rel=0.2)
    assert np.all(held_out[:2] < training[:2]) and chapter.held_out.sum() == 33


def test_the_winners_score_is_too_good(chapter):
    assert len(chapter.candidates) == 250
    assert chapter.test_miss > 1.1 * chapter.validation_miss
    assert chapter.validation_miss < 0.85 * chapter.line_miss
    assert chapter.test_miss == approx(chapter.line_miss, rel=0.12)
    assert not set(chapter.validation) & set(chapter.test)
    assert chapter.truth.tolist() == chapter.flow[chapter.held_out].tolist()


def test_the_printed_miss_is_that_of_the_drawn_curve(chapter):
    rows = chapter.held_out
    drawn = np.interp(chapter.year[rows], chapter.fine_years, chapter.width_curves[30])
    caption = chapter.draw_width(chapter.plots.axes(2), 30)
    assert caption.endswith(f"held-out {chapter.typical_miss(drawn, chapter.flow[rows]):.0f}")


def test_seeds_agree_inside_the_data_and_part_outside(chapter):
    assert chapter.co2_fit.held_out_error < 0.5 * chapter.co2_fit.line_error
    inside, last, truth = (
        chapter.forecasts[:, chapter.known],
        chapter.forecasts[:, -1],
        chapter.co2.y,
    )
    assert abs(inside - chapter.past_co2).max() < 1.2
    assert np.ptp(last) > 10 and np.ptp(inside, axis=0).max() < 1
    assert last.max() < truth[-1] - 5
    assert np.all(last - chapter.forecasts[:, -6] < 0.4 * (truth[-1] - truth[-6]))
    assert abs(chapter.co2_fit.line(2001) - truth[-1]) < np.quantile(truth[-1] - last, 0.4)


def test_the_seasons_are_followed_but_not_continued(chapter):
    fit, mine = chapter.fit, chapter.mine
    assert len(mine.x) == 72 and fit.held_out_error < 0.4 * fit.line_error
    next_year = fit.predict(mine.x[-12:] + 365)
    assert np.corrcoef(next_year, mine.y[-12:])[0, 1] < 0.6


def test_the_lab_has_the_chosen_data(chapter):
    assert (chapter.lab.x_name, chapter.lab.y_name) == ("month", "CO2 (ppm)")


def test_the_hints_solve_the_exercises_when_followed_to_the_letter(chapter):
    scaled, unscaled, typical_miss = chapter.scaled, chapter.unscaled, chapter.typical_miss
    seconds, amperes = sensor_readings()
    chapter.keras.utils.set_random_seed(0)
    model = chapter.build_model(8, "tanh", 0.02)
    x, y = scaled(seconds, like=seconds), scaled(amperes, like=amperes)
    chapter.training.train(model, x, y, epochs=600, batch_size=20)

    def my_predict(times):
        return unscaled(model.predict(scaled(times, like=seconds), verbose=0), like=amperes)

    for verdict in [
        step_year.check(lambda w, b, years: unscaled(-b / w, like=years)),
        awkward_units.check(my_predict),
        flat_baseline.check(lambda y, out: typical_miss(y[~out].mean(), y[out])),
        flat_baseline.check(lambda y, out: typical_miss(y[out], y[~out].mean())),
        flat_baseline.check(lambda held_out, y: typical_miss(y[held_out], y[~held_out].mean())),
    ]:
        assert verdict.status == "Right", verdict


def smooth(times, scale_like=None):
    seconds, amperes = sensor_readings()
    like = seconds if scale_like is None else scale_like
    curve = np.polyfit((seconds - seconds.mean()) / seconds.std(), amperes, 7)
    return np.polyval(curve, (times - like.mean()) / like.std())


@pytest.mark.parametrize(
    "exercise, answer, words",
    [
        (flat_baseline, lambda y, h: np.hypot(y[h].std(), y[h].mean() - y[~h].mean()), "Right"),
        (flat_baseline, lambda y, h: np.mean((y[h] - y[~h].mean()) ** 2), "square root"),
        (flat_baseline, lambda y, h: np.mean((y[h] - y.mean()) ** 2) ** 0.5, "has seen"),
        (flat_baseline, lambda y, h: y[~h].std(), "on the training points"),
        (flat_baseline, lambda y, h: y[h].std(), "mean of the held-out"),
        (flat_baseline, lambda y, h: round(np.mean((y[h] - y[~h].mean()) ** 2) ** 0.5, 1), "Right"),
        (flat_baseline, lambda y, h: np.mean(abs(y[h] - y[~h].mean())), "mean size"),
        (flat_baseline, lambda y, h: y[~h].mean(), "baseline's answer"),
        (step_year, lambda w, b, t: [round((w * t.mean() - b * t.std()) / w)], "Right"),
        (step_year, lambda w, b, t: -b / w, "scaled units"),
        (step_year, lambda w, b, t: b / w * t.std() + t.mean(), "minus sign"),
        (step_year, lambda w, b, t: 1898, "2000 to 2020"),
        (awkward_units, lambda t: smooth(t)[:, None], "Right"),
        (awkward_units, lambda t: smooth(t, scale_like=t), "not with their own"),
        (awkward_units, lambda t: 1e9 * smooth(t), "unscale the answers"),
        (awkward_units, lambda t: smooth(t) - 4e-9, "add the mean"),
        (awkward_units, lambda t: 0 * t + 4e-9, "flat"),
        (awkward_units, lambda t: smooth(t) + 3e-10, "the goal"),
    ],
)
def test_answers(exercise, answer, words):
    assert words in repr(exercise.check(answer))
