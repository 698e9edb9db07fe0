"""A known table in random dress gives the same values or a question, never other values."""

from datetime import datetime, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.dates import date2num

from helpers.tables import XY, Doubt, parse_table
from tests.table_tools import outcomes, read

SEEDED = settings(derandomize=True, deadline=None, max_examples=150, database=None)
SPELLINGS = {
    "hours": ["%Y-%m-%d %H:%M", "%d.%m.%Y %H:%M:%S", "%m/%d/%Y %I:%M %p", "%Y%m%d%H", "%Y%m%d%H%M"],
    "days": ["%Y-%m-%d", "%d.%m.%Y", "%d.%m.%y", "%d/%m/%Y", "%m/%d/%y", "%d-%b-%y", "%Y%m%d"],
    "months": ["%Y-%m", "%b-%y", "%m/%Y", "%m.%Y", "%Y%m", "%B %Y", "%d/%m/%Y"],
}
# Each is given the number of decimals too. With none or three, the mark is hard to tell.
NUMBERS = [
    "{:.{}f}".format,
    "{:,.{}f}".format,
    lambda value, _: f"{value:.8e}",
    "${:,.{}f}".format,
    lambda value, places: f"{'-' * (value < 0)}   {abs(value):,.{places}f} € ",
    lambda value, places: f"({-value:,.{places}f})" if value < 0 else f"{value:,.{places}f}",
    lambda value, places: f"{abs(value):,.{places}f}{'-' * (value < 0)}",
    "{:.{}f} kg".format,
]
# Columns that are not picked, by the number of the row. They hold marks that prove nothing.
EXTRAS = {
    "rank": lambda i: f"{i + 1}.",
    "version": lambda i: f"1.{i}",
    "release": lambda i: f"2.{i}.1",
    "month": lambda i: f"{i % 12 + 1:02}.2024",
    "day": lambda i: f"{i % 28 + 1}.10",
    "range": lambda i: f"{i},5-{i + 1},0",
    "lap": lambda i: f"{i:02}m30,5",
    "person": lambda i: f"Doe, Jo {chr(97 + i % 26)}",
    "tags": lambda i: "red;big|new",
    "note": lambda i: ["", "wet and cold", "n/a"][i % 3],
    "site": lambda i: f"Site {chr(97 + i % 26)}",
}


def times(random, count):
    """The values of x, and their cells."""
    if not (step := random.choice([None, None, *SPELLINGS])):
        return [3 + 7 * i for i in range(count)], [str(3 + 7 * i) for i in range(count)]
    year, first = random.randint(1960, 2030), datetime(random.randint(1960, 2030), 12, 31, 20)
    moments = {
        "hours": [first + timedelta(hours=i) for i in range(count)],
        "days": [first.replace(hour=0) + timedelta(days=i - 3) for i in range(count)],
        "months": [datetime(year + (8 + i) // 12, (8 + i) % 12 + 1, 1) for i in range(count)],
    }[step]
    spelling = random.choice(SPELLINGS[step])
    return date2num(moments).tolist(), [f"{moment:{spelling}}" for moment in moments]


def dress(random):
    """A file, and the columns that it stands for."""
    count = random.randint(8, 30)
    separator, mark = random.choice([",.", ";,", ";.", "\t,", "\t.", "|."])
    style, places = random.choice(NUMBERS), random.choice([0, 2, 3])

    def number(value):
        return style(value, places).translate(str.maketrans(".,", ",." if mark == "," else ".,"))

    centre, width = random.choice([(0, 50), (200, 90), (3000, 2500), (-400, 300)])
    noise = np.random.default_rng(random.randint(0, 10**6)).uniform(-1, 1, count)
    ys = (centre + width * noise).round(places).tolist()
    (xs, x_cells), kinds = times(random, count), [f"Class {i * i % 7}" for i in range(count)]
    extras = random.sample(sorted(EXTRAS), random.randint(0, 3))
    order = ["when", "size", *extras]
    random.shuffle(order)
    order.insert(0, "kind")
    rows = [
        {"kind": kinds[i], "when": x_cells[i], "size": number(ys[i])}
        | {name: EXTRAS[name](i) for name in extras}
        for i in range(count)
    ]

    at, x_numbers = random.randrange(count), xs.copy()
    if (slip := random.choice([None, None, "*", "", "n/a", -99999, 99999])) == "*":
        rows[at]["size"] = f"{ys[at]:.{places}f}*".replace(".", mark)
    elif slip is not None:
        rows[at]["size"] = slip if isinstance(slip, str) else number(slip)
        del xs[at], ys[at], kinds[at]
    if statistic := random.choice([None, np.sum, np.mean]):
        x_total = f"{statistic(x_numbers):g}".replace(".", mark) if x_cells[0] == "3" else ""
        label = random.choice(["Total", "Razem", "合計"])
        rows.append({"kind": label, "when": x_total, "size": number(float(statistic(ys)))})
    units = [{"when": "[d]", "size": "[kg]"}] * random.randint(0, 1)
    body = [[row.get(name, "") for name in order] for row in units + rows]
    titles = random.choice([[], [["Survey 7, May 2024"], []], [["Author", "Jo"], ["Rate", "100"]]])
    footer = random.choice([[], [[], ["Source: Jo, 2024"]]])
    is_quoted = random.choice([False, True])
    lines = (
        separator.join(f'"{cell}"' if is_quoted or separator in cell else cell for cell in row)
        for row in [*titles, order, *body, *footer]
    )
    text = random.choice(["\n", "\r\n"]).join(lines)
    content = text.encode(random.choice(["utf-8", "utf-8-sig", "utf-16"]))
    return content, {"when": xs, "size": ys, "kind": kinds}


def is_same(x, y, meant):
    return y.tolist() == meant["size"] and np.allclose(x, meant["when"], rtol=0, atol=1e-9)


@SEEDED
@given(st.randoms(use_true_random=True))
def test_two_columns_come_at_once_or_after_the_right_answers(random):
    content, meant = dress(random)
    # Without a question there is one end, which has to be the right one.
    ends = outcomes(content, x="when", y="size")
    assert all(isinstance(end, XY) for end in ends), (ends, content)
    assert any(is_same(end.x, end.y, meant) for end in ends), content


@SEEDED
@given(st.randoms(use_true_random=True))
def test_named_columns_come_at_once_or_after_the_right_answers(random):
    content, meant = dress(random)
    ends = outcomes(content, names=["kind", "when", "size"])
    assert not any(isinstance(end, ValueError) for end in ends), (ends, content)
    right = [end for end in ends if is_same(end["when"], end["size"], meant)]
    assert right and right[0]["kind"].tolist() == meant["kind"], content


@SEEDED
@given(
    st.lists(st.text("ab1 .,:-", max_size=6), min_size=2, max_size=6),
    st.sampled_from(["\t", ";", "|"]),
    st.booleans(),
)
def test_a_column_that_cannot_be_read_does_not_change_the_separator(cells, separator, has_names):
    rows = [["what", "size"]] * has_names + [[f"?{cell}", "12,5"] for cell in cells]
    table = parse_table("\n".join(map(separator.join, rows)), header=has_names)
    assert table.row(table.lines[-1]) == [f"?{cells[-1]}".strip(), "12,5"]


@pytest.mark.parametrize("separator", ["\t", ";"])
@pytest.mark.parametrize("extra", ["rank", "version", "release", "month", "day"])
@pytest.mark.parametrize("x", ["extra", "n"])
def test_no_date_rank_or_version_proves_a_decimal_mark(extra, separator, x):
    rows = [[EXTRAS[extra](i), str(i), size] for i, size in enumerate(["8.432", "956", "1.200"])]
    text = "\n".join(map(separator.join, [["extra", "n", "size"], *rows]))
    with pytest.raises(Doubt, match="'8.432' .* is ambiguous"):
        read(text, x=x if extra != "release" else "n", y="size", dates="none")


@SEEDED
@given(
    st.lists(
        st.sampled_from(
            [*'12,,;\t \n\n\n".-#xm*', "1,2\n", "3 4\n", "1/2/2003", "(s)", "-999", "12:30", ", "]
        ),
        max_size=30,
    ),
    st.sampled_from([None, True, False]),
)
def test_any_text_ends_in_finite_values_or_a_message_of_ours(pieces, header):
    for end in outcomes("".join(pieces), header=header):
        if isinstance(end, XY):
            assert len(end.x) == len(end.y) == len(end.lines) > 0
            assert np.isfinite([end.x, end.y]).all()
    for end in outcomes("".join(pieces), header=header, names=None):
        if not isinstance(end, ValueError):
            assert {len(values) for values in end.values()} == {len(end.lines)} != {0}
