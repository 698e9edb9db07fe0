"""Which table a learner chose and what they said about it, kept beside the notebook."""

import ast
import json
import os
import tempfile
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import Any

from helpers._saving import numbered, write_new
from helpers.tables import OPTIONS

MEMORY = ".table-choices.json"


@dataclass
class Choice:
    """What was said about one file, when it had the content `digest` and the column `names`."""

    columns: list[Any] = field(default_factory=list)  # x and y, unless they are the `usual` ones.
    options: str = ""
    digest: str = ""
    names: list[str] = field(default_factory=list)
    left_out: list[dict[str, str]] = field(default_factory=list)
    usual: list[str] = field(default_factory=list)
    sheet: str | None = None
    outline: str = ""  # A digest of all but the numbers.


class Choices:
    """The `file` in use and a Choice for each file, for a panel that begins with `start`."""

    def __init__(self, folder: Path, start: str) -> None:
        self.folder, self.start = folder, start
        self.file = start
        self._by_file: dict[str, Choice] = {}
        # A copy of the notebook, or a renamed one, inherits the latest choice and then has its own.
        self._keys = [f"{Path(os.environ.get('JPY_SESSION_NAME', '')).name}|{start}", start]
        stored = self._stored()
        with suppress(StopIteration, LookupError, TypeError, ValueError):
            file, by_file = next(stored[key] for key in self._keys if key in stored)
            self._by_file = {name: Choice(**each) for name, each in dict(by_file).items()}
            self.file = str(file)

    @property
    def current(self) -> Choice:
        return self._by_file.setdefault(self.file, Choice())

    @current.setter
    def current(self, choice: Choice) -> None:
        self._by_file[self.file] = choice

    @property
    def path(self) -> Path:
        file = Path(self.file)
        return self.folder / (file.expanduser() if file.parts[:1] == ("~",) else file)

    def keep(self, name: str, content: bytes) -> list[Choice]:
        """Use an upload or a paste. It becomes a new file, unless an earlier one is the same.

        For a new file, return the choices for earlier ones of that name, the likeliest first.
        """
        stem, suffix = self.folder / Path(name).stem, Path(name).suffix
        earlier = list(takewhile(Path.exists, numbered(stem, suffix)))
        for file in earlier:
            if file.stat().st_size == len(content) and file.read_bytes() == content:
                self.file = file.name
                return []
        names = [file.name for file in reversed(earlier)]
        if self.path.name in [name, *names]:  # The file in use may lie in another folder.
            names.insert(0, self.file)
        choices = [self._by_file[each] for each in names if each in self._by_file]
        try:
            self.file = write_new(numbered(stem, suffix), content).name
        except OSError:  # In a folder that cannot be written to, the table can still be used.
            self.file = str(write_new([Path(tempfile.mkdtemp(), stem.name + suffix)], content))
        self.current = Choice()  # A deleted file may have had this name.
        return choices

    def store(self) -> None:
        """Remember all that differs from a new panel. If nothing does, no file is left."""
        said = {
            name: asdict(each)
            for name, each in self._by_file.items()
            if each.columns or each.options or each.left_out or name == self.file != self.start
        }
        before, memory = self._stored(), self.folder / MEMORY
        after = {key: entry for key, entry in before.items() if key not in self._keys}
        if said:
            after |= dict.fromkeys(self._keys, [self.file, said])
        if after and after != before:
            memory.write_text(json.dumps(after, indent=1), encoding="utf-8")
        elif before and not after:
            memory.unlink()

    def _stored(self) -> dict[str, Any]:
        try:
            return dict(json.loads((self.folder / MEMORY).read_bytes()))
        except (OSError, TypeError, ValueError):
            return {}


def parse_options(text: str) -> dict[str, Any]:
    """Read `decimal=",", missing=-999`, as the table reader's messages spell it. Nothing is run."""
    with suppress(SyntaxError, ValueError, TypeError):
        match ast.parse(f"options({text})", mode="eval").body:
            case ast.Call(func=ast.Name(), args=[], keywords=keywords):
                given = {str(each.arg): ast.literal_eval(each.value) for each in keywords}
                if set(given) <= set(OPTIONS):
                    return given
    raise ValueError(
        f'Write options like this: decimal=",", missing=-999. Their names are {", ".join(OPTIONS)}.'
    )
