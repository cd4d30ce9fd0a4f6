"""This detector finds the number in the code that parts the inputs that it gets right from the longer ones."""

from __future__ import annotations

from collections.abc import Iterator

from grader.diagnosis.evidence import Evidence
from grader.diagnosis.findings import Finding
from grader.grading.axes import Axes
from grader.grading.student_function import CaseResult
from grader.grading.thresholds import numbers_in
from grader.language import _
from grader.records import Suspect

_LEAST = 16
_NEAR = 3  # If no input fails until it is this many times as long, the number may have nothing to do with it.


def length_limit(evidence: Evidence) -> Iterator[Finding]:
    if evidence.combination or not all(
        answer.case.is_extreme for answer in evidence.hidden_run.answers if answer.flaws
    ):
        return
    program, answers = evidence.public.program, evidence.public_answers
    right = [_lengths(evidence, answer) for answer in answers if not answer.flaws]
    wrong = [_lengths(evidence, answer) for answer in answers if answer.flaws]
    numbers = sorted(numbers_in(program), key=lambda found: (-found[0], *found[1:]))
    for number, path, line in numbers:
        for name in wrong[0] if wrong and number >= _LEAST else ():
            longest_right = max((lengths.get(name, 0) for lengths in right), default=0)
            shortest_wrong = min(lengths.get(name, 0) for lengths in wrong)
            if longest_right <= number <= shortest_wrong <= _NEAR * number and (place := program.place(path, line)):
                words = _(
                    "The code has a limit of {number}, and goes wrong only in the cases where {name} reaches it. "
                    "Look at what becomes of the rest, and of a last piece that is shorter or empty."
                )
                yield Finding(
                    explanation=words.format(number=f"{number:,.0f}", name=name),
                    kind="length_limit",
                    heading=_("It goes wrong past a limit of its own"),
                    suspects=[Suspect(place, _("this line sets the limit"), is_symptom=True)],
                )
                return


def _lengths(evidence: Evidence, answer: CaseResult) -> dict[str, int]:
    """Returns the length of each axis, and each argument that is a count."""
    named = zip(evidence.exercise.takes, answer.case.args, strict=True)
    return Axes(evidence.exercise).sizes(answer.case.args) | {name: arg for name, arg in named if type(arg) is int}
