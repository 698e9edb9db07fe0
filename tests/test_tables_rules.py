"""Whole cells, several series, and any named columns."""

import numpy as np
import pytest
from pytest import approx

from helpers.tables import Doubt, parse_table, read_columns, read_table
from tests.table_tools import outcomes, points, read, table, workbook


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (["11,50 €", "12,- €", "1.300,-"], [11.5, 12, 1300]),
        (["11.50", "12.–", "13.--"], [11.5, 12, 13]),
        (["5,50-", "7,25"], [-5.5, 7.25]),
        (["10:6:0", "10:30:36", "10:45:0"], [10.1, 10.51, 10.75]),
        (["00:00,0", "00:30,6", "01:00,0"], [0, 0.51, 1]),
    ],
)
def test_a_cell_is_read_whole(written, meant):
    assert read(table(written)).x == approx(meant)


def test_a_logger_without_a_heading_or_zeros_loses_no_row():
    rows = [f"1970/1/2,10:{minute}:0,20.{minute},5{minute % 3}" for minute in range(6, 13)]
    data = read("\n".join(rows))
    assert data.x == approx(1 + (600 + np.arange(6, 13)) / 1440) and data.y[0] == 20.6


def test_a_missing_time_is_not_midnight_but_a_workbooks_midnight_is():
    with pytest.raises(Doubt, match="'1970-01-03' on line 3.* has no time"):
        read(table(["1970-01-02 18:00", "1970-01-03", "1970-01-03 06:00"]))
    assert read(workbook(Log=[["t", "v"], [[25570.75], 1], [[25571], 2]])).x.tolist() == [1.75, 2]


def test_a_row_that_is_no_data_proves_no_decimal_mark():
    with pytest.raises(Doubt, match="ambiguous"):
        read("x;y\n1;8.432\n2;956\nVersion;1.2")


def test_between_semicolons_only_a_comma_in_another_column_is_proof():
    assert read("x\ty\n-0.5\t8.432\n-1.5\t956").y[0] == 8.432
    assert read("x;y\n-0,5;8.432\n-1,5;956").y[0] == 8432
    with pytest.raises(Doubt, match="ambiguous"):
        read("x;y\n-0.5;8.432\n-1.5;956")


def test_a_column_that_cannot_be_read_is_named():
    with pytest.raises(ValueError, match="too few numbers in 'class' .text: '0,5-1,0'"):
        read("class;share\n0,5-1,0;12,5\n1,0-1,5;22,5")


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("t;p\n1;-999\n2;-999\n3;-999", "'-999' on line 2"),
        ("n\ta\tb\nA\t1\t5\nB\t25\t26\nC\t31 p\t33 p\nD\t9\t8", "'31 p' on line 4"),
        ("n,a,b\nGood,1,5\nAverage,2,9\nPoor,3,4\nAverage,4,2\nGood,5,8", r"row \(Average\)"),
    ],
)
def test_the_question_is_the_right_one(text, question):
    with pytest.raises(Doubt, match=question):
        read(text)


YEARS = [2015, 2016, 2017]
SERIES = {
    "under one another": [(land, year) for land in "AB" for year in YEARS],
    "in turn": [(land, year) for year in YEARS for land in "AB"],
    "at other times": [("A", 2015), ("A", 2017), ("B", 2016), ("B", 2018)],
    "numbered": [(run, year) for run in "12" for year in YEARS],
}


@pytest.mark.parametrize("rows", SERIES.values(), ids=SERIES)
def test_several_series_are_asked_about(rows):
    text = "\n".join(["land,x,y", *(f"{a},{b},{i * i % 11}" for i, (a, b) in enumerate(rows))])
    first, second, both = outcomes(text, x="x", y="y")
    assert first.x.tolist() == [year for land, year in rows if land == rows[0][0]]
    assert len(first.x) + len(second.x) == len(both.x) == len(rows)


def test_two_labels_may_name_a_series():
    rows = [f"{a},{b},{year},{year % 7}" for a in "AB" for b in "fm" for year in YEARS]
    ends = outcomes("\n".join(["land,sex,x,y", *rows]))
    assert ends[0].lines.tolist() == [2, 3, 4] and len(ends[-1].x) == 12


def test_repeats_with_no_column_that_names_them_are_one_series():
    rows = [f"{x},{3 * x + run},{20 + run + x / 8}" for run in range(3) for x in range(1, 5)]
    assert len(read("\n".join(["x,y,room", *rows])).x) == 12


@pytest.mark.parametrize("names", ["t (s) #1,v #1,t (s) #2,v #2", "t,v,t,v", "tt A,vv A,tt B,vv B"])
def test_runs_side_by_side_ask_unless_both_columns_are_given(names):
    text = f"{names}\n0,5,0,7\n1,6,3,9\n,,6,4"
    assert [points(end) for end in outcomes(text, y=3)] == [
        [(0, 7), (3, 9), (6, 4)],
        [(0, 7), (1, 9)],
    ]
    assert points(outcomes(text, x=2)[0]) == [(0, 7), (3, 9), (6, 4)]
    assert points(read(text, x=0, y=3)) == [(0, 7), (1, 9)]


BIRDS = """\
Birds of 2024
Art;Insel;Schnabel;Masse;Tag;Klasse;leer
Adélie;Dream;39,1;3.750;1970-01-02;1st;
Adélie;Dream;NA;NA;1970-01-03;2nd;
Gentoo;none;46,1;4.500;1970-01-04;1st;
Gentoo;NA;50;5.700;1970-01-05;3rd;
Total;;135,2;13.950;;;
"""


def test_any_columns_come_for_the_rows_that_have_them_all(tmp_path):
    (path := tmp_path / "birds.csv").write_bytes(BIRDS.encode("cp1252"))
    kinds = ["text", "text", "numbers", "numbers", "dates", "text", "empty"]
    assert list(read_table(path).kinds.values()) == kinds
    assert "'Art' (text: 'Adélie', 'Gentoo', 'Total')" in repr(read_table(path))
    data = read_columns(path, ["masse", "Insel", "Tag"], separator=";")
    assert {name: values.tolist() for name, values in data.items()} == {
        "masse": [3750, 4500],
        "Insel": ["Dream", "none"],
        "Tag": [1, 3],
    }
    assert (data.lines.tolist(), sorted(data.skipped)) == ([3, 5], [4, 6, 7])
    assert data.kinds == {"masse": "numbers", "Insel": "text", "Tag": "dates"}
    assert "Read 2 of 5 rows from birds.csv" in data.account and "2 labels" in repr(data)
    assert list(read_columns(path)) == read_table(path).names[:-1]


@pytest.mark.parametrize("title", ["", "Mushrooms\n\n"])
@pytest.mark.parametrize("sizes", [["big", "small", "big"], [1.5, 2, 4]])
def test_a_table_may_have_one_column_of_numbers_or_none(title, sizes):
    text = title + table(["red", "dull white", "red"], sizes, ",")
    data = parse_table(text).select()
    assert (data["x"].tolist(), data["y"].tolist()) == (["red", "dull white", "red"], sizes)


def test_labels_that_are_nearly_the_same_are_asked_about():
    labels = ["MALE", "male", "male.", "male", "fe\u0301e", "f\xe9e"]
    merged, kept = outcomes(table(labels), names=["x"])
    assert merged["x"].tolist() == ["male"] * 4 + ["f\xe9e"] * 2
    assert kept["x"].tolist() == labels[:4] + ["f\xe9e"] * 2


def test_numbers_may_be_labels():
    data = read("zip,v\n01067,1\n80331,2\n3+,4", names=["zip", "v"], text="zip")
    assert data["zip"].tolist() == ["01067", "80331", "3+"]


def test_a_label_is_not_cut_at_a_stray_comma():
    with pytest.raises(Doubt, match="Line 3 has 3 cells"):
        read("v,sky\n1,dry\n2,wet, cold\n3,dry", names=["v", "sky"])
