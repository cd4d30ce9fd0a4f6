"""Reads CSV and .xlsx as spreadsheets save them, and writes CSV so that they open it safely."""

from __future__ import annotations

import contextlib
import csv
import io
import itertools
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from grader.errors import InputError
from grader.language import _, listed
from grader.storage import workbooks
from grader.storage.decoding import decode
from grader.storage.disk import read_bytes
from grader.text import printable

MAX_MEGABYTES = 10
_ROWS_ABOVE_HEADER = 50
_WORKBOOK_STARTS = (b"PK\3\4", b"\xd0\xcf\x11\xe0")  # The second is an old or encrypted one's, which gets a message.
# Where a formula could start, even behind apostrophes. A spreadsheet may start a new cell after a semicolon.
_BEFORE_FORMULA = r"(^|[;\t\n]){}(?='*\s*[=+\-@＝＋－＠])"


class Row(NamedTuple):
    number: int  # It counts from 1, as a spreadsheet does.
    cells: list[str]  # There is one for each column of the header.


@dataclass(frozen=True)
class Sheet:
    path: Path
    header: list[str]
    rows: list[Row]
    delimiter: str = ","

    def columns(self, names: Iterable[str]) -> list[int]:
        """Returns the columns that have the first of these names that any has."""
        keys = list(map(key, self.header))
        name = next((name for name in names if name in keys), None)
        return [i for i, heading in enumerate(keys) if heading == name]

    def column(self, names: Iterable[str]) -> int | None:
        found = self.columns(names)
        if len(found) > 1:
            message = _("{path} has two columns called “{name}”. Remove or rename one.")
            raise InputError(message.format(path=self.path, name=self.header[found[0]]))
        for row in self.rows if found else ():
            if row.cells[found[0]] == workbooks.UNSAVED:
                raise self.error(row, _("a formula has no saved result. Open the file, and save it again."))
        return found[0] if found else None

    def cells(self, *wanted: Sequence[str]) -> Iterator[tuple[Row, list[str]]]:
        """Gives each row with its cell under each wanted heading, which may have several names or be absent.

        Any other column that is filled in is an error, since it was meant to have some effect.
        """
        columns = [self.column(names) for names in wanted]
        for column, heading in enumerate(self.header):
            if column not in columns and any(row.cells[column] for row in self.rows):
                message = _(
                    "{path} has a column “{name}”, which is not understood. It can have one each of: {choices}."
                )
                choices = listed(names[0] for names in wanted)
                raise InputError(message.format(path=self.path, name=heading, choices=choices))
        for row in self.rows:
            yield row, ["" if column is None else row.cells[column] for column in columns]

    def error(self, row: Row, cause: str) -> InputError:
        return InputError(_("{path}, row {row}: {cause}").format(path=self.path, row=row.number, cause=cause))

    @contextlib.contextmanager
    def naming(self, row: Row) -> Iterator[None]:
        """Puts the file and the row before any error about the input."""
        try:
            yield
        except InputError as error:
            raise self.error(row, str(error)) from error


def key(heading: str) -> str:
    """Makes one heading of `Student ID`, `student_id` and `STUDENT-ID`, and one of `1a` and `1 (a)`."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading).casefold())


def number_in(cell: str) -> float | None:
    """Reads a number of 0 or more as a spreadsheet saves it, with a decimal point or comma."""
    text = unicodedata.normalize("NFKC", cell)
    is_number = re.fullmatch(r"([0-9]{1,15}(\.[0-9]*|,[0-9]{1,2})?|\.[0-9]+)([Ee][-+]0[0-9])?", text)
    return float(text.replace(",", ".")) if is_number else None


def read(path: Path, is_header: Callable[[list[str]], bool], complaint: str, encoding: str | None = None) -> Sheet:
    """The header is the first row whose keys pass the test, so that title rows above it do no harm.

    The complaint is for a file with no such row, and has a place for the path.
    """
    data = read_bytes(path, MAX_MEGABYTES)
    found, delimiter = None, ","
    if data.startswith(_WORKBOOK_STARTS):
        found = _in_workbook(data, path, is_header)
    elif header := _find_header(text := decode(data, path, encoding), is_header):
        delimiter, start = header
        found = _in_csv(text, path, delimiter), start
    if not found:
        raise InputError(complaint.format(path=path))
    table, start = found
    rows = [Row(number, list(map(_cell, cells))) for number, cells in enumerate(table, start=1)]
    # A table that was pasted may bring its Markdown fence.
    filled = [row for row in rows[start + 1 :] if "".join(row.cells) not in ("", "```")]
    return replace(_squared(path, rows[start].cells, filled), delimiter=delimiter)


def _in_csv(text: str, path: Path, delimiter: str) -> list[list[str]]:
    rows: list[list[str]] = []
    try:
        # Strictly, or a quote that is left open would swallow the rows after it.
        for cells in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True):
            rows.append(cells)
    except csv.Error as error:
        cause = _("a cell cannot be read ({reason}). Is a quotation mark out of place?").format(reason=error)
        raise Sheet(path, [], []).error(Row(len(rows) + 1, []), cause) from error
    return rows


def _in_workbook(data: bytes, path: Path, is_header: Callable[[list[str]], bool]) -> tuple[list[list[str]], int] | None:
    """Returns the rows of the one sheet that has such a header, and the header's index."""
    found = {}
    for name, rows in workbooks.tables(data, path).items():
        starts = [i for i, cells in enumerate(rows[:_ROWS_ABOVE_HEADER]) if is_header(list(map(key, cells)))]
        if starts:
            width = max(i for cells in rows for i, cell in enumerate(cells, 1) if cell)
            padded = [(cells + [""] * width)[:width] if any(cells) else [] for cells in rows]
            found[name] = padded, max(starts, key=lambda start: sum(map(bool, rows[start])))
    if len(found) > 1:
        message = _("{path} has such a table on several sheets: {names}. Join them, or hide all but one.")
        raise InputError(message.format(path=path, names=listed(found)))
    return next(iter(found.values()), None)


def _find_header(text: str, is_header: Callable[[list[str]], bool]) -> tuple[str, int] | None:
    """Returns the delimiter that splits the header into the most columns, and the header's index."""
    found = []
    for delimiter in ",;\t":
        with contextlib.suppress(csv.Error):
            rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
            for index, cells in enumerate(itertools.islice(rows, _ROWS_ABOVE_HEADER)):
                if is_header(list(map(key, cells))):
                    found.append((len(cells), delimiter, index))
    return max(found, key=lambda header: header[0])[1:] if found else None


def _cell(text: str) -> str:
    if "'" not in text and "=" not in text:
        return text.strip()
    text = re.sub(r'^="(.*)"$', r"\1", text.strip())  # Some exports keep leading zeros this way.
    if text.startswith("'") and text[1:].isdigit():
        return text[1:]
    return re.sub(_BEFORE_FORMULA.format("'"), r"\1", text)  # This undoes `_as_text`.


def _squared(path: Path, header: list[str], rows: list[Row]) -> Sheet:
    width = max(i for i, heading in enumerate(header, 1) if heading)
    sheet = Sheet(path, header[:width], [])
    shortest = min((len(row.cells) for row in rows), default=0)
    for row in rows:
        if any(row.cells[width:]) or len(row.cells) > max(len(header), shortest):
            raise sheet.error(row, _("it has more cells than the header. Does a cell with a comma lack its quotes?"))
        if list(map(key, row.cells[:width])) != list(map(key, sheet.header)):  # Two joined files repeat their header.
            sheet.rows.append(Row(row.number, (row.cells + [""] * width)[:width]))
    return sheet


def write(rows: Iterable[Sequence[str | float | None]], delimiter: str = ",", quotes_all: bool = False) -> bytes:
    """The result starts with the byte order mark that tells Excel that it is UTF-8."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=delimiter, quoting=csv.QUOTE_ALL if quotes_all else csv.QUOTE_MINIMAL)
    writer.writerows([_as_text(cell) for cell in row] for row in rows)
    return buffer.getvalue().encode("utf-8-sig")


def _as_text(cell: str | float | None) -> str | float | None:
    if not isinstance(cell, str):
        return cell
    return re.sub(_BEFORE_FORMULA.format(""), r"\1'", printable(cell))
