"""Goes through the blocks of an Otter notebook, and makes its questions."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from grader.language import _, labelled
from grader.source_notebooks.model import Assignment, Malformed, Question, Seed, SourceCell, place_in
from grader.source_notebooks.otter import cases, markers, old_format
from grader.source_notebooks.otter.blocks import boundary_of, settings_in, unfenced
from grader.source_notebooks.saved_cells import SavedCell, as_list, as_mapping
from grader.storage.disk import read_bytes

PROMPT = "_Type your answer here, replacing this text._"
_IGNORED_CELL = re.compile(r"##\s*ignore\s*##|#\s*ignore", re.I)


@dataclass
class _OpenQuestion:
    id: str
    heading: int
    settings: Mapping[str, Any]
    test_cells: list[SavedCell] = field(default_factory=list)
    statement: list[str] = field(default_factory=list)
    solution: list[str] = field(default_factory=list)
    has_prompt: bool = False


def is_otter(cell: SavedCell) -> bool:
    """A raw cell with the markers of a solution may as well be nbgrader's."""
    boundaries = filter(None, map(boundary_of, unfenced(cell)))
    return any(block != "SOLUTION" for _edge, block in boundaries) or old_format.is_heading(cell)


def read(path: Path, saved: Sequence[SavedCell]) -> tuple[Assignment, Mapping[str, Any]]:
    """Also returns the assignment's settings."""
    cells = [part for cell in saved for part in unfenced(cell) if not _IGNORED_CELL.match(part.text)]
    if not any(boundary_of(cell) == ("BEGIN", "QUESTION") for cell in cells):
        cells = list(old_format.converted(cells))
    reader = _Reader(path)
    for cell in cells:
        reader.add(cell)
    reader.check_ended()
    made = Assignment(path, "otter", tuple(reader.cells), tuple(reader.questions), _seed(reader.settings))
    return replace(made, settings_files=tuple(reader.settings_files), warnings=tuple(reader.warnings)), reader.settings


class _Reader:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.settings: dict[str, Any] = {}
        self.settings_files: list[Path] = []
        self.cells: list[SourceCell] = []
        self.questions: list[Question] = []
        self.warnings: list[str] = []
        self._blocks: list[tuple[str, int]] = []  # Each that is open has its name and the cell that began it.
        self._question: _OpenQuestion | None = None
        self._headings: dict[str, int] = {}

    def add(self, cell: SavedCell) -> None:
        match boundary_of(cell):
            case ("ASSIGNMENT", _config):
                self._configure(cell)
            case ("BEGIN", block):
                self._begin(block, cell)
            case ("END", block):
                self._end(block, cell)
            case _:
                self._take(cell)

    def check_ended(self, depth: int = 0) -> None:
        if len(self._blocks) > depth:
            block, number = self._blocks[-1]
            message = _("{begin} has no {end} after it.")
            raise Malformed(number, message.format(begin=f"BEGIN {block}", end=f"END {block}"))

    def _configure(self, cell: SavedCell) -> None:
        settings = settings_in(cell.text, cell.number)
        if file := settings.get("config_file"):
            self.settings_files.append(self.path.parent / str(file))
            self.settings |= settings_in(read_bytes(self.settings_files[-1], 1).decode(errors="replace"), cell.number)
        self.settings |= settings
        if self.settings.get("plugins"):
            self._warn(cell.number, _("Otter's plugins are not run."))

    def _begin(self, block: str, cell: SavedCell) -> None:
        self.check_ended(depth=0 if block == "QUESTION" else 1)
        if block == "QUESTION":
            self._question = self._opened(cell)
        elif not self._blocks:
            message = _("{end} has no {begin} before it.")
            raise Malformed(cell.number, message.format(end=f"BEGIN {block}", begin="BEGIN QUESTION"))
        self._blocks.append((block, cell.number))

    def _opened(self, cell: SavedCell) -> _OpenQuestion:
        settings = settings_in(cell.text, cell.number)
        if not isinstance(settings.get("name"), str | int | float) or not (id := str(settings["name"]).strip()):
            raise Malformed(cell.number, _("The question has no `name`."))
        if id in self._headings:
            message = _("The id {id} is taken already, by cell {number}.")
            raise Malformed(cell.number, message.format(id=id, number=self._headings[id]))
        self._headings[id] = cell.number
        return _OpenQuestion(id, cell.number, settings)

    def _end(self, block: str, cell: SavedCell) -> None:
        if self._question is None or block not in dict(self._blocks):
            message = _("{end} has no {begin} before it.")
            raise Malformed(cell.number, message.format(end=f"END {block}", begin=f"BEGIN {block}"))
        self.check_ended(depth=1 if block == "QUESTION" else 2)
        self._blocks.pop()
        if block == "QUESTION":
            self._close(self._question, cell)
            self._question = None

    def _take(self, cell: SavedCell) -> None:
        question, block = self._question, self._blocks[-1][0] if self._blocks else None
        if question and block == "TESTS":
            question.test_cells.append(cell)
            return
        given = markers.as_given(cell)
        made = replace(
            cell.as_source("plain", given.text, question.id if question else None), text=markers.as_run(cell)
        )
        # Otter itself leaves a marked solution in, if it stands outside of a block.
        if cell.kind == "code" and (block == "SOLUTION" or markers.has_solution(given)):
            made = replace(made, role="answer", student_text=markers.without_solution(given))
        elif question and block == "PROMPT":
            made, question.has_prompt = replace(made, role="answer"), True
        elif question and block == "SOLUTION" and "otter_include" not in cell.tags:
            made = replace(made, student_text=None)
            if question.settings.get("manual") and not question.has_prompt:
                made, question.has_prompt = SourceCell(cell.number, "markdown", "answer", "", PROMPT, question.id), True
        elif question and cell.kind == "markdown":
            question.statement.append(given.text)
        if question and block == "SOLUTION":
            question.solution.append(given.as_markdown)
        self.cells.append(self._with_student_seed(made))

    def _with_student_seed(self, cell: SourceCell) -> SourceCell:
        seed = as_mapping(self.settings.get("seed"))
        if not (seed.get("variable") and cell.student_text):
            return cell
        assignment = re.compile(rf"^([ \t]*{re.escape(str(seed['variable']))})\s*=(?!=).*", re.M)
        text = assignment.sub(lambda found: f"{found[1]} = {seed.get('student_value')}", cell.student_text)
        return replace(cell, student_text=text)

    def _close(self, question: _OpenQuestion, end: SavedCell) -> None:
        id, heading, settings = question.id, question.heading, question.settings
        points, is_manual = settings.get("points"), bool(settings.get("manual"))
        are_doctests = as_mapping(self.settings.get("tests")).get("ok_format", True)
        tests = tuple(cases.tests_of(id, heading, points, question.test_cells, are_doctests))
        made = Question(id, heading, round(sum(test.points for test in tests), 9), tests)
        if is_manual and not (made.points and points):
            points = cases.checked_points(points or 0, heading)
            made = Question(id, heading, points, is_manual=True, mark_scheme="\n\n".join(question.solution))
        elif is_manual:
            self._warn(heading, _("{id} is `manual`, but its tests hold its points, so they mark it.").format(id=id))
        elif not tests:
            self._warn(heading, _("{id} has no tests and is not `manual`, so it is not graded.").format(id=id))
            return
        statement = "\n\n".join(question.statement)
        self.questions.append(replace(made, all_or_nothing=bool(settings.get("all_or_nothing")), statement=statement))
        if made.tests:
            is_checked = settings.get("check_cell", True) and not all(test.is_hidden for test in tests)
            check = f"grader.check({json.dumps(id, ensure_ascii=False)})" if is_checked else None
            self.cells.append(SourceCell(end.number, "code", "test", "", check, id, tests))

    def _warn(self, cell: int, message: str) -> None:
        self.warnings.append(labelled(place_in(self.path, cell), message))


def _seed(settings: Mapping[str, Any]) -> Seed | None:
    own, generate = as_mapping(settings.get("seed")), as_mapping(settings.get("generate"))
    value, variable = generate.get("seed", settings.get("seed")), generate.get("seed_variable")
    if own.get("variable"):
        value, variable = own.get("autograder_value"), own["variable"]
    return Seed(value, str(variable) if variable else None) if isinstance(value, int) else None


def listed_files(settings: Mapping[str, Any], key: str) -> list[str]:
    return [str(name) for part in (settings, as_mapping(settings.get("generate"))) for name in as_list(part.get(key))]
