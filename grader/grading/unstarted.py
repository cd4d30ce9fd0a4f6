"""Tells code that nobody has worked on from code that is wrong."""

from __future__ import annotations

import numpy as np

from grader.grading.compare import flaw
from grader.grading.forms import answer_of, as_function
from grader.grading.hidden_run import HiddenRun
from grader.grading.student_function import CaseResult
from grader.submissions.program import Program


def is_untouched(hidden_run: HiddenRun, program: Program) -> bool:
    exercise, answers = hidden_run.exercise, hidden_run.answers
    if hidden_run.status not in ("todo", "failed"):
        return False
    if program.computes_nothing:
        return hidden_run.status == "todo" or all(_is_blank(answer.outcome.value) for answer in answers)
    skeletons = [as_function(exercise, form) for form in exercise.skeletons]
    return any(all(_same(answer_of(exercise, skeleton, a.case), a) for a in answers) for skeleton in skeletons)


def _is_blank(value: object) -> bool:
    if isinstance(value, dict):  # from a driver, which puts the student's result first
        return _is_blank(next(iter(value.values()), None))
    if isinstance(value, list):
        return all(map(_is_blank, value))
    return value is None or (isinstance(value, int | float | np.ndarray) and not np.any(value))


def _same(skeleton: CaseResult, answer: CaseResult) -> bool:
    if skeleton.outcome.raised or answer.outcome.raised:
        return False
    return all(
        answer.parts.get(name) is None if part is None else not flaw(answer.parts.get(name), part)
        for name, part in skeleton.parts.items()
    )
