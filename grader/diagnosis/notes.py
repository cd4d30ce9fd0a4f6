"""These detectors find what is worth saying but costs nothing."""

from __future__ import annotations

from collections.abc import Iterator

from grader.diagnosis.evidence import Evidence
from grader.diagnosis.findings import Finding
from grader.language import _
from grader.records import Notice


def convention(evidence: Evidence) -> Iterator[Finding]:
    if evidence.exercise.convention and evidence.is_convention_clear and not evidence.hidden_run.stop:
        yield Finding(note=Notice("convention", _(evidence.exercise.convention)))


def carried_fault(evidence: Evidence) -> Iterator[Finding]:
    rule, carried = evidence.exercise.follow_through, evidence.hidden_run.carried
    if rule and carried == "excused":
        message = _("Your {earlier} goes wrong, and that is not charged again here. Once it works, grade this anew.")
        yield Finding(note=Notice("follows_through", message.format(earlier=rule.earlier.id)))
    if rule and carried == "waiting":
        message = _("It cannot be graded until your {earlier} works. Get that to pass first.")
        yield Finding(summary=message.format(earlier=rule.earlier.id))


def printed_output(evidence: Evidence) -> Iterator[Finding]:
    """Show what wrong code printed on its example, and what right code printed on a public case."""
    if evidence.failure:
        yield Finding(output=evidence.failure.outcome.output)
    elif not evidence.has_wrong_answers and any(answer.outcome.output for answer in evidence.hidden_run.answers):
        yield from (Finding(output=answer.outcome.output) for answer in evidence.public_answers)


def fragilities(evidence: Evidence) -> Iterator[Finding]:
    if evidence.hidden_run.status == "passed":
        for fragility in evidence.hidden_run.fragilities:
            yield Finding(note=Notice(fragility.id, _(fragility.message)))
