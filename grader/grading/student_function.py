"""A student's function in a worker, as something that the host can call."""

from __future__ import annotations

import marshal
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from grader.authoring import Exercise
from grader.grading.cases import Case
from grader.grading.compare import Flaw, Parts, flaw, parts_of
from grader.sandbox import early_imports
from grader.sandbox.host import Worker
from grader.sandbox.messages import Call, CallResult, Job, Run, Stop
from grader.sandbox.processes import Sandbox
from grader.submissions.program import Program


class CaseResult(NamedTuple):
    case: Case
    outcome: CallResult
    parts: Parts
    flaws: Mapping[str, Flaw]  # empty if it is right


def judge(exercise: Exercise, case: Case, outcome: CallResult) -> CaseResult:
    if outcome.raised:
        return CaseResult(case, outcome, {}, dict.fromkeys(case.expected, "raised"))
    parts = parts_of(exercise, outcome.value, case.args)
    flaws = {name: found for name, right in case.expected.items() if (found := flaw(parts.get(name), right))}
    return CaseResult(case, outcome, parts, flaws)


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
        modules = early_imports.named_in(job.code, self._sandbox.packages)
        if self._worker is None or not self._worker.alive or not modules <= self._imported:
            self.reset()
            self._worker, self._imported = Worker(self._sandbox), self._imported | modules
            early_imports.load(self._worker, self._sandbox.packages, self._imported)
            self._worker.give(self._given)
        return self._worker.run(job, seconds)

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

    def run(self, calls: Sequence[Call], **options: Any) -> Run:
        job = Job(
            self.program.code, calls, _marshalled(self.exercise.driver), _marshalled(self.exercise.adapter), **options
        )
        return self.slot.run(job, self.seconds)

    def answer(self, cases: Sequence[Case], **call: Any) -> tuple[list[CaseResult], Stop | None]:
        run = self.run([Call(case.args, **call) for case in cases])
        answers = [judge(self.exercise, *pair) for pair in zip(cases, run.outcomes, strict=False)]
        return answers, run.stop


def _marshalled(function: Callable[..., Any] | None) -> bytes | None:
    return marshal.dumps(function.__code__) if function else None
