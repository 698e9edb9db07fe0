"""A learner may change a chapter's epochs, seeds and widths, and its folded cells follow.

Pick one chapter with `-k 03_xor`. A number that cannot be changed says so to the learner, in a
comment with the word "must" on its line, and is then left alone here.
"""

import ast
import io
import re
import shutil
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from unittest import mock

import nbformat
import pytest
from matplotlib.text import Text

from tests.chapter_run import CHAPTERS, NOTEBOOKS, _ends, recording_panels

every_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
every_chapter = pytest.mark.parametrize("path", CHAPTERS[1:], ids=lambda path: path.stem)

# Few seeds pay for many epochs, and the other way round.
LONGER = {
    "epochs": lambda old: old * 3 // 2 + 3,
    "seeds": lambda old: min(7, old - 1),
    "width": lambda old: old + 2 if old < 63 else old - 3,  # The lab stops at 64.
}
SHORTER = {
    "epochs": lambda old: min(old // 3 + 1, old // 20 + 23),
    "seeds": lambda old: old + 11,
    "width": lambda old: old // 2 + 1,
}
NAMES = {"epochs": "epochs", "seeds": "seeds|starts", "width": "widths?|neurons"}
MENTIONS = {
    "epochs": r"\b{0} epochs",
    "seeds": r"\b{0} (seeds|runs|starts)|\d of {0}( succeed| \(|$)",
    "width": r"\b{0} (hidden |spread )?(neurons|shares|steps|ReLUs?|tanh)\b|\bwidth {0}\b",
}
TRAINS = re.compile(r"fit|fit_curve|train|train_\w+|retrainer|set_random_seed")


def code_cells(path):
    """Each code cell's source, and whether it is folded."""
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    return [(cell.source, cell.metadata.get("jupyter", {}).get("source_hidden")) for cell in cells]


def nodes(tree, kind):
    return [node for node in ast.walk(tree) if isinstance(node, kind)]


def called(call):
    return ast.unparse(call.func).rpartition(".")[2]


def named_values(tree, parameters):
    """Each expression that is given a name: as an argument, a default or a variable."""
    for node in ast.walk(tree):
        match node:
            case ast.Call() if not ast.unparse(node.func).startswith("plots."):
                yield from ((keyword.arg or "", keyword.value) for keyword in node.keywords)
                yield from zip(parameters.get(called(node), []), node.args, strict=False)
            case ast.arguments(args=names, defaults=defaults):
                yield from zip([name.arg for name in names[::-1]], defaults[::-1], strict=False)
            case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)):
                yield from zip(map(ast.unparse, names), values, strict=False)
            case ast.Assign(targets=[name], value=value):
                yield ast.unparse(name), value
            case ast.Dict(keys=names, values=values):
                for name, value in zip(names, values, strict=True):
                    yield str(getattr(name, "value", "")), value
            case ast.For(target=name, iter=value) | ast.comprehension(target=name, iter=value):
                yield ast.unparse(name), value
            case ast.Tuple(elts=[neurons, ast.Constant(value="relu" | "tanh")]):
                yield "width", neurons
            case ast.List(elts=[*hidden_layers, _]):
                for layer in hidden_layers:
                    if isinstance(layer, ast.Call) and called(layer) == "Dense" and layer.args:
                        yield "width", layer.args[0]


def changeable_numbers(tree, source, parameters):
    lines = source.splitlines()
    for name, value in named_values(tree, parameters):
        for kind, pattern in NAMES.items():
            if re.fullmatch(rf"(\w+_)?({pattern})", name.lower()):
                for number in value.elts if isinstance(value, ast.List) else [value]:
                    whole = isinstance(number, ast.Constant) and type(number.value) is int
                    fixed = re.search(r"#.*\bmust\b", lines[number.lineno - 1])
                    if whole and number.value > 1 and not fixed:
                        yield kind, number


@dataclass
class ChangedChapter:
    """What a chapter showed. `changes` holds (kind, old, new) for each number that was changed."""

    changes: set = field(default_factory=set)
    texts: list = field(default_factory=list)
    panels: list = field(default_factory=list)

    def new(self, kind):
        return {new for each, _, new in self.changes if each == kind}

    def gone(self, kind):
        return {old for each, old, _ in self.changes if each == kind} - self.new(kind)

    @property
    def replays(self):
        return [panel for panel in self.panels if "epoch" in panel.controls]


def texts_of(figure):
    return [text.get_text() for text in figure.findobj(Text) if text.get_visible()]


def run_changed(path, change, until=lambda chapter: False):
    chapter, names, parameters = ChangedChapter(), {"__name__": "__main__"}, {}

    def record(figure, description, *_, **__):
        chapter.texts += [description, *texts_of(figure)]

    with (
        recording_panels(chapter.panels),
        mock.patch("helpers.pictures.publish", record),
        mock.patch("helpers.training.one.MOST_SNAPSHOTS", 100),  # Thin runs that are affordable.
        redirect_stdout(io.StringIO()) as printed,
    ):
        for source, folded in code_cells(path):
            tree = ast.parse(source)
            for function in nodes(tree, ast.FunctionDef):
                parameters[function.name] = [each.arg for each in function.args.args]
            for kind, number in [] if folded else set(changeable_numbers(tree, source, parameters)):
                old, number.value = number.value, change[kind](number.value)
                chapter.changes.add((kind, old, number.value))
            exec(compile(tree, f"{path.stem}: {source.splitlines()[0]}", "exec"), names)
            if until(chapter):
                break
    chapter.texts += printed.getvalue().splitlines()
    return chapter


def spellings(number):
    words = {5: "five", 8: "eight", 10: "ten", 12: "twelve", 20: "twenty", 50: "fifty"}
    return f"{number}|{number:,}|{words.get(number, number)}"


def check_text(chapter, text, chosen=()):
    """`chosen` are the values of controls, which a caption may well repeat."""
    for part, whole in re.findall(r"(?<![\d.])(\d+) of (\d+)\b(?!\.\d)", text.replace(",", "")):
        assert int(part) <= int(whole), text
    for kind, mention in MENTIONS.items():
        for old in [old for old in chapter.gone(kind) if old not in chosen]:
            stale = mention.format(rf"(?<!\d[.,])({spellings(old)})")
            assert not re.search(stale, text, re.I | re.M), f"{kind} is not {old} now: {text!r}"


def check_panel(chapter, panel):
    about = panel.live.description

    def check_frame():
        chosen = [control.value for control in panel.controls.values()]
        assert not panel.live.error, f"{about!r} at {chosen}: {panel.live.error}"
        for text in [about, panel.live.caption, *texts_of(panel.live.figure)]:
            check_text(chapter, text, [each for each in chosen if isinstance(each, int | float)])

    check_frame()
    for label, control in panel.controls.items():
        start, ends = control.value, _ends(control)
        for kind, word in [("epochs", "epoch"), ("seeds", "rank")]:
            if label.split()[:1] == [word] and chapter.new(kind):
                assert ends[-1] in chapter.new(kind), f"{label!r} ends at {ends[-1]} in {about!r}"
        for value in ends if len(ends) < 8 else [ends[0], ends[-1]]:
            control.value = value
            check_frame()
        control.value = start


def check_replays(path, longer):
    """A long, thinned run shows the epoch that its caption names, or else the slider's."""
    change, count = LONGER | {"epochs": SHORTER["epochs"]}, len(longer.replays)
    shorter = run_changed(path, change, until=lambda chapter: len(chapter.replays) >= count)
    for long, short in zip(longer.replays, shorter.replays, strict=True):
        asked = _ends(short.controls["epoch"])[-1] - 1
        caption = long.set("epoch", asked)
        named = re.search(r"epoch (\d+)|(\d+) epochs", caption, re.I)
        shown = int(named[1] or named[2]) if named else asked
        both = {re.sub(r" of [\d,]+\b", "", each) for each in (caption, short.set("epoch", shown))}
        assert len(both) == 1 and asked / 2 < shown <= asked, (asked, long.live.description)


@pytest.fixture
def fresh_folder(tmp_path, monkeypatch):
    """A folder with the chapters' data, and nothing that an earlier run has left."""
    shutil.copytree(NOTEBOOKS[0].parent / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)


@pytest.mark.thorough
@pytest.mark.usefixtures("fresh_folder")
@pytest.mark.parametrize("change", [LONGER, SHORTER], ids=["longer", "shorter"])
@every_notebook
def test_labels_ranges_and_counts_follow(path, change):
    chapter = run_changed(path, change)
    for text in chapter.texts:
        check_text(chapter, text)
    for panel in chapter.panels:
        check_panel(chapter, panel)
    if change is LONGER and chapter.replays:
        check_replays(path, chapter)


@every_chapter
def test_less_code_is_folded_than_visible(path):
    lines = {True: 0, False: 0}
    for source, folded in code_cells(path):
        lines[bool(folded)] += len(re.findall(r"^ *[^#\s]", source, re.M))
    assert lines[True] < lines[False]


@every_notebook
def test_folded_cells_do_not_train(path):
    """A folded `draw` may call a visible function that trains, since a control asks for that."""
    trainers = set()

    def trains(tree, known):
        names = map(called, nodes(tree, ast.Call))
        return [name for name in names if TRAINS.fullmatch(name) or name in known]

    for source, folded in code_cells(path):
        for statement in ast.parse(source).body:
            defines = isinstance(statement, ast.FunctionDef)
            if defines and trains(statement, trainers):
                trainers.add(statement.name)
            assert not (folded and trains(statement, () if defines else trainers)), source


@every_chapter
def test_visible_cells_need_nothing_from_folded_ones(path):
    only_folded, visible = set(), set()
    for source, folded in code_cells(path):
        tree = ast.parse(source)
        names = nodes(tree, ast.Name)
        bound = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        bound |= {each.name for each in nodes(tree, ast.FunctionDef | ast.ClassDef)}
        bound |= {each.asname or each.name for each in nodes(tree, ast.alias)}
        if folded:
            only_folded |= bound - visible
        else:
            visible |= bound
            only_folded -= bound
            arguments = {each.arg for each in nodes(tree, ast.arg)}
            assert not only_folded & ({name.id for name in names} - arguments), source
