"""Keeps a fault in an earlier function from being charged again in one that works from its result."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from grader.authoring import Exercise, FollowThrough
from grader.grading.cases import cases_for
from grader.grading.parts import Args, Parts, results_of
from grader.grading.student_function import CaseResult, StudentFunction
from grader.sandbox.messages import Call
from grader.values.compare import difference
from grader.values.plain import as_numbers, plain

Carried = Literal["excused", "waiting", "doubtful"]
"""The earlier fault caused flaws that cost nothing, left nothing to judge, or may cause all the flaws that remain."""

_Results = list[Parts | None]


def followed_through(
    student: StudentFunction, answers: Mapping[int, CaseResult], seed: str
) -> tuple[dict[int, CaseResult], set[int], Carried | None]:
    """Returns the answers that can be judged, by position, and the positions of those that are waived."""
    rule = student.exercise.follow_through
    flawed = {position: answer for position, answer in answers.items() if answer.flaws}
    if not rule or not flawed or _is_stub(student, flawed) or not _is_wrong(earlier_function(rule, student), seed):
        return dict(answers), set(), None
    spans = list(cases_for(student.exercise, seed).of_check.values())
    # What follows from the earlier function may be found by nudging each entry, which extreme cases do not allow.
    extreme = {position for position, answer in flawed.items() if answer.case.is_extreme}
    flawed, judged = ({at: one for at, one in some.items() if at not in extreme} for some in (flawed, answers))
    blocked, doubtful = set(), set()
    attempted = _attempted_parts(student, answers.values())
    for position, results in zip(flawed, _own_results(rule, student, list(flawed.values())), strict=True):
        if results is None:
            blocked.add(position)
        else:
            judged[position] = _without_carried_flaws(student.exercise, answers[position], results, attempted)
            if None in results and judged[position].flaws:
                doubtful.add(position)
    if blocked and _manages_without(rule, student, answers.get(spans[0].start)):
        blocked.clear()
    if flawed.keys().isdisjoint(spans[0]):  # Code that is right on the plainest cases gets the benefit of the doubt.
        blocked |= doubtful
    judged = {at: answer for at, answer in judged.items() if at not in blocked}
    judged, waived, carried = _settled(spans, judged, blocked, doubtful)
    if all(position in judged and not judged[position].flaws for position in set(spans[0]) - waived):
        waived |= extreme
    return judged, waived, carried


def _settled(
    spans: Sequence[range], judged: dict[int, CaseResult], blocked: set[int], doubtful: set[int]
) -> tuple[dict[int, CaseResult], set[int], Carried | None]:
    """A check of which no case could be judged is waived only for code that has proved right on all the rest."""
    still_flawed = {position for position, answer in judged.items() if answer.flaws}
    if still_flawed:
        untried = {position for span in spans if blocked.issuperset(span) for position in span}
        return judged, blocked - untried, "doubtful" if still_flawed <= doubtful else None
    if blocked.issuperset(spans[0]):
        return {}, set(), "waiting"
    return judged, blocked, "excused"


def _attempted_parts(student: StudentFunction, answers: Iterable[CaseResult]) -> set[str]:
    """A placeholder, or a part that is always zeros, follows from an earlier function that does nothing, for free."""
    if student.program.computes_nothing:
        return set()
    return {part for answer in answers for part in answer.parts if (pair := answer.numbers(part)) and pair[0].any()}


def _manages_without(rule: FollowThrough, student: StudentFunction, plainest: CaseResult | None) -> bool:
    """Tells whether the code is right even where the earlier function cannot be run, which is then no excuse."""
    return plainest is not None and not plainest.flaws and _own_results(rule, student, [plainest]) == [None]


def _is_stub(student: StudentFunction, flawed: Mapping[int, CaseResult]) -> bool:
    kinds = {answer.outcome.raised and answer.outcome.raised.kind for answer in flawed.values()}
    return student.program.is_stub and kinds == {"NotImplementedError"}


def earlier_function(rule: FollowThrough, student: StudentFunction) -> StudentFunction:
    program = replace(student.program, target=rule.earlier.target or rule.earlier.id)
    return student._replace(exercise=rule.earlier, program=program)


def _is_wrong(function: StudentFunction, seed: str) -> bool:
    answers, stop = function.answer(cases_for(function.exercise, seed).all)
    return bool(stop) or any(answer.flaws for answer in answers)


def _own_results(rule: FollowThrough, student: StudentFunction, answers: Sequence[CaseResult]) -> list[_Results | None]:
    """Lists for each case the results that follow from the earlier function, or None if that cannot be run."""
    probe = student._replace(exercise=replace(student.exercise, driver=rule.driver))
    outcomes = probe.run([Call(answer.case.args) for answer in answers]).outcomes
    found = [
        None if outcome.raised else _results(rule, student.exercise, outcome.value, answer.case.args)
        for answer, outcome in zip(answers, outcomes, strict=False)
    ]
    return found + [[] for _unanswered in answers[len(found) :]]  # Running out of time excuses nothing.


def _results(rule: FollowThrough, exercise: Exercise, seen: Any, args: Args) -> _Results:
    try:
        with np.errstate(all="ignore"):
            results = list(rule.results(seen, *args))
    except Exception:  # What was seen comes from the worker, and may have any form.
        return []
    return [None if result is None else results_of(exercise, plain(result), args) for result in results]


def _without_carried_flaws(exercise: Exercise, answer: CaseResult, results: _Results, parts: set[str]) -> CaseResult:
    carried = {
        name
        for result in filter(None, results)
        for name in parts & answer.flaws.keys()
        if _follows(answer, name, result.get(name), exercise.tolerance)
    }
    expected = {name: right for name, right in answer.case.expected.items() if name not in carried}
    flaws = {name: flaw for name, flaw in answer.flaws.items() if name not in carried}
    return answer._replace(case=answer.case._replace(expected=expected), flaws=flaws)


def _follows(answer: CaseResult, part: str, result: Any, tolerance: float) -> bool:
    """The allowance is that of the reference's result too, since what follows from a fault may be mere rounding."""
    pair, own = answer.numbers(part), as_numbers(result)
    if pair is None or own is None or not pair[0].shape == pair[1].shape == own.shape:
        return False
    actual, expected = pair
    with np.errstate(all="ignore"):
        is_near = not difference(actual, own, tolerance) or not difference(expected + actual - own, expected, tolerance)
    return is_near and bool(np.isfinite(own).all())
