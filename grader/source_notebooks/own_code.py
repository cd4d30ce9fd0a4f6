"""Decides what is run of each of a student's cells. Tests are taken out, and locked cells are as they were given."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from grader.source_notebooks import scripts
from grader.source_notebooks.matching import Matching, is_untouched, lines_of, names_bound_by, words_of
from grader.source_notebooks.model import Assignment
from grader.source_notebooks.saved_cells import SavedCell, is_ignored

_CALLS_OTTER = re.compile(
    r"^([ \t]*)(?:(?:import (?:otter|public_tests)|from otter)\b[^;\n]*"
    r"|(?:grader *= *(?:otter\.)?Notebook|grader\.(?:check|check_all|export|to_pdf|run_plugin))\([^()]*\))",
    re.M,
)
_TESTS = re.compile(r"(?!def |class ).*assert|try:")


def code_to_run(assignment: Assignment, matching: Matching) -> Iterator[tuple[int, str]]:
    """Yields the place of each cell that has code to run, and that code, with its lines where the student has them."""
    tests = {lines_of(test.text) for cell in assignment.cells for test in cell.tests}
    used = _last_uses(matching)
    met: set[int | None] = set()
    answered: set[int | None] = set()
    for place, cell in enumerate(matching.cells):
        index, is_labelled = matching.origins.get(place), place in matching.labelled
        origin = None if index is None else assignment.cells[index]
        # nbgrader gives a cell its kind back, if the student changed it. One key does that to a given cell too.
        is_restored = origin and is_labelled and (origin.grade_id or is_untouched(cell, origin))
        kind = origin.kind if origin and is_restored else cell.kind
        if kind != "code" or is_ignored(cell.metadata):
            continue
        text = cell.text
        if origin and origin.role == "locked" and (is_labelled or index not in met):
            text = origin.text if is_labelled else f"{origin.text}\n{_added_to_locked(cell, origin.text)}"
        elif origin and origin.role == "test" and assignment.tool == "nbgrader":
            text = "" if is_labelled or is_untouched(cell, origin) else _without_test(cell, origin.text, used, place)
        elif origin and origin.role == "answer":
            if not is_untouched(cell, origin):
                answered.add(index)
            elif index in answered:  # A stub that is left below a written copy must not undo it.
                text = ""
        elif not origin and lines_of(text) in tests:
            text = _without_test(cell, text, used, place)
        met.add(index)
        text = without_otter(text).rstrip()
        if text.strip() not in ("", "pass"):
            yield place, text


def _last_uses(matching: Matching) -> dict[str, int]:
    """Returns the last place at which each word is in an answer, or in a cell of the student's own."""
    uses: dict[str, int] = {}
    for place, cell in enumerate(matching.cells):
        index = matching.origins.get(place)
        if cell.kind == "code" and (index is None or matching.source[index].role == "answer"):
            uses |= dict.fromkeys(words_of(cell.text), place)
    return uses


def _without_test(cell: SavedCell, test: str, used: dict[str, int], place: int) -> str:
    """The cell is known for a test by its looks alone, so what the student added to it, or needs of it, is kept."""

    def is_kept(code: str) -> bool:
        is_testing = lines_of(code) <= lines_of(test) or _TESTS.match(code)
        is_needed = any(used.get(name, 0) > place for name in names_bound_by(code))
        return not is_testing or is_needed or code.startswith(("import ", "from "))

    return _keeping(cell, is_kept)


def _added_to_locked(cell: SavedCell, given: str) -> str:
    names = names_bound_by(given)
    return _keeping(cell, lambda code: not lines_of(code) <= lines_of(given) and names.isdisjoint(names_bound_by(code)))


def _keeping(cell: SavedCell, is_kept: Callable[[str], bool]) -> str:
    """The lines of the other statements become empty."""
    lines = [""] * len(cell.lines)
    for statement in scripts.statements_of(cell):
        if is_kept(scripts.split_comments(statement.text)[0]):
            start = statement.number - cell.number
            lines[start : start + len(statement.lines)] = statement.lines
    return "\n".join(lines)


def without_otter(text: str) -> str:
    return _CALLS_OTTER.sub(lambda call: f"{call[1]}pass" + "\n" * call[0].count("\n"), text)
