"""Finds the cells that hold each answer which a person marks."""

from __future__ import annotations

import re
from typing import Any

from grader.language import _
from grader.records import ExerciseResult, Status, total
from grader.source_notebooks.matching import ADDED_BY_OTTER, Matching, lines_of
from grader.source_notebooks.model import Assignment, Question
from grader.source_notebooks.saved_cells import SavedCell
from grader.submissions.source import Source
from grader.submissions.written import written_answer

_CELL_OF_OTTERS = re.compile(
    r"^grader\.(check|export)|Make sure you have run all cells|To double-check your work", re.M
)


def results(assignment: Assignment, matching: Matching, file: Source | None) -> dict[str, ExerciseResult]:
    manual = (question for question in assignment.questions if question.is_manual)
    return {question.id: _result(assignment, question, matching, file) for question in manual}


def _result(assignment: Assignment, question: Question, matching: Matching, file: Source | None) -> ExerciseResult:
    own = [index for index, cell in enumerate(assignment.cells) if cell.question == question.id]
    answers = [index for index in own if assignment.cells[index].role == "answer"]
    cells = _answer_cells(matching, answers) if answers else _added_cells(matching, own)
    status: Status = "needs_marking"
    summary = ""
    if file is None:
        status = "missing"
    elif not cells and answers and all(map(matching.copies_of, answers)):
        status = "todo"
    elif not cells and answers:
        summary = _("The cell of this answer was not found, so a person has to look for it in {file}.")
    path = file.path if file else assignment.path.name
    written = written_answer(question.statement, [_as_json(cell) for cell in cells])
    summary = summary.format(file=path)
    return ExerciseResult(
        question.id, assignment.path.name, path, status, total([question.points]), (), summary, written=written
    )


def _answer_cells(matching: Matching, answers: list[int]) -> list[SavedCell]:
    places: set[int] = set()
    for index in answers:
        copies = matching.copies_of(index)
        written = [place for place in copies if _says_something(matching, place)] or copies
        # Of copies the last counts. Those right above it are taken for the halves of a cell that was split.
        run = [place for back, place in enumerate(reversed(written)) if place == written[-1] - back]
        places.update(run, *map(matching.added_after, run))
        above = matching.origins.get(matching.place_before(index))
        # What follows another answer, and is of its kind, is part of that.
        taken = matching.source[above].kind if above is not None and matching.source[above].role == "answer" else None
        places.update(place for place in matching.gap_of(index) if matching.cells[place].kind != taken)
    cells = [matching.cells[place] for place in sorted(places) if _says_something(matching, place)]
    return cells or _typed_below_statement(matching, answers[0])


def _added_cells(matching: Matching, statement: list[int]) -> list[SavedCell]:
    """A task has no cell for its answer, but a student may have made some."""
    places = (
        added for index in statement for copy in matching.copies_of(index) for added in matching.added_after(copy)
    )
    return [matching.cells[place] for place in places if _says_something(matching, place)]


def _typed_below_statement(matching: Matching, answer: int) -> list[SavedCell]:
    place = matching.place_before(answer)
    if place < 0:
        return []
    cell, origin = matching.cells[place], matching.source[matching.origins[place]]
    if origin.kind != "markdown" or origin.role == "answer":
        return []
    given = lines_of(f"{origin.student_text}\n{matching.source[answer].student_text}")
    added = [line for line in cell.lines if not lines_of(line) <= given]
    return [SavedCell(cell.number, "markdown", "\n".join(added), attachments=cell.attachments)] if added else []


def _says_something(matching: Matching, place: int) -> bool:
    cell, index = matching.cells[place], matching.origins.get(place)
    given = "" if index is None else matching.source[index].student_text or ""
    # Deleting lines of the prompt, or putting them in another order, may be the answer.
    if ADDED_BY_OTTER.sub("", cell.text).split() == given.split():
        return False
    return bool(lines_of(cell.text)) and not _CELL_OF_OTTERS.search(cell.text)


def _as_json(cell: SavedCell) -> dict[str, Any]:
    text = ADDED_BY_OTTER.sub("", cell.text).strip("\n")
    return {"cell_type": cell.kind, "source": text, "attachments": cell.attachments, "outputs": cell.outputs or []}
