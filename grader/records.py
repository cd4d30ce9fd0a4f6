"""The results of grading, as plain data. Every report is made from these alone."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from grader.language import _

Status = Literal["passed", "failed", "error", "timeout", "todo", "missing", "grader_error"]
Points = int | float  # A whole number stays an int when it is read back, so that it prints as one.

FEEDBACK_LEVELS = ("full", "mistakes", "checks", "score")


def total(points: Iterable[float]) -> float:
    """An int if it is whole, so that it prints as one."""
    exact = round(sum(points), 4)
    return int(exact) if exact == int(exact) else exact


class SourceLocation(NamedTuple):
    file: str
    line: int  # within the cell, in a notebook
    cell: int | None
    code: str

    def __str__(self) -> str:
        if self.cell is None:
            return f"{self.file}:{self.line}"
        return _("{file}, cell {cell}, line {line}").format(file=self.file, cell=self.cell, line=self.line)


class Notice(NamedTuple):
    """A notice is a named mistake, or a note that costs nothing."""

    id: str
    message: str


class Suspect(NamedTuple):
    place: SourceLocation
    reason: str


class CheckResult(NamedTuple):
    name: str
    score: Points
    max_score: Points


class Example(NamedTuple):
    """A small public input that the code gets wrong. Arrays are nested lists, and other values are written as text."""

    arguments: Mapping[str, Any]
    part: str
    expected: Any
    actual: Any  # None if the call raised
    wrong: Any = None  # True wherever `actual` is wrong, if the two have one shape
    remark: str = ""
    working: Sequence[str] = ()
    calls: Sequence[str] = ()  # A driver made these.


@dataclass
class ExerciseResult:
    id: str
    chapter: str
    file: str  # where the function was found
    status: Status
    max_score: Points
    checks: Sequence[CheckResult] = ()
    summary: str = ""  # what happened, unless the mistakes say it all
    mistakes: list[Notice] = field(default_factory=list)
    suspects: list[Suspect] = field(default_factory=list)
    notes: list[Notice] = field(default_factory=list)
    traceback: Sequence[SourceLocation] = ()
    example: Example | None = None
    output: str = ""
    fingerprint: str = ""  # of the code that was graded
    definition: SourceLocation | None = None
    awaits_search: bool = False  # the search for the line was put off
    override: Points | None = None  # the instructor's score

    @property
    def score(self) -> float:
        return total(check.score for check in self.checks) if self.override is None else self.override

    def limited_to(self, feedback: str) -> ExerciseResult:
        """With no more than that one of FEEDBACK_LEVELS shows."""
        if feedback == "full":
            return self
        suspects = [suspect for suspect in self.suspects if suspect.place in self.traceback]
        result = replace(self, example=None, suspects=suspects)
        if feedback != "mistakes":
            summary = self.summary if self.status in ("missing", "grader_error") else ""
            result = replace(result, summary=summary, mistakes=[], suspects=[], notes=[], traceback=(), output="")
        if feedback == "score":
            result.checks = [CheckResult("", self.score, self.max_score)]
        return result


@dataclass
class Report:
    course: str
    title: str  # what was graded
    isolation: str
    exercises: list[ExerciseResult]
    notes: list[Notice] = field(default_factory=list)
    edition: str | None = None
    override: Points | None = None  # the instructor's total
    folder: str = ""  # The paths of the student's files start from here.
    remarks: Sequence[str] = ()  # on the overrides

    @property
    def score(self) -> float:
        return total(exercise.score for exercise in self.exercises) if self.override is None else self.override

    @property
    def max_score(self) -> float:
        return total(exercise.max_score for exercise in self.exercises)

    def limited_to(self, feedback: str) -> Report:
        return replace(self, exercises=[result.limited_to(feedback) for result in self.exercises])

    def without_missing(self) -> Report:
        """For one file, which is not expected to hold the whole course. A likely misspelling stays in."""
        present = [result for result in self.exercises if result.status != "missing" or result.summary]
        if present:
            return replace(self, exercises=present)
        note = _("{file} defines none of this course's functions. `grade list` shows their names.")
        return replace(self, notes=[*self.notes, Notice("nothing_found", note.format(file=self.title))])

    @property
    def exit_code(self) -> int:
        statuses = {exercise.status for exercise in self.exercises}
        return 3 if "grader_error" in statuses else 0 if statuses == {"passed"} else 1
