"""Turns a marking into what the student reads.

From the hidden run it takes only which checks failed and which known behaviour fits. All text and numbers come
from a second worker, which has seen nothing but public input.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from grader.authoring import Course
from grader.diagnosis import catalogue, conduct
from grader.grading.cases import PUBLIC_SEED, cases_for
from grader.grading.marking import Marking
from grader.grading.subject import Subject
from grader.language import _
from grader.records import ExerciseResult, Finding


def explain(
    result: ExerciseResult,
    markings: Sequence[Marking],
    public: Subject,
    hidden: Subject,
    course: Course,
    find_lines: bool,
) -> None:
    """Fill in the result. `markings` tie for the best score under different conventions."""
    named = [(m, theory) for m in markings if (theory := catalogue.identify(m.exercise, m.answers))]
    named = [pair for pair in named if len(pair[1].mistakes) == min(len(theory.mistakes) for _m, theory in named)]
    marking, theory = named[0] if named else (min(markings, key=_distance), None)
    exercise = marking.exercise
    public, hidden = public._replace(exercise=exercise), hidden._replace(exercise=exercise)
    if exercise.convention and not marking.stop and 1 in (len(markings), len(named)):
        result.notes.append(Finding("convention", _(exercise.convention)))
    if marking.stop or any(answer.flaws for answer in marking.answers):
        from grader.diagnosis.failures import Inquiry  # the larger part of diagnosis, which right code never needs

        Inquiry(result, marking, public, hidden, course, find_lines).conduct(theory)
    elif any(answer.outcome.output for answer in marking.answers):
        answers, _stop = public.answer(cases_for(exercise, PUBLIC_SEED).all)
        result.output = next((answer.outcome.output for answer in answers if answer.outcome.output), "")
    if not marking.stop:
        conduct.explain_rules(result, marking, public)


def _distance(marking: Marking) -> float:
    """How far off the numbers are. Under the convention that the code follows, only its slip is left."""
    gaps = [
        np.abs(np.asarray(answer.parts[part]) - answer.case.expected[part]).max()
        for answer in marking.answers
        for part, flaw in answer.flaws.items()
        if flaw == "value"
    ]
    return float(np.log1p(gaps).sum())
