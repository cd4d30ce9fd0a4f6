"""Reads the code out of a notebook as Jupyter and Colab save it."""

from __future__ import annotations

import json
import re
import textwrap
from collections.abc import Iterator
from typing import Any

from grader.errors import InputError
from grader.language import _
from grader.submissions.repair import syntax_error
from grader.submissions.source import MAX_CODE_BYTES, Cell, Source, with_plain_newlines

MAX_NOTEBOOK_BYTES = 32 * 2**20  # most of a notebook is its plots

_CELL_MAGIC = re.compile(r"\s*%%(\w+)")
_MAGICS_AROUND_PYTHON = ("time", "timeit", "capture", "prun", "writefile", "file", "python", "python3")
# %magic, !shell, files = !ls, ?help and help?, with any lines that a backslash joins on.
_NOT_PYTHON = re.compile(
    r"^([ \t]*)(?:(?:%%?[A-Za-z]|![^=]|\?|\w[\w, ]{0,80}= *(?:!|%[A-Za-z]))(?:.*\\\n)*.*|[\w.]+\?\??[ \t]*)$",
    re.M,
)


def from_notebook(path: str, data: bytes) -> Source:
    try:
        cells = [
            Cell(number, with_plain_newlines(text.encode(errors="replace").decode()))
            for number, text in _code_cells(json.loads(data)).items()
        ]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        message = _("{file} is not a notebook that Jupyter could open. Save or download it again as .ipynb.")
        raise InputError(message.format(file=path)) from error
    if sum(len(cell.text) for cell in cells) > MAX_CODE_BYTES:
        message = _("{file} holds more than {limit} MB of code, which is the limit.")
        raise InputError(message.format(file=path, limit=MAX_CODE_BYTES // 2**20))
    return from_cells(path, cells)


def _code_cells(notebook: Any) -> dict[int, str]:
    """Each is numbered among all the cells, as Jupyter shows them."""
    cells = notebook["cells"] if "cells" in notebook else _cells_of_format_3(notebook)
    numbered = enumerate(cells, start=1)
    return {number: "".join(cell["source"]) for number, cell in numbered if cell["cell_type"] == "code"}


def _cells_of_format_3(notebook: Any) -> Iterator[dict[str, Any]]:
    for worksheet in notebook["worksheets"]:
        for cell in worksheet["cells"]:
            code = cell.get("input", "")
            if isinstance(code, list):  # The earliest versions saved lines without their ends.
                code = "\n".join(line.removesuffix("\n") for line in code)
            yield {**cell, "source": code}


def from_cells(path: str, cells: list[Cell]) -> Source:
    return Source(path, [Cell(cell.number, _as_python(cell.text)) for cell in cells], shown=cells)


def _as_python(text: str) -> str:
    """The same lines, with IPython's own syntax made to do nothing."""
    magic = _CELL_MAGIC.match(text)
    if magic and magic[1] not in _MAGICS_AROUND_PYTHON:
        return "\n" * text.count("\n")
    if not syntax_error(text):  # then a line that starts with % is the rest of a modulo
        return text
    return _NOT_PYTHON.sub(lambda line: line[1] + "pass" + "\n" * line[0].count("\n"), textwrap.dedent(text))
