"""Follows what is run in IPython, and tells how the notebook stands, whether or not it has been saved.

A kernel cannot see its notebook. So the notebook is the saved file, with the cells that were run since put in.
"""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from grader.errors import InputError
from grader.practice.notebooks import document
from grader.storage.disk import read_bytes
from grader.submissions.magics import cell_as_python
from grader.submissions.notebook import MAX_NOTEBOOK_BYTES, from_cells
from grader.submissions.source import Cell, Source, with_plain_newlines
from grader.submissions.statements import DEFINITIONS, ParsedFile, TopLevel
from grader.submissions.syntax import syntax_error


class CodeCell(NamedTuple):
    number: int  # This is its place in the saved notebook, or else the count that IPython shows beside it.
    id: str  # It is empty if the front end does not tell.
    text: str

    @property
    def statements(self) -> list[TopLevel]:
        return _statements(self.text)

    @property
    def parses(self) -> bool:
        return not syntax_error(cell_as_python(self.text))

    @property
    def definitions(self) -> dict[str, TopLevel]:
        return {one.node.name: one for one in self.statements if isinstance(one.node, DEFINITIONS)}


class _Run(NamedTuple):
    cell: CodeCell
    saved_at: int  # The file had this time of change when the cell was run.


class Kernel:
    def __init__(self, shell: Any, path: Path | None) -> None:
        self.shell = shell
        self.path = path
        history = enumerate(shell.history_manager.input_hist_raw)
        self._runs = [_Run(CodeCell(n, "", with_plain_newlines(text)), self._saved_at()) for n, text in history if text]
        shell.events.register("pre_run_cell", self._note_run)

    def _note_run(self, info: Any) -> None:
        if not info.store_history:  # A front end runs code of its own this way.
            return
        metadata = getattr(self.shell, "parent_header", {}).get("metadata", {})
        id = metadata.get("cellId") or metadata.get("colab", {}).get("cell_id") or ""
        number = len(self.shell.history_manager.input_hist_raw)
        self._runs.append(_Run(CodeCell(number, id, with_plain_newlines(info.raw_cell)), self._saved_at()))

    def _saved_at(self) -> int:
        with contextlib.suppress(OSError):
            return self.path.stat().st_mtime_ns if self.path else 0
        return 0

    def cells(self) -> list[CodeCell]:
        """Returns the code that saving the notebook now would give."""
        saved, count = self._saved_cells()
        saved_at, added = self._saved_at(), list[CodeCell]()
        ids = {cell.id for cell in saved if cell.id}
        are_ids_known = any(run.cell.id in ids for run in self._runs)  # VS Code sends other ids than it saves.
        for cell in (run.cell for run in self._runs if run.saved_at == saved_at or not count):
            if any(cell.text == other.text and cell.id in ("", other.id) for other in (*saved, *added)):
                continue
            if not cell.id and not cell.parses:
                continue  # With no id, nothing would tell when it was mended.
            is_new = are_ids_known and cell.id and cell.id not in ids
            if not is_new and (position := _position_of(cell, saved)) is not None:
                saved[position] = saved[position]._replace(text=cell.text)
            else:
                added = [other for other in added if not cell.id or other.id != cell.id] + [cell]
        if count:
            added = [cell._replace(number=number) for number, cell in enumerate(added, start=count + 1)]
        return saved + added

    def as_run(self, cells: Sequence[CodeCell], names: Collection[str]) -> list[CodeCell]:
        """Returns those cells, changed so that each of the functions has the definition that was run last."""
        cells = list(cells)
        for name in names:
            ran = (run.cell for run in reversed(self._runs) if name in run.cell.text and run.cell.parses)
            latest, standing = next(_defining(name, ran), None), next(_defining(name, reversed(cells)), None)
            if latest is None or (standing and standing.definitions[name].text == latest.definitions[name].text):
                continue
            if (position := _position_of(latest, cells)) is None:
                cells.append(latest._replace(number=cells[-1].number + 1 if cells else 1))
            else:
                later = [_without_definition(cell, name) for cell in cells[position + 1 :]]
                cells[position:] = [cells[position]._replace(text=latest.text), *later]
        return cells

    def _saved_cells(self) -> tuple[list[CodeCell], int]:
        """Also returns the number of cells of all kinds."""
        if self.path is None:
            return [], 0
        try:
            cells = document.load(self.path.name, read_bytes(self.path, MAX_NOTEBOOK_BYTES // 2**20))["cells"]
        except InputError:  # It was renamed, or Jupyter is halfway through saving it.
            return [], 0
        code = [(number, cell) for number, cell in enumerate(cells, start=1) if document.is_code(cell)]
        return [CodeCell(number, document.id_of(cell), document.text_of(cell)) for number, cell in code], len(cells)


def source_of(name: str, cells: Sequence[CodeCell]) -> Source:
    return from_cells(name, [Cell(cell.number, cell.text) for cell in cells])


@functools.lru_cache(maxsize=256)
def _statements(text: str) -> list[TopLevel]:
    return ParsedFile(from_cells("", [Cell(1, text)])).statements


def _defining(name: str, cells: Iterator[CodeCell]) -> Iterator[CodeCell]:
    return (cell for cell in cells if name in cell.text and name in cell.definitions)


def _position_of(run: CodeCell, cells: Sequence[CodeCell]) -> int | None:
    """Finds the cell that was run: by its id, by its text, or as the last to define the same and nothing else."""
    backwards = list(enumerate(cells))[::-1]
    found = [position for position, cell in backwards if run.id and cell.id == run.id]
    found += [position for position, cell in backwards if cell.text == run.text]
    if cells and not found and (name := next(iter(run.definitions), None)):
        found = [position for position, cell in backwards if name in cell.text and _binds(cell) == _binds(run)]
    return next(iter(found), None)


def _binds(cell: CodeCell) -> set[str]:
    return {name for statement in cell.statements for name in statement.binds}


def _without_definition(cell: CodeCell, name: str) -> CodeCell:
    """Every other line keeps its number."""
    lines = cell.text.split("\n")
    for statement in cell.statements if name in cell.text else ():
        if isinstance(statement.node, DEFINITIONS) and statement.node.name == name:
            span = slice(statement.line - 1, statement.node.end_lineno)
            lines[span] = [""] * len(lines[span])
    return cell._replace(text="\n".join(lines))
