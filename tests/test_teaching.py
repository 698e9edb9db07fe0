"""The teacher's routes add up by the chapters' own times, and the example lesson works."""

import linecache
import re

import pytest

from neuron_lessons import course, progress
from tests.chapter_run import NOTEBOOKS, ROOT
from tests.test_docs import prose

PAGE = prose(ROOT / "docs/teaching.md")


def table(heading):
    rows = re.search(rf"^#+ {heading}.*?((?:^\|[^\n]*\n)+)", PAGE, re.M | re.S)[1].splitlines()
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in rows[2:]]


CHAPTERS = table("The chapters")
TIMES = {
    f"{chapter}.{part}": time
    for chapter, row in enumerate(CHAPTERS)
    for part, time in enumerate(row[1].split(", "), 1)
}
REQUIRED = [part for part, time in TIMES.items() if "(" not in time]


def parts(text):
    named = re.findall(r"[\d.]+", text)
    return [
        p for n in named for p in ([n] if "." in n else REQUIRED) if f"{p}.".startswith(f"{n}.")
    ]


def minutes(text):
    return sum(int(TIMES[part].strip("()")) for part in parts(text))


@pytest.mark.parametrize("number", range(1, len(CHAPTERS)))
def test_the_times_are_those_that_the_chapter_states(number):
    text, times = prose(NOTEBOOKS[number]), CHAPTERS[number][1].split(", ")
    headings = re.findall(r"^## Part .*", text, re.M)
    assert ["optional" in each for each in headings] == ["(" in each for each in times]
    allow = re.search(r"Allow about (.*?)Words in", text)[1].replace("an hour", "60")
    stated = [int(each) for each in re.findall(r"\b\d{2,}\b", allow)]
    required = [int(each) for each in times if "(" not in each]
    optional = [int(each[1:-1]) for each in times if "(" in each]
    if "for each of the" in allow:
        stated = stated[:1] * 2 + stated
        assert stated[: len(required)] == required
    else:
        assert stated in (required, [sum(required), *optional])


def test_page_0s_routes_take_the_time_that_it_states():
    hour, afternoon = re.findall(
        r"^\| An (?:hour|afternoon).*?\|(.*?)\|", prose(NOTEBOOKS[0]), re.M
    )
    hour, afternoon = (re.sub(r"\(.*?\)", "", route) for route in (hour, afternoon))
    assert minutes(hour) == 60 and round(minutes(afternoon) / 60) == 4
    assert f"About {round(minutes(' '.join(REQUIRED)) / 60)} hours" in prose(NOTEBOOKS[0])
    chapters = sorted({int(part.partition(".")[0]) for part in parts(afternoon)})
    for here, there in zip(chapters[1:], chapters[2:], strict=False):
        assert re.search(rf"afternoon route.*\({NOTEBOOKS[there].name}", prose(NOTEBOOKS[here]))


def test_the_short_route_fills_90_minutes_and_ends_at_the_spiral():
    *steps, last = rows = table("90 minutes")
    assert [int(row[2]) for row in steps] == [minutes(row[1]) for row in steps]
    assert sum(int(row[2]) for row in rows) == 90 and last[1] == "The spiral"


@pytest.mark.parametrize("route", ["Five lessons", "Ten lessons"])
def test_each_lesson_fits_and_comes_after_what_it_builds_on(route):
    done = []
    for row in table(route):
        assert int(row[2]) <= 90
        for work, stated in zip(row[1:-1:2], row[2:-1:2], strict=True):
            assert minutes(work) == int(stated), row
            for part in parts(work):
                assert set(parts(CHAPTERS[int(part.partition(".")[0])][2])) <= set(done), part
                done.append(part)
    assert len(set(done)) == len(done) and {"7.1", "10.4", "11.3", "13.3"} <= set(done)
    assert route != "Ten lessons" or done == [p for p in REQUIRED if p not in parts("12")]


def test_the_example_lesson(panels, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / course.FIRST_LESSON).touch()
    code, lesson = "\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.S)), {}
    linecache.cache["lesson"] = (0, None, code.splitlines(keepends=True), "lesson")
    exec(compile(code, "lesson", "exec"), lesson)
    (panel,), tea = panels, lesson["tea"]
    panel.set("start", 90)
    assert panel.set("rate", 0.1).endswith(": 0")
    assert not (tmp_path / progress.FILE).exists()
    assert tea.check(25).text == "The tea is warmer than that."
    assert tea.check(46).status == tea.check(eval(tea.solution().text, lesson)).status == "Right"
    assert progress.read(tmp_path / progress.FILE).passed == {"tea": True}
