"""Reads a source notebook or script, in whichever format it is."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.errors import InputError
from grader.language import _, labelled
from grader.source_notebooks import nbgrader, saved_cells, scripts
from grader.source_notebooks.file_names import PACKED_PUBLIC, PACKED_WHOLE
from grader.source_notebooks.files_beside import with_files
from grader.source_notebooks.model import (
    Assignment,
    Malformed,
    SourceCell,
    is_script,
    place_in,
)
from grader.source_notebooks.nbgrader_config import config_for
from grader.source_notebooks.otter import reader as otter
from grader.source_notebooks.saved_cells import SavedCell, as_mapping
from grader.storage.disk import checksum, read_bytes
from grader.submissions.source import from_python

_MAX_MEGABYTES = 100


def read_assignment(path: Path) -> Assignment:
    if path.name in (PACKED_PUBLIC, PACKED_WHOLE):
        from grader.source_notebooks.packed import unpack

        return unpack(path)
    data = read_bytes(path, _MAX_MEGABYTES)
    try:
        if is_script(path):
            cells = scripts.cells_of_source(from_python(path.name, data).shown[0].text, config_for(path))
        else:
            cells = _cells_of_notebook(path, data)
        assignment = _read(path, cells)
    except Malformed as error:
        raise InputError(labelled(place_in(path, error.cell), str(error))) from error
    if not assignment.questions:
        message = _(
            "{path} has nothing to grade: no graded cell of nbgrader's, and no question of Otter's with tests or "
            "`manual`. Give the source notebook, which has the solutions."
        )
        raise InputError(message.format(path=path))
    return replace(assignment, cells=tuple(_with_ids(assignment.cells)))


def files_read(path: Path) -> dict[str, Path]:
    """Returns all that bears on a mark, under names that stay the same when the notebook is moved or renamed."""
    assignment = read_assignment(path)
    settings = {f"../{file.name}": file for file in assignment.settings_files}
    return {"../source": path, **settings, **assignment.files}


def _with_ids(cells: Iterable[SourceCell]) -> Iterator[SourceCell]:
    """A made-up id comes from what students see of the cell, so that it stays when other cells are edited."""
    taken: set[str] = set()
    for cell in cells:
        id = cell.id
        while not id or id in taken or not re.fullmatch(r"[\w-]{1,64}", id, re.A):
            id = checksum(repr((id, cell.question, cell.grade_id or cell.student_text)).encode())[:12]
        taken.add(id)
        yield replace(cell, id=id)


def _read(path: Path, cells: list[SavedCell]) -> Assignment:
    if any(map(otter.is_otter, cells)):
        assignment, settings = otter.read(path, cells)
        keys = ("files", "autograder_files", "student_files")
        return with_files(assignment, *(otter.listed_files(settings, key) for key in keys))
    config = config_for(path)
    if not any(map(nbgrader.has_role, cells)):
        cells = scripts.with_roles(cells, config)
    return with_files(replace(nbgrader.read(path, cells, config), settings_files=config.files))


def _cells_of_notebook(path: Path, data: bytes) -> list[SavedCell]:
    notebook = _parsed(path, data)
    metadata = as_mapping(notebook.get("metadata"))
    language = as_mapping(metadata.get("kernelspec")).get("language")
    language = str(language or as_mapping(metadata.get("language_info")).get("name") or "python")
    if "python" not in language.lower():
        message = _("{path} is written in {language}, and only Python can be graded.")
        raise InputError(message.format(path=path, language=language))
    for number, cell in enumerate(notebook["cells"], start=1):
        if cell.get("cell_type") not in ("code", "markdown", "raw"):
            raise Malformed(number, _("It is neither code, Markdown nor raw."))
    return [saved_cells.from_json(number, cell) for number, cell in enumerate(notebook["cells"], start=1)]


def _parsed(path: Path, data: bytes) -> Any:
    """It is not validated, since Jupyter and both tools work with notebooks that break the schema."""
    import nbformat.reader  # It takes longer to import than all the rest.

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            notebook = nbformat.convert(nbformat.reader.reads(data.decode("utf-8-sig")), 4)
    except Exception as error:  # nbformat raises whatever the first odd value leads to.
        message = _("{file} is not a notebook that Jupyter could open. Save or download it again as .ipynb.")
        raise InputError(message.format(file=path)) from error
    return notebook
