"""A student's function in a worker, as something that the host can call."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from grader.authoring import Exercise, KeepsArguments
from grader.grading.cases import Case
from grader.grading.drivers import shipped
from grader.grading.parts import Flaw, Parts, arguments_of, flaws_in, results_of
from grader.sandbox import early_imports
from grader.sandbox.host import Worker
from grader.sandbox.messages import Call, CallResult, Code, Job, Run, Stop
from grader.sandbox.processes import Sandbox
from grader.submissions.program import Program
from grader.values.plain import Array, as_numbers

_LOADS_IN_A_JOB = 4  # Counting steps takes a load of its own, and so do the calls after that.


class CaseResult(NamedTuple):
    case: Case
    outcome: CallResult
    parts: Parts
    flaws: Mapping[str, Flaw]  # It is empty if the answer is right.

    def numbers(self, part: str) -> tuple[Array, Array] | None:
        """Returns their part and the right one as arrays, if both are numbers."""
        actual, expected = as_numbers(self.parts.get(part)), as_numbers(self.case.expected.get(part))
        return None if actual is None or expected is None else (actual, expected)

    @property
    def changed_unasked(self) -> set[int]:
        """These are the positions of the arguments that it changed, and should not have."""
        return self.outcome.changed.keys() - self.case.in_place


def judge(exercise: Exercise, case: Case, outcome: CallResult) -> CaseResult:
    parts = parts_of(exercise, case, outcome)
    flaws = flaws_in(parts, case.expected, case.tolerance(exercise), if_absent="raised" if outcome.raised else "type")
    return CaseResult(case, outcome, parts, flaws)


def parts_of(exercise: Exercise, case: Case, outcome: CallResult) -> Parts:
    if outcome.raised and not isinstance(exercise.driver, Mapping):
        return {}
    results = results_of(exercise, outcome.value, case.args)
    return results | arguments_of(exercise, case.args, case.in_place, outcome.changed) if case.in_place else results


class WorkerSlot:
    """Holds a worker for one submission, and replaces it when it dies."""

    def __init__(self, sandbox: Sandbox, given: Mapping[str, Path]) -> None:
        self._sandbox = sandbox
        self._given = given
        self._worker: Worker | None = None
        self._imported: set[str] = set()

    @property
    def is_used(self) -> bool:
        return self._worker is not None and self._worker.alive

    def run(self, job: Job, seconds: float) -> Run:
        modules = early_imports.named_in(job, self._sandbox.packages)
        if self._worker is None or not self._worker.alive or not modules <= self._imported:
            self.reset()
            self._worker, self._imported = Worker(self._sandbox), self._imported | modules
            early_imports.load(self._worker, self._sandbox.packages, self._imported)
            self._worker.give(self._given)
        return self._worker.run(job, seconds)

    def another(self) -> WorkerSlot:
        return WorkerSlot(self._sandbox, self._given)

    def reset(self) -> None:
        if self._worker:
            self._worker.close()
            self._worker = None

    def __enter__(self) -> WorkerSlot:
        return self

    def __exit__(self, *error: object) -> None:
        self.reset()


class StudentFunction(NamedTuple):
    exercise: Exercise
    program: Program
    slot: WorkerSlot
    seconds: float
    code: Code | None = None  # This runs in place of the program's own, as when that is edited or traced.

    def job(self, calls: Sequence[Call], **options: Any) -> Job:
        code, exercise = self.code or self.program.code, self.exercise
        new_result = any(isinstance(check, KeepsArguments) and check.new_result for check in exercise.checks)
        return Job(code, calls, shipped(exercise.driver), list(exercise.uses), new_result=new_result, **options)

    def run(self, calls: Sequence[Call], **options: Any) -> Run:
        seconds = self.seconds + _LOADS_IN_A_JOB * self.program.load_seconds
        return self.slot.run(self.job(calls, **options), seconds)

    def answer(self, cases: Sequence[Case], **call: Any) -> tuple[list[CaseResult], Stop | None]:
        run = self.run([Call(case.args, among=case.among, **call) for case in cases])
        answers = [judge(self.exercise, *pair) for pair in zip(cases, run.outcomes, strict=False)]
        return answers, run.stop
