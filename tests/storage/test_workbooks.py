"""A workbook gives what its CSV would, and keeps what a CSV loses."""

import zipfile
from datetime import date, datetime

import openpyxl
import pytest

from grader.errors import InputError
from grader.storage import roster


@pytest.fixture
def book():
    book = openpyxl.Workbook()
    book.active.append(["Some notes"])
    for row in (["Class of 2026"], [], ["id", "value"], [417]):
        (book["Marks"] if "Marks" in book else book.create_sheet("Marks")).append(row)
    return book


@pytest.fixture
def read(book, tmp_path):
    def saved():
        book.save(tmp_path / "marks.xlsx")
        return roster.read_sheet(tmp_path / "marks.xlsx")

    return saved


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (417, "00000", "00417"),
        (202612345678, "General", "202612345678"),
        (0.1 + 0.2, "General", "0.3"),
        (7.125, "0.0", "7.125"),
        (0.5, "0.00", "0.50"),
        (-0.07, "0%", "-7%"),
        (-10, '0"%"', "-10%"),
        (-3, "#,##0.00_);[Red](#,##0.00)", "-3"),
        (date(2026, 10, 5), "m/d/yy", "2026-10-05"),
        (datetime(2026, 10, 5), "m/d/yy h:mm", "2026-10-05 00:00:00"),
        (datetime(2026, 10, 5, 23, 59), "m/d/yy", "2026-10-05 23:59:00"),
        (" +2 ", "@", "+2"),
    ],
)
def test_a_cell(book, read, value, number_format, text):
    book["Marks"].cell(4, 2, value).number_format = number_format
    assert read().rows == [(4, ["417", text])]


def test_a_formula_gives_its_saved_result_and_is_never_taken_for_blank(book, read, tmp_path):
    book["Marks"]["B4"] = "=1+1"
    with pytest.raises(InputError, match="row 4: a formula has no saved result"):
        read().column(["value"])
    assert roster.students(read()) == [("417", "")]
    with zipfile.ZipFile(tmp_path / "marks.xlsx") as old, zipfile.ZipFile(tmp_path / "saved.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</f><v />", b"</f><v>2</v>").replace(b"<v></v>", b"<v>2</v>"))
    assert roster.read_sheet(tmp_path / "saved.xlsx").rows[0].cells == ["417", "2"]


def test_a_second_table_is_not_passed_over_unless_it_is_hidden(book, read):
    copy = book.copy_worksheet(book["Marks"])
    with pytest.raises(InputError, match="several sheets: Marks, Marks Copy"):
        read()
    copy.sheet_state = "hidden"
    assert len(read().rows) == 1


@pytest.mark.parametrize("data", [b"PK\3\4 cut short", b"\xd0\xcf\x11\xe0 an old .xls"])
def test_a_workbook_that_cannot_be_read_says_so(tmp_path, data):
    (tmp_path / "old.xls").write_bytes(data)
    with pytest.raises(InputError, match="Save it as .xlsx"):
        roster.read_sheet(tmp_path / "old.xls")
