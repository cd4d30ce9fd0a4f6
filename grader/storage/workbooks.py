"""Reads an Excel workbook's cells as the text that a person sees in them, but with no digit rounded away."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from grader.errors import InputError
from grader.language import _

UNSAVED = "#FORMULA!"  # This stands for a formula whose result is not in the file, as when a script wrote it.
_MAX_UNPACKED_MEGABYTES = 100
_MAX_CELLS = 5_000_000


def tables(data: bytes, path: Path) -> dict[str, list[list[str]]]:
    """Returns the rows of each sheet that is not hidden, by its name."""
    found = _read(data, path, wants_results=False)
    if any(UNSAVED in cells for rows in found.values() for cells in rows):
        for name, rows in _read(data, path, wants_results=True).items():
            for cells, results in zip(found[name], rows, strict=True):
                cells[:] = [result if cell == UNSAVED else cell for cell, result in zip(cells, results, strict=True)]
    return found


def _read(data: bytes, path: Path, wants_results: bool) -> dict[str, list[list[str]]]:
    """The library gives either the formulas or their results, and a result that is missing looks like an empty cell."""
    # These take long to import.
    import zipfile

    import openpyxl

    try:
        unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > _MAX_UNPACKED_MEGABYTES * 2**20:
            raise _too_large(path)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # They are about styles and extensions, which hold no values.
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=wants_results)
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return {sheet.title: list(_rows(sheet, path, wants_results)) for sheet in shown}
    except InputError:
        raise
    except Exception as error:  # The library lets through whatever its zip and XML readers raise.
        message = _("{path} cannot be read as a workbook. Save it as .xlsx with no password, or as CSV UTF-8.")
        raise InputError(message.format(path=path)) from error


def _too_large(path: Path) -> InputError:
    message = _("{path} unpacks to over {megabytes} MB or {cells:,} cells. Copy the table into a new workbook.")
    return InputError(message.format(path=path, megabytes=_MAX_UNPACKED_MEGABYTES, cells=_MAX_CELLS))


def _rows(sheet: Any, path: Path, wants_results: bool) -> Iterator[list[str]]:
    def text(cell: Any) -> str:
        is_unsaved = cell.value is None and cell.data_type == "n" if wants_results else cell.data_type == "f"
        return UNSAVED if is_unsaved else _text(cell.value, cell.number_format or "")

    sheet.reset_dimensions()  # Some exporters state too small a size, which would cut rows off.
    count = 0
    for cells in sheet.iter_rows():
        if (count := count + len(cells) + 1) > _MAX_CELLS:
            raise _too_large(path)
        yield list(map(text, cells))


def _text(value: object, number_format: str) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, bool):
        return str(value).upper()
    codes = re.sub(r'"[^"]*"|\[[^]]*]|[\\_*].', "", number_format).lower()  # The rest is text, colours and spacing.
    if isinstance(value, datetime):
        value = (value + timedelta(milliseconds=500)).replace(microsecond=0)  # A workbook holds a fraction of a day.
        return str(value if "h" in codes or value.time() != datetime.min.time() else value.date())
    if not isinstance(value, int | float):
        return str(value)
    number, sign = (100 * value, "%") if "%" in codes else (value, "%" if "%" in number_format else "")
    # A format of zeros is how an id keeps its leading ones, and an answer its trailing ones.
    if zeros := re.fullmatch(r"(0+)(?:\.(0+))?%?", codes):
        padded = f"{number:0{len(zeros[0].rstrip('%'))}.{len(zeros[2] or '')}f}"
        if float(padded) == number and abs(number) < 1e15:
            return padded + sign
    return f"{number:.15g}{sign}"
