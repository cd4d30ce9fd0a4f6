"""Groups a class's students by what went wrong, so that the instructor knows what to teach again, and to whom."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from grader.classroom.marks import StudentMark
from grader.language import _, listed
from grader.records import Cause, ExerciseResult, Report

# These name the form of a wrong result, which unrelated slips can share.
_GENERIC_IDS = ("result_", "term_factor")
_HELPER_FAILS = "helper_fails"
_MAX_HEADING = 200
_VARIABLE_OR_SPACE = r"(?<![.\w])[^\W\d]\w*|\s"
_TO_THE_INSTRUCTOR = {
    r"^It\b": "The code",
    "^Your": "Their",
    r"^You\b": "They",
    r"\byour\b": "their",
    r"\byou\b": "they",
}
_TO_THE_INSTRUCTOR |= {"^an ": "An ", r"^The (\w+) an expression": r"One \1", "^它": "代码", "你": "学生"}


class _Fault(NamedTuple):
    """A fault is one thing that one student got wrong. Students whose faults have one key share a lesson."""

    key: tuple[str, ...]
    causes: Sequence[Cause]
    heading: str  # This is empty if the cause is unknown.
    fallback: str  # This is true of every fault with the key.


class CodeSample(NamedTuple):
    mark: StudentMark
    result: ExerciseResult  # It holds only the causes that the lesson is about.

    @property
    def slips(self) -> list[tuple[str, ...]]:
        """Each explanation is known by its kind and by the form of its line. Another cause gives ()."""
        return [
            (self.result.id, cause.kind, re.sub(_VARIABLE_OR_SPACE, "", cause.suspects[0].place.code))
            if cause.suspects and not cause.mistake
            else ()
            for cause in self.result.causes
            if cause.message
        ]

    @property
    def merit(self) -> tuple[bool, bool, int]:
        """The best one to show has a cause and a line, and is short."""
        has_words = any(cause.message for cause in self.result.causes)
        return bool(self.result.suspects), has_words, -len(self.result.listing)


@dataclass
class Lesson:
    sample: CodeSample
    fallback: str
    is_one_fault: bool = False  # Some student in it has nothing else wrong in that function.
    headings: set[str] = field(default_factory=set)
    exercises: dict[str, None] = field(default_factory=dict)
    students: dict[str, tuple[StudentMark, str]] = field(default_factory=dict)  # Each comes with an exercise.

    @property
    def is_shared(self) -> bool:
        return len(self.students) > 1

    @property
    def subject(self) -> str:
        """These are the exercises, and the id of a mistake that has one."""
        ids = listed(mistake.id for mistake in self.sample.result.mistakes if not mistake.id.startswith(_GENERIC_IDS))
        return listed(self.exercises) + (_(" ({aside})").format(aside=ids) if ids else "")

    @property
    def heading(self) -> str:
        """A cause heads the lesson only if no student in it was given another."""
        return next(iter(self.headings)) if len(self.headings) == 1 else self.fallback


class Lessons:
    """Takes one student at a time, since a large class's results would not fit in memory."""

    def __init__(self) -> None:
        self._by_key: dict[tuple[str, ...], Lesson] = {}
        self._by_slip: dict[tuple[str, ...], Lesson] = {}  # These are the lessons of functions with just one fault.

    def add(self, mark: StudentMark, report: Report) -> None:
        wrong = [
            result
            for result in report.exercises
            if result.status in ("failed", "error", "timeout") and not result.written
        ]
        wrong = [result for result in wrong if not result.awaits_explanation]
        # Where a helper is to blame, its own fault is the lesson, unless that is not being graded.
        own = [result for result in wrong if all(mistake.id != _HELPER_FAILS for mistake in result.mistakes)]
        for result in own or wrong:
            for fault in _faults(result):
                sample = CodeSample(mark, _only_the_code(result, fault.causes))
                lesson = self._by_key.setdefault(fault.key, Lesson(sample, fault.fallback))
                lesson.sample = max(lesson.sample, sample, key=lambda one: one.merit)
                lesson.headings.update(filter(None, [fault.heading]))
                lesson.exercises[result.id] = None
                lesson.students.setdefault(mark.page, (mark, result.id))
                if sum(bool(cause.message) for cause in result.causes) == 1:
                    self._by_slip.update(dict.fromkeys(filter(None, sample.slips), lesson))
                    lesson.is_one_fault = True

    def commonest_first(self) -> list[Lesson]:
        """One slip that spoils several exercises for the same students, as a bad import does, is one lesson."""
        merged: dict[object, Lesson] = {}
        for key, lesson in self._by_key.items():
            if not lesson.is_one_fault and self._share_out(lesson):
                continue
            raised_at = lesson.sample.result.traceback[-1:]
            same = (lesson.heading, *raised_at, *lesson.students) if raised_at else key
            merged.setdefault(same, lesson).exercises.update(lesson.exercises)
        return sorted(merged.values(), key=lambda lesson: (-len(lesson.students), not lesson.headings, lesson.heading))

    def _share_out(self, lesson: Lesson) -> bool:
        """A second fault changes the results, so students with two join those who wrote the same faulty line.

        Tells whether that placed every fault of theirs.
        """
        others = [self._by_slip.get(slip) for slip in lesson.sample.slips]
        for other in filter(None, others):
            other.students |= lesson.students
        return bool(others) and all(others)


def _faults(result: ExerciseResult) -> Iterator[_Fault]:
    """Yield a fault for each cause that is known exactly, and one for whatever else the function does wrong."""
    has_crashed = result.status != "failed"
    symptom = result.summary.split("\n")[0][:_MAX_HEADING] if has_crashed else ""
    others, is_all_told = [], False
    for cause in result.causes:
        heading = _heading_of(cause)
        if cause.mistake and not cause.mistake.startswith(_GENERIC_IDS):
            yield _Fault((cause.mistake, cause.message), [cause], heading, cause.mistake)
            is_all_told |= not result.behaviour or cause.mistake == _HELPER_FAILS
        elif has_crashed and cause.heading:
            yield _Fault((result.id, cause.kind, symptom.partition(":")[0]), [cause], heading, heading)
            is_all_told = True
        else:
            others.append(cause)
    if is_all_told:
        return
    heading = _("; ").join(dict.fromkeys(filter(None, map(_heading_of, others))))
    part = result.example.part if result.example else _("the result")
    unknown = _("The code gets {part} wrong, in a way that has no name").format(part=part)
    yield _Fault((result.id, result.behaviour, symptom), others, heading, symptom or unknown)


def _heading_of(cause: Cause) -> str:
    """A mistake's first sentence says what the code does. The rest is advice to the student."""
    words = cause.heading or (cause.message if cause.mistake else "")
    words = words.replace("`...`", _("an expression"))  # A heading has this where a message quotes the code.
    heading = re.split(r"\.\s|\.$|。", words)[0]
    for pattern, replacement in _TO_THE_INSTRUCTOR.items():
        heading = re.sub(pattern, replacement, heading)
    return heading


def _only_the_code(result: ExerciseResult, causes: Sequence[Cause]) -> ExerciseResult:
    listing = [line._replace(values=()) for line in result.listing]
    causes = [cause._replace(example=None) for cause in causes]
    return replace(result, causes=causes, listing=listing, output="")
