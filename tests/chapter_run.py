"""Execute a chapter once, and the checks that every chapter has to pass."""

import inspect
import linecache
import re
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import ipywidgets
import nbformat

from helpers.exercises import Exercise
from helpers.sliders.live import Live
from tools.refresh import scratch_lessons

ROOT = Path(__file__).parent.parent
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
CHAPTERS = [path for path in NOTEBOOKS if path.stem[0].isdigit()]  # All but the primer.
CLUMSY = re.compile(r"\bnan\b|(?<![\d.,−-])1 (epoch|update|iteration|neuron|step|run|example)s\b")


@dataclass
class ShownPanel:
    live: Live
    widget: ipywidgets.Widget
    first_picture: tuple

    @property
    def controls(self):
        """The visible controls, by label."""
        found = [each for each in _descendants(self.widget) if _ends(each)]
        return {each.description or each.tooltip: each for each in found}

    def set(self, label, value):
        """Move one control, and return the caption."""
        self.controls[label].value = value
        return self.live.caption

    def point(self, kind, x, y, axes=0):
        """Report a press, drag, release or hover at a point of the data, and return the caption."""
        figure = self.live.figure
        across, up = figure.axes[axes].transData.transform([x, y])
        events = [[kind, [[across, figure.bbox.height - up]]]]
        self.live.receive({"view": "test", "number": 0, "pointer": events})
        return self.live.caption

    def drag(self, start, *places, axes=0):
        self.point("press", *start, axes)
        for place in places:
            self.point("drag", *place, axes)
        return self.point("release", *(start, *places)[-1], axes)


def picture(live):
    return re.sub(r"[a-z]+[0-9a-f]{10}\b", "id", live.frame), len(live.background.value)


def _descendants(widget):
    if getattr(getattr(widget, "layout", None), "display", None) != "none":
        yield widget
        for child in getattr(widget, "children", ()):
            yield from _descendants(child)


def _ends(control):
    if isinstance(control, ipywidgets.FloatLogSlider):
        return [control.base**control.min, control.base**control.max]
    if hasattr(control, "min") and hasattr(control, "max"):
        return [control.min, control.max]
    if isinstance(control, ipywidgets.Combobox):
        return list(control.options)
    if hasattr(control, "options"):
        return list(control._options_values)
    if isinstance(control, ipywidgets.Checkbox | ipywidgets.ToggleButton):
        return [False, True]
    if isinstance(control, ipywidgets.Text):
        return ["1", "2", "a"]
    return []


def recording_panels(panels):
    """A context in which each panel is added to `panels` instead of being displayed."""

    def record(live, widget):
        panels.append(ShownPanel(live, widget, picture(live)))

    return mock.patch.object(Live, "show", record)


class Chapter(SimpleNamespace):
    """A chapter's variables after Run All, with its `cells`, `panels` and check `verdicts`."""

    def find_panel(self, words):
        """The one panel whose description contains `words`."""
        (found,) = [each for each in self.panels if words in each.live.description]
        return found


def run_chapter(path):
    chapter = Chapter(__name__="__main__", cells=nbformat.read(path, 4).cells)
    panels, verdicts, check = [], [], Exercise.check

    def recording_check(exercise, *answer):
        verdicts.append(check(exercise, *answer))
        return verdicts[-1]

    with (
        scratch_lessons() as folder,
        chdir(folder),
        recording_panels(panels),
        mock.patch.object(Exercise, "check", recording_check),
        mock.patch("helpers.pictures.publish"),
    ):
        for cell in chapter.cells:
            if cell.cell_type == "code":
                name = f"{path.stem}-{cell.id}"
                linecache.cache[name] = (0, None, cell.source.splitlines(keepends=True), name)
                exec(compile(cell.source, name, "exec"), vars(chapter))
    chapter.panels, chapter.verdicts = panels, verdicts
    return chapter


class EveryChapter:
    """Each chapter's test module has a `TestChapter` that inherits these."""

    leave_the_picture_alone = ()  # Labels of the controls that rightly do so.
    least_exercises = 3
    least_panels = 1

    def test_every_control_works_at_both_ends(self, chapter):
        assert len(chapter.panels) >= self.least_panels
        for panel in chapter.panels:
            for label, control in panel.controls.items():
                where, start, seen = (
                    f"{label!r} in {panel.live.description!r}",
                    control.value,
                    set(),
                )
                for value in _ends(control):
                    control.value = value
                    assert not panel.live.error, f"{where} at {value}: {panel.live.error}"
                    seen.add(picture(panel.live))
                    assert not CLUMSY.search(panel.live.caption), panel.live.caption
                if isinstance(control, ipywidgets.IntSlider) and control.min < 1 < control.max:
                    control.value = 1
                    assert not CLUMSY.search(panel.live.caption), panel.live.caption
                control.value = start
                assert (len(seen) > 1) != (label in self.leave_the_picture_alone), where

    def test_giving_every_name_a_new_value_changes_no_panel(self, chapter):
        panels, names = chapter.panels, vars(chapter)
        with mock.patch.dict(names, dict.fromkeys(names.keys() - {"__builtins__", "__name__"})):
            for panel in panels:
                for control in list(panel.controls.values())[:1]:
                    start = control.value
                    control.value = next(end for end in _ends(control) if end != start)
                    control.value = start
                where = f"{panel.live.description}: {panel.live.error}"
                assert not panel.live.error, where
                assert picture(panel.live)[0] == panel.first_picture[0], where

    def test_untouched_exercises_read_not_tried_yet(self, chapter):
        statuses = [verdict.status for verdict in chapter.verdicts]
        assert statuses.count("Not tried yet") >= self.least_exercises
        assert "Not yet" not in statuses

    def test_solutions_pass_when_pasted_into_the_chapter(self, chapter):
        exercises = [each for each in vars(chapter).values() if isinstance(each, Exercise)]
        assert len(exercises) >= self.least_exercises
        for exercise in exercises:
            pasted = dict(vars(chapter))
            with recording_panels([]):
                exec(exercise.solution().text, pasted)
            returned = inspect.getsource(exercise.solve).splitlines()[-1].removeprefix("    return")
            verdict = exercise.check(*eval(f"({returned},)", pasted))
            assert verdict.status == "Right", verdict
            assert len(exercise.hints) >= 2
