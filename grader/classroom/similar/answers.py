"""Finds each exercise's code in a hand-in, and in what the course itself gives out, and lists its features."""

from __future__ import annotations

import contextlib
import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from grader.authoring import Course, Exercise
from grader.classroom.similar.features import features
from grader.classroom.similar.flow import Flow, TooComplex, Value
from grader.errors import InputError
from grader.source_notebooks.alignment import Code, align, own_solution
from grader.source_notebooks.matching import names_bound_by
from grader.source_notebooks.model import Assignment, SourceCell
from grader.submissions.notebook import from_cells
from grader.submissions.reading import read
from grader.submissions.source import Cell, Source
from grader.submissions.statements import ParsedFile
from grader.submissions.submission import Files

MAX_CHARACTERS = 200_000  # of the files that are parsed for one hand-in, since each takes up to 500 bytes of memory


class Answer(NamedTuple):
    features: Sequence[tuple[int, Value]]
    flow: Flow

    @property
    def numbers(self) -> array[int]:
        return array("Q", sorted({feature for feature, _value in self.features}))


Answers = dict[str, Answer | None]
"""It has each exercise that was started, with None if its code is too long or too deeply nested to read."""


class _Modules:
    """Finds a hand-in's files by their path or their name as a module, and parses each when it is first needed."""

    def __init__(self, sources: Sequence[Source], is_legacy: bool = False) -> None:
        self._sources = {key: source for source in reversed(sources) for key in (source.stem, source.path)}
        self._is_legacy = is_legacy
        self._parsed: dict[str, ParsedFile] = {}

    def find(self, key: str) -> ParsedFile | None:
        source = self._sources.get(key)
        if source and source.path not in self._parsed:
            if len(source.text) + sum(len(file.source.text) for file in self._parsed.values()) > MAX_CHARACTERS:
                raise TooComplex
            self._parsed[source.path] = ParsedFile(source, self._is_legacy)
        return self._parsed[source.path] if source else None

    def answer(self, path: str, opaque: set[str], results: Callable[[Flow], list[Value]]) -> Answer | None:
        with contextlib.suppress(TooComplex, RecursionError):
            flow = Flow(self.find(path) or ParsedFile(Source(path, [])), self.find, opaque)
            return Answer(list(features(results(flow))), flow)
        return None


class FunctionAnswers:
    """Reads the answers to a course of functions."""

    def __init__(self, course: Course, exercises: Sequence[Exercise]) -> None:
        self._course = course
        self._chapters = {exercise.id: course.chapter_of(exercise) for exercise in exercises}
        self._targets = {exercise.id: exercise.target or exercise.id for exercise in exercises}
        self._opaque = {target.rpartition(".")[2] for target in (*course.ids, *self._targets.values())}
        self._given = {Path(name).name for name in course.given}
        self._folders: dict[Path, _Modules] = {}

    def of_student(self, files: Files, graded_files: Mapping[str, str]) -> Answers:
        """`graded_files` says in which file each exercise that was started is."""
        graded = set(graded_files.values())
        own = [source for source in files.graded if source.path in graded or source.name not in self._given]
        modules = _Modules(own, self._course.legacy)
        return {id: self._answer(modules, path, id) for id, path in graded_files.items()}

    def public(self, id: str) -> Iterator[Answer | None]:
        """Yields the exercise's stub, its solution and its other right answers."""
        chapter = self._chapters[id]
        home = self._course.folder_of(chapter)
        for folder in (home / "exercises", home / "solutions", *home.glob("right_answers/*")):
            if folder not in self._folders:
                self._folders[folder] = self._modules_in(folder)
            yield self._answer(self._folders[folder], Path(chapter.file).stem, id)

    def _modules_in(self, folder: Path) -> _Modules:
        with contextlib.suppress(InputError):
            return _Modules([one for one in read(folder).graded if one.name not in self._given], self._course.legacy)
        return _Modules([])

    def _answer(self, modules: _Modules, path: str, id: str) -> Answer | None:
        return modules.answer(path, self._opaque, partial(Flow.of_function, target=self._targets[id]))


class NotebookAnswers:
    """Reads the answer cells of a source notebook. Each belongs to its own question, or else to the next one."""

    def __init__(self, assignment: Assignment, ids: Collection[str]) -> None:
        self._assignment = assignment
        self._cells: dict[str, list[SourceCell]] = defaultdict(list)
        question = ""
        for cell in reversed(assignment.cells):
            question = cell.question or question
            if cell.role == "answer" and cell.kind == "code" and question in ids:
                self._cells[question].append(cell)
        self._bound = {name for cell in assignment.cells if cell.kind == "code" for name in names_bound_by(cell.text)}

    def of_student(self, files: Files, _graded_files: Mapping[str, str]) -> Answers:
        work = align(self._assignment, files)
        steps = [step for step in work.steps if isinstance(step, Code)]
        return self._answers(work.source.path, steps) if work.source else {}

    def public(self, id: str) -> Iterator[Answer | None]:
        """Yields the cells as students get them, and the solution."""
        return (answers.get(id) for answers in self._own)

    @cached_property
    def _own(self) -> list[Answers]:
        solved = [step for step in own_solution(self._assignment).steps if isinstance(step, Code)]
        given = [step._replace(text=step.origin.student_text or "") for step in solved if step.origin]
        return [self._answers(self._assignment.path.name, steps) for steps in (given, solved)]

    def _answers(self, path: str, steps: Sequence[Code]) -> Answers:
        """A cell that the student added goes with the answer above it."""
        source = from_cells(
            path, [Cell(step.number, "\n" * (step.first_line - 1) + step.text + "\n") for step in steps]
        )
        owners = {cell.number: id for id, cells in self._cells.items() for cell in cells}
        lines: dict[str | None, list[range]] = defaultdict(list)
        owner = None
        for step, cell, first in zip(steps, source.cells, source.first_lines, strict=False):
            owner = owners.get(step.origin.number) if step.origin else owner
            if not step.is_untouched:
                lines[owner].append(range(first, first + cell.text.count("\n")))
        modules = _Modules([source])
        return {
            id: modules.answer(path, self._bound, partial(Flow.of_lines, lines=lines[id], wanted=self._wanted(id)))
            for id in self._cells
            if id in lines
        }

    def _wanted(self, id: str) -> set[str]:
        """Returns the names that the answer defines for other cells to use, or else all that it defines."""
        defined = {name for cell in self._cells[id] for name in names_bound_by(cell.text)}
        others = " ".join(cell.text for cell in self._assignment.cells if cell not in self._cells[id])
        return defined.intersection(re.findall(r"\w+", others)) or defined
