import subprocess
import sys
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.dates import date2num

from helpers.tables import grid, parse_table, read_xy, sheet_names
from tests.table_tools import points, table, workbook

CLEAN = "time,height\n1.5,1234.5\n2.25,-3.5\n3,20000\n"
BODY = CLEAN.split("\n", 1)[1]
POINTS = [(1.5, 1234.5), (2.25, -3.5), (3, 20000)]


def pick(text, *columns, **options):
    return parse_table(text).pick(*columns, **options)


SAME_AS_CLEAN = {
    "clean": CLEAN,
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "empty rows": CLEAN.replace("\n", "\n\n,\n  \n"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "   "),
    "comma and space": CLEAN.replace(",", ", "),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "rows that end early": "time;height;note\n1,5;1234,5\n2,25;-3,5;wet\n3,0;20000,0",
    "semicolons in a note": "time,note,height\n1.5,a;b,1234.5\n2.25,c;d,-3.5\n3,e;f,20000",
    "decimal commas and spaces": CLEAN.replace(",", " ").replace(".", ","),
    "quoted decimal commas": 'time,height\n"1,5","1234,5"\n"2,25","-3,5"\n3,20000',
    "thousands commas": 'time,height\n1.5,"1,234.5"\n2.25,-3.5\n3,"20,000"',
    "thousands points": "time;height\n1,5;1.234,5\n2,25;-3,5\n3;20.000",
    "thousands spaces": "time;height\n1,5;1\u00a0234,5\n2,25;−3,5\n3;20 000",
    "money": "time\theight\n1.5\t$1,234.50\n2.25\t($3.50)\n3\t$20,000.00",
    "exponents": "time,height\n15e-1,1.2345E+3\n225%,-.35e1\n3.,2e4",
    "markdown": "| time | height |\n|---|---|\n| 1.5 | 1234.5 |\n| 2.25 | -3.5 |\n| 3 | 20000 |",
    "title": "Run 1 of 2, May 2024\n\n" + CLEAN,
    "quoted title": '"Heights\n-------"\n' + CLEAN,
    "metadata": "Author,Jo\nExported,2024-01-05\nRate,100\n" + CLEAN,
    "group names": "Input,Output\n" + CLEAN,
    "units": "time,height\ns,m\n" + BODY,
    "bracketed units": "time,height\n[fortnights],(cubits)\n" + BODY,
    "comment header": ("# " + CLEAN).replace(",", " "),
    "repeated header": CLEAN.replace("3,2", "time,height\n3,2"),
    "text column": "who,time,height\nA b,1.5,1234.5\nC,2.25,-3.5\nD,3,20000\nTotal,6.75,21231",
    "commas in a note": "time,height,note\n1.5,1234.5,wet, cold\n2.25,-3.5,\n3,20000,ok",
    "footer": CLEAN + "Source: Jo,unpublished\n",
    "report above": "Fit of 3 points\n\nb1 = 100 75\nb2 = 1 2.5\nDegrees of freedom: 6\n\n"
    + ("Data:  " + CLEAN).replace(",", "    "),
}


@pytest.mark.parametrize("text", SAME_AS_CLEAN.values(), ids=SAME_AS_CLEAN)
def test_tables_as_people_save_them_read_like_the_clean_one(text):
    result = pick(text)
    assert (result.x_name, result.y_name, result.x_is_date) == ("time", "height", False)
    assert points(result) == POINTS
    assert result.x.dtype == result.y.dtype == np.float64


@pytest.mark.parametrize(
    "text",
    [BODY, "Heights\n" + BODY, *(BODY.replace(",", s).replace(".", ",") for s in "; \t")],
)
def test_no_row_is_lost_without_a_header(text):
    result = pick(text)
    assert (result.x_name, points(result)) == ("column 0", POINTS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_byte_order_marks(encoding):
    table = parse_table(memoryview(("Größe µm,°C\n" + BODY).encode(encoding)), "upload.csv")
    assert table.columns == ["Größe µm", "°C"]
    assert points(parse_table(BODY.encode(encoding)).pick()) == POINTS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("count", [512, 4097])
def test_a_file_padded_with_nuls_reads(encoding, count):
    assert points(parse_table(CLEAN.encode(encoding) + bytes(count)).pick()) == POINTS


def test_a_chart_sheet_is_not_data():
    data = workbook(chart=[[100, 7], [101, 8]], Data=[["year", "price"], [2000, 100]])
    assert (sheet_names(data), points(parse_table(data).pick())) == (["Data"], [(2000, 100)])


def test_another_code_page_is_named_by_the_learner():
    data = ("время,высота\n" + BODY).encode("cp1251")
    assert "encoding=" in parse_table(data).pick().account
    assert parse_table(data, encoding="cp1251").columns == ["время", "высота"]


def test_a_file_is_read_afresh(tmp_path):
    path = tmp_path / "meine Höhen.csv"
    path.write_text(CLEAN)
    assert (points(read_xy(path)), read_xy(path).source) == (POINTS, "meine Höhen.csv")
    path.write_text("a;b\n1.234;2\n")
    assert points(read_xy(str(path), "b", 0, decimal=",", separator=";")) == [(2, 1234)]


def test_columns_go_by_name_or_position():
    table = parse_table("who,a,b,b,\nJo,1,2,3,4\nAl,5,6,7,8")
    assert table.columns == ["a", "b", "b (column 3)", "column 4"]
    assert points(table.pick(3, " A")) == [(3, 1), (7, 5)]
    assert points(table.pick(y="a")) == [(2, 1), (6, 5)]
    for column, message in [("who", "too few numbers"), ("c", "not in"), (5, "not in")]:
        with pytest.raises(ValueError, match=message):
            table.pick(column)


def test_names_with_units_or_numbers():
    assert parse_table("time (s) height (m)\n1 2\n3 4").columns == ["time (s)", "height (m)"]
    assert parse_table("depth,2020\n1,2\n3,4", header=True).columns == ["depth", "2020"]


def test_the_account_names_each_kind_of_skipped_row():
    text = "Log\nx,y\nabout 1,1\n2,***\n3,4\n4,inf\n5,1,234\n6,-999\n7,8\nTotal,9"
    result = pick(text, unclear="skip", real=-999)
    assert points(result) == [(3, 4), (6, -999), (7, 8)]
    for part in [
        "Read 3 of 8 rows",
        "Skipped 1 line of other text above",
        "'x': line 3 (about 1 | 1)",
        "2 rows with no usable value for 'y': line 4 (2 | ***), line 6",
        "too many or too few cells: line 7",
        "a total or a comment: line 10",
    ]:
        assert part in result.account
    assert points(pick("1,2\n3,-999", missing=-999)) == [(1, 2)]
    assert result.lines.tolist() == [5, 8, 9]
    assert sorted(result.skipped) == [3, 4, 6, 7, 10]
    assert result.skipped[10] == "a total or a comment"


def test_a_preview_has_every_line_even_while_a_doubt_is_open():
    table = parse_table("Title\n\nv;day\n1;01/02/2024\n2 kg;03/04/2024")
    assert (table.lines, table.first_data_line) == ([1, 3, 4, 5], 4)
    assert [table.row(1), table.row(5)] == [["Title"], ["2 kg", "03/04/2024"]]
    assert table.default_columns() == ("day", "v")


def test_a_gap_among_spaces_does_not_shift_the_columns():
    text = "a b c\n1 2 3\n4   6\n7 8 9"
    with pytest.raises(ValueError, match="Line 3 has 2 cells"):
        pick(text)
    assert points(pick(text, unclear="skip")) == [(1, 2), (7, 8)]


def test_a_column_that_starts_late_is_found():
    result = pick("x,y\n" + "1,\n" * 3000 + "2,3\n" * 100)
    assert (result.y_name, points(result)) == ("y", [(2, 3)] * 100)


@pytest.mark.parametrize(
    "style",
    ["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%m/%d/%y", "%d %b %Y"]
    + ["%d-%b-%y", "%B %d, %Y", "%Y-%m-%dT%H:%M:%SZ", "%d.%m.%Y %H:%M", "%m/%d/%Y %I:%M %p"],
)
def test_dates_become_matplotlib_day_numbers(style):
    moments = [datetime(1958, 3, 4, 0, 30), datetime(2001, 12, 29, 13, 5)]
    if "%M" not in style:
        moments = [moment.replace(hour=0, minute=0) for moment in moments]
    result = pick("y;day\n" + "".join(f"7;{moment:{style}}\n" for moment in moments))
    assert (result.x_name, result.x_is_date) == ("day", True)
    np.testing.assert_allclose(result.x, date2num(moments), rtol=0, atol=1e-9)
    assert "dates from 1958-03-04" in result.account


def test_time_zones_months_and_numbers_that_look_like_dates():
    assert pick("1970-01-02T01:30+01:30,1\n1970-01-02T18:00-06:00,2").x.tolist() == [1, 2]
    assert pick("1970-02,1\nMar 1970,2").x.tolist() == [31, 59]
    assert pick("20000101,1\n20000102,2", dates="none").x.tolist() == [20000101, 20000102]
    with pytest.raises(ValueError, match="holds dates"):
        pick("2024-01-05,1\n2024-01-06,2", 1, 0)


@pytest.mark.parametrize(
    ("text", "option", "first"),
    [
        ("x;y\n1;1.234\n2;5.678", {"decimal": ","}, (1, 1234)),
        ("x\ty\n1\t1,234\n2\t987", {"decimal": ","}, (1, 1.234)),
        ('x,y\n1,"1,234"\n2,5', {"decimal": "."}, (1, 1234)),
        ("x;y\n1;1.234\n2;1,5\n3;2.5", {"decimal": "."}, (1, 1.234)),
        ("x,y\n01/02/1970,1\n03/04/1970,2", {"dates": "DMY"}, (31, 1)),
        ("x,y\n01/02/1970,1\n13/04/1970,2\n04/13/1970,3", {"dates": "MDY"}, (1, 1)),
    ],
)
def test_an_ambiguous_cell_names_the_argument_that_settles_it(text, option, first):
    [(argument, value)] = option.items()
    with pytest.raises(ValueError, match=f"line 2.*ambiguous.*{argument}={value!r}"):
        pick(text)
    assert points(pick(text, **option))[0] == first


def test_the_rest_of_the_table_settles_a_doubtful_number():
    assert pick("x,y\n1,1.234\n2,5.678").y[0] == 1.234
    assert pick("x;y\n1,5;1.234\n2;5.678").y[0] == 1234
    assert pick("x;y\n1;1.234\n" + "2;5.678\n" * 999 + "3;0.125").y[0] == 1.234


def test_an_ambiguous_layout_names_the_argument_that_settles_it():
    stacked = "a,b\n1,2\n3,4\n\nc,d\n5,6\n7,8"
    with pytest.raises(ValueError, match=r"second table.*lines=\(5, 7\)"):
        pick(stacked)
    assert points(parse_table(stacked, lines=(5, 7)).pick("c", "d")) == [(5, 6), (7, 8)]
    with pytest.raises(ValueError, match="second table"):
        pick("a;b\n1;2\n3;4\nc;d;e\n5;6;7")
    years = "land,2019,2020\nA,5,3\nB,8,4"
    with pytest.raises(ValueError, match="header=True"):
        pick(years)
    assert parse_table(years, header=True).columns == ["2019", "2020"]
    assert parse_table(years, header=False).pick().x.tolist() == [2019, 5, 8]


def test_workbooks():
    data = workbook(
        Notes=[["Read me"]],
        Flow=[["Title"], ["day", "flow"], [[25570], 1.234], [[25571.5], "2,5"], [[25572], ""]],
        Other=[["a", "b"], [1, 2]],
    )
    result = parse_table(data, "river.xlsx").pick()
    assert (result.x_is_date, points(result)) == (True, [(1, 1.234), (2.5, 2.5)])
    assert (sheet_names(data), parse_table(data).sheet) == (["Notes", "Flow", "Other"], "Flow")
    assert sheet_names(data[:200]) == sheet_names(CLEAN.encode()) == []
    assert "The sheet is 'Flow'" in result.account
    assert parse_table(data, sheet="Other").columns == ["a", "b"]


@pytest.mark.parametrize(
    ("limit", "content"),
    [(limit, "1,2,3,4\n" * 4) for limit in ["MAX_BYTES", "MAX_LINES", "MAX_COLUMNS", "MAX_CELLS"]]
    + [
        pytest.param(limit, workbook(Sheet=[[1, 2, 3, 4]]), id=f"{limit}-xlsx")
        for limit in ["MAX_UNPACKED_BYTES", "MAX_COLUMNS", "MAX_CELLS"]
    ],
)
def test_each_limit_is_enforced(monkeypatch, limit, content):
    monkeypatch.setattr(grid, limit, 3)
    with pytest.raises(ValueError, match="the limit is 3 "):
        parse_table(content)


def test_predictions_keep_dates_as_dates_and_names_as_text():
    result = pick("=day,@flow\n1970-01-02,1\n1970-01-03,2")
    assert result.to_csv(result.x, np.array([[1.5], [2.5]])) == (
        '"\'=day","predicted @flow"\n1970-01-02,1.5\n1970-01-03,2.5\n'
    )


@pytest.mark.parametrize(
    ("source", "written"),
    [
        ("x,y\n1.5,2\n2,3", '"x","y","predicted y"\n1.5,2.0,2.5\n2.0,3.0,3.5\n'),
        ("x;y\n1,5;2\n2;3", '"x";"y";"predicted y"\n1,5;2,0;2,5\n2,0;3,0;3,5\n'),
        ("x\ty\n1,5\t2\n2\t3", '"x";"y";"predicted y"\n1,5;2,0;2,5\n2,0;3,0;3,5\n'),
        ("x;y\n1.5;2\n2;3", '"x";"y";"predicted y"\n1.5;2.0;2.5\n2.0;3.0;3.5\n'),
        ("x;=y\n1;2\n2;3", '"x";"\'=y";"predicted =y"\n1,0;2,0;2,5\n2,0;3,0;3,5\n'),
    ],
)
def test_the_comparison_is_written_in_the_dialect_of_the_source(source, written):
    assert pick(source).comparison_csv([2.5, 3.5]) == written


FINITE = st.floats(allow_nan=False, allow_infinity=False)


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(
    st.lists(st.tuples(FINITE, FINITE), min_size=1, max_size=8),
    st.sampled_from([",.", ";,", ";.", "\t,", "\t.", " ,", " .", "|."]),
)
def test_any_numbers_come_back_exactly(pairs, style):
    separator, decimal = style
    lines = [f"x{separator}y", *(f"{x}{separator}{y}".replace(".", decimal) for x, y in pairs)]
    # Any numbers may look like markers, totals or dates, and these options say that they are none.
    settled = {"real": np.ravel(pairs).tolist(), "totals": "keep", "dates": "none"}
    assert points(pick("\n".join(lines), decimal=decimal, **settled)) == pairs


@pytest.mark.parametrize("xs", [[0, 0, 0, 0], [0, 1, 2, 3], [0, 1, 0, 1]])
def test_a_value_that_comes_again_is_no_sum_of_itself_and_next_to_nothing(xs):
    pairs = list(zip(xs, [0, 1, 1.5e-51, 1], strict=True))
    assert points(pick(table(*zip(*pairs, strict=True)))) == pairs


def test_keras_is_not_imported():
    code = "import sys, helpers.tables; sys.exit('keras' in sys.modules)"
    assert (
        subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[1]).returncode == 0
    )
