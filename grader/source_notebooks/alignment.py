"""Lays a student's notebook against the source: which code runs, and where among it each test stands."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.language import _
from grader.records import ExerciseResult
from grader.source_notebooks import written_answers
from grader.source_notebooks.matching import Matching, is_untouched, names_bound_by
from grader.source_notebooks.model import Assignment, SourceCell, Test
from grader.source_notebooks.own_code import code_to_run, without_otter
from grader.source_notebooks.saved_cells import SavedCell, is_ignored
from grader.source_notebooks.student_cells import cells_in
from grader.submissions.source import Source
from grader.submissions.submission import Files

_CHECK = re.compile(r"""^[^#\n]{0,80}\bgrader\.check\(\s*["']([^"'\n]+)["']""", re.M)


class Code(NamedTuple):
    number: int | None  # of the cell in the student's notebook; None in a script, or for a cell that was put back
    text: str  # as it was typed, with its magics
    first_line: int = 1  # in a script
    origin: SourceCell | None = None
    is_untouched: bool = False
    is_solution: bool = False  # Only the instructor's own code is given the assignment's `solution_files`.


class Work(NamedTuple):
    source: Source | None  # None if the hand-in holds no such notebook
    steps: list[Code | Test]
    written: dict[str, ExerciseResult]  # for each question that a person marks
    notes: list[str]


def own_solution(assignment: Assignment) -> Work:
    steps: list[Code | Test] = []
    for cell in assignment.cells:
        steps += cell.tests
        if cell.kind == "code" and cell.role != "test" and not is_ignored(cell.metadata):
            steps.append(Code(cell.number, without_otter(cell.text), origin=cell, is_solution=assignment.has_solution))
    return Work(None, steps, {}, [])


def align(assignment: Assignment, files: Files) -> Work:
    matchings = {file: Matching(assignment.cells, cells_in(file, assignment.cells)) for file in files.graded}
    file = _chosen(assignment, matchings)
    matching = matchings[file] if file else Matching(assignment.cells, [])
    notes = []
    if file and sum(other.likeness > matching.likeness / 2 for other in matchings.values()) > 1:
        notes.append(_("Several files look like this assignment, and {file} was graded.").format(file=file.path))
    written = written_answers.results(assignment, matching, file)
    return Work(file, _steps(assignment, matching, bool(file and file.is_notebook)), written, notes)


def _chosen(assignment: Assignment, matchings: dict[Source, Matching]) -> Source | None:
    """Of the files that are this assignment, the one with the most work in it wins, and then the one of its name."""
    best = max((matching.likeness for matching in matchings.values()), default=0)
    if not best and len(matchings) > 1:
        return next((file for file in matchings if file.stem == assignment.path.stem), None)

    def rank(file: Source) -> tuple[bool, bool, int, bool, bool]:
        matching = matchings[file]
        answered = {
            index
            for place, index in matching.origins.items()
            if assignment.cells[index].role == "answer"
            and not is_untouched(matching.cells[place], assignment.cells[index])
        }
        is_source = "BEGIN SOLUTION" in file.text or "# SOLUTION" in file.text
        return bool(answered), not is_source, len(answered), file.stem == assignment.path.stem, file.is_notebook

    return max((file for file, matching in matchings.items() if matching.likeness >= best / 2), key=rank, default=None)


def _steps(assignment: Assignment, matching: Matching, is_notebook: bool) -> list[Code | Test]:
    """Each step is sorted by the student's cell that it follows, and then by its own place in the source."""
    placed: list[tuple[int, int, Code | Test]] = []
    for place, text in code_to_run(assignment, matching):
        cell, index = matching.cells[place], matching.origins.get(place)
        origin = None if index is None else assignment.cells[index]
        number, first_line = (cell.number, 1) if is_notebook else (None, cell.number)
        placed.append((place, -1, Code(number, text, first_line, origin, bool(origin and is_untouched(cell, origin)))))
    for group in _groups(assignment.cells):
        placed += _put_back(matching, group)
    return [step for _place, _index, step in sorted(placed, key=lambda one: one[:2])]


def _groups(source: Sequence[SourceCell]) -> Iterator[range]:
    """Each runs from an answer to the last test before the next answer. The first may have neither."""
    start, is_tested = 0, True
    for index, cell in enumerate(source):
        if cell.role == "answer" and is_tested:
            yield range(start, index)
            start, is_tested = index, False
        is_tested = is_tested or cell.role == "test"
    yield range(start, len(source))


def _put_back(matching: Matching, group: range) -> Iterator[tuple[int, int, Code | Test]]:
    """Yields the group's tests, and the given code that the student deleted."""
    source = matching.source
    last_test = max((index for index in group if source[index].tests), default=-1)
    after = -1  # A test follows the cells of its group that are above it in the source.
    for index in group:
        cell, copies = source[index], matching.copies_of(index)
        if cell.tests:
            after = _place_of_test(matching, index, group, after if after >= 0 else matching.place_before(index))
            yield from ((after, index, test) for test in cell.tests)
        elif cell.kind == "code" and copies:
            written = (place for place in copies if not is_untouched(matching.cells[place], cell))
            after = max(after, next(written, copies[0]))
        elif cell.kind == "code" and _is_needed(matching, index):
            place = after if after >= 0 and index < last_test else matching.place_before(index)
            after = max(after, place)
            yield place, index, Code(None, without_otter(cell.text), origin=cell)


def _is_needed(matching: Matching, index: int) -> bool:
    """A given cell that the student lacks comes back, unless they define its names themselves."""
    cell = matching.source[index]
    if cell.role != "plain":
        return cell.role == "locked"
    names = names_bound_by(cell.text)
    own = (one.text for place, one in enumerate(matching.cells) if one.kind == "code" and place not in matching.origins)
    is_rewritten = any(names and names <= names_bound_by(text) for text in own)
    return any(later.tests for later in matching.source[index:]) and not is_rewritten


def _place_of_test(matching: Matching, index: int, group: range, after: int) -> int:
    """A test stands where the student has it. If that is nowhere or too early, it follows their work on it."""
    source, cells = matching.source, matching.cells
    names = {name for one in group if source[one].role == "answer" for name in names_bound_by(source[one].text)}
    checks = [place for place, cell in enumerate(cells) if source[index].question in _CHECK.findall(cell.text)]
    checks = [place for place in checks if place >= after and cells[place].kind == "code"]
    if checks:  # Otter counts the last check, which matters if the student has answered again.
        added = (place for place in range(checks[0] + 1, checks[-1] + 1) if place not in matching.origins)
        again = max((place for place in added if names & names_bound_by(cells[place].text)), default=0)
        return next(place for place in checks if place >= again)
    copies = [place for place in matching.copies_of(index) if place >= after]
    if copies:
        return max(copies, key=lambda place: (place in matching.labelled, matching.resemblance(place, index)))
    # It waits past new definitions, since a helper may stand anywhere among them.
    defined = {name for cell in cells[: after + 1] for name in names_bound_by(cell.text)}
    for place in range(after + 1, len(cells)):
        origin, bound = matching.origins.get(place), names_bound_by(cells[place].text)
        is_later = origin is not None and not group.start <= origin <= index
        if is_later and not (_only_defines(cells[place]) and defined.isdisjoint(bound)):
            return place - 1
        defined |= bound
    return max(after, len(cells) - 1)


def _only_defines(cell: SavedCell) -> bool:
    return cell.kind == "code" and not re.search(r"(?m)^(?!def |class |import |from )[^\s@#)]", cell.text)
