"""Tells when the fault is in another exercise's function, which this one calls."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.authoring import Course, Exercise
from grader.diagnosis.axes import Axes
from grader.grading.cases import PUBLIC_SEED, cases_for, solve_if_valid
from grader.grading.student_function import CaseResult, StudentFunction, judge
from grader.language import _
from grader.records import Finding, Suspect
from grader.sandbox.messages import Call, CallResult

_MAX_NUMBERS = 5_000  # these arguments come from the worker, and the reference runs on them in the host


def blame(public: StudentFunction, failure: CaseResult, course: Course) -> tuple[Finding, Suspect] | None:
    theirs = public.program.defined_names() - {public.program.name}
    helpers = {exercise.id: exercise for exercise in course.exercises if exercise.id in theirs}
    if not helpers:
        return None
    run = public.run([Call(failure.case.args, "helpers")], helpers=frozenset(helpers))
    for name, args, result in _calls(run.outcomes[0].watched if run.outcomes else None):
        if name in helpers and _went_wrong(helpers[name], args, result, public):
            place = public.program.helper(name).place_of_definition
            if place:
                message = _("It calls your {helper}, and that is what goes wrong. Get {helper} to pass first.")
                return Finding("helper_fails", message.format(helper=name)), Suspect(place, _("start here"))
    return None


def _calls(watched: Any) -> Iterator[tuple[str, list[Any], Any]]:
    """Inner calls end first, so the deepest cause comes first."""
    for entry in watched if isinstance(watched, list) else ():
        match entry:
            case [str(name), list(args), result]:
                yield name, args, result


def _went_wrong(helper: Exercise, args: list[Any], result: Any, public: StudentFunction) -> bool:
    if helper.driver or helper.observe:
        # A generator or a callable does not come back from the worker, so try the helper on its own cases.
        student = public._replace(exercise=helper, program=public.program.helper(helper.id))
        answers, _stop = student.answer(cases_for(helper, PUBLIC_SEED).all)
        return any(answer.flaws for answer in answers)
    if len(args) != len(helper.takes) or not all(map(_is_as_declared, args, Axes(helper).names)):
        return False
    case = solve_if_valid(helper, tuple(args))
    return bool(case and judge(helper, case, CallResult(result, None, (), "", None)).flaws)


def _is_as_declared(arg: Any, axes: list[str]) -> bool:
    if isinstance(arg, np.ndarray):
        are_labels_small = arg.dtype.kind == "f" or np.abs(arg).max(initial=0) <= _MAX_NUMBERS
        return bool(arg.ndim == len(axes) and 0 < arg.size <= _MAX_NUMBERS and are_labels_small)
    return not axes and (isinstance(arg, float | str) or (isinstance(arg, int) and 0 <= arg <= _MAX_NUMBERS))
