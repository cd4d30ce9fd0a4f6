"""Turns a marking into what the student reads.

From the hidden run it takes only which checks failed and which known behaviour fits. All text and numbers come
from a second worker, which has seen nothing but public input.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from grader.authoring import Course
from grader.diagnosis import broken_rules, catalogue
from grader.grading.cases import PUBLIC_SEED, cases_for
from grader.grading.hidden_run import HiddenRun
from grader.grading.student_function import StudentFunction
from grader.language import _
from grader.records import ExerciseResult, Finding


def explain(
    result: ExerciseResult,
    hidden_runs: Sequence[HiddenRun],
    public: StudentFunction,
    hidden: StudentFunction,
    course: Course,
    find_lines: bool,
) -> None:
    """Fill in the result. `hidden_runs` tie for the best score under different conventions."""
    named = [(m, combination) for m in hidden_runs if (combination := catalogue.identify(m.exercise, m.answers))]
    named = [
        pair for pair in named if len(pair[1].mistakes) == min(len(combination.mistakes) for _m, combination in named)
    ]
    hidden_run, combination = named[0] if named else (min(hidden_runs, key=_distance), None)
    exercise = hidden_run.exercise
    public, hidden = public._replace(exercise=exercise), hidden._replace(exercise=exercise)
    if exercise.convention and not hidden_run.stop and 1 in (len(hidden_runs), len(named)):
        result.notes.append(Finding("convention", _(exercise.convention)))
    if hidden_run.stop or any(answer.flaws for answer in hidden_run.answers):
        from grader.diagnosis.failures import Inquiry  # the larger part of diagnosis, which right code never needs

        Inquiry(result, hidden_run, public, hidden, course, find_lines).conduct(combination)
    elif any(answer.outcome.output for answer in hidden_run.answers):
        answers, _stop = public.answer(cases_for(exercise, PUBLIC_SEED).all)
        result.output = next((answer.outcome.output for answer in answers if answer.outcome.output), "")
    if not hidden_run.stop:
        broken_rules.explain_rules(result, hidden_run, public)


def _distance(hidden_run: HiddenRun) -> float:
    """How far off the numbers are. Under the convention that the code follows, only its slip is left."""
    gaps = [
        np.abs(np.asarray(answer.parts[part]) - answer.case.expected[part]).max()
        for answer in hidden_run.answers
        for part, flaw in answer.flaws.items()
        if flaw == "value"
    ]
    return float(np.log1p(gaps).sum())
