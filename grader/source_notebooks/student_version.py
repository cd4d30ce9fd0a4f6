"""Makes what students may see of an assignment. It is built up from what is known to be harmless, and not cut down."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from grader.source_notebooks.magics_in_tests import unrun_check
from grader.source_notebooks.model import Assignment, SourceCell, Test

CHECKER = "public_tests"  # This module of a handout runs Otter's tests, which have no cells of their own.
_KEPT_METADATA = ("tags", "slideshow", "editable", "deletable", "format", "raw_mimetype")
_KEPT_OF_NBGRADER = ("grade", "grade_id", "locked", "points", "schema_version", "solution", "task")


def public(assignment: Assignment) -> Assignment:
    """A question whose tests are all hidden is left out, since anything would pass it."""
    cells = tuple(map(_public_cell, assignment.cells))
    questions = []
    for question in assignment.questions:
        tests = tuple(_public_tests(question.tests))
        points = question.points if question.is_manual else sum(test.points for test in tests)
        if tests or question.is_manual:
            questions.append(replace(question, tests=tests, points=points, mark_scheme=""))
    files = {name: path for name, path in assignment.files.items() if name not in assignment.private_files}
    return Assignment(
        assignment.path,
        assignment.tool,
        tuple(cell for cell in cells if cell.student_text is not None or cell.tests),
        tuple(questions),
        files=files,
        student_files=assignment.student_files,
        has_solution=False,
    )


def _public_cell(cell: SourceCell) -> SourceCell:
    text = cell.student_text or ""
    shown = {name: data for name, data in cell.attachments.items() if f"attachment:{name}" in f"{text} {unquote(text)}"}
    tests = tuple(_public_tests(cell.tests))
    return replace(cell, text=text, tests=tests, metadata=_public_metadata(cell), attachments=shown)


def _public_tests(tests: tuple[Test, ...]) -> Iterator[Test]:
    for test in tests:
        shown = replace(test, text=test.public_text, hidden_lines=frozenset())
        if re.search(r"(?m)^\s*[^#\s]", shown.text) and not unrun_check(shown):
            yield shown


def _public_metadata(cell: SourceCell) -> Mapping[str, Any]:
    metadata = {key: cell.metadata[key] for key in _KEPT_METADATA if key in cell.metadata}
    if cell.grade_id:
        own = cell.metadata["nbgrader"]
        metadata["nbgrader"] = {key: own[key] for key in _KEPT_OF_NBGRADER if key in own}
    if cell.role != "plain":
        metadata |= {"deletable": False, "editable": cell.role == "answer"}
    return metadata


def needs_checker(assignment: Assignment) -> bool:
    return assignment.tool == "otter" and any(cell.tests for cell in assignment.cells)


def cells_to_hand_out(public: Assignment) -> list[SourceCell]:
    cells = [cell for cell in public.cells if cell.student_text is not None]
    if needs_checker(public):
        line = f"import {CHECKER} as grader"
        cells.insert(0, SourceCell(0, "code", "plain", line, line, id=CHECKER))
    return cells


def as_json(cell: SourceCell) -> dict[str, Any]:
    """The id is in the metadata too, where Colab keeps it."""
    saved: dict[str, Any] = {"cell_type": cell.kind, "id": cell.id, "metadata": {**cell.metadata, "id": cell.id}}
    if cell.kind == "code":
        saved |= {"execution_count": None, "outputs": []}
    elif cell.attachments:
        saved["attachments"] = cell.attachments
    return saved | {"source": cell.text.splitlines(keepends=True)}


def as_script(cells: list[SourceCell], has_marks: bool) -> str:
    parts = []
    for cell in cells:
        text = cell.text if cell.kind == "code" else "\n".join(f"# {line}".rstrip() for line in cell.text.split("\n"))
        mark = "# %%\n" if cell.kind == "code" else f"# %% [{cell.kind}]\n"
        parts.append((mark if has_marks else "") + text.strip("\n") + "\n")
    return "\n\n".join(parts)
