"""Several series in one table, under one another or side by side."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np

from helpers.tables.cells import cell_text
from helpers.tables.column import Column
from helpers.tables.grid import Row
from helpers.tables.options import Doubt
from helpers.tables.rows import Rows

_MOST_ANSWERS = 12
_RUN = re.compile(r"(?<=\w\w)[ _][A-Z]$|\(column \d+\)|[\W\d_]")  # All that tells runs apart.


def ask_about_stacked(rows: Rows, others: list[Column]) -> None:
    """Ask if x runs one way for each label of another column, but not in the table as a whole."""
    indices, xs = np.flatnonzero(rows.keep).tolist(), rows.values[0][rows.keep].tolist()
    if rows.options.join or _runs_one_way(xs, [()] * len(xs)):
        return
    repeats = len(set(xs)) < 0.75 * len(xs)
    texts = [column for column in others if column.kind == "text"]
    for columns in [*([column] for column in others), texts]:  # Several labels may name a series.
        labels = [tuple(column.cells[index] for column in columns) for index in indices]
        sizes = sorted(Counter(labels).values(), reverse=True)
        is_stacked = sum(a != b for a, b in pairwise(labels)) < len(sizes)
        has_series = 1 < len(sizes) <= len(xs) / 2 and sizes[1] > 1
        if has_series and (is_stacked or repeats) and _runs_one_way(xs, labels):
            column = next(c for c in columns if len({c.cells[index] for index in indices}) > 1)
            names = list(dict.fromkeys(cell_text(column.cells[index]) for index in indices))
            only = {name: rows.options.only | {column.name: name} for name in names[:_MOST_ANSWERS]}
            raise Doubt(
                f"{rows.picked[0].name!r} starts again for each of {len(names):,} labels in "
                f"{column.name!r}. Which series do you want? The option only= takes any of them.",
                *((f"Only {name[:40]!r}", {"only": only[name]}) for name in only),
                ("All, as one", {"join": True}),
            )


def _runs_one_way(xs: list[float], labels: list[Row]) -> bool:
    last: dict[object, float] = {}
    rises = set()
    for x, label in zip(xs, labels, strict=True):
        if label in last:
            rises.add(x > last[label])
            if x == last[label] or len(rises) > 1:
                return False
        last[label] = x
    return True


def ask_about_runs(x: Column, y: Column, axis: str, columns: list[Column]) -> None:
    """In "t 1, v 1, t 2, v 2", ask if the reader's choice for `axis` is not from the same run."""
    given, chosen = (y, x) if axis == "x" else (x, y)
    stems = [_RUN.sub("", column.name) for column in columns]
    repeated = [at for at, stem in enumerate(stems) if stems.count(stem) > 1]
    runs = {columns[at]: stems[:at].count(stems[at]) for at in repeated}
    if given in runs and chosen in runs and runs[given] != runs[chosen]:
        own = [each for each in runs if runs[each] == runs[given] and each is not given]
        if own and own[0].is_usable and own[0].cells != chosen.cells:
            question = f"{x.name!r} and {y.name!r} seem to be from different runs. Which is {axis}?"
            raise Doubt(question, *((each.name, {axis: each.name}) for each in (own[0], chosen)))
