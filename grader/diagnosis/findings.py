"""Says what a detector can find, and merges findings into a result."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from grader.records import Example, ExerciseResult, Notice, SourceLocation, Suspect


class Finding(NamedTuple):
    """A finding is one thing that a detector has to say, with the lines and the example that go with it."""

    mistake: Notice | None = None
    note: Notice | None = None  # A note costs nothing.
    summary: str = ""  # This says what happened, on lines of its own.
    clue: str = ""  # This sentence narrows the search. The clues make one paragraph, below the summaries.
    suspects: Sequence[Suspect] = ()
    traceback: Sequence[SourceLocation] = ()
    example: Example | None = None
    output: str = ""
    awaits_search: bool = False


def merge(result: ExerciseResult, findings: Sequence[Finding]) -> ExerciseResult:
    """Return the result with the findings, in their order. Where a result has room for one, the first is kept."""
    paragraphs = [finding.summary for finding in findings]
    paragraphs.append(" ".join(finding.clue for finding in findings if finding.clue))
    return replace(
        result,
        mistakes=[finding.mistake for finding in findings if finding.mistake],
        notes=[finding.note for finding in findings if finding.note],
        summary="\n".join(filter(None, paragraphs)),
        suspects=[suspect for finding in findings for suspect in finding.suspects],
        traceback=next((finding.traceback for finding in findings if finding.traceback), ()),
        example=next((finding.example for finding in findings if finding.example), None),
        output=next((finding.output for finding in findings if finding.output), ""),
        awaits_search=any(finding.awaits_search for finding in findings),
    )
