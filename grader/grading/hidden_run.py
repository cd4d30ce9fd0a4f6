"""Gives one function its status and its points, from hidden cases."""

from __future__ import annotations

import functools
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from grader.authoring import Avoids, Check, Exercise, Fragility, KeepsArguments, NoLoops, PeakMemory, Rule
from grader.grading import rules
from grader.grading.banned_calls import banned_uses
from grader.grading.cases import Cases, cases_for, fragile_cases, without_extremes
from grader.grading.follow_through import Carried, followed_through
from grader.grading.parts import is_within
from grader.grading.student_function import CaseResult, StudentFunction, judge
from grader.grading.thresholds import gives_cause, thresholds
from grader.records import CheckResult, Status
from grader.sandbox.messages import Call, CallResult, RepeatedCalls, Stop

Group = range | Rule | Fragility
"""Calls stand or fall together in groups. A range holds the positions of the cases that one generator drew."""


class HiddenRun(NamedTuple):
    """Holds hidden inputs, and text from a worker that saw them. None of either may reach a report."""

    exercise: Exercise
    answers: Sequence[CaseResult]
    stop: Stop | None
    verdicts: Mapping[str, bool | None]  # by the check's name; None if it could not be told
    fragilities: Sequence[Fragility] = ()  # those that it has
    carried: Carried | None = None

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

    def plainest(self) -> HiddenRun:
        """Leaves the extreme cases out if others fail too, since they are slow to run and hard to learn from."""
        ordinary = [answer for answer in self.answers if not answer.case.is_extreme]
        if not any(answer.flaws for answer in ordinary):
            return self
        return self._replace(exercise=without_extremes(self.exercise), answers=ordinary)


def mark(student: StudentFunction, seed: str) -> list[HiddenRun]:
    """The best marking among the exercise's conventions, then any that tie with it."""
    if student.program.is_stub:  # A new workspace is all stubs, and should not wait for their extreme cases.
        plain = _mark(student._replace(exercise=without_extremes(student.exercise)), seed)
        if plain.status == "todo" and not plain.carried:
            return [plain._replace(exercise=student.exercise)]
    markings = []
    for exercise in _conventions(student):
        markings.append(_mark_with_probes(student._replace(exercise=exercise), seed))
        if markings[-1].status == "passed" or (markings[-1].status == "timeout" and not markings[-1].answers):
            break
    best = max(map(merit, markings))
    return [hidden_run for hidden_run in markings if merit(hidden_run) == best]


def _conventions(student: StudentFunction) -> list[Exercise]:
    """Returns those that the student's code leaves open, or else the exercise itself."""
    text = "\n".join(statement.text for statement in student.program.bindings)
    every = (student.exercise, *student.exercise.alternatives)
    return [one for one in every if one.applies_to is None or one.applies_to(text)] or [student.exercise]


def merit(hidden_run: HiddenRun) -> tuple[float, int]:
    if hidden_run.carried == "waiting":  # Any marking says more than one that could judge nothing.
        return -1, 0
    flaws = [flaw for answer in hidden_run.answers for flaw in answer.flaws.values()]
    return hidden_run.score, -sum(flaw in ("raised", "shape") for flaw in flaws)


def _mark_with_probes(student: StudentFunction, seed: str) -> HiddenRun:
    """Code with a wrong result gets no probes, since they would charge that fault a second time."""
    hidden_run, exercise = _mark_fairly(student, seed), student.exercise
    is_right = all(hidden_run.verdicts[check.name] for check in exercise.checks if isinstance(check, Check))
    if is_right and gives_cause(student.program, exercise):
        from grader.grading import probes  # Plain code never needs them.

        if stricter := probes.stricter(student, thresholds(student.program)):
            return min(hidden_run, _mark_fairly(student._replace(exercise=stricter), seed), key=merit)
    return hidden_run


def _mark_fairly(student: StudentFunction, seed: str) -> HiddenRun:
    """A worker serves many exercises, for speed, so a failure counts only if a fresh one repeats it."""
    was_used = student.slot.is_used
    hidden_run = _mark(student, seed)
    if was_used and (hidden_run.status in ("failed", "error") or hidden_run.carried):
        student.slot.reset()
        hidden_run = _mark(student, seed)
    if hidden_run.status == "failed":
        student.slot.reset()  # It may have left the worker stuck, and a timeout takes too long to repeat.
    return hidden_run


def _mark(student: StudentFunction, seed: str) -> HiddenRun:
    exercise = student.exercise
    cases = cases_for(exercise, seed)
    outcomes, stops = _run_groups(student, seed)
    by_position = {
        position: judge(exercise, cases.all[position], outcome)
        for span, own in outcomes.items()
        if isinstance(span, range)
        for position, outcome in zip(span, own, strict=True)
    }
    by_position, waived, carried = followed_through(student, by_position, seed)
    answers = [by_position[position] for position in sorted(by_position)]
    verdicts: dict[str, bool | None] = dict(value_verdicts(exercise, cases, by_position, waived))
    for rule in exercise.checks:
        if not isinstance(rule, Check):
            broken = _is_broken(rule, student, answers, outcomes[rule]) if rule in outcomes else None
            verdicts[rule.name] = None if broken is None else not broken
    stop = next((stop for group, stop in stops.items() if _is_worth_reporting(group, cases, answers)), None)
    fragilities = [] if carried else list(_fragilities(exercise, outcomes, stops))
    return HiddenRun(exercise, answers, stop, verdicts, fragilities, carried)


def _is_worth_reporting(stopped: Group, cases: Cases, answers: Sequence[CaseResult]) -> bool:
    """A fragility costs nothing, and code that is wrong anyway may well run out of memory on a long input."""
    if isinstance(stopped, range) and cases.all[stopped.start].is_extreme:
        return not any(answer.flaws for answer in answers)
    return not isinstance(stopped, Fragility)


def _run_groups(student: StudentFunction, seed: str) -> tuple[dict[Group, list[CallResult]], dict[Group, Stop]]:
    """A call that hangs or kills its worker costs only its group, unless that is the first, or it happens again."""
    groups, calls = calls_of(student.exercise, seed)
    outcomes: dict[Group, list[CallResult]] = {group: [] for group, own in groups.items() if not own}
    stops: dict[Group, Stop] = {}
    while True:
        waiting = [group for group in groups if group not in outcomes and group not in stops]
        run = student.run([call for group in waiting for call in groups[group]] if stops else calls)
        replies = iter(run.outcomes)
        for group in waiting:
            own = list(islice(replies, len(groups[group])))
            if run.stop and len(own) < len(groups[group]):
                stops[group] = run.stop
                break
            outcomes[group] = own
        else:
            return outcomes, stops
        if len(stops) > 1 or group in (waiting[0], waiting[-1]) or isinstance(group, Fragility):
            return outcomes, stops


@functools.lru_cache(maxsize=256)
def calls_of(exercise: Exercise, seed: str) -> tuple[dict[Group, list[Call]], RepeatedCalls]:
    """Returns the calls of each generator of cases, then of each rule and each fragility, and all of them in a row."""
    cases = cases_for(exercise, seed)
    groups: dict[Group, list[Call]] = {}
    for span in cases.of_check.values():
        groups[span] = [Call(cases.all[position].args, among=cases.all[position].among) for position in span]
    groups |= {rule: rules.calls_for(rule) for rule in exercise.checks if not isinstance(rule, Check)}
    groups |= {one: [Call(case.args) for case in fragile_cases(exercise, one)] for one in exercise.fragilities}
    for calls in filter(None, groups.values()):
        calls[0] = calls[0]._replace(starts_group=True)
    return groups, RepeatedCalls(call for calls in groups.values() for call in calls)


def _fragilities(
    exercise: Exercise, outcomes: Mapping[Group, Sequence[CallResult]], stops: Mapping[Group, Stop]
) -> Iterator[Fragility]:
    for fragility in exercise.fragilities:
        pairs = zip(fragile_cases(exercise, fragility), outcomes.get(fragility, ()), strict=False)
        if fragility in stops or any(judge(exercise, case, outcome).flaws for case, outcome in pairs):
            yield fragility


def value_verdicts(
    exercise: Exercise, cases: Cases, answers: Mapping[int, CaseResult], waived: Collection[int] = ()
) -> dict[str, bool]:
    """Takes the answers by their positions. A check fails if any of its own is missing, and not waived."""

    def holds(check: Check, span: range) -> bool:
        flawed = {part for position in span if position in answers for part in answers[position].flaws}
        if check.parts:
            flawed = {part for part in flawed if any(is_within(part, whole) for whole in check.parts)}
        return not flawed and all(position in answers or position in waived for position in span)

    spans = {check: cases.of_check[check.name] for check in exercise.checks if isinstance(check, Check)}
    verdicts = {check.name: holds(check, span) for check, span in spans.items()}
    if sum(not verdicts[check.name] for check in spans if not check.extreme) == 1:
        # Ties, zeros and remainders are among the extreme cases too, and must cost no more than their own check.
        verdicts |= {check.name: holds(check, span[:1]) for check, span in spans.items() if check.extreme}
    return verdicts


def _is_broken(
    rule: Rule,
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
    return any(banned_uses(rule, student))
