"""The panel in which a learner chooses a table."""

import datetime
import errno
import zipfile
from pathlib import Path
from unittest import mock

import pytest
from pytest import approx

from helpers import pictures
from helpers.picker import Picker
from helpers.picker.choices import MEMORY
from tests.test_tables import workbook
from tools import browser

AMBIGUOUS = "a\tb\n1\t1,234\n2\t2,345"


@pytest.fixture
def picker(tmp_path, monkeypatch, panels):
    monkeypatch.chdir(tmp_path)
    Path("first.csv").write_text("a,b,c\n1,10,100\n2,20,200\n3,30,300\n")
    picker = Picker("first.csv")
    picker.show()
    yield picker
    assert not panels[0].live.error


def upload(picker, content, name="up.csv"):
    content = memoryview(content.encode() if isinstance(content, str) else content)
    file = {"name": name, "type": "", "size": len(content), "content": content}
    picker.upload.value = [file | {"last_modified": datetime.datetime(2024, 1, 1)}]


def answer(picker, words):
    (button,) = [each for each in picker.answers.children if words in each.description]
    button.click()


def click(picker, line):
    assert f'data-line="{line}"' in picker.rows.value
    picker.rows._handle_custom_msg(line, [])


def files():
    return sorted(file.name for file in Path().iterdir())


def test_columns_can_be_chosen_and_survive_an_edit_of_the_file(picker):
    assert list(picker.data.y) == [10, 20, 30]
    picker.y.value = "c"
    Path("first.csv").write_text("a,b,c\n1,10,7\n2,20,8\n")
    assert list(picker.data.y) == [7, 8]
    assert "Read 2 of 2 rows" in picker.account.value


def test_the_latest_source_wins_and_the_axes_follow(picker, panels):
    (ax,) = panels[0].live.figure.axes
    upload(picker, "n,day\n5,2024-01-30\n6,2024-01-31\n")
    assert picker.data.x_is_date and (picker.x.value, picker.y.value) == ("day", "n")
    assert ax.get_xlim()[0] > 19_000
    picker.pasted.value = "u\tv\n1\t2\n3\t4"
    assert list(picker.data.y) == [2, 4]
    assert ax.get_xlim() == approx((1, 3), abs=0.2) and ax.get_xlabel() == "u"
    upload(picker, "n,day\n5,2024-01-30\n6,2024-01-31\n")
    assert list(picker.data.y) == [5, 6]


def test_read_it_stays_with_an_upload_or_a_paste(picker):
    upload(picker, "u,v\n1,2\n3,4\n")
    picker.read_again.click()
    assert (picker.path.value, picker.data.source, picker.data.y_name) == ("up.csv", "up.csv", "v")
    picker.pasted.value = "µ\tq\n1\t2\n3\t4"
    picker.read_again.click()
    assert (picker.path.value, picker.pasted.value, picker.data.x_name) == ("pasted.txt", "", "µ")


def test_typed_rows_become_one_file(picker):
    for key in "p q\n1 2\n3 45":
        picker.pasted.value += key
    assert files() == ["first.csv"]
    picker.read_again.click()
    assert list(picker.data.y) == [2, 45] and files() == [MEMORY, "first.csv", "pasted.txt"]


def test_an_upload_never_overwrites_and_is_kept_once(picker):
    before = Path("first.csv").read_bytes()
    for _ in range(2):
        upload(picker, "u,v\n1,2\n3,4\n", "first.csv")
    assert Path("first.csv").read_bytes() == before and picker.path.value == "first-2.csv"
    assert files() == [MEMORY, "first-2.csv", "first.csv"]


@pytest.mark.parametrize("name", [" first.csv", "~old.csv", "no suffix"])
def test_an_upload_may_have_any_name(picker, name):
    upload(picker, "u,v\n1,2\n3,4\n", name)
    picker.read_again.click()
    assert list(picker.data.y) == [2, 4] and name in files()


def test_the_table_and_the_choice_outlive_the_panel(picker):
    picker.pasted.value = "a\tb\tc\n1\t5\t1,234\n2\t6\t2,345"
    picker.y.value = "c"
    answer(picker, "1.234")
    again = Picker("first.csv")
    assert list(again.data.y) == [1.234, 2.345] and again.path.value == "pasted.txt"
    assert Picker("./first.csv").data.source == "first.csv"  # Another start has its own choice.
    again.start_again.click()
    assert Picker("first.csv").data.source == "first.csv"


def test_a_copy_of_the_notebook_inherits_the_choice_and_then_has_its_own(picker, monkeypatch):
    def opened_in(notebook):
        monkeypatch.setenv("JPY_SESSION_NAME", notebook)
        return Picker("first.csv")

    opened_in("one.ipynb").y.value = "c"
    assert opened_in("two.ipynb").data.y_name == "c"
    upload(opened_in("two.ipynb"), "u,v\n1,2\n3,4\n")
    assert [opened_in(name).data.y_name for name in ("one.ipynb", "two.ipynb")] == ["c", "v"]


def test_a_panel_that_is_back_at_its_start_leaves_no_file(picker):
    picker.y.value, picker.path.value = "c", "missing.csv"
    picker.path.value, picker.y.value = "first.csv", "b"
    assert files() == ["first.csv"]


@pytest.mark.parametrize("text", ["", "[1]", '{"first.csv": 3}', '{"first.csv": ["a", {"a": 1}]}'])
def test_a_damaged_memory_is_ignored(picker, text):
    Path(MEMORY).write_text(text)
    assert list(Picker("first.csv").data.y) == [10, 20, 30]


def test_a_folder_that_cannot_be_written_to_still_takes_an_upload(picker, monkeypatch):
    # Root may write anywhere, and Windows neither honours a folder's mode nor lets it be removed.
    here, real_open = Path.cwd(), Path.open

    def guarded_open(path, mode="r", *rest, **more):
        if path.parent == here and "r" not in mode:
            raise PermissionError(errno.EACCES, "Permission denied")
        return real_open(path, mode, *rest, **more)

    monkeypatch.setattr(Path, "open", guarded_open)
    upload(picker, "u,v\n1,2\n3,4\n")
    assert list(picker.data.y) == [2, 4] and "will not be remembered" in picker.account.value
    Path(picker.path.value).unlink()


def test_a_failure_clears_the_data_the_menus_and_the_picture(picker, panels):
    live = panels[0].live
    picker.path.value = "missing.csv"
    assert "Cannot open" in picker.account.value
    assert picker.x.options == picker.y.options == () and not picker.rows.value
    assert not live.frame and not live.figure.axes[0].get_xlabel()
    with pytest.raises(ValueError, match="Cannot open"):
        _ = picker.data
    picker.path.value = '"first.csv"'
    assert len(picker.data.x) == 3 and live.frame
    Path("first.csv").unlink()
    with pytest.raises(ValueError, match="Cannot open"):
        _ = picker.data


def test_a_button_or_an_option_settles_a_doubt(picker):
    picker.pasted.value = AMBIGUOUS
    assert "1,234" in picker.account.value and picker.y.value == "b"
    answer(picker, "1234")
    assert list(picker.data.y) == [1234, 2345] and not picker.answers.children
    assert picker.options.value == "decimal='.'"
    picker.options.value = "decimal=','"
    assert list(picker.data.y) == [1.234, 2.345]


def test_an_answer_belongs_to_its_file(picker):
    picker.pasted.value = AMBIGUOUS
    picker.options.value = "decimal=',', lines=(1, 3)"
    upload(picker, "a,b\n1,1.001\n2,1.002\n3,1.003\n")
    assert list(picker.data.y) == [1.001, 1.002, 1.003] and not picker.options.value
    picker.path.value = "pasted.txt"
    assert list(picker.data.y) == [1.234, 2.345]


@pytest.mark.parametrize(
    ("options", "edited", "reply", "y"),
    [
        ("lines=(1, 3)", "a,b\n1,5\n2,6\n3,7\n", "Yes", [5, 6]),
        ("lines=(1, 3)", "a,b\n1,5\n2,6\n3,7\n", "No", [5, 6, 7]),
        ("decimal=','", "u,v\n1,1.001\n2,1.002\n", "No", [1.001, 1.002]),
    ],
)
def test_an_edit_that_may_outdate_an_answer_asks(picker, options, edited, reply, y):
    picker.options.value = options
    Path("first.csv").write_text(edited)
    for each in picker, Picker("first.csv"):
        with pytest.raises(ValueError, match="has changed since you chose"):
            _ = each.data
    answer(picker, reply)
    assert list(picker.data.y) == y


PEOPLE = "who;cm;kg\nA;165;58,5\nB;182;85,2\nC;175;72\nD;158;52,3\n"


@pytest.mark.parametrize(
    ("before", "line", "after", "y"),
    [
        (PEOPLE, 3, "who;cm;kg\nE;150;50\nA;165;59\nB;180;80\nC;175;72", [50, 59, 72]),
        ("t;v\n0,50;7\n1;90\n2;8", 2, "t;v\n0;6\n0,5;70\n1;9", [6, 9]),
        ("n,t,v\nA,1,5\nA,1.5,6\nB,1,7", 4, "n,t,v\nB,1,70\nA,1,5\nA,1.5,6", [5, 6]),
        ("t,v\n1,5\n1,5\n2,7", 2, "t,v\n0,3\n1,5\n1,5\n2,9", [3, 5, 9]),
        (
            "d,t,v\n1970-01-02,6:00,1\n1970-01-02,7:00,20\n1970-01-02,9:00,4",
            3,
            "d,t,v\n1970-01-02,7:00,21\n1970-01-02,9:00,4\n1970-01-02,9:30,6",
            [4, 6],
        ),
    ],
    ids=["by its label", "by its x", "by both", "one of two copies", "by its day and time"],
)
@pytest.mark.parametrize("is_upload", [False, True])
def test_a_row_that_was_left_out_stays_out(picker, before, line, after, y, is_upload):
    upload(picker, before)
    click(picker, line)
    assert len(picker.data.y) == before.strip().count("\n") - 1 and "put back" in picker.rows.value
    if is_upload:
        upload(picker, after)
    else:
        Path("up.csv").write_text(after)
    assert list(picker.data.y) == list(Picker("first.csv").data.y) == y


def test_a_second_click_puts_the_row_back_and_leaves_no_file(picker):
    click(picker, 3)
    assert list(picker.data.y) == [10, 30]
    click(picker, 3)
    assert list(picker.data.y) == [10, 20, 30] and files() == ["first.csv"]


@pytest.mark.parametrize(
    ("edited", "question", "reply", "y"),
    [
        ("a,b,c\n1,10,1\n2.5,21,2\n3,30,3", "a '2', and it cannot be found", "Go on", [10, 21, 30]),
        ("a,b,c\n1,10,1\n2,21,2\n2,22,3", "fits line 3, line 4", "all that fit", [10]),
        ("a,b,c\n1,10,1\n2,21,2\n2,22,3", "fits line 3, line 4", "choose again", [10, 21, 22]),
    ],
)
def test_a_left_out_row_that_cannot_be_found_is_asked_about(picker, edited, question, reply, y):
    click(picker, 3)
    Path("first.csv").write_text(edited)
    with pytest.raises(ValueError, match=question):
        _ = picker.data
    answer(picker, reply)
    assert list(picker.data.y) == y


def test_a_click_on_the_row_in_question_answers_the_question(picker):
    upload(picker, "t,v\n1,4\n2,about 5 or 6\n3,7")
    click(picker, 3)
    assert list(picker.data.y) == [4, 7]


def test_a_skipped_mean_stays_out_when_it_is_the_mean_no_more(picker):
    upload(picker, PEOPLE + "Mittelwert;170;67")
    answer(picker, "Skip")
    Path("up.csv").write_text(PEOPLE.replace("158;52,3", "140;40") + "Mittelwert;170;67")
    assert list(picker.data.y) == [58.5, 85.2, 72, 40]
    click(picker, 6)
    assert picker.data.y[-1] == 67


def test_a_corrected_upload_keeps_the_sheet_the_columns_and_the_answers(picker):
    def book(last, **first):
        rows = [["n", "t", "v"], [7, 1, 5], [3, 2, -999], [4, 3, last]]
        return workbook(**first, One=[["a", "b"], [1, 2], [3, 4]], Two=rows)

    upload(picker, book(6), "book.xlsx")
    picker.sheet.value = "Two"
    picker.x.value, picker.y.value = "t", "v"
    answer(picker, "no value")
    upload(Picker("first.csv"), b"PK\x03\x04 broken", "book.xlsx")
    upload(again := Picker("first.csv"), book(8), "book.xlsx")
    assert (list(again.data.x), list(again.data.y)) == ([1, 3], [5, 8])
    assert again.data.source == "book-3.xlsx" and "book.xlsx" in files()


def test_a_correction_does_not_move_the_usual_sheet_or_columns(picker):
    upload(picker, workbook(One=[["n", "t", "v"], [1, 1, 5], [1, 2, 6]]), "book.xlsx")
    corrected = workbook(New=[["a", "b"], [1, 2]], One=[["n", "t", "v"], [1, 1, 5], [2, 2, 7]])
    upload(picker, corrected, "book.xlsx")
    assert (picker.data.x_name, list(picker.data.y)) == ("t", [5, 7])


def test_an_upload_with_other_headings_starts_afresh(picker):
    upload(picker, AMBIGUOUS)
    answer(picker, "1234")
    upload(picker, AMBIGUOUS.replace("b", "c"))
    assert not picker.options.value and "ambiguous" in picker.account.value


def test_the_choice_of_a_table_outlives_a_change_of_its_numbers(picker):
    upload(picker, "a,b\n1,2\n3,4\n\nc,d\n5,6\n7,8")
    answer(picker, "the second")
    upload(picker, "a,b\n1,2\n3,4\n\nc,d\n5,6\n7,10.5")
    assert list(picker.data.y) == [6, 10.5]


@pytest.mark.parametrize(("reply", "x"), [("t 2", [0, 3]), ("t 1", [0, 1])])
def test_a_y_from_another_run_asks_for_its_x(picker, reply, x):
    upload(picker, "t 1,v 1,t 2,v 2\n0,5,0,7\n1,6,3,9")
    picker.y.value = "v 2"
    answer(picker, reply)
    assert list(picker.data.x) == list(Picker("first.csv").data.x) == x


def test_the_choices_of_version_0_2_still_hold(picker):
    zipfile.ZipFile(Path(__file__).with_name("saved_by_6f618d5.zip")).extractall()
    again = Picker("first.csv")
    assert (again.data.source, again.data.y_name) == ("shops.csv", "sales")
    assert list(again.data.y) == [1234, 2345, 3100, 4800, 5150]
    again.path.value = "book.xlsx"
    assert (again.sheet.value, list(again.data.y)) == ("Two", [2, 9])


def test_a_menu_offers_the_sheets(picker):
    one, two = ([["t", name], [1, 2], [3, last]] for name, last in [("v", 4), ("w", 9)])
    upload(picker, workbook(One=one, Two=two, Notes=[["none"]]), "book.xlsx")
    assert (picker.sheet.options, picker.sheet.value) == (("One", "Two", "Notes"), "One")
    picker.sheet.value = "Notes"
    assert picker.sheet.value == "Notes" and not picker.x.options
    picker.sheet.value = "Two"
    assert list(picker.data.y) == list(Picker("first.csv").data.y) == [2, 9]


def test_the_rows_show_the_ends_the_chosen_columns_and_what_was_skipped(picker):
    rows = [f"{n},{'lost' if n == 20 else 1000 + n}" for n in range(40)]
    upload(picker, "\n".join(["t,v", *rows]))
    shown = picker.rows.value
    assert "x: t" in shown and "y: v" in shown and '"skipped">lost<' in shown
    assert '"chosen">1000<' in shown and '"chosen">1039<' in shown and "1010" not in shown


def test_the_rows_show_the_one_in_question(picker):
    upload(picker, "t,v\n" + "".join(f"{n},{'7.5*' if n == 20 else n}\n" for n in range(40)))
    assert picker.answers.children and ">7.5*<" in picker.rows.value


def test_a_saved_notebook_says_that_its_picture_may_be_old(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("first.csv").write_text("a,b\n1,2\n3,4\n")
    picker = Picker("first.csv")
    with mock.patch("helpers.pictures.publish") as publish:
        picker.show()
    figure, _, footer, _, marks = publish.call_args.args
    assert [label.strip() for label in pictures.legend_entries(figure)] == ["first.csv"]
    assert "how the panel began" in str(marks) and not footer


def test_a_button_can_swap_the_columns(picker):
    upload(picker, "n,day\n5,2024-01-30\n6,2024-01-31\n")
    picker.x.value, picker.y.value = "n", "day"
    answer(picker, "Make it x")
    assert (picker.x.value, picker.y.value, picker.options.value) == ("day", "n", "")
    assert picker.data.x_is_date


@pytest.mark.parametrize("text", ["decimal=,", "colour='red'", "missing=len('a')", "1", "**{}"])
def test_mistyped_options_are_explained(picker, text):
    picker.options.value = text
    assert "Write options like this" in picker.account.value


@pytest.mark.parametrize("text", ["sheet=3", "encoding=3", "encoding='no'", "lines=3", "dates=[]"])
def test_options_with_odd_values_never_leave_the_panel_hanging(picker, text):
    picker.options.value = text
    assert "Reading" not in picker.account.value


def test_names_stay_text(picker, panels):
    picker.pasted.value = "<b>cost</b>\t$\\oops{$\n1\t2\n3\t4"
    assert "&lt;b&gt;cost" in picker.account.value and "<b>" not in picker.account.value
    assert "&lt;b&gt;cost" in picker.rows.value and "<b>" not in picker.rows.value
    assert "oops" in bytes(panels[0].live.background.value).decode()


def test_a_long_table_is_thinned_only_in_the_picture(picker, panels):
    upload(picker, "".join(f"{n},{n % 7}\n" for n in range(6000)))
    assert len(picker.data.x) == 6000 and "one point in 3" in panels[0].live.caption


def test_real_uploads_and_a_paste_outlive_run_all(needs_browser, tmp_path):
    with browser.jupyterlab() as session:
        start = "from helpers.picker import Picker\npicker = Picker('data/nile.csv')\npicker.show()"
        page = session.open(
            session.write("upload.ipynb", start, "print('sum', picker.data.y.sum())")
        )
        browser.run_cell(page, 0)

        def send(text):
            (tmp_path / "mine.csv").write_text(text)
            with page.expect_file_chooser() as chooser:
                page.get_by_text("Upload a file").last.click()
            chooser.value.set_files(tmp_path / "mine.csv")

        send("t;v\n1;0,5\n2;1,5\n")
        page.get_by_text("Read 2 of 2 rows from mine.csv").wait_for()
        send("t;v\n1;0,5\n2;1,5\n3;7,5\n")
        page.get_by_text("Read 3 of 3 rows from mine-2.csv").wait_for()
        page.get_by_placeholder("cells copied").fill("p\tq\n1\t2\n3\t4")
        page.get_by_text("rows from pasted.txt").wait_for()
        send("t;v\n1;0,5\n2;1,5\n3;7,5\n")
        page.get_by_text("Read 3 of 3 rows from mine-2.csv").wait_for()
        page.get_by_role("cell", name="1,5").click()
        page.get_by_role("button", name="put back line 3").wait_for()
        browser.run_all(page)
        assert page.get_by_text("sum 8.0").text_content().strip() == "sum 8.0"
        # Past the 10 MB that a stock server lets through.
        send("t;v;remark\n" + "".join(f"{n};{n % 7};{'word ' * 200}\n" for n in range(12_000)))
        page.get_by_text("Read 12,000 of 12,000 rows from mine-3.csv").wait_for()
