"""Turns a marking into what the student reads.

From the hidden run it takes only which checks failed and which known behaviour fits. All text and numbers come
from a second worker, which has seen nothing but public input.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from grader.authoring import Course
from grader.diagnosis import catalogue, clues, conduct, crashes, examples, helpers, terms
from grader.diagnosis.locate import locate
from grader.grading.cases import PUBLIC_SEED, cases_for
from grader.grading.marking import Marking
from grader.grading.subject import Answer, Subject
from grader.language import _
from grader.records import ExerciseResult, Finding


def explain(
    result: ExerciseResult, markings: Sequence[Marking], public: Subject, hidden: Subject, course: Course
) -> None:
    """Fill in the result. `markings` tie for the best score under different conventions."""
    marking, theory = _likeliest(markings)
    exercise = marking.exercise
    public, hidden = public._replace(exercise=exercise), hidden._replace(exercise=exercise)
    if marking.stop:
        crashes.explain_stop(result, marking.stop, public)
        return
    if exercise.convention and (len(markings) == 1 or theory):
        result.notes.append(Finding("convention", _(exercise.convention)))
    result.mistakes += _named(theory)
    is_wrong = any(answer.flaws for answer in marking.answers)
    if is_wrong or any(answer.outcome.output for answer in marking.answers):
        cases = cases_for(exercise, PUBLIC_SEED).all
        answers, _stop = public.answer(cases if is_wrong else cases[:3])
        result.output = next((answer.outcome.output for answer in answers if answer.outcome.output), "")
        failure = examples.smallest_failure(public, answers, theory) if is_wrong else None
        if failure:
            _explain_failure(result, failure, answers, marking, public, hidden, course)
        elif is_wrong and not theory:
            result.summary = _("It fails only on hidden inputs, so there is no example to show. The cause is unknown.")
    conduct.explain_rules(result, marking, public)


def _likeliest(markings: Sequence[Marking]) -> tuple[Marking, catalogue.Theory | None]:
    named = [(m, theory) for m in markings if (theory := catalogue.identify(m.exercise, m.answers))]
    return min(named, key=lambda pair: len(pair[1].mistakes)) if named else (min(markings, key=_distance), None)


def _distance(marking: Marking) -> float:
    """How far off the numbers are. Under the convention that the code follows, only its slip is left."""
    gaps = [
        np.abs(np.asarray(answer.parts[part]) - answer.case.expected[part]).max()
        for answer in marking.answers
        for part, flaw in answer.flaws.items()
        if flaw == "value"
    ]
    return float(np.log1p(gaps).sum())


def _named(theory: catalogue.Theory | None) -> list[Finding]:
    return [Finding(mistake.id, _(mistake.message)) for mistake in theory.mistakes] if theory else []


def _explain_failure(
    result: ExerciseResult,
    failure: Answer,
    answers: Sequence[Answer],
    marking: Marking,
    public: Subject,
    hidden: Subject,
    course: Course,
) -> None:
    result.output = failure.outcome.output or result.output
    raised = failure.outcome.raised
    if raised:
        crashes.explain_raised(result, raised, public.program, course.packages)
    is_plain_to_see = raised is not None and raised.kind in crashes.WHATEVER_THE_INPUT
    if not is_plain_to_see:
        result.example = examples.example_of(public.exercise, failure)
    if blamed := helpers.blame(public, failure, course):
        result.mistakes.insert(0, blamed[0])
        result.suspects = result.suspects or [blamed[1]]
    if result.mistakes or is_plain_to_see:
        return

    observations = _relate(result, answers, marking)
    only_crashes = all(answer.outcome.raised for answer in answers if answer.flaws)
    location = locate(public, answers, hidden, [answer.case for answer in marking.answers])
    if location:
        result.mistakes += [] if result.mistakes else _named(location.remaining)
        crash = [
            suspect for suspect in result.suspects if only_crashes and suspect.place not in dict(location.suspects)
        ]
        result.suspects = crash + location.suspects
    elif not result.mistakes and not raised:
        observations.insert(0, _("The cause is unknown: no known mistake or small edit explains every case."))
        wrong_parts = {part for answer in (*answers, *marking.answers) for part in answer.flaws}
        observations.append(clues.which_is_to_blame(public, answers, wrong_parts) or "")
    if not result.mistakes:
        observations.append(clues.right_for_some_shapes(public.exercise, [*answers, *marking.answers]) or "")
        result.summary = "\n".join(filter(None, (result.summary, " ".join(filter(None, observations)))))


def _relate(result: ExerciseResult, answers: Sequence[Answer], marking: Marking) -> list[str]:
    """Name relations to the right result if they cover all that is wrong. If not, return them as observations."""
    exercise, everything = marking.exercise, [*answers, *marking.answers]
    if whole := terms.whole_result(exercise, everything):
        result.mistakes.append(whole)
        return []
    wrong_parts = dict.fromkeys(part for answer in everything for part in answer.flaws)
    found = list(filter(None, (terms.relation(exercise, part, answers, marking.answers) for part in wrong_parts)))
    if len(found) < len(wrong_parts):
        return [finding.message for finding in found]
    result.mistakes += found
    return []
