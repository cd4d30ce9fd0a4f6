"""Keeps a fault in an earlier function from being charged again in one that works from its result."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from grader.authoring import Exercise, FollowThrough
from grader.grading.cases import Cases, cases_for
from grader.grading.parts import Parts, flaws_in, results_of
from grader.grading.student_function import CaseResult, StudentFunction
from grader.sandbox.messages import Call
from grader.values.plain import as_numbers, plain

Carried = Literal["excused", "waiting", "doubtful"]
"""The earlier fault caused flaws that cost nothing, left nothing to judge, or may cause all the flaws that remain."""


def followed_through(
    student: StudentFunction, answers: Mapping[int, CaseResult], seed: str
) -> tuple[dict[int, CaseResult], set[int], Carried | None]:
    """Returns the answers that can be judged, by position, and the positions of those that are waived."""
    rule = student.exercise.follow_through
    flawed = {position: answer for position, answer in answers.items() if answer.flaws}
    if not rule or not flawed or _is_stub(student, flawed) or not _is_wrong(rule.earlier, student, seed):
        return dict(answers), set(), None
    judged, blocked, doubtful = dict(answers), set(), set()
    for position, results in zip(flawed, _own_results(rule, student, list(flawed.values())), strict=True):
        answer = judged.pop(position)
        if results is None:
            blocked.add(position)
        elif student.program.computes_nothing:  # A placeholder is no answer to another placeholder.
            judged[position] = answer
        else:
            judged[position] = _without_carried_flaws(student.exercise, answer, results)
            if any(flaws_in(parts, answer.case.expected, student.exercise.tolerance) for parts in results):
                doubtful.add(position)
    return _settled(cases_for(student.exercise, seed), judged, blocked, doubtful)


def _settled(
    cases: Cases, judged: dict[int, CaseResult], blocked: set[int], doubtful: set[int]
) -> tuple[dict[int, CaseResult], set[int], Carried | None]:
    """A check of which no case could be run is waived only for code that has proved right on all the rest."""
    spans = list(cases.of_check.values())
    still_flawed = {position for position, answer in judged.items() if answer.flaws}
    if still_flawed:
        untried = {position for span in spans if blocked.issuperset(span) for position in span}
        return judged, blocked - untried, "doubtful" if still_flawed <= doubtful else None
    if blocked.issuperset(spans[0]):
        return {}, set(), "waiting"
    return judged, blocked, "excused"


def _is_stub(student: StudentFunction, flawed: Mapping[int, CaseResult]) -> bool:
    kinds = {answer.outcome.raised and answer.outcome.raised.kind for answer in flawed.values()}
    return student.program.is_stub and kinds == {"NotImplementedError"}


def _is_wrong(earlier: Exercise, student: StudentFunction, seed: str) -> bool:
    function = student._replace(exercise=earlier, program=replace(student.program, target=earlier.target or earlier.id))
    answers, stop = function.answer(cases_for(earlier, seed).all)
    return bool(stop) or any(answer.flaws for answer in answers)


def _own_results(
    rule: FollowThrough, student: StudentFunction, answers: Sequence[CaseResult]
) -> list[list[Parts] | None]:
    """Lists for each case the results that follow from the earlier function, or None if that cannot be run."""
    probe = student._replace(exercise=replace(student.exercise, driver=rule.driver))
    outcomes = probe.run([Call(answer.case.args) for answer in answers]).outcomes
    found = [
        None if outcome.raised else _results(rule, student.exercise, outcome.value, answer)
        for answer, outcome in zip(answers, outcomes, strict=False)
    ]
    return found + [[] for _unanswered in answers[len(found) :]]  # Running out of time excuses nothing.


def _results(rule: FollowThrough, exercise: Exercise, seen: Any, answer: CaseResult) -> list[Parts]:
    args = answer.case.args
    try:
        with np.errstate(all="ignore"):
            return [results_of(exercise, plain(result), args) for result in rule.results(seen, *args)]
    except Exception:  # What was seen comes from the worker, and may have any form.
        return []


def _without_carried_flaws(exercise: Exercise, answer: CaseResult, results: Sequence[Parts]) -> CaseResult:
    carried = {
        name
        for parts in results
        for name in answer.flaws.keys() & parts.keys()
        if _is_informative(parts[name]) and not flaws_in(answer.parts, {name: parts[name]}, exercise.tolerance)
    }
    expected = {name: right for name, right in answer.case.expected.items() if name not in carried}
    flaws = {name: flaw for name, flaw in answer.flaws.items() if name not in carried}
    return answer._replace(case=answer.case._replace(expected=expected), flaws=flaws)


def _is_informative(part: Any) -> bool:
    """Zeros and nan follow from an earlier function that does nothing, and take no work to match."""
    numbers = as_numbers(part)
    return numbers is not None and bool(np.isfinite(numbers).all() and numbers.any())
