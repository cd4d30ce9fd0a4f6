"""Gives the cells of a student's file. A script is cut where the source's cells seem to begin and end."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grader.source_notebooks import saved_cells, scripts
from grader.source_notebooks.matching import lines_of
from grader.source_notebooks.model import SourceCell
from grader.source_notebooks.otter.blocks import boundary_of
from grader.source_notebooks.saved_cells import SavedCell
from grader.submissions.source import Source

# Colab exports Markdown as a string, where Jupyter makes comments of it.
_STRING = re.compile(r'"""(.*?)"""\s*', re.S)


def cells_in(file: Source, source: Sequence[SourceCell]) -> list[SavedCell]:
    if file.is_notebook:
        saved = (saved_cells.from_json(number, cell) for number, cell in enumerate(file.saved_cells, start=1))
        return [cell for cell in saved if not boundary_of(cell)]  # An instructor may try a copy of the source.
    cells: list[SavedCell] = []
    for cell in scripts.cells_of(file.shown[0].text):
        is_whole = cell.kind != "code" or cell.metadata
        cells += [cell] if is_whole else _joined(list(_parts_of(cell)), source)
    return cells


def _parts_of(cell: SavedCell) -> Iterator[SavedCell]:
    """Yields each statement, and each line of prose."""
    for statement in scripts.statements_of(cell):
        code, comments = scripts.split_comments(statement.text)
        string = _STRING.fullmatch(code)
        if code and not string:
            yield replace(statement, text=code)
        prose = (string[1] if string else "") + "\n" + re.sub("(?m)^# ?", "", comments)
        yield from (replace(statement, kind="markdown", text=line) for line in prose.split("\n") if line.strip())


def _joined(parts: Sequence[SavedCell], source: Sequence[SourceCell]) -> list[SavedCell]:
    """Joins neighbours that one cell of the source has, and lines of prose that none has."""
    cells: list[SavedCell] = []
    shared: set[int] = set()
    texts = [lines_of(cell.text) | lines_of(cell.student_text or "") for cell in source]
    in_code = {
        line.lstrip("#") for cell, lines in zip(source, texts, strict=True) if cell.kind == "code" for line in lines
    }
    for part in parts:
        lines, is_code = lines_of(part.text), part.kind == "code"
        owners = {
            index for index, known in enumerate(texts) if lines <= known and (source[index].kind == "code") == is_code
        }
        if not lines or (not is_code and not owners and {line.lstrip("#") for line in lines} <= in_code):
            continue
        if cells and cells[-1].kind == part.kind and (shared & owners or not (is_code or shared or owners)):
            last = cells[-1]
            breaks = part.number - last.number - last.text.count("\n") if is_code else 1
            cells[-1], shared = replace(last, text=last.text + "\n" * breaks + part.text), shared & owners
        else:
            cells.append(part)
            shared = owners
    return cells
