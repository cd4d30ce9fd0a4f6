"""These detectors tell when the fault is in another exercise's function, which this one calls."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from grader.authoring import Exercise
from grader.diagnosis.evidence import Evidence
from grader.diagnosis.findings import Finding
from grader.grading.axes import names_in
from grader.grading.cases import PUBLIC_SEED, cases_for, solve_if_valid, without_extremes
from grader.grading.student_function import StudentFunction, judge
from grader.language import _
from grader.records import Notice, Suspect
from grader.sandbox.messages import Call, CallResult
from grader.submissions.program import Program

_MAX_NUMBERS = 5_000  # These arguments come from the worker, and the reference runs on them in the host.


def failing_helper(evidence: Evidence) -> Iterator[Finding]:
    if helper := evidence.shared(_first_failing_helper):
        message = _("It calls your {helper}, and that is what goes wrong. Get {helper} to pass first.")
        yield Finding(mistake=Notice("helper_fails", message.format(helper=helper.name)))


def failing_earlier_function(evidence: Evidence) -> Iterator[Finding]:
    rule = evidence.exercise.follow_through
    if rule and evidence.hidden_run.carried == "doubtful" and not evidence.combination and not evidence.raised:
        message = _("It works from what your {earlier} gives, and that is wrong. Get {earlier} to pass first.")
        yield Finding(mistake=Notice("helper_fails", message.format(earlier=rule.earlier.id)))


def helper_line(evidence: Evidence) -> Iterator[Finding]:
    helper = evidence.shared(_first_failing_helper)
    if helper and helper.place_of_definition:
        yield Finding(kind="helper_fails", suspects=[Suspect(helper.place_of_definition, _("start here"))])


def _first_failing_helper(evidence: Evidence) -> Program | None:
    """Inner calls end first, so the first to go wrong is the deepest cause."""
    public = evidence.public
    theirs = public.program.defined_names() - {public.program.name}
    helpers = {exercise.id: exercise for exercise in evidence.course.exercises if exercise.id in theirs}
    if not helpers or not evidence.failure:
        return None
    # The smallest input may hold ties that the helper's own stub rules out, so an ordinary one is tried too.
    failures = [evidence.failure, *[answer for answer in evidence.public_answers if answer.flaws][:1]]
    run = public.run([Call(failure.case.args, "helpers") for failure in failures], helpers=frozenset(helpers))
    for outcome in run.outcomes:
        for name, args, result in outcome.watched.helper_calls:
            if name in helpers and _went_wrong(helpers[name], args, result, public):
                helper = public.program.helper(name)
                if helper.place_of_definition:
                    return helper
    return None


def _went_wrong(helper: Exercise, args: Sequence[Any], result: Any, public: StudentFunction) -> bool:
    if _needs_its_own_cases(helper):
        program = public.program.helper(helper.id).with_functions(helper.uses)
        student = public._replace(exercise=helper, program=program)
        answers, _stop = student.answer(cases_for(without_extremes(helper), PUBLIC_SEED).all)
        return any(answer.flaws for answer in answers)
    if len(args) != len(helper.takes) or not all(map(_is_as_declared, args, helper.takes.values())):
        return False
    case = solve_if_valid(helper, tuple(args))
    return bool(case and judge(helper, case, CallResult(result)).flaws)


def _needs_its_own_cases(helper: Exercise) -> bool:
    """The reference is run on a student's arguments only if they are of a kind whose size can be vouched for."""
    cases = cases_for(without_extremes(helper), PUBLIC_SEED).all
    is_simple = all(isinstance(arg, np.ndarray | np.number | int | float | str) for case in cases for arg in case.args)
    has_other_arguments = helper.driver and helper.drives_reference
    return bool(has_other_arguments or helper.observe or not is_simple or any(case.in_place for case in cases))


def _is_as_declared(arg: Any, spec: Any) -> bool:
    axes = names_in(spec)
    if isinstance(arg, np.ndarray):
        are_labels_small = arg.dtype.kind == "f" or np.abs(arg).max(initial=0) <= _MAX_NUMBERS
        return bool(arg.ndim == len(axes) and 0 < arg.size <= _MAX_NUMBERS and are_labels_small)
    return not axes and (isinstance(arg, float | str) or (isinstance(arg, int) and 0 <= arg <= _MAX_NUMBERS))
