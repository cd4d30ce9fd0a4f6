"""These detectors go by what the function returned, and never look at its code."""

from __future__ import annotations

from collections.abc import Iterator

from grader.authoring import Mistake
from grader.diagnosis import clues, examples, result_relations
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
    if not evidence.failure and not evidence.combination:
        message = _("It fails only on hidden inputs, so there is no example to show. The cause is unknown.")
        yield Finding(summary=message)


def one_mistake(evidence: Evidence) -> Iterator[Finding]:
    if evidence.combination and not evidence.combination.steps:
        yield from map(named, evidence.combination.mistakes)


def several_mistakes(evidence: Evidence) -> Iterator[Finding]:
    """Several can add up to the behaviour of one other slip, so these give way to a single change that mends all."""
    if evidence.combination and evidence.combination.steps:
        yield from map(named, evidence.combination.mistakes)


def named(mistake: Mistake) -> Finding:
    return Finding(mistake=Notice(mistake.id, _(mistake.message)))


def own_examples(evidence: Evidence) -> Iterator[Finding]:
    """Give each of several known mistakes an input that shows it, and if possible no other."""
    combination = evidence.combination
    if combination and (combination.steps or combination.unexplained):
        for mistake in combination.mistakes:
            if answer := examples.failure_by(evidence.public, combination, mistake):
                yield Finding(kind=mistake.id, example=example_of(evidence.public, answer))


def relations(evidence: Evidence) -> Iterator[Finding]:
    """Name each relation to the right result as a mistake."""
    yield from dict.fromkeys(evidence.shared(relations_by_part).values())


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
    if all(case.is_long for case in failing):
        clue = _("It is right on short inputs. Look for a chunk, a cap, a narrow integer type or a partial sort.")
    else:
        clue = _(
            "It is right on ordinary inputs. Look for rounding, an epsilon, a bound, an early stop, a narrow type, "
            "a special case, something kept between calls, or a reliance on how an array lies in memory."
        )
    yield Finding(clue=clue)


def relations_by_part(evidence: Evidence) -> dict[str, Finding]:
    """Return the relation of each wrong part that has one. One for the whole result stands for all of them."""
    exercise, public, hidden = evidence.exercise, evidence.public_answers, evidence.hidden_run.answers
    parts = list(dict.fromkeys(part for answer in (*public, *hidden) for part in answer.flaws))
    if evidence.combination:
        parts = [part for part in parts if part in evidence.combination.unexplained]
    whole = result_relations.whole_result(exercise, [*public, *hidden]) if parts else None
    found = {}
    for part in parts:
        if relation := whole or result_relations.relation(exercise, part, public, hidden):
            found[part] = Finding(mistake=relation, kind=relation.id if whole else f"{relation.id}:{part}")
    return found


def _every_answer(evidence: Evidence) -> list[CaseResult]:
    answers = [*evidence.public_answers, *evidence.hidden_run.answers]
    return [*answers, evidence.failure] if evidence.failure else answers
