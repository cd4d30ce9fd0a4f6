"""Says what a detector can find, and merges findings into a result."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from grader.records import Cause, Example, ExerciseResult, ListedLine, Notice, SourceLocation, Suspect


class Finding(NamedTuple):
    """A finding is one thing that a detector has to say, with the lines and the example that go with it.

    One with a `mistake` or an `explanation` is a cause. One with neither adds its lines and its example to the cause
    of the same `kind`, so that one detector can name a mistake and another can find its line.
    """

    mistake: Notice | None = None
    explanation: str = ""  # This says why the code is wrong. It never merely repeats an exception or an input.
    kind: str = ""  # See Cause.kind. That of a mistake is its id, unless one is given.
    heading: str = ""  # See Cause.heading.
    drill: str = ""  # See Cause.drill. Only a detector that knows better than drills.py sets it.
    suspects: Sequence[Suspect] = ()
    example: Example | None = None
    note: Notice | None = None  # A note costs nothing.
    summary: str = ""  # This says what happened, on lines of its own.
    clue: str = ""  # This sentence narrows the search. The clues make one paragraph, below the summaries.
    traceback: Sequence[SourceLocation] = ()
    listing: Sequence[ListedLine] = ()
    output: str = ""
    behaviour: str = ""
    awaits_search: bool = False


def merge(result: ExerciseResult, findings: Sequence[Finding]) -> ExerciseResult:
    """Return the result with the findings, in their order. Where a result has room for one, the first is kept."""
    paragraphs = [finding.summary for finding in findings]
    paragraphs.append(" ".join(finding.clue for finding in findings if finding.clue))
    return replace(
        result,
        causes=_causes(findings),
        notes=[finding.note for finding in findings if finding.note],
        summary="\n".join(filter(None, paragraphs)),
        traceback=next((finding.traceback for finding in findings if finding.traceback), ()),
        example=next((finding.example for finding in findings if finding.example), None),
        listing=next((finding.listing for finding in findings if finding.listing), ()),
        output=next((finding.output for finding in findings if finding.output), ""),
        behaviour="".join(finding.behaviour for finding in findings),
        awaits_search=any(finding.awaits_search for finding in findings),
    )


def _causes(findings: Sequence[Finding]) -> list[Cause]:
    """Return the causes that have words, then the lines that belong to none of them, with mere symptoms last."""
    every = [_as_cause(finding) for finding in findings]
    causes = [cause for cause in every if cause.message]
    loose = []
    for extra in (cause for cause in every if not cause.message):
        position = next((at for at, cause in enumerate(causes) if extra.kind and cause.kind == extra.kind), None)
        if position is not None:
            cause = causes[position]
            suspects = [*cause.suspects, *extra.suspects]
            causes[position] = cause._replace(suspects=suspects, example=cause.example or extra.example)
        elif extra.suspects:
            loose.append(extra)
    for extra in sorted(loose, key=lambda cause: cause.suspects[0].is_symptom):
        shown = {suspect.place for cause in causes for suspect in cause.suspects}
        if suspects := [suspect for suspect in extra.suspects if suspect.place not in shown]:
            causes.append(extra._replace(suspects=suspects))
    return causes


def _as_cause(finding: Finding) -> Cause:
    id, message = finding.mistake or ("", finding.explanation)
    return Cause(finding.kind or id, message, id, finding.heading, finding.suspects, finding.example, finding.drill)
