"""The results of grading, as plain data. Every report is made from these alone."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any, Literal, NamedTuple

from grader.language import _

Status = Literal["passed", "failed", "error", "timeout", "todo", "missing", "grader_error", "needs_marking"]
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
    is_symptom: bool = False  # The fault showed here, as by raising, but the line to fix may be another.
    variable: str = ""  # This is the first value to go wrong, if the line binds it.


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


class Cause(NamedTuple):
    """A cause is one fault in the code, with its own lines, likeliest first, and its own example."""

    kind: str = ""  # A class is grouped by this key, so it holds none of a student's names or numbers.
    message: str = ""  # This is empty if only the line is known.
    mistake: str = ""  # This is the id of a named mistake. Without one, the message is an explanation.
    heading: str = ""  # This says to an instructor what all causes of the kind have in common.
    suspects: Sequence[Suspect] = ()
    example: Example | None = None
    drill: str = ""  # This exercise of the course `arrays` teaches what went wrong.


class ShownValue(NamedTuple):
    name: str
    shape: str  # such as "(N, C)", and empty for what has none
    text: str


class ListedLine(NamedTuple):
    """This is a line of the student's code, with what it bound when the code was watched on a public input."""

    place: SourceLocation
    indent: int = 0
    values: Sequence[ShownValue] = ()
    times: int = 0  # It ran this often.


class AnswerPart(NamedTuple):
    kind: Literal["markdown", "code", "output", "picture", "notice"]  # A notice is ours, and tells what is left out.
    text: str  # For a picture, this is a `data:` address.


class WrittenAnswer(NamedTuple):
    """This is what a person marks. A task that is done elsewhere, or an answer that was not found, has no parts."""

    prompt: str  # It is Markdown, and students see it.
    parts: Sequence[AnswerPart] = ()
    comment: str = ""  # This is the marker's.


@dataclass
class ExerciseResult:
    """This is the mark of one exercise, with all that is said about it."""

    id: str
    chapter: str
    file: str  # where the function was found
    status: Status
    max_score: Points
    checks: Sequence[CheckResult] = ()
    summary: str = ""  # what happened, unless the causes say it all
    causes: Sequence[Cause] = ()
    notes: list[Notice] = field(default_factory=list)
    traceback: Sequence[SourceLocation] = ()
    example: Example | None = None  # the smallest failing input, whatever the cause
    listing: Sequence[ListedLine] = ()
    output: str = ""
    fingerprint: str = ""  # of the code that was graded
    definition: SourceLocation | None = None
    behaviour: str = ""  # Functions that give the same wrong results on the hidden cases share it. No report shows it.
    awaits_search: bool = False  # the search for the line was put off
    awaits_explanation: bool = False  # Only the mark is known so far.
    override: Points | None = None  # the instructor's score
    written: WrittenAnswer | None = None  # Only a question that a person marks has this, whatever its status.

    @property
    def score(self) -> float:
        return total(check.score for check in self.checks) if self.override is None else self.override

    @property
    def awaits_marking(self) -> bool:
        return self.status == "needs_marking" and self.override is None

    @property
    def mistakes(self) -> list[Notice]:
        return [Notice(cause.mistake, cause.message) for cause in self.causes if cause.mistake]

    @property
    def explanation(self) -> str | None:
        """These are the causes that no named mistake gives, one on each line."""
        return "\n".join(cause.message for cause in self.causes if cause.message and not cause.mistake) or None

    @property
    def drills(self) -> list[str]:
        return list(dict.fromkeys(cause.drill for cause in self.causes if cause.drill))

    @property
    def suspects(self) -> list[Suspect]:
        """Each line comes once, and the best line of each cause comes before the second of any."""
        by_place: dict[SourceLocation, Suspect] = {}
        for equals in zip_longest(*(cause.suspects for cause in self.causes)):
            for suspect in filter(None, equals):
                by_place.setdefault(suspect.place, suspect)
        return list(by_place.values())

    @property
    def likeliest_place(self) -> SourceLocation | None:
        return next((suspect.place for suspect in self.suspects), self.definition)

    def limited_to(self, feedback: str) -> ExerciseResult:
        """Return the result with no more than that one of FEEDBACK_LEVELS shows."""
        if feedback == "full":
            return self
        # An explanation gives its line away, so it stays only if it is about a line that the traceback shows.
        causes = [
            Cause(message=cause.message, mistake=cause.mistake, drill=cause.drill)
            for cause in self.causes
            if cause.mistake or any(suspect.place in self.traceback for suspect in cause.suspects)
        ]
        causes += [Cause(suspects=[Suspect(place, "", is_symptom=True)]) for place in self.traceback[-1:]]
        result = replace(self, causes=causes, example=None, listing=())
        if feedback != "mistakes":
            summary = self.summary if self.status in ("missing", "grader_error") else ""
            result = replace(result, summary=summary, causes=(), notes=[], traceback=(), output="")
        if feedback == "score":
            result.checks = [CheckResult("", self.score, self.max_score)]
        return result


@dataclass
class Report:
    """This is all that came of one submission. Every format is made from it."""

    course: str
    title: str  # what was graded
    isolation: str
    exercises: list[ExerciseResult]
    notes: list[Notice] = field(default_factory=list)
    edition: str | None = None
    override: Points | None = None  # the total after lateness and overrides
    folder: str = ""  # The paths of the student's files start from here.
    remarks: Sequence[str] = ()  # on lateness and overrides
    hidden_until_due: Sequence[str] = ()  # Gradescope shows these exercises' results only after the due date.

    @property
    def score(self) -> float:
        return total(exercise.score for exercise in self.exercises) if self.override is None else self.override

    @property
    def max_score(self) -> float:
        return total(exercise.max_score for exercise in self.exercises)

    @property
    def automatic_max_score(self) -> float:
        """This leaves out the questions that a person marks."""
        return total(exercise.max_score for exercise in self.exercises if exercise.written is None)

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
        if "grader_error" in statuses:
            return 3
        # An answer that awaits a person leaves its writer nothing to mend.
        return 0 if statuses and statuses <= {"passed", "needs_marking"} else 1
