"""Runs the forms in which a course writes its mistakes and its skeletons."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from typing import Any

from grader.authoring import Exercise
from grader.grading.cases import Case
from grader.grading.evaluation import evaluate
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
    return judge(exercise, case, outcome_of(exercise, function, case))


def outcome_of(exercise: Exercise, function: Callable[..., Any], case: Case) -> CallResult:
    value, error, changed = evaluate(exercise, function, case.args, notes_changes=bool(case.in_place))
    kind = type(error).__name__
    return CallResult(value, None if error is None else Raised(kind, f"{kind}: {error}", ()), changed)
