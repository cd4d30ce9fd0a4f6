"""Gives one function its status and its points, from hidden cases."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from grader.authoring import Avoids, Check, Exercise, Fragility, KeepsArguments, NoLoops, PeakMemory
from grader.grading import rules
from grader.grading.cases import Cases, cases_for, fragile_cases
from grader.grading.parts import is_within
from grader.grading.student_function import CaseResult, StudentFunction, judge
from grader.records import CheckResult, Status
from grader.sandbox.messages import Call, CallResult, RepeatedCalls, Stop


class HiddenRun(NamedTuple):
    """Holds hidden inputs, and text from a worker that saw them. None of either may reach a report."""

    exercise: Exercise
    answers: Sequence[CaseResult]
    stop: Stop | None
    verdicts: Mapping[str, bool | None]  # by the check's name; None if it could not be told
    fragilities: Sequence[Fragility] = ()  # those that it has

    @property
    def checks(self) -> list[CheckResult]:
        checks = self.exercise.checks
        something_right = any(self.verdicts.get(check.name) for check in checks if isinstance(check, Check))
        return [
            CheckResult(check.name, check.points * bool(something_right and self.verdicts[check.name]), check.points)
            for check in checks
            if check.points
        ]

    @property
    def score(self) -> float:
        return sum(check.score for check in self.checks)

    @property
    def breaks_rule_on_method(self) -> bool:
        rules = [check for check in self.exercise.checks if isinstance(check, NoLoops | PeakMemory | Avoids)]
        return not all(self.verdicts.get(rule.name) for rule in rules)

    @property
    def status(self) -> Status:
        if self.stop:
            return "timeout" if self.stop.reason == "time" else "error"
        if self.score == self.exercise.points:
            return "passed"
        kinds = [answer.outcome.raised.kind if answer.outcome.raised else None for answer in self.answers]
        if all(kind == "NotImplementedError" for kind in kinds) and not self.score:
            return "todo"
        return "error" if any(kinds) else "failed"


def mark(student: StudentFunction, seed: str) -> list[HiddenRun]:
    """The best marking among the exercise's conventions, then any that tie with it."""
    markings = []
    for exercise in (student.exercise, *student.exercise.alternatives):
        markings.append(_mark_fairly(student._replace(exercise=exercise), seed))
        if markings[-1].status in ("passed", "timeout"):
            break
    best = max(map(merit, markings))
    return [hidden_run for hidden_run in markings if merit(hidden_run) == best]


def merit(hidden_run: HiddenRun) -> tuple[float, int]:
    flaws = [flaw for answer in hidden_run.answers for flaw in answer.flaws.values()]
    return hidden_run.score, -sum(flaw in ("raised", "shape") for flaw in flaws)


def _mark_fairly(student: StudentFunction, seed: str) -> HiddenRun:
    """A worker serves many exercises, for speed, so a failure counts only if a fresh one repeats it."""
    was_used = student.slot.is_used
    hidden_run = _mark(student, seed)
    if was_used and hidden_run.status in ("failed", "error"):
        student.slot.reset()
        return _mark(student, seed)
    return hidden_run


def _mark(student: StudentFunction, seed: str) -> HiddenRun:
    exercise = student.exercise
    cases = cases_for(exercise, seed)
    extra_calls = [rules.calls_for(check) for check in exercise.checks]
    run = student.run(_calls(exercise, seed))
    if run.stop and len(run.outcomes) < len(cases.all) + sum(map(len, extra_calls)):
        return HiddenRun(exercise, [], run.stop, {})
    outcomes = iter(run.outcomes)
    answers = [judge(exercise, case, next(outcomes)) for case in cases.all]
    verdicts: dict[str, bool | None] = dict(value_verdicts(exercise, cases, answers))
    for check, calls in zip(exercise.checks, extra_calls, strict=True):
        if not isinstance(check, Check):
            broken = _is_broken(check, student, answers, [next(outcomes) for _call in calls])
            verdicts[check.name] = None if broken is None else not broken
    return HiddenRun(exercise, answers, None, verdicts, list(_fragilities(exercise, outcomes)))


def _fragilities(exercise: Exercise, outcomes: Iterator[CallResult]) -> Iterator[Fragility]:
    for fragility in exercise.fragilities:
        cases = fragile_cases(exercise, fragility)
        answers = [judge(exercise, case, outcome) for case, outcome in zip(cases, outcomes, strict=False)]
        if len(answers) < len(cases):  # it died here, so the rest were not tried
            yield fragility
            return
        if any(answer.flaws for answer in answers):
            yield fragility


@functools.lru_cache(maxsize=256)
def _calls(exercise: Exercise, seed: str) -> RepeatedCalls:
    """Those of the cases, then of each rule, then of each fragility."""
    calls = [Call(case.args) for case in cases_for(exercise, seed).all]
    calls += [call for check in exercise.checks for call in rules.calls_for(check)]
    calls += [Call(c.args, is_extra=True) for one in exercise.fragilities for c in fragile_cases(exercise, one)]
    return RepeatedCalls(calls)


def value_verdicts(exercise: Exercise, cases: Cases, answers: Sequence[CaseResult]) -> dict[str, bool]:
    verdicts = {}
    for check in exercise.checks:
        if isinstance(check, Check):
            flawed = {part for position in cases.of_check[check.name] for part in answers[position].flaws}
            if check.parts:
                flawed = {part for part in flawed if any(is_within(part, whole) for whole in check.parts)}
            verdicts[check.name] = not flawed
    return verdicts


def _is_broken(
    rule: KeepsArguments | NoLoops | PeakMemory | Avoids,
    student: StudentFunction,
    answers: Sequence[CaseResult],
    outcomes: Sequence[CallResult],
) -> bool | None:
    if isinstance(rule, KeepsArguments):
        return any(answer.changed_unasked for answer in answers)
    if isinstance(rule, NoLoops):
        return rules.has_loop(outcomes)
    if isinstance(rule, PeakMemory):
        return rules.exceeds_memory(rule, outcomes)
    return any(rules.forbidden_uses(rule, student))
