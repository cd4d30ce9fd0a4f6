"""Reads the code out of a notebook as Jupyter and Colab save it."""

from __future__ import annotations

import json
import posixpath
from collections.abc import Iterator
from typing import Any

from grader.errors import InputError
from grader.language import _
from grader.submissions.source import MAX_CODE_BYTES, Cell, Source, with_plain_newlines

MAX_NOTEBOOK_BYTES = 32 * 2**20  # most of a notebook is its plots


def from_notebook(path: str, data: bytes) -> Source:
    try:
        notebook = json.loads(data)
        saved = notebook["cells"] if "cells" in notebook else list(_cells_of_format_3(notebook))
        cells, text_cells = _cells(saved, are_code=True), _cells(saved, are_code=False)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        message = _("{file} is not a notebook that Jupyter could open. Save or download it again as .ipynb.")
        raise InputError(message.format(file=path)) from error
    if sum(len(cell.text) for cell in cells) > MAX_CODE_BYTES:
        message = _("{file} holds more than {limit} MB of code, which is the limit.")
        raise InputError(message.format(file=path, limit=MAX_CODE_BYTES // 2**20))
    source = from_cells(path, cells)
    source.text_cells, source.saved_cells = text_cells, saved
    return source


def _cells(cells: Any, are_code: bool) -> list[Cell]:
    """Each is numbered among all the cells, as Jupyter shows them."""
    return [
        Cell(number, with_plain_newlines("".join(cell.get("source", "")).encode(errors="replace").decode()))
        for number, cell in enumerate(cells, start=1)
        if (cell["cell_type"] == "code") == are_code
    ]


def _cells_of_format_3(notebook: Any) -> Iterator[dict[str, Any]]:
    for worksheet in notebook["worksheets"]:
        for cell in worksheet["cells"]:
            code = cell.get("input", cell.get("source", ""))
            if isinstance(code, list):  # The earliest versions saved lines without their ends.
                code = "\n".join(line.removesuffix("\n") for line in code)
            yield {**cell, "source": code}


def from_cells(path: str, cells: list[Cell]) -> Source:
    from grader.submissions.magics import WRITES_FILE, cell_as_python  # Its patterns take a while to compile.

    source = Source(path, [Cell(cell.number, cell_as_python(cell.text)) for cell in cells], shown=cells)
    texts: dict[str, str] = {}
    for shown, cell in zip(cells, source.cells, strict=True):
        if found := WRITES_FILE.match(shown.text):
            file = posixpath.normpath(posixpath.join(path, "..", found["file"]))
            texts[file] = texts.get(file, "") + cell.text if found["appends"] else cell.text
    source.written_files = [Source(file, [Cell(None, text)]) for file, text in texts.items()]
    return source
