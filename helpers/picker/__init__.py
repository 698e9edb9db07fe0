"""A panel in which the learner uploads, names or pastes a table and picks two of its columns."""

import html
import threading
from collections.abc import Callable
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

import ipywidgets

from helpers import plots
from helpers.picker.choices import Choices
from helpers.picker.reading import Question, Reading
from helpers.picker.views import STYLE, RowsView, draw_data, rows_html
from helpers.sliders.live import Live
from helpers.tables import OPTIONS, XY, read_bytes
from helpers.tables.options import options_text

__all__ = ["Picker", "draw_data"]


class Picker:
    """Starts with the file at `path`, or with the one that the learner last chose in its place.

    Every source is a file: an upload or a paste becomes one.
    """

    def __init__(self, path: str | Path) -> None:
        self._choices = Choices(Path.cwd(), str(path))
        self._reading = reading = Reading(self._choices)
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
        self.account, self.rows = ipywidgets.HTML(), RowsView()
        self.answers = _row()

        handlers: dict[ipywidgets.Widget, Callable[[Any], None]] = {
            self.upload: self._uploaded,
            self.path: lambda change: self._use(change.new),
            self.sheet: lambda change: reading.start_afresh(options_text({"sheet": change.new})),
            self.x: lambda change: reading.pick("x", change.new),
            self.y: lambda change: reading.pick("y", change.new),
            self.options: lambda change: reading.answer(change.new),
        }
        for control, handler in handlers.items():
            control.observe(partial(self._act, handler), "value")
        self.pasted.observe(self._pasted, "value")
        self.rows.on_msg(lambda _, line, __: self._act(reading.toggle, line))
        self._act(lambda: None)

    @property
    def data(self) -> XY:
        """The chosen columns of the file as it now is. The panel shows the same."""
        with self._lock:
            try:
                changed = read_bytes(self._choices.path) != self._reading.content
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
        self._live.saved_note = "This is how the panel began. Run the cell to see its table now."
        self._live.show(ipywidgets.VBox(parts, layout={"max_width": f"{self._live.width}px"}))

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
                self._data = self._reading.read()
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
            self._reading.keep(file["name"], bytes(file["content"]))

    def _pasted(self, change: Any) -> None:
        # Rows that are typed wait for the button, or each key would make a file.
        if not change.old.strip() and "\n" in change.new.strip():
            self._act(self._read_again)

    def _read_again(self) -> None:
        if self.pasted.value.strip():
            self._reading.keep("pasted.txt", self.pasted.value.encode("utf-8-sig"), is_paste=True)
            self.pasted.value = ""

    def _show(self, problem: Exception | None) -> None:
        choices, reading, data = self._choices, self._reading, self._data
        table, options = reading.table, choices.current.options
        chosen = [data.x_name, data.y_name] if data else reading.columns
        self.path.value, self.options.value = choices.file, options
        self._folded.titles = (f"Options: {options or 'none'}",)
        self.start_again.layout.display = "none" if choices.file == choices.start else None
        self.sheet.layout.display = "none" if len(reading.sheets) < 2 else None
        self.sheet.options = reading.sheets
        self.sheet.value = reading.sheet if reading.sheet in reading.sheets else None
        for menu, name in zip_longest((self.x, self.y), chosen):
            menu.options = table.columns if table else []
            menu.value = name
        text = data.account if data else str(problem)
        question, answers = (text, problem.answers) if isinstance(problem, Question) else ("", ())
        self.rows.value = (
            rows_html(table, chosen, data, reading.left_out, question) if table else ""
        )
        self._problem = f"{text} Answer with one of its buttons." if answers else text
        try:
            choices.store()
        except OSError as error:
            text += f"\nThis choice will not be remembered: {error.strerror}."
        self._say(text, plots.GREEN if data else plots.ORANGE if answers else plots.RED)
        self.answers.children = [self._button(*answer) for answer in answers]
        self._live.widget.layout.display = None if data else "none"
        self._draw()

    def _draw(self) -> None:
        def draw() -> str:
            if self._data:
                return draw_data(self._ax, self._data)
            plots.x_ticks(self._ax, as_dates=False)
            self._ax.set(xlabel="", ylabel="", xlim=(0, 1), ylim=(0, 1))
            return ""

        self._live.redraw(draw)

    def _say(self, text: str, colour: str) -> None:
        self.account.value = (
            f'<div role="status" style="border-left:4px solid {colour};padding:2px 10px;'
            f'line-height:1.4;white-space:pre-wrap">{html.escape(text)}</div>'
        )


def _row(*controls: ipywidgets.Widget) -> ipywidgets.HBox:
    return ipywidgets.HBox(controls, layout={"flex_flow": "row wrap"})
