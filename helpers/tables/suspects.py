"""Numbers that may be no measurements. Each find becomes a question, so no rule has to be sure."""

import re
from collections import Counter
from collections.abc import Callable

import numpy as np

from helpers.tables.column import Column
from helpers.tables.options import Doubt, Options
from helpers.words import count

_NINES = re.compile(r"-99+(\.9+)?|-9\.9+"), re.compile(r"99+(\.9+)?")  # At the low and high end.
_MOST_CLOSING_ROWS = 8
_SUMS = {"sum", "very sum"}
_OUTDATED = 0.05  # How far a sum may be off, after an edit of the rows above it.


def ask_about_marker(
    column: Column, values: np.ndarray, keep: np.ndarray, options: Options
) -> None:
    """A lowest or highest value, far off, that is all nines, repeated or the only negative one."""
    distinct, counts = np.unique(values[keep & ~np.isin(values, options.real)], return_counts=True)
    for end in (0, -1) if len(distinct) else ():
        value, others = float(distinct[end]), np.delete(distinct, end)
        gap = np.abs(others - value).min(initial=np.inf)
        spread = np.ptp(others) if len(others) else 0
        is_only_negative = value < 0 <= others.min(initial=0)
        is_nines = _NINES[end].fullmatch(f"{value:.15g}") and (is_only_negative or gap > spread / 4)
        is_even = len(others) >= 5 and np.diff(others).max() < 0.6 * spread  # Not 1, 10, 100.
        is_repeated = 1 < counts[end] <= keep.sum() / 4  # More often is a level, as dry days are.
        is_far = (is_only_negative and gap > spread / 2) or (is_repeated and gap > 3 * spread)
        if is_nines or (is_even and is_far):
            number = int(value) if value.is_integer() else value
            missing = [*options.missing, number] if options.missing else number
            real = [*options.real, number] if options.real else number
            raise Doubt(
                f"{column.quote(int(np.argmax(keep & (values == value))))} is unusual and may "
                f"stand for none. It is in {counts[end]:,} of {count(keep.sum(), 'row')}.",
                (f"{number} means no value", {"missing": missing}),
                (f"{number} is real", {"real": real}),
            )


def find_summaries(values: np.ndarray, has_label: Callable[[int], bool]) -> list[int]:
    """Subtotals, closing statistics and a sum on top. The last column of `values` is y."""

    def sums_up(row: int, others: list[int], allowed: set[str] | None = None) -> bool:
        """Most columns hold the same statistic; or, with a label, one has the very sum or mean."""
        held = list(map(_statistics, values[row], values[others].T))
        if allowed or not has_label(row):
            held = [names & (allowed or {"sum", "mean"}) for names in held]
        if len(others) > 2 and any(names & {"very sum", "very mean"} for names in held[-2:]):
            return True
        votes = Counter(name for names in held for name in names)
        return max(votes.values(), default=0) > max(1, len(held) / 2)

    rows = np.flatnonzero(np.isfinite(values).any(axis=1)).tolist()
    found, start, total, largest = [], 0, 0.0, 0.0
    for at, y in enumerate(np.nan_to_num(values[rows, -1]).tolist()):
        is_near = abs(y) > largest and abs(y - total) < _OUTDATED * abs(y)
        total, largest = total + y, max(largest, abs(y))
        if is_near and has_label(rows[at]) and sums_up(rows[at], rows[start:at], _SUMS):
            found.append(rows[at])
            start, total, largest = at + 1, 0, 0
    after_subtotals, rows = len(rows) - start, [row for row in rows if row not in found]
    for length in range(min(_MOST_CLOSING_ROWS, after_subtotals, len(rows) - 3), 0, -1):
        above, closing = rows[:-length], rows[-length:]
        # A third of them may hold statistics that we do not know.
        if sums_up(closing[0], above) and sum(not sums_up(r, above) for r in closing) <= length / 3:
            return found + closing
    is_sum_on_top = len(rows) > 3 and sums_up(rows[0], rows[:0:-1], {"sum"})
    return found + rows[:1] if is_sum_on_top else found


def _statistics(value: float, column: np.ndarray) -> set[str]:
    """The statistics of `column` that `value` may be, rounded to its last digit."""
    column = column[np.isfinite(column)]
    if len(column) < 2 or np.isnan(value) or (column == value).sum() > 1:
        return set()
    digit = 10.0 ** -len(np.format_float_positional(value, 12).partition(".")[2])
    spread, total, mean = np.ptp(column), column.sum(), column.mean()
    rounding = min(digit / 2, spread / 20)
    usual = {"mean": mean, "median": np.median(column), "min": column.min(), "max": column.max()}
    usual |= {"deviation": column.std(), "sample deviation": column.std(ddof=1)}
    targets = {name: (exact, rounding) for name, exact in usual.items()}
    # 3 after 1 and 2 is just the next step, and a doubling is always the sum so far.
    before, last = column[-2:]
    doubles = np.allclose([last, value], [2 * before, 2 * last], rtol=0.15, atol=0)
    if value not in column and not doubles and not np.isclose(value - last, last - before, atol=0):
        targets["sum"] = total, rounding * len(column) ** 0.5
        targets["very sum"], targets["very mean"] = (total, 0), (mean, min(0.005, spread / 100))
        targets |= {"outdated sum": (total, _OUTDATED * abs(value)), "count": (len(column), 0)}
    slack = 1e-9 * abs(value)
    return {name for name, (exact, off) in targets.items() if abs(value - exact) <= off + slack}
