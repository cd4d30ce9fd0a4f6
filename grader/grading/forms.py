"""Runs the forms in which a course writes its mistakes and its skeletons."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from typing import Any

from grader.authoring import Exercise
from grader.grading.cases import Case
from grader.grading.compare import evaluate
from grader.grading.student_function import CaseResult, judge
from grader.sandbox.messages import CallResult, Raised


def as_function(exercise: Exercise, form: Callable[..., Any] | Mapping[str, Any]) -> Callable[..., Any]:
    if callable(form):
        return form
    if exercise.model is None:
        raise TypeError(f"{exercise.id} needs a model, since one of its mistakes sets {', '.join(form)}")
    return functools.partial(exercise.model, **form)


def answer_of(exercise: Exercise, function: Callable[..., Any], case: Case) -> CaseResult:
    """Judge one of the course's own functions as if a student had written it."""
    try:
        outcome = CallResult(evaluate(exercise, function, case.args))
    except Exception as error:
        outcome = CallResult(None, Raised(type(error).__name__, "", ()))
    return judge(exercise, case, outcome)
