"""Arranges what is known of a failure in the order in which every report tells it: line, cause, input."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from grader.language import _
from grader.records import Cause, Example, ExerciseResult, Report, SourceLocation, Suspect
from grader.reports import wording


class MarkedLine(NamedTuple):
    place: SourceLocation
    is_to_fix: bool
    role: str
    reason: str = ""
    variable: str = ""  # This is the first value to go wrong.

    @property
    def words(self) -> str:
        return self.role + (_(" ({aside})").format(aside=self.reason) if self.reason else "")


class Block(NamedTuple):
    """A block tells of one cause, or of what is left once each cause has been told."""

    number: int | None  # A cause has a number only if there are others.
    lines: Sequence[MarkedLine]
    cause: Cause
    summary: str
    example: Example | None


def failures_first(report: Report) -> list[ExerciseResult]:
    """Return what is wrong, then what passes, then what is still to do."""
    order = ["bad", "good", "faint"]
    return sorted(report.exercises, key=lambda result: order.index(wording.status_class(result.status)))


def failures(report: Report) -> list[ExerciseResult]:
    return list(filter(wording.needs_explaining, failures_first(report)))


def blocks(result: ExerciseResult) -> list[Block]:
    causes = [cause for cause in result.causes if cause.message]
    suspects = [*result.suspects, *(Suspect(place, "", is_symptom=True) for place in result.traceback[-1:])]
    if len(causes) <= 1:
        cause = causes[0] if causes else Cause()
        return [Block(None, _lines(suspects, result), cause, result.summary, cause.example or result.example)]
    told = [
        Block(number, _lines(cause.suspects, result), cause, "", cause.example)
        for number, cause in enumerate(causes, start=1)
    ]
    shown = {suspect.place for cause in causes for suspect in cause.suspects}
    others = _lines([suspect for suspect in suspects if suspect.place not in shown], result)
    examples = [cause.example for cause in causes]
    example = None if all(examples) or result.example in examples else result.example
    if others or result.summary or example:
        told.append(Block(None, others, Cause(), result.summary, example))
    return told


def callers(result: ExerciseResult) -> list[SourceLocation]:
    """Return the lines that led to the one that raised, nearest first, less those that are shown as suspects."""
    shown = {*result.traceback[-1:], *(suspect.place for suspect in result.suspects)}
    return [place for place in dict.fromkeys(reversed(result.traceback)) if place not in shown]


def lines_to_fix(result: ExerciseResult) -> dict[SourceLocation, MarkedLine]:
    return {line.place: line for block in reversed(blocks(result)) for line in block.lines if line.is_to_fix}


def _lines(suspects: Sequence[Suspect], result: ExerciseResult) -> list[MarkedLine]:
    lines: dict[SourceLocation, MarkedLine] = {}
    symptom = _("it was here when it was stopped") if result.status == "timeout" else _("this line raised the error")
    for place, reason, is_symptom, variable in suspects:
        if is_symptom:
            line = MarkedLine(place, False, reason or symptom)
        else:
            role = _("also suspect") if any(line.is_to_fix for line in lines.values()) else _("likely line to fix")
            # Among several lines, the reader has to be told which one raised.
            if place in result.traceback[-1:] and (not reason or len({one.place for one in suspects}) > 1):
                reason = _("; ").join(dict.fromkeys(filter(None, (reason, symptom))))
            line = MarkedLine(place, True, role, reason, variable)
        lines.setdefault(place, line)
    return list(lines.values())
