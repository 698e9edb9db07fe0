"""The parts of the website that need neither Node nor Sphinx. Its `--check` tries the rest."""

import base64
import gzip
import io
import json
import linecache
import subprocess
import sys

import nbformat
import pytest
from PIL import Image

import start
from neuron_lessons.server import PANEL_MARK
from tests.chapter_run import ROOT
from tools.website import chapters, markup
from tools.website.check import link_faults
from tools.website.in_browser import players
from tools.website.panels import chapter, likeness, recording
from tools.website.panels.chapter import Shown, convert

SETUP = """
import functools, ipywidgets, numpy as np, scipy.special
from dataclasses import dataclass
from helpers import plots
from helpers.sliders import Held, explore, panel, slider
x = np.linspace(0.1, 2, 20)
ax = plots.axes(xlim=(0, 2), ylim=(0.1, 3))
"""


@pytest.fixture
def converted(panels):
    def run(code):
        source = SETUP + code
        linecache.cache["cell"] = (0, None, source.splitlines(keepends=True), "cell")
        exec(compile(source, "cell", "exec"), {"__name__": "__main__"})
        return convert(Shown(panels[-1].live))

    return run


def answer(panel, **message):
    players.open_parcel("test", gzip.decompress(panel["data"]))
    return json.loads(players.answer("test", json.dumps(message)))


@pytest.mark.parametrize(
    "calls",
    [
        "ax.plot(x, a * x); ax.plot(np.outer(x, [1, b]), 'k--'); ax.plot(x, b * x, 'x')",
        "plots.series(ax, x, a * x, 4, alpha=0.5); plots.mark(ax, a); plots.mark(ax, y=b)",
        "plots.classes(ax, np.c_[a * x, b * x], np.arange(20) % 10); plots.grip(ax, a, b)",
        "ax.set_yscale('log'); plots.network(ax, x, a * x - b); plots.note(ax, a, 1, '<&>')",
        "ax.imshow(a * np.outer(x, x), extent=(0, 2, 0, b + 1), aspect='auto', cmap='RdBu')",
        "ax.imshow(np.outer(x, x) ** a, aspect='auto') if b > 1.5 else plots.note(ax, a, b, '!')",
        "plots.regions(ax, x, x, np.tanh(np.add.outer(a * x, b * x)))",
        "ax.bar([0.5, 1], [a, b], 0.3, color=['red', 'C2']); ax.barh(2, a, fc='k', ec='r')",
        "ax.fill_between(x, a * x, b, color='C1', alpha=0.3); ax.fill([0, a, 1], [1, 2, b], c='g')",
    ],
)
def test_the_stand_in_draws_what_matplotlib_draws(converted, calls):
    panel = converted(f"def draw(ax, a, b): {calls}\npanel(draw, ax, '', a=(0.1, 2), b=(0.1, 2))")
    assert panel["kind"] == "python", panel.get("coarser") or panel.get("reason")
    assert len({trial["frame"] for trial in panel["trials"]}) > 5


def test_a_parcel_runs_without_matplotlib_or_the_notebook(converted):
    panel = converted(
        """
@dataclass(frozen=True)
class Scale:
    by: float
    unused: object
    @property
    def double(self): return 2 * self.by
def adder(n): return lambda v: v + n
@functools.cache
def factorial(n): return n * factorial(n - 1) if n else 1
scale, ways = Scale(3, ipywidgets.Button()), {"up": lambda v: v + 1, "down": lambda v: v - 1}
more = functools.partial(adder(10))
def draw(ax, a, b, way):
    plots.network(ax, x, a * x)
    return str(way(more(a * scale.double + factorial(3))))
panel(draw, ax, "", a=(0, 2), b=(0, 2), way=ways)"""
    )
    alone = """
import sys, types
for name in "helpers", "helpers.sliders":
    sys.modules[name] = package = types.ModuleType(name)
    package.__path__ = [name.replace(".", "/")]
sys.modules.update(dict.fromkeys(["matplotlib", "ipywidgets"]))
from tools.website.in_browser import players
players.open_parcel("test", sys.stdin.buffer.read())
print(players.answer("test", '{"values": {"a": 2, "way": 1}}'))"""
    parcel = gzip.decompress(panel["data"])
    said = subprocess.check_output([sys.executable, "-c", alone], input=parcel, cwd=ROOT)
    assert likeness.caption(json.loads(said)["html"]) == "27.0"


def test_a_drag_moves_sliders_in_steps_and_clear_empties_what_is_held(converted):
    panel = converted(
        """
def draw(ax, a, marks): return f"{a} {marks}"
def drag(pointer, a, marks): return {"a": pointer.x, "marks": [*marks, 1]}
panel(draw, ax, "", on_drag=drag, clear={"marks": []}, a=slider(0, 2, step=0.25), marks=Held([0]))
"""
    )
    moved = answer(panel, pointer=[["press", [[300, 100]]], ["release", [[9000, 100]]]])
    assert (moved["values"], likeness.caption(moved["html"])) == (
        {"a": 2, "marks": [0, 1]},
        "2.0 [0, 1]",
    )
    assert likeness.caption(answer(panel, values=moved["values"])["html"]) == "2.0 [0, 1]"
    assert panel["clear"]["values"] == {"marks": []}
    assert likeness.caption(panel["clear"]["frame"]) == "1.0 []"


def test_few_settings_are_all_recorded(converted):
    panel = converted("panel(lambda ax, a, b: f'{a}{b}', ax, '', a=slider(1, 3, step=1), b=True)")
    film = json.loads(gzip.decompress(panel["data"]))
    captions = [likeness.caption(film["frames"][frame]) for frame, _ in film["shots"]]
    assert captions == ["1False", "1True", "2False", "2True", "3False", "3True"]


def test_what_a_browser_cannot_run_is_recorded_with_coarser_sliders(converted, monkeypatch):
    monkeypatch.setattr(recording, "MOST_FRAMES", 60)
    panel = converted(
        "panel(lambda ax, a: scipy.special.expit(a), ax, '', a=slider(0, 500, 33, step=1))"
    )
    assert panel["kind"] == "recorded" and "scipy cannot run in a browser" in panel["coarser"]
    assert panel["controls"][0]["stops"] == sorted([*range(0, 501, 10), 33])


@pytest.mark.parametrize(
    ("call", "reason"),
    [("ax.scatter(a, b)", "ax.scatter has no stand-in"), ("ax.set_title(a)", "its axes")],
)
def test_a_panel_that_can_do_neither_stays_a_picture(converted, call, reason):
    controls = "a=(0, 2), b=(0, 2), c=(0, 2)"
    panel = converted(f"def draw(ax, a, b, c): {call}\npanel(draw, ax, '', {controls})")
    assert panel["kind"] == "still" and reason in panel["reason"]


@pytest.mark.parametrize(
    ("old", "new", "noticed"),
    [("2.0", "2.1", False), ("2.0", "2.3", True), ("0.5", "0.6", True), ("y = 1", "y = 2", True)],
)
def test_frames_may_differ_only_by_rounding(old, new, noticed):
    frame = '<path d="M1.0 2.0" fill-opacity="0.5"/><div class="neuron-caption">y = 1</div>'
    assert bool(likeness.difference(frame.replace(old, new), frame)) == noticed


def test_a_chapter_loses_jupyters_sentences_and_covers_only_a_predicted_result(tmp_path):
    v4, png = nbformat.v4, io.BytesIO()
    Image.new("RGB", (20, 10)).save(png, "png")

    def figure(**more):
        data = {"image/png": base64.b64encode(png.getvalue()).decode()}
        about = {"image/png": {"width": 100, "alt": 'A "<b>" curve'}}
        outputs = [v4.new_output("display_data", data, metadata=about | more)]
        return v4.new_code_cell("show()", outputs=outputs)

    cells = [
        v4.new_markdown_cell("Press Shift+Enter.", metadata={"tags": ["jupyter-only"]}),
        v4.new_markdown_cell('<span class="jupyter-only">Run it.</span> **Predict.** Up or down?'),
        figure(),
        figure(**{PANEL_MARK: True}),
    ]
    nbformat.write(v4.new_notebook(cells=cells), path := tmp_path / "a.ipynb")
    still = {"name": "a-1", "cell": cells[3].id, "kind": "still", "why": "of this"}
    question, result, later = chapters.for_the_site(path, [still], tmp_path).cells
    assert question.source.startswith("[**Predict.**]")
    assert (result.metadata.tags, later.metadata.tags) == (["result"], [])
    assert 'alt="A &quot;&lt;b&gt;&quot; curve"' in result.outputs[0].data["text/html"]
    assert markup.note(still, "../") in later.outputs[0].data["text/html"]
    with pytest.raises(SystemExit, match="tools.refresh"):
        chapters.for_the_site(path, [], tmp_path)


def test_the_check_finds_broken_and_outside_links(tmp_path):
    good = '<a id="x" href="a.html#x"></a><a href="https://example.org"></a>'
    bad = '<a href="b.html"></a><a href="#y"></a><a href="/a.html"></a><script src="//example.org">'
    (tmp_path / "a.html").write_text(good)
    assert list(link_faults(tmp_path)) == []
    (tmp_path / "a.html").write_text(good + bad)
    assert len(list(link_faults(tmp_path))) == 4


def test_without_node_the_command_says_so_before_it_installs_anything(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(start, "install", None)
    with pytest.raises(SystemExit, match="needs Node.js"):
        start.main(["website"])


def test_a_wide_panel_is_cut_between_its_axes_or_else_drawn_narrower(converted, panels, tmp_path):
    draw = "panel(lambda ax, a: plots.network(np.ravel(ax)[0], x, a * x), ax, '', a=[1, 2])"
    cut = converted(f"ax = plots.axes(3, size=(9, 3))\n{draw}")["pieces"]
    assert [each["moves"] for each in cut] == [False, True, True, True]
    for piece, area in zip(cut[1:], panels[-1].live.areas(), strict=True):
        left, _, width, _ = piece["box"]
        assert left < area.box[0] < area.box[0] + area.box[2] < left + width < left + 250
    converted(draw)
    phone = chapter.write(Shown(panels[-1].live), "one", tmp_path)["phone"]
    assert phone["size"][0] < 400 and phone["frame"].count("<path") == 1
    assert (tmp_path / "one.phone.bin").exists()


def test_a_box_with_suggestions_becomes_a_recorded_menu(converted):
    box = "ipywidgets.Combobox(value='b', options=['a', 'b'])"
    panel = converted(f"panel(lambda ax, prompt: prompt, ax, '', prompt={box})")
    (menu,) = panel["controls"]
    assert (panel["kind"], menu["kind"], menu["names"]) == ("recorded", "menu", ["a", "b"])


def test_a_panel_keeps_its_name_and_stays_a_picture_without_the_model(tmp_path):
    v4 = nbformat.v4
    shows = "panel(lambda ax, a: f'{a}', plots.axes(size=(4, 3)), '', a=True)"
    stored = v4.new_output("display_data", {}, metadata={PANEL_MARK: True})
    cells = [
        v4.new_code_cell(f"{SETUP}\n{shows}\n{shows}", id="first"),
        v4.new_code_cell("from helpers import gpt2\nfolder = gpt2.fetch('nowhere')"),
        v4.new_code_cell(f"folder\n{shows}", id="last", outputs=[stored]),
    ]
    nbformat.write(v4.new_notebook(cells=cells), path := tmp_path / "a.ipynb")
    subprocess.check_call([sys.executable, "-m", chapter.__name__, path, tmp_path], cwd=ROOT)
    found = json.loads((tmp_path / "panels.json").read_text())
    kinds = {each["name"]: each.get("why", each["kind"]) for each in found}
    assert kinds == {"a-first": "recorded", "a-first-2": "recorded", "a-last": markup.NO_MODEL}
