"""Tables that are easy to misread: each is read rightly."""

import numpy as np
import pytest
from matplotlib.dates import datestr2num

from helpers.tables import Doubt
from tests.table_tools import SMALL, labelled, outcomes, points, read, table

DOSES = [10, 20, 30, 40, 50, 100, 150, 200]
SHOPS = [(100, 50.67), (120, 66.74), (140, 78.82), (160, 88.78), (185, 102.48)]

DATES = {
    "Jan-24 Feb-24 Mar-24": "2024-01-01 2024-02-01 2024-03-01",
    "Mrz_24 Mai_24 Okt_24": "2024-03-01 2024-05-01 2024-10-01",
    "janv.-24 févr.-24": "2024-01-01 2024-02-01",
    "01/2024 2/2024": "2024-01-01 2024-02-01",
    "01.2024 02.2024": "2024-01-01 2024-02-01",
    "11.2023 12.2023 1.2024": "2023-11-01 2023-12-01 2024-01-01",
    "2023.11 2023.12 2024.01 2024.02": "2023-11-01 2023-12-01 2024-01-01 2024-02-01",
    "202311 202312 202401 202402": "2023-11-01 2023-12-01 2024-01-01 2024-02-01",
    "240130 240131 240201 240202": "2024-01-30 2024-01-31 2024-02-01 2024-02-02",
    "2024013122 2024013123 2024020100": "2024-01-31T22:00 2024-01-31T23:00 2024-02-01",
    "202401312359 202402010007": "2024-01-31T23:59 2024-02-01T00:07",
    "2023-Q4 Q1_2024 2024M04": "2023-10-01 2024-01-01 2024-04-01",
    "Thu,_04_Jan_2024 2024年1月5日": "2024-01-04 2024-01-05",
    "01/10/2023 01/11/2023 01/12/2023 01/01/2024": "2023-10-01 2023-11-01 2023-12-01 2024-01-01",
    "12/31/48 12/31/49 12/31/50": "1948-12-31 1949-12-31 1950-12-31",
    "30.01.24 31.01.24 01.02.24 02.02.24": "2024-01-30 2024-01-31 2024-02-01 2024-02-02",
}


@pytest.mark.parametrize(("written", "meant"), DATES.items())
def test_spellings_of_dates(written, meant):
    # Where there is a question, the first answer is right.
    result = outcomes(table([cell.replace("_", " ") for cell in written.split()]))[0]
    assert result.x_is_date
    np.testing.assert_allclose(result.x, datestr2num(meant.split()), rtol=0, atol=1e-9)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (["12:00", "12:15", "1:30 PM"], [12, 12.25, 13.5]),
        (["23:30", "23:45", "0:00", "0:15"], [23.5, 23.75, 24, 24.25]),
        (["23:30", "1:00", "22:00"], [23.5, 1, 22]),
        (["18.00.00", "18.30.00"], [18, 18.5]),
        (["45:00", "1:30:00"], [0.75, 1.5]),
        (["2010-11", "2011-12", "2012-13"], [2010, 2011, 2012]),
        (["1999/2000", "2000/01"], [1999, 2000]),
        (["- 1.300,00 €", "-   €", "$ (2,50)", "₩ 7"], [-1300, 0, -2.5, 7]),
    ],
)
def test_times_school_years_and_accounting_formats(written, meant):
    result = read(table(written))
    assert (result.x.tolist(), result.x_is_date) == (meant, False)


def test_a_time_beside_a_date_is_part_of_x():
    text = "Date;Time;T\n1970-01-02;06:00;5\n1970-01-02;18:00;7\n1970-01-03;06:00;6"
    assert points(read(text)) == [(1.25, 5), (1.75, 7), (2.25, 6)]
    assert read(text, x="Time", y="T").x.tolist() == [6, 18, 6]
    sun = "Date;rise;set;T\n1970-01-02;06:00;18:00;5\n1970-01-03;06:01;17:59;7"
    assert points(read(sun)) == [(1, 5), (2, 7)]


READ_WITHOUT_ASKING = {
    "a named total that does not add up": (labelled(SHOPS, "Average,150,80"), SHOPS),
    "films": (
        labelled(SMALL, "Total Recall,5,3", "Mean Girls,7,1"),
        [*SMALL, (5, 3), (7, 1)],
    ),
    "a third row that is the sum of two": (labelled(SMALL[:3]), SMALL[:3]),
    "settings beside the data": (
        "Points,6,,0,1\nScale,5,,1,3\n,,,2,2\n,,,3,5\n,,,4,4\n,,,5,9",
        [(0, 1), (1, 3), (2, 2), (3, 5), (4, 4), (5, 9)],
    ),
    "months as names": ("item,Jan-24,Feb-24\nA,1,2\nB,2,4", SMALL[:2]),
    "a time among words": (
        "when,a,b,c,d,y\n1970-01-02 12:00 AM,p,q,r,s,2\n1970-01-03 12:00 AM,p,q,r,s,4",
        SMALL[:2],
    ),
    "labels that are months elsewhere": ("Set 9,1,2\nSet 10,2,4\nSet 11,3,6", SMALL[:3]),
    "decimal commas before a word": ("x y note\n1,0 2,0 ok\n2,0 4,0 ok", SMALL[:2]),
    "a station's number": ("id,x,y\n433,1,2\n433,2,4", SMALL[:2]),
    "decimal commas between commas": ("0,25, 1,5\n1,75, 2", [(0.25, 1.5), (1.75, 2)]),
    "uneven spaces after commas": ("a,b,c\n1,2, 3\n2,4, 5", SMALL[:2]),
    "order numbers": ("id,x,y\n#101,1,2\n#102,2,4\nshop,3,6", SMALL[:3]),
    "a dollar of another country": (table([1, 2], ["R$ 2,00", "R$ 4,00"]), SMALL[:2]),
    "a series of doses": (table(DOSES, DOSES), list(zip(DOSES, DOSES, strict=True))),
    "a footnote with digits": (table([1, 2], [2, 4]) + "Exported 2024-01-05;page 1", SMALL[:2]),
}


@pytest.mark.parametrize(("text", "meant"), READ_WITHOUT_ASKING.values(), ids=READ_WITHOUT_ASKING)
def test_structure_settles_it(text, meant):
    assert points(read(text)) == meant


ASKED = {
    "a total in any language": (labelled(SHOPS, "Yhteensä,705,387.49"), SHOPS),
    "a total in one column": (labelled(SHOPS * 2, "Gesamtergebnis,1410,780"), SHOPS * 2),
    "a total on top": (labelled([(705, 387.49), *SHOPS]), SHOPS),
    "subtotals": (
        labelled([*SHOPS[:3], (360, 196.23), *SHOPS[3:], (345, 191.26), (705, 387.49)]),
        SHOPS,
    ),
    "a title above a count": ("Heights\n1,2\n2,4\n3,6", SMALL[:3]),
    "a title above ragged numbers": ("Heights\n7,2\n2,10\n3,6", [(7, 2), (2, 10), (3, 6)]),
    "a short footer": ("a x y b\np 1 2 q\np 2 4 q\nPrinted 2024 12:30", SMALL[:2]),
    "a sum that an edit has outdated": (labelled(SHOPS, "Insgesamt,695,380"), SHOPS),
    "a mean that an edit has outdated": (labelled(SHOPS, "Mittelwert,141,76"), SHOPS),
}


@pytest.mark.parametrize(("text", "meant"), ASKED.values(), ids=ASKED)
def test_the_first_answer_settles_it(text, meant):
    with pytest.raises(Doubt):
        read(text)
    assert points(outcomes(text)[0]) == meant


@pytest.mark.parametrize(
    "values",
    [
        [0, 0, 12.5, 0, 0, 14, 0, 13.1, 0, 15, 0, 0, 12, 0],
        [0, 1, 1, 0, 1, 0, 0, 1],
        [1, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512],
        [2, 3, 5, 6, 8, 11, 900],
        [1, 1, 10, 10, 100, 100, 1000, 1000, 10000, 10000, 100000, 100000],
        [99, 171, 430],
        [-120, -99, -40, 15],
        [101201, 101207, 101209, 101215, 101216, 101230, 101325],
        [1801010100, 1801010105, 1801010110],
        [2024013122, 2024013150, 2024013199],
        [1.2001, 1.2005, 1.2008, 1.2010, 1.2016, 1.2031],
    ],
)
def test_ordinary_columns_ask_nothing(values):
    pairs = list(enumerate(values))
    assert points(read(labelled(pairs))) == pairs
    assert read(table(values, separator=",")).x.tolist() == values


@pytest.mark.parametrize(
    "heading",
    [
        ",Flux,Inside\n,W/m2,Deg C\n,Avg,Avg",
        "Price,Flux,Inside\nTicker,ABCD,ABCD\nDate,,",
        "TIME,Flux,Inside\nTS,Volts,Grad\n,Min,Avg",
        "Site,Outdoors,Indoors\nday,Flux,Inside",
    ],
)
def test_the_names_are_found_in_a_heading_of_several_rows(heading):
    result = read(heading + "\n1970-01-02,5.5,20.1\n1970-01-03,5.7,20.2", y="Inside")
    assert (result.y_name, points(result)) == ("Inside", [(1, 20.1), (2, 20.2)])


def test_any_row_of_the_heading_may_name_a_column():
    assert points(read("day,flow\n20d,14n\n1,2\n2,4", x="day", y="flow")) == SMALL[:2]


@pytest.mark.parametrize(
    ("rows", "summary"),
    [
        ([(3, 12), (5, 7), (4, 8)], (4, 9)),
        ([(1, 2), (2, 4), (3, 6)], (2, 4)),
        ([(1, 2), (2, 0), (2, 1)], (5, 3)),
        ([(2020, 3), (2021, 5), (2022, 4)], (2023, 12)),
        ([(2020, 3), (2021, 5), (2022, 8)], (2023, 5.33)),
        ([(3, 1), (5, 3), (4, 2)], (12, 2)),
    ],
)
def test_the_sum_or_mean_of_a_few_rows_is_never_fitted_silently(rows, summary):
    assert points(outcomes(labelled([*rows, summary]))[0]) == rows
