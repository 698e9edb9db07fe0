"""Read a file as the learner has chosen, and keep the choices true when the file changes."""

import hashlib
import re
from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Any

from helpers.picker.choices import Choice, Choices, parse_options
from helpers.picker.left_out import Finder, Mark, in_words
from helpers.tables import TABLE_OPTIONS, XY, Doubt, Table, parse_table, read_bytes, sheet_names
from helpers.tables.options import options_text
from helpers.tables.rows import SUMMARY

Answer = tuple[str, Callable[[], None]]


class Question(ValueError):
    """Each of its `answers` is a label, and a function that changes the choices."""

    def __init__(self, text: str, *answers: Answer) -> None:
        super().__init__(text)
        self.answers = answers


class Reading:
    """The file in use, as far as `read` has got with it. It has no widgets."""

    def __init__(self, choices: Choices) -> None:
        self.choices = choices
        self.content: bytes | None = None
        self.table: Table | None = None
        self.sheets: list[str] = []
        self.sheet: str | None = None
        self.left_out: dict[int, Mark] = {}
        self._parsed: tuple[object, Finder] | None = None  # The latest table, and its origin.

    @property
    def columns(self) -> list[str]:
        """The names of x and y, if there is a table."""
        choice = self.choices.current
        pairs = zip(choice.columns or choice.usual, choice.usual, strict=False)
        return [name or usual for name, usual in pairs] if self.table else []

    def read(self) -> XY:
        try:
            return self._read()
        except Doubt as doubt:
            answers = [(label, partial(self._settle, answer)) for label, answer in doubt.answers]
            raise Question(doubt.question, *answers) from None

    def _read(self) -> XY:
        choice = self.choices.current
        self.content, self.table, self.sheets, self.left_out = None, None, [], {}
        self.content = read_bytes(self.choices.path)
        self.sheets = sheet_names(self.content)
        finder = self._open(choice, self.content)
        self.table = table = finder.table
        self.left_out, lost = finder.find(choice.left_out)
        if lost:
            raise self._about_lost(lost[0], finder)
        options = {n: v for n, v in parse_options(choice.options).items() if n not in TABLE_OPTIONS}
        typed = options.get("leave_out", [])
        options["leave_out"] = [
            *self.left_out,
            *(typed if isinstance(typed, list | tuple) else [typed]),
        ]
        data = table.pick(*choice.columns, **options)
        picked = [data.x_name, data.y_name]
        choice.columns = [] if picked == choice.usual else picked
        # After an edit, a total's numbers may no longer show what it is.
        totals = {line for line, reason in data.skipped.items() if reason == SUMMARY}
        marks = {line: finder.mark(line, data.x_name, totals) for line in totals}
        choice.left_out += marks.values()
        self.left_out |= marks
        return replace(data, path=self.choices.path)

    def _open(self, choice: Choice, content: bytes) -> Finder:
        """The file's table. If the file has changed, the choices go on unless they may mislead."""
        digest, outline = _digest(content), _digest(re.sub(rb"[-+\d.,]", b"", content))
        is_edited = choice.digest not in ("", digest)
        has_choices = choice.options or choice.columns or choice.left_out
        options = _for_table(choice, self.sheets)
        self.sheet = options.get("sheet")
        # Line numbers do not move with an edit, so they hold only if nothing but numbers changed.
        has_lines = parse_options(choice.options).keys() & {"lines", "leave_out"}
        if is_edited and has_lines and outline != choice.outline:
            raise self._about_edit()
        origin = self.choices.file, digest, options
        if self._parsed is None or self._parsed[0] != origin:
            self._parsed = origin, Finder(parse_table(content, self.choices.path.name, **options))
        table = self._parsed[1].table
        if is_edited and table.names == choice.names:
            choice.columns = choice.columns or choice.usual
        is_usable = set(choice.columns) <= {*table.columns, None}
        is_renamed = has_choices and not set(choice.names) <= set(table.names)
        if is_edited and (is_renamed or not is_usable):
            raise self._about_edit()
        choice.digest, choice.outline, choice.names = digest, outline, table.names
        choice.usual = list(table.default_columns()) if len(table.columns) > 1 else []
        choice.sheet = self.sheet = table.sheet
        if not is_usable:
            choice.columns = []
        return self._parsed[1]

    def _about_edit(self) -> Question:
        choice = self.choices.current
        said = [*map(repr, filter(None, choice.columns)), choice.options]
        said += [f"to leave out {in_words(mark)}" for mark in choice.left_out[:3]]
        return Question(
            f"{self.choices.file} has changed since you chose {', '.join(filter(None, said))}. "
            "Does that still hold?",
            ("Yes", partial(self.answer, choice.options)),
            ("No", self.start_afresh),
        )

    def _about_lost(self, mark: Mark, finder: Finder) -> Question:
        choice, lines = self.choices.current, finder.lines(mark)

        def leave_out(marks: list[Mark]) -> None:
            choice.left_out = [other for other in choice.left_out if other != mark] + marks

        text = f"You left out the row with {in_words(mark)}"
        if not lines:
            advice = "If it has changed, go on and leave it out again."
            return Question(
                f"{text}, and it cannot be found. {advice}", ("Go on", partial(leave_out, []))
            )
        return Question(
            f"{text}. That now fits {', '.join(f'line {line}' for line in lines[:8])}.",
            ("Leave out all that fit", partial(leave_out, [mark] * len(lines))),
            ("Let me choose again", partial(leave_out, [])),
        )

    def keep(self, name: str, content: bytes, is_paste: bool = False) -> None:
        """Use an upload or a paste. A corrected one, with the same headings, keeps the choices."""
        for earlier in self.choices.keep(name, content):
            try:
                table = parse_table(content, **_for_table(earlier, sheet_names(content)))
            except ValueError:
                continue
            has_headings = table.first_data_line > table.lines[0]
            if table.names == earlier.names and (has_headings or not is_paste):
                self.choices.current = deepcopy(earlier)
                return

    def pick(self, axis: str, name: str) -> None:
        choice = self.choices.current
        chosen: dict[str, str | None] = dict(zip("xy", self.columns, strict=False))
        if axis == "y" and chosen and chosen["x"] == choice.usual[0] != name:
            chosen["x"] = None  # The reader then asks, if this y has an x of its own.
        choice.columns = list((chosen | {axis: name}).values())

    def toggle(self, line: int) -> None:
        """Leave out the row on that line of `table`, or put it back."""
        choice = self.choices.current
        if line in self.left_out:
            choice.left_out.remove(self.left_out[line])
            options = parse_options(choice.options)
            if options.pop("totals", None) == "skip":  # That would leave it out again.
                choice.options = options_text(options)
        elif self._parsed and self.table:
            choice.left_out.append(self._parsed[1].mark(line, next(iter(self.columns), "")))

    def start_afresh(self, options: str = "") -> None:
        self.choices.current = Choice(options=options)

    def answer(self, options: str) -> None:
        choice = self.choices.current
        choice.options, choice.digest = options.strip(), ""

    def _settle(self, answer: dict[str, Any]) -> None:
        choice, shown = self.choices.current, dict(zip("xy", self.columns, strict=False))
        if shown.keys() & answer.keys():
            choice.columns = [answer.get(axis, name) for axis, name in shown.items()]
        options = parse_options(choice.options) | {
            n: v for n, v in answer.items() if n not in shown
        }
        self.answer(options_text({n: v for n, v in options.items() if v is not None}))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _for_table(choice: Choice, sheets: list[str]) -> dict[str, Any]:
    """The options for `parse_table`. The sheet stays, though another may now come before it."""
    options = {n: v for n, v in parse_options(choice.options).items() if n in TABLE_OPTIONS}
    return ({"sheet": choice.sheet} if choice.sheet in sheets else {}) | options
