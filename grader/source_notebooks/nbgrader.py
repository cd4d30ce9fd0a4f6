"""Reads nbgrader's format, in which a cell's role is in its metadata."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from grader.language import _
from grader.source_notebooks.magics_in_tests import with_magics_run
from grader.source_notebooks.model import Assignment, Malformed, Question, Role, SourceCell, Test
from grader.source_notebooks.nbgrader_config import Config
from grader.source_notebooks.regions import Markers, regions_in, replaced
from grader.source_notebooks.saved_cells import SavedCell

_FLAGS = ("solution", "grade", "task", "locked")
_AUTOTEST = re.compile(r"^\s*#+\s*(HASHED\s+)?AUTOTEST\s", re.M)


def has_role(cell: SavedCell) -> bool:
    return any(cell.nbgrader.get(flag) for flag in _FLAGS)


def read(path: Path, saved: Sequence[SavedCell], config: Config) -> Assignment:
    cells: list[SourceCell] = []
    questions = []
    numbers: dict[str, int] = {}
    for one in saved:
        cell = _cell(one, config)
        if cell.grade_id and numbers.setdefault(cell.grade_id, cell.number) != cell.number:
            message = _("The id {id} is taken already, by cell {number}.")
            raise Malformed(cell.number, message.format(id=cell.grade_id, number=numbers[cell.grade_id]))
        if cell.question:
            questions.append(_question(one, cell, cells, config))
        cells.append(cell)
    return Assignment(path, "nbgrader", tuple(cells), tuple(questions))


def _cell(saved: SavedCell, config: Config) -> SourceCell:
    is_answer, is_graded, is_task, is_locked = (bool(saved.nbgrader.get(flag)) for flag in _FLAGS)
    role: Role = "plain"
    if is_answer:
        role = "answer"
    elif is_graded and not is_task:
        role = "test"
    elif is_task or is_locked:
        role = "locked"
    grade_id = str(saved.nbgrader.get("grade_id") or "") if role != "plain" else ""
    if (is_graded or is_task) and not grade_id.strip():
        raise Malformed(saved.number, _("It is graded, but has no grade_id."))
    if role == "test" and saved.kind != "code":
        raise Malformed(saved.number, _("It is graded, but is neither code nor an answer."))
    if role == "test" and _AUTOTEST.search(saved.text):
        message = _(
            "AUTOTEST lines test nothing until they are expanded. Run `nbgrader generate_assignment "
            "--source_with_tests`, and give the notebook that it writes."
        )
        raise Malformed(saved.number, message)
    stub = config.code_stub if saved.kind == "code" else config.text_stub
    shown = _without(saved, config.solution, is_answer or not config.is_strict, stub)
    if is_answer and shown is saved:
        shown = replace(saved, text=stub)
    elif shown is not saved and role == "plain":
        role = "answer"
    shown = _without(shown, config.hidden_tests, is_graded or not config.is_strict)
    shown = _without(shown, config.mark_scheme, is_task or not config.is_strict)
    cell = saved.as_source(role, shown.text, grade_id if is_graded or is_task else None)
    tests = (_test(saved, grade_id, config),) if role == "test" else ()
    return replace(cell, grade_id=grade_id or None, tests=tests)


def _without(cell: SavedCell, markers: Markers, is_allowed: bool, stub: str = "") -> SavedCell:
    """Returns the very same cell if it has no such region."""
    if not is_allowed and any(map(markers.begins, cell.lines)):
        message = _("{begin} does not belong in this kind of cell. Give the cell its role, or take the marker out.")
        raise Malformed(cell.number, message.format(begin=markers.begin))
    regions = regions_in(cell, markers) if is_allowed else []
    return replace(cell, text=replaced(cell.lines, regions, stub)) if regions else cell


def _test(cell: SavedCell, id: str, config: Config) -> Test:
    solutions = [] if config.is_strict else regions_in(cell, config.solution)
    regions = [*regions_in(cell, config.hidden_tests), *solutions]
    hidden = frozenset(index + 1 for region in regions for index in region)
    return Test(id, cell.number, with_magics_run(cell.text), _points(cell), hidden_lines=hidden)


def _points(cell: SavedCell) -> float:
    """Old notebooks hold them as text, or not at all."""
    given = cell.nbgrader.get("points") or 0
    try:
        points = float(given)
    except (TypeError, ValueError, OverflowError):
        points = math.nan
    if not 0 <= points < math.inf:
        raise Malformed(cell.number, _("Points have to be a number from 0 up, not {points}.").format(points=given))
    return points


def _question(saved: SavedCell, cell: SourceCell, before: Sequence[SourceCell], config: Config) -> Question:
    question = Question(str(cell.question), cell.number, _points(saved), cell.tests, is_manual=not cell.tests)
    if cell.role == "locked":  # A task states itself.
        scheme = [saved.lines[index] for region in regions_in(saved, config.mark_scheme) for index in region[1:-1]]
        return replace(question, statement=cell.student_text or "", mark_scheme="\n".join(scheme))
    statements = (one.student_text for one in reversed(before) if one.kind == "markdown" and one.role != "answer")
    scheme = [line for line in saved.lines if not (config.solution.begins(line) or config.solution.ends(line))]
    answer = replace(saved, text="\n".join(scheme)).as_markdown if question.is_manual else ""
    return replace(question, statement=next(statements, "") or "", mark_scheme=answer)
