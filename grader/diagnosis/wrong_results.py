"""These detectors go by what the function returned, and never look at its code."""

from __future__ import annotations

from collections.abc import Iterator

from grader.diagnosis import clues, result_relations
from grader.diagnosis.evidence import Evidence
from grader.diagnosis.example_layout import example_of
from grader.diagnosis.findings import Finding
from grader.grading.student_function import CaseResult
from grader.language import _
from grader.records import Notice


def example(evidence: Evidence) -> Iterator[Finding]:
    if evidence.failure:
        yield Finding(example=example_of(evidence.public, evidence.failure))


def no_example(evidence: Evidence) -> Iterator[Finding]:
    if not evidence.failure:
        message = _("It fails only on hidden inputs, so there is no example to show. The cause is unknown.")
        yield Finding(summary=message)


def known_mistakes(evidence: Evidence) -> Iterator[Finding]:
    if evidence.combination:
        for mistake in evidence.combination.mistakes:
            yield Finding(mistake=Notice(mistake.id, _(mistake.message)))


def relations(evidence: Evidence) -> Iterator[Finding]:
    """Name the relations to the right result as mistakes, if they cover all that is wrong."""
    found = evidence.shared(_relations)
    if all(found):
        yield from (Finding(mistake=relation) for relation in found)


def partial_relations(evidence: Evidence) -> Iterator[Finding]:
    yield from (Finding(clue=relation.message) for relation in evidence.shared(_relations) if relation)


def unknown_cause(evidence: Evidence) -> Iterator[Finding]:
    yield Finding(clue=_("The cause is unknown: nothing that was tried explains every case."))


def loss_or_gradient(evidence: Evidence) -> Iterator[Finding]:
    wrong_parts = {part for answer in _every_answer(evidence) for part in answer.flaws}
    if clue := clues.which_is_to_blame(evidence.public, evidence.public_answers, wrong_parts):
        yield Finding(clue=clue)


def some_shapes(evidence: Evidence) -> Iterator[Finding]:
    if clue := clues.right_for_some_shapes(evidence.exercise, _every_answer(evidence)):
        yield Finding(clue=clue)


def only_extremes(evidence: Evidence) -> Iterator[Finding]:
    """Say what kind of shortcut to look for. A case counts as extreme here only if every ordinary one is right."""
    failing = [answer.case for answer in evidence.hidden_run.answers if answer.flaws]
    if not any(case.is_extreme for case in failing):
        return
    if all(case.among for case in failing):
        clue = _("It can go wrong when it is called several times. Look for anything that is kept between calls.")
    elif all(case.is_long for case in failing):
        clue = _("It is right on short inputs. Look for a chunk, a cap, a narrow integer type or a partial sort.")
    else:
        clue = _(
            "It is right on ordinary inputs. Look for rounding, an epsilon, a bound, an early stop, a narrow type, "
            "a special case, something kept between calls, or a reliance on how an array lies in memory."
        )
    yield Finding(clue=clue)


def _relations(evidence: Evidence) -> list[Notice | None]:
    """Return a relation for the whole result, or else one for each wrong part, with None where none holds."""
    exercise, public, hidden = evidence.exercise, evidence.public_answers, evidence.hidden_run.answers
    if whole := result_relations.whole_result(exercise, [*public, *hidden]):
        return [whole]
    wrong_parts = dict.fromkeys(part for answer in (*public, *hidden) for part in answer.flaws)
    return [result_relations.relation(exercise, part, public, hidden) for part in wrong_parts]


def _every_answer(evidence: Evidence) -> list[CaseResult]:
    answers = [*evidence.public_answers, *evidence.hidden_run.answers]
    return [*answers, evidence.failure] if evidence.failure else answers
