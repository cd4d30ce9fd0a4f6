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
    # These take long to import.
    import zipfile

    import openpyxl

    try:
        unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > _MAX_UNPACKED_MEGABYTES * 2**20:
            raise _too_large(path)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # They are about styles and extensions, which hold no values.
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=is_values)
                for is_values in (True, False)
            )
            shown = [sheet for sheet in values.worksheets if sheet.sheet_state == "visible"]
            return {sheet.title: list(_rows(sheet, formulas[sheet.title], path)) for sheet in shown}
    except InputError:
        raise
    except Exception as error:  # The library lets through whatever its zip and XML readers raise.
        message = _("{path} cannot be read as a workbook. Save it as .xlsx with no password, or as CSV UTF-8.")
        raise InputError(message.format(path=path)) from error


def _too_large(path: Path) -> InputError:
    message = _("{path} unpacks to over {megabytes} MB or {cells:,} cells. Copy the table into a new workbook.")
    return InputError(message.format(path=path, megabytes=_MAX_UNPACKED_MEGABYTES, cells=_MAX_CELLS))


def _rows(values: Any, formulas: Any, path: Path) -> Iterator[list[str]]:
    values.reset_dimensions()  # Some exporters state too small a size, which would cut rows off.
    formulas.reset_dimensions()
    count = 0
    for cells, typed in zip(values.iter_rows(), formulas.iter_rows(), strict=True):
        if (count := count + len(cells) + 1) > _MAX_CELLS:
            raise _too_large(path)
        yield [
            UNSAVED
            if as_typed.data_type == "f" and cell.value is None and cell.data_type == "n"
            else _text(cell.value, cell.number_format or "")
            for cell, as_typed in zip(cells, typed, strict=True)
        ]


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
