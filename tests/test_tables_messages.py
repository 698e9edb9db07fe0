"""Every message of the reader names its cause, and every remedy that it offers works."""

import ast
from functools import partial
from pathlib import Path

import pytest

from helpers import tables
from helpers.tables import XY, Doubt, grid, read_table
from tests.table_tools import SMALL, labelled, outcomes, points, read, table, workbook

MILD = [7.5, 8.1, 9.3, 11, 12.9, 15, 17.1, 19, 20.7, 21.9]


def series(ys):
    return table(range(1, len(ys) + 1), ys, ",")


# A table, the question that it raises, and the y at the end of each chain of answers.
QUESTIONS = [
    (table([1, 2], ["1.234", 2]), "'1.234' on line 2, in column 'y'", [[1.234, 2], [1234, 2]]),
    (table(["01/02/1970", "03/04/1970"]), "column 'x', is ambiguous", [[0, 1]] * 2),
    (table(["Dec-21", "Dec-22"]), "column 'x', may be a month or a day", [[0, 1]]),
    (
        table([202301, 202303, 202304, 202311, 202402, 202407]),
        "column 'x', may be a date or a number",
        [[0, 1, 2, 3, 4, 5]] * 2,
    ),
    (series([4, "70.5#", 6]), "'70.5#' on line 3, in column 'y'", [[4, 70.5, 6], [4, 6]]),
    ("1,70.5*\n2,4\n3,6", "'70.5.' on line 1", [[70.5, 4, 6], [4, 6]]),
    (series([4, "<5", "6 to 7", 8]), "is no plain number", [[4, 5, 8], [4, 8]]),
    (series(["3 kg", "4 kg"]), "'3 kg' on line 2, in column 'y'", [[3, 4]]),
    (series(["CHF 3.50", "CHF 4.00"]), "is no plain number", [[3.5, 4]]),
    (table(["2024-02-28", "2024-02-30", "2024-03-01"]), "column 'x', is no date", [[0, 2]]),
    ("x,y\n1,4\n2,1,234\n3,6", "Line 3 has 3 cells, not 2.*column 'y'", [[4, 6]]),
    ("x y z\n10 20 30\n1 2\n40 50 60", "Line 3 has 2 cells, not 3", [[20, 50]]),
    (series([*MILD, -99.99]), "'-99.99' on line 12, in column 'y'", [MILD, [*MILD, -99.99]]),
    (series([*MILD, 999.9]), "may stand for none", [MILD, [*MILD, 999.9]]),
    (series([*MILD, -200, -200]), "It is in 2 of 12 rows", [MILD, [*MILD, -200, -200]]),
    (
        series([*MILD, -999, 9999]),
        "-999 is real",
        [MILD, [*MILD, 9999], [*MILD, -999], [*MILD, -999, 9999]],
    ),
    (
        labelled(SMALL, "Mittel,2.5,5", "SD,1.3,2.6", "Max,4,8", "Suma,10,20"),
        r"column 'y', may be no data: its row \(Mittel\)",
        [[2, 4, 6, 8], [2, 4, 6, 8, 5, 2.6, 8, 20]],
    ),
    (
        "Run 1\nt,v\n0,1\n1,2\n\nRun 2\nt,v\n0,10\n1,20",
        "Line 6 seems to start a second table",
        [[1, 2], [10, 20], [1, 2, 10, 20]],
    ),
    (
        "Source,Us\n\nLand,2001,2002,2003\nA,510,530,\nB,72,75,",
        "Line 3 .* may hold column names or data",
        [[530, 75], [2002, 530, 75]],
    ),
    ("x  y  z\n1  2***\n2  4  5\n3  6  5", "Line 2 has 2 cells, not 3", [[4, 6]]),
    ("x,y\n1*,2*\n2,4\n3,6", "'1.' on line 2, in column 'x'", [[2, 4, 6], [4, 6]]),
    ("x,y\n1,2\n2,4\n3 forecast,7", "'3 forecast' on line 4", [[2, 4, 7], [2, 4]]),
    (series([*MILD, -127]), "It is in 1 of 11 rows", [MILD, [*MILD, -127]]),
    (table(["0830", "0900", "0930", "1000"]), "column 'x', may be a time", [[0, 1, 2, 3]]),
    (table([202351, 202352, 202401, 202402]), "may be a time, a week", [[0, 1, 2, 3]]),
    (table(["30.01", "31.01", "01.02"]), "a week or a day", [[0, 1, 2]]),
    ("x,y\n1,5,2,5\n3,6,4,5", "names 2 columns, but the rows have 4", [[5, 6]]),
    ("depth,2020\n1,2\n3,4", "Line 1 .* may hold column names or data", [[2, 4], [2, 4]]),
    (
        "day,time,y\n1970-01-02,6:00,1\n1970-01-02,,2\n1970-01-02,8:00,3",
        "'1970-01-02' on line 3, in column 'day', has no time",
        [[1, 2, 3], [1, 3]],
    ),
    (
        "land,year,y\nA,1,5\nA,2,6\nB,1,7\nB,2,9",
        "'year' starts again for each of 2 labels in 'land'",
        [[5, 6], [7, 9], [5, 6, 7, 9]],
    ),
    ("Wert\n0,5\n1,25\n2,5", "only one column, 'Wert'", [[5, 25, 5]]),
]


@pytest.mark.parametrize(("text", "question", "ends"), QUESTIONS)
def test_each_answer_to_each_question_works(text, question, ends):
    with pytest.raises(Doubt, match=question):
        read(text)
    assert [end.y.tolist() for end in outcomes(text)] == ends


WRONG_CHOICES = [
    ("day,v\n2024-01-05,1\n2024-01-06,2", {"x": "v", "y": "day"}, 1),
    ("day,v\n2024-01-05,20000101\n2024-01-06,20000102", {}, 1),
    ("id,v\n20000101,1\n20000102,2", {"x": "v", "y": "id"}, 2),
    ("t 1,v 1,t 2,v 2\n0,5,0,7\n1,6,3,9", {"y": "v 2"}, 2),
    ("n,x,y\nA,1,1\nB,2,2", {"only": {"n": "C"}}, 1),
]


@pytest.mark.parametrize(("content", "options", "count"), WRONG_CHOICES, ids=range(5))
def test_each_way_out_of_a_wrong_choice_works(content, options, count):
    with pytest.raises(Doubt):
        read(content, **options)
    assert [type(end) for end in outcomes(content, **options)] == [XY] * count


GOOD = "x,y\n1,1\n2,2"
BOOK = workbook(Data=[["x", "y"], [1, 1], [2, 2]])
PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(range(256))

# Content, options, the message, and each way to follow it: other content, or other options.
REFUSALS = [
    ("", {}, "Found no table.*rows of two columns", [GOOD]),
    ("y\n1\n2", {}, "two columns, side by side", [GOOD]),
    ("day,y\nMonday,1\nTuesday,2", {}, "too few numbers in 'day' .text: 'Monday'", [GOOD]),
    ("x,y\n1,\n2,", {}, "too few numbers in 'y' .empty", [GOOD]),
    ("Title,\n\nx,y", {}, "need two columns of numbers", ["Title\n\n" + GOOD]),
    ("x,y\n1,1\n2,a\n3,b", {}, r"has \['x'\].*'y' .text: '1', 'a', 'b'", [GOOD]),
    ("x,y,z\n1,1,\n2,2,", {"y": "z"}, r"'y'\], and too few numbers in 'z' .empty", [{"y": "y"}]),
    (
        "n,x,y\nA,1,1\nB,2,2",
        {"x": "n"},
        r"has \['x', 'y'\].*'n' .text: 'A', 'B'",
        [{"x": "x"}, {"x": 1}],
    ),
    (GOOD, {"y": "z"}, "'z' is not in the table.*by position", [{"y": "y"}, {"y": 1}]),
    (GOOD, {"missing": [1, 2]}, "No row has 'x' and 'y' together.*value for 'x': line 2", [{}]),
    ('x,y,n\n1,1,"a\n2,2,b', {}, "Line 2 opens a quote.*Remove", ["x,y,n\n1,1,a\n2,2,b"]),
    (GOOD + '\n"' + "a" * 140_000, {}, "far too long.*quote", [GOOD + "\na"]),
    (PICTURE, {}, "neither text nor a workbook.*CSV or xlsx", [GOOD.encode(), BOOK]),
    (BOOK[:200], {}, "workbook cannot be read.*xlsx or CSV", [BOOK, GOOD.encode()]),
    (BOOK, {"sheet": "Date"}, r"no sheet 'Date'. Choose from \['Data'\]", [{"sheet": "Data"}]),
    ("1," * 1001, {}, "limit is 1,000 columns. Save a part", ["1," * 999 + "\n" + "2," * 999]),
    (
        GOOD.encode(),
        {"encoding": "ansii"},
        "'ansii' is unknown. Try 'utf-8' or 'cp1250'",
        [{"encoding": "utf-8"}, {"encoding": "cp1250"}],
    ),
    (GOOD, {"missing": "-"}, "missing= .* -999, or a list", [{"missing": -999}, {"missing": [0]}]),
    (GOOD, {"real": "-"}, "real= .* -999, or a list", [{"real": -999}, {"real": [0]}]),
    ("\n" * 4 + GOOD, {"lines": 2}, r"like \(5, 40\), not 2", [{"lines": (5, 40)}]),
    (GOOD, {"totals": True}, "totals= takes one of .'skip', 'keep'", [{"totals": "keep"}]),
    (series(["990K", "1.2M"]), {}, "too few numbers in 'y' .text: '990K', '1.2M'", [GOOD]),
    (b"<html><body>\xff\xff\n1,2\n3,4", {}, "export the table as CSV", [GOOD]),
    (GOOD, {"only": "Peru"}, "only= takes a label, as {'day': 'Mon'}", [{"only": {}}]),
    (GOOD, {"leave_out": "Peru"}, "leave_out= takes the number of a line", [{"leave_out": 9}]),
    (
        "x,y\n1,0,1,0\n2,0,2,0",
        {},
        "put semicolons or tabs",
        [table(["1,0", "2,0"], [1, 2], s) for s in ";\t"],
    ),
    (
        table(["Jan 02", "Jan 03"]),
        {},
        "add the year",
        [table(["Jan 02 1970", "Jan 03 1970"], [1, 2])],
    ),
    (
        table(["30.01", "01.02"]),
        {},
        "write such cells like 8:45 or 2024-01-31",
        [table(["1:00", "2:00"], [1, 2]), table(["1970-01-02", "1970-01-03"], [1, 2])],
    ),
]


@pytest.mark.parametrize(
    ("content", "options", "message", "remedies"), REFUSALS, ids=[case[2] for case in REFUSALS]
)
def test_a_refusal_names_the_cause_and_its_advice_works(content, options, message, remedies):
    with pytest.raises(ValueError, match=message):
        read(content, **options)
    for remedy in remedies:
        result = read(content, **remedy) if isinstance(remedy, dict) else read(remedy)
        assert points(result) == [(1, 1), (2, 2)]


@pytest.mark.parametrize("option", ["decimal", "dates", "unclear", "totals", "join", "header"])
def test_each_choice_that_a_message_lists_is_accepted(option):
    with pytest.raises(ValueError, match=f"{option}= takes one of") as caught:
        read(GOOD, **{option: "?"})
    for choice in ast.literal_eval(str(caught.value).partition("one of ")[2].split(", not")[0]):
        assert points(read(GOOD, **{option: choice})) == [(1, 1), (2, 2)]


@pytest.mark.parametrize("separator", grid.SEPARATORS)
def test_each_separator_that_a_message_lists_is_accepted(separator):
    text = GOOD.replace(",", separator)
    with pytest.raises(ValueError, match="separator= takes one of") as caught:
        read(text, separator="tab")
    assert repr(separator) in str(caught.value)
    assert points(read(text, separator=separator)) == [(1, 1), (2, 2)]


# Refusals that reading cannot raise: the call, the message, and the call with the cause mended.
MISUSES = [
    (
        lambda _: read("n,v\nA,1\na,2", names=["n"]),
        "much like 'A'",
        lambda _: read("n,v\nA,1\na,2", names=["n"], labels="keep"),
    ),
    (
        lambda _: tables.parse_table(GOOD).select(["x", "X"]),
        "each only once",
        lambda _: tables.parse_table(GOOD).select(["x"]),
    ),
    (
        lambda folder: read_table(folder / "höhe.csv"),
        "Cannot open .*höhe.csv: No such file",
        lambda folder: (folder / "höhe.csv").write_text(GOOD) and read_table(folder / "höhe.csv"),
    ),
    (
        lambda _: read(GOOD).to_csv([1, 2], [1]),
        "2 values of x but 1 predictions",
        lambda _: read(GOOD).to_csv([1, 2], [1, 2]),
    ),
]


@pytest.mark.parametrize(("call", "message", "mended"), MISUSES)
def test_a_misuse_names_the_cause(tmp_path, call, message, mended):
    with pytest.raises(ValueError, match=message):
        call(tmp_path)
    assert mended(tmp_path)


def test_no_message_is_left_out_of_these_tests(tmp_path):
    written = {
        (file.name, node.lineno)
        for file in Path(tables.__file__).parent.glob("*.py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.Raise)
    }
    calls = [partial(read, text) for text, *_ in QUESTIONS]
    calls += [
        partial(read, content, **options) for content, options, *_ in WRONG_CHOICES + REFUSALS
    ]
    calls += [partial(call, tmp_path) for call, *_ in MISUSES]
    raised = set()
    for call in calls:
        with pytest.raises(ValueError) as caught:
            call()
        raised.add((caught.traceback[-1].path.name, caught.traceback[-1].lineno + 1))
    assert raised == written
