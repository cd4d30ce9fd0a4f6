"""Runs the detectors on the evidence."""

from __future__ import annotations

from collections.abc import Iterator

from grader.diagnosis import broken_rules, notes
from grader.diagnosis.evidence import Evidence
from grader.diagnosis.findings import Finding

# These have something to say of right code too, so they give way to nothing.
_FOR_ANY_CODE = (
    notes.convention,
    notes.carried_fault,
    notes.printed_output,
    broken_rules.broken_rules,
    notes.fragilities,
)


def diagnose(evidence: Evidence) -> Iterator[Finding]:
    if evidence.hidden_run.stop or evidence.has_wrong_answers:
        from grader.diagnosis import behaviour, table  # Right code never needs these, which are slow to import.

        yield from behaviour.behaviour(evidence)
        yield from table.run(table.DETECTORS, evidence)
    for detector in _FOR_ANY_CODE:
        yield from detector(evidence)
    if evidence.hidden_run.status != "passed":
        from grader.diagnosis import listing

        yield from listing.listing(evidence)
