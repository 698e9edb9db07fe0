"""A panel in which the learner uploads, names or pastes a table and picks two of its columns."""

import hashlib
import html
import threading
from collections.abc import Callable
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

import ipywidgets

from helpers import plots
from helpers.picker.choices import Choices, parse_options
from helpers.picker.views import STYLE, draw_data, rows_html
from helpers.sliders.live import Live
from helpers.tables import (
    OPTIONS,
    TABLE_OPTIONS,
    XY,
    Doubt,
    Table,
    parse_table,
    read_bytes,
    sheet_names,
)
from helpers.tables.options import options_text

__all__ = ["Picker", "draw_data"]


class Picker:
    """Starts with the file at `path`, or with the one that the learner last chose in its place.

    Every source is a file: an upload or a paste becomes one.
    """

    def __init__(self, path: str | Path) -> None:
        self._choices = Choices(Path.cwd(), str(path))
        self._content: bytes | None = None
        self._sheets: list[str] = []
        self._sheet: str | None = None
        self._table: Table | None = None
        self._parsed: object = None  # What `_table` was made from.
        self._data: XY | None = None
        self._problem = ""
        self._lock, self._busy = threading.RLock(), False
        self._ax = plots.axes(size=(8, 2.6))
        self._live = Live(self._ax, "Two columns of the named file, with a dot for each row.", 1)

        def wide(description: str) -> dict[str, Any]:
            return {"description": description, "layout": {"flex": "1 220px", "width": "auto"}}

        self.upload = ipywidgets.FileUpload(description="Upload a file", layout={"flex": "none"})
        self.pasted = ipywidgets.Textarea(
            placeholder="cells copied from a spreadsheet", rows=1, **wide("or paste")
        )
        self.path = ipywidgets.Text(continuous_update=False, **wide("file in use"))
        self.read_again = self._button("Read it", self._read_again)
        self.start_again = self._button(f"Back to {Path(path).name}", partial(self._use, str(path)))
        self.sheet, self.x, self.y = (ipywidgets.Dropdown(**wide(n)) for n in ("sheet", "x", "y"))
        self.options = ipywidgets.Text(
            placeholder='such as decimal=",", missing=-999',
            continuous_update=False,
            **wide("options"),
        )
        names = ipywidgets.HTML(f"Their names are {', '.join(OPTIONS)}. They hold for this file.")
        self._folded = ipywidgets.Accordion([ipywidgets.VBox([_row(self.options), names])])
        self.account, self.rows = ipywidgets.HTML(), ipywidgets.HTML()
        self.answers = _row()

        handlers: dict[ipywidgets.Widget, Callable[[Any], None]] = {
            self.upload: self._uploaded,
            self.path: lambda change: self._use(change.new),
            self.sheet: lambda change: self._start_afresh(options_text({"sheet": change.new})),
            self.x: self._picked,
            self.y: self._picked,
            self.options: lambda change: self._answer(change.new),
        }
        for control, handler in handlers.items():
            control.observe(partial(self._act, handler), "value")
        self.pasted.observe(self._pasted, "value")
        self._act(lambda: None)

    @property
    def data(self) -> XY:
        """The chosen columns of the file as it now is. The panel shows the same."""
        with self._lock:
            try:
                changed = read_bytes(self._choices.path) != self._content
            except ValueError:
                changed = True
            if changed:
                self._act(lambda: None)
            if self._data is None:
                raise ValueError(f"The panel above has no data yet. {self._problem}")
            return self._data

    def show(self) -> None:
        parts = [
            _row(self.upload, self.pasted),
            _row(self.path, self.read_again, self.start_again),
            _row(self.sheet, self.x, self.y),
            *(self.account, self.answers, self.rows, self._live.widget, self._folded),
            ipywidgets.HTML(STYLE, layout={"display": "none"}),
        ]
        # The picture that is saved with the notebook does not follow the panel.
        self._draw("This is how the panel began. Run the cell again to see its table now.")
        self._live.show(ipywidgets.VBox(parts, layout={"max_width": f"{self._live.width}px"}))
        self._draw()

    def _button(self, label: str, change: Callable[[], None]) -> ipywidgets.Button:
        layout = {"width": "auto", "max_width": "98%", "flex": "none"}
        button = ipywidgets.Button(description=label, layout=layout)
        button.on_click(lambda _: self._act(change))
        return button

    def _act(self, change: Callable[..., None], *arguments: Any) -> None:
        """Change the choices, read the file by them, and make the whole panel show the outcome."""
        with self._lock:
            if self._busy:  # `_show` is filling in a control.
                return
            self._busy, self._data, problem = True, None, None
            self.answers.children = []
            self._say("Reading…", plots.GREY)
            try:
                change(*arguments)
                self._data = self._read()
            except (ValueError, TypeError, OSError) as error:
                problem = error
            try:
                self._show(problem)
            finally:
                self._busy = False

    def _use(self, file: str) -> None:
        # Windows puts quotes around a copied path.
        self._choices.file = file.strip().strip('"') or self._choices.file

    def _uploaded(self, change: Any) -> None:
        self.upload.value = ()  # Or else the same file, sent again, may not count as a change.
        for file in change.new:
            self._choices.keep(file["name"], bytes(file["content"]))

    def _pasted(self, change: Any) -> None:
        # Rows that are typed wait for the button, or each key would make a file.
        if not change.old.strip() and "\n" in change.new.strip():
            self._act(self._read_again)

    def _read_again(self) -> None:
        if self.pasted.value.strip():
            self._choices.keep("pasted.txt", self.pasted.value.encode("utf-8-sig"))
            self.pasted.value = ""

    def _picked(self, _: object) -> None:
        self._choices.current.columns = [self.x.value, self.y.value]

    def _start_afresh(self, options: str = "") -> None:
        self._choices.current.columns = []
        self._answer(options)

    def _answer(self, options: str) -> None:
        choice = self._choices.current
        choice.options, choice.digest = options.strip(), ""

    def _settle(self, answer: dict[str, Any]) -> None:
        choice, shown = self._choices.current, {"x": self.x.value, "y": self.y.value}
        if shown.keys() & answer.keys():
            choice.columns = [answer.get(axis, name) for axis, name in shown.items()]
        more = {name: value for name, value in answer.items() if name not in shown}
        self._answer(options_text(parse_options(choice.options) | more))

    def _read(self) -> XY:
        choice, table = self._choices.current, self._table
        self._content, self._sheets, self._table = None, [], None
        self._content = content = read_bytes(self._choices.path)
        self._sheets, digest = sheet_names(content), hashlib.sha256(content).hexdigest()
        options = parse_options(choice.options)
        for_table = {name: options.pop(name) for name in TABLE_OPTIONS if name in options}
        self._sheet = for_table.get("sheet")
        edited = choice.digest not in ("", digest) and (choice.options or choice.columns)
        # Line numbers do not move with an edit, and other names may mean another table.
        if edited and "lines" in for_table:
            raise _Edited
        wanted = self._choices.file, digest, for_table
        if table is None or wanted != self._parsed:
            table = parse_table(content, self._choices.path.name, **for_table)
        usable = set(choice.columns) <= set(table.columns)
        if edited and not (usable and set(choice.names) <= set(table.names)):
            raise _Edited
        self._table, self._parsed, choice.digest, choice.names = table, wanted, digest, table.names
        if not usable or choice.columns == _usual_columns(table):
            choice.columns = []
        return table.pick(*choice.columns, **options)

    def _show(self, problem: Exception | None) -> None:
        choices, choice, table, data = self._choices, self._choices.current, self._table, self._data
        chosen = choice.columns or (_usual_columns(table) if table else [])
        chosen = [data.x_name, data.y_name] if data else chosen
        self.path.value, self.options.value = choices.file, choice.options
        self._folded.titles = (f"Options: {choice.options or 'none'}",)
        self.start_again.layout.display = "none" if choices.file == choices.start else None
        self.sheet.layout.display = "none" if len(self._sheets) < 2 else None
        self.sheet.options = self._sheets
        sheet = table.sheet if table else self._sheet
        self.sheet.value = sheet if sheet in self._sheets else None
        for menu, name in zip_longest((self.x, self.y), chosen):
            menu.options = table.columns if table else []
            menu.value = name
        skipped, question = data.skipped if data else {}, getattr(problem, "question", "")
        self.rows.value = rows_html(table, chosen, skipped, question) if table else ""

        answers: list[tuple[str, Callable[[], None]]] = []
        text = data.account if data else str(problem)
        if isinstance(problem, Doubt):
            text = problem.question
            answers = [(label, partial(self._settle, answer)) for label, answer in problem.answers]
        elif isinstance(problem, _Edited):
            said = ", ".join(filter(None, [*map(repr, choice.columns), choice.options]))
            text = f"{choices.file} has changed since you chose {said}. Does that still hold?"
            answers = [("Yes", partial(self._answer, choice.options)), ("No", self._start_afresh)]
        self._problem = f"{text} Answer with one of its buttons." if answers else text
        try:
            choices.store()
        except OSError as error:
            text += f"\nThis choice will not be remembered: {error.strerror}."
        self._say(text, plots.GREEN if data else plots.ORANGE if answers else plots.RED)
        self.answers.children = [self._button(*answer) for answer in answers]
        self._live.widget.layout.display = None if data else "none"
        self._draw()

    def _draw(self, caption: str = "") -> None:
        def draw() -> str:
            if self._data:
                return f"{caption}\n{draw_data(self._ax, self._data)}".strip()
            plots.x_ticks(self._ax, as_dates=False)
            self._ax.set(xlabel="", ylabel="", xlim=(0, 1), ylim=(0, 1))
            return caption

        self._live.redraw(draw)

    def _say(self, text: str, colour: str) -> None:
        self.account.value = (
            f'<div role="status" style="border-left:4px solid {colour};padding:2px 10px;'
            f'line-height:1.4;white-space:pre-wrap">{html.escape(text)}</div>'
        )


class _Edited(ValueError):
    """The file has changed in a way that may make the learner's answers wrong."""


def _row(*controls: ipywidgets.Widget) -> ipywidgets.HBox:
    return ipywidgets.HBox(controls, layout={"flex_flow": "row wrap"})


def _usual_columns(table: Table) -> list[str]:
    return list(table.default_columns()) if len(table.columns) > 1 else []
