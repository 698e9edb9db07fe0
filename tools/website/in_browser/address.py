"""A lab as the part of an address after its #, and back.

It has the keywords of `Lab`, as in `target=spiral&neurons=8&controls=neurons,speed`, and the
clicked examples, as in `add=0.5,1;2,-1`. Anyone may have written it, so it is only ever split up
and read as numbers and words.
"""

from contextlib import suppress
from dataclasses import fields
from typing import Any
from urllib.parse import quote, unquote

from helpers.lab import Lab
from helpers.lab.settings import Settings

_LONGEST = 50_000  # Characters, enough for some 3,000 clicks.
_WORDS = [
    "target",
    "activation",
    "optimizer",
    "x_name",
    "y_name",
]  # Never read as numbers.
_LISTS = ["x_range", "features", "controls"]
_CLICKS = ["remove", "add"]
_FORMS = {1: {"remove": "x,y", "add": "x,y"}, 2: {"remove": "x1,x2", "add": "x1,x2,class"}}
_OTHERS = ["speed", "shares", "x_is_date"]
_NAMES = sorted({*(field.name for field in fields(Settings)), *_WORDS, *_LISTS, *_CLICKS, *_OTHERS})


def of(lab: Lab) -> str:
    parts = {name: _text(value) for name, value in lab.keywords.items()}
    for method, arguments in lab.clicks.items():
        rows = zip(*arguments, strict=True)
        parts[method] = ";".join(map(_text, rows))
    parts = {"target": _text(lab.settings.target)} | parts
    return "&".join(f"{name}={text}" for name, text in parts.items())


def _text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ",".join(map(_text, value))
    return quote(str(value), safe="")


def lab_at(address: str) -> Lab:
    """Raises a ValueError, in plain words, if anything in it is wrong."""
    if len(address) > _LONGEST:
        raise ValueError(f"It is longer than {_LONGEST:,} characters.")
    given = {}
    for part in filter(None, address.split("&")):
        # Unlike in a form's address, a + stays a +, as a formula needs.
        name, _, text = map(unquote, part.partition("="))
        if name not in _NAMES:
            raise ValueError(f"The lab has no setting {name!r:.60}. It has {', '.join(_NAMES)}.")
        given[name] = text
    clicks = {method: given.pop(method) for method in _CLICKS if method in given}
    lab = Lab(**{name: _keyword(name, text) for name, text in given.items()})
    for method, text in clicks.items():
        getattr(lab, method)(*_examples(method, text, lab.inputs))
    return lab


def _keyword(name: str, text: str) -> Any:
    if name in _WORDS:
        return text
    if name in _LISTS:
        return [_value(each) for each in text.split(",") if each]
    value = _value(text)
    if name == "x_is_date" and value not in (True, False):
        raise ValueError(f"x_is_date must be True or False, not {text!r:.60}.")
    return value


def _value(text: str) -> Any:
    with suppress(ValueError):
        number = float(text)
        return int(number) if number.is_integer() else number
    return {"true": True, "false": False}.get(text.lower(), text)


def _examples(method: str, text: str, inputs: int) -> list[Any]:
    """The arguments of `add` or `remove`."""
    rows = [list(map(_value, row.split(","))) for row in text.split(";")]
    form = _FORMS[inputs][method]
    for row in rows:
        if len(row) != len(form.split(",")) or any(isinstance(each, str) for each in row):
            raise ValueError(f"{method} must be numbers, as in {form};{form}, not {text!r:.60}.")
    if inputs == 1:
        return [[x for x, _ in rows], [y for _, y in rows]]
    places = [row[:2] for row in rows]
    return [places, [row[2] for row in rows]] if method == "add" else [places]
