"""Runs a notebook top to bottom in a kernel, and each test where it stands.

A statement or a test that ends the kernel, or overruns, is left out of another attempt from the top.
"""

from __future__ import annotations

import contextlib
import hashlib
import pickle
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from grader.cells.names import Names
from grader.cells.outcomes import Crash, NotebookRun, Outcome, TestTrial, outcome_in
from grader.cells.packages import imports_in
from grader.cells.statements import changed_by, judges_suites, parsed
from grader.grading.cases import PUBLIC_SEED
from grader.sandbox import early_imports, wire
from grader.sandbox.cell_messages import CELL, KERNEL, QUESTION, TESTER, Question, RunCell, RunTest
from grader.sandbox.host import Worker, checked_raised
from grader.sandbox.messages import Frame, Handover, Raised, Statement, Stop
from grader.sandbox.processes import Sandbox
from grader.source_notebooks.alignment import Code
from grader.source_notebooks.matching import names_bound_by
from grader.source_notebooks.model import Assignment, Test

_SPARE_LIMITS = 10  # A notebook may use up its time limit once for each test, and this many times more.
_OUT_OF_TIME = Stop("time")


@dataclass(frozen=True)
class Runner:
    assignment: Assignment
    sandbox: Sandbox
    trials: Mapping[Test, TestTrial]
    names: Names
    seconds: float  # for each cell, and for each test
    kernel_files: Mapping[str, Path]
    tester_files: Mapping[str, Path]
    is_trial: bool = False
    is_public: bool = False

    @property
    def students_files(self) -> Mapping[str, Path]:
        return {name: path for name, path in self.kernel_files.items() if name not in self.assignment.solution_files}

    @property
    def public_files(self) -> Mapping[str, Path]:
        """Code whose errors and values a report quotes may read only these."""
        return {name: path for name, path in self.students_files.items() if name not in self.assignment.private_files}

    def run_in_public(
        self, steps: Sequence[Code | Test], own_files: Mapping[str, bytes], stopped: Mapping[int, tuple[int, Stop]]
    ) -> NotebookRun:
        """No hidden line runs and no mark depends on it, so every test may take the quick way, in the kernel."""
        trials = {test: replace(trial, in_kernel=True) for test, trial in self.trials.items()}
        runner = replace(self, trials=trials, kernel_files=self.public_files, is_public=True)
        return runner.run(steps, PUBLIC_SEED, own_files, stopped)

    def run(
        self,
        steps: Sequence[Code | Test],
        seed: str,
        own_files: Mapping[str, bytes] = {},
        stopped: Mapping[int, tuple[int, Stop]] = {},
    ) -> NotebookRun:
        """`own_files` came with the notebook. What was `stopped` in an earlier run is left out."""
        stops, turns = dict(stopped), len(self.trials) + _SPARE_LIMITS
        seconds_left = self.seconds * turns
        while True:
            with contextlib.ExitStack() as workers:
                attempt = _Attempt(self, workers, steps, own_files, seed, stops)
                if attempt.finish(self.seconds * turns, is_last=seconds_left <= 0):
                    return attempt.run
                seconds_left -= max(attempt.seconds_used, self.seconds)


class _Stopped(Exception):
    def __init__(self, stop: Stop) -> None:
        self.stop = stop


class _Attempt:
    def __init__(
        self,
        runner: Runner,
        workers: contextlib.ExitStack,
        steps: Sequence[Code | Test],
        own_files: Mapping[str, bytes],
        seed: str,
        stopped: dict[int, tuple[int, Stop]],
    ) -> None:
        self.run = NotebookRun(stopped=stopped)
        self._runner, self._exit, self._steps, self._is_public = runner, workers, steps, runner.is_public
        self._seed = int.from_bytes(hashlib.sha256(seed.encode(errors="replace")).digest()[:4], "big")
        self._mentioned = {word for step in steps if isinstance(step, Code) for word in re.findall(r"\w+", step.text)}
        is_solution = any(isinstance(step, Code) and step.is_solution for step in steps)
        self._files = runner.kernel_files if is_solution else runner.students_files
        self._kernel = self._start(KERNEL, self._files, own_files)
        self._tester: Worker | None = None
        self._given_so_far = 0
        self._statement = 0  # The kernel has reached this one of its cell.
        self._is_private = not runner.assignment.private_files.isdisjoint(self._files)

    @property
    def seconds_used(self) -> float:
        return self._kernel.seconds_used

    def finish(self, seconds: float, is_last: bool) -> bool:
        """Returns False if a step ended a worker, which is then noted in `run.stopped` for the next attempt."""
        for index, step in enumerate(self._steps):
            started, self._statement = self.seconds_used, 0
            if self.seconds_used >= seconds or not self._kernel.alive:
                self.run.stopped[index] = 0, _OUT_OF_TIME
            try:
                self._take(index, step)
            except _Stopped as error:
                # Each attempt leaves out more than the one before, whatever the kernel announced.
                earlier = self.run.stopped.get(index, (self._statement + 1,))[0]
                self.run.stopped[index] = min(self._statement, earlier - 1) if not is_last else 0, error.stop
                if not is_last:
                    return False
                self._take(index, step)
            self.run.slowest = max(self.run.slowest, self.seconds_used - started)
        self.run.rewritten = self._kernel.rewritten(self._files)
        return True

    def _take(self, index: int, step: Code | Test) -> None:
        if isinstance(step, Code):
            self._run_cell(index, step)
        elif not (self._is_public and step.is_hidden):
            self.run.outcomes[step] = self._run_test(index, step)

    def _start(self, server: str, files: Mapping[str, Path], own_files: Mapping[str, bytes], *args: Any) -> Worker:
        worker, packages = Worker(self._runner.sandbox), self._runner.sandbox.packages
        self._exit.callback(worker.close)
        if server == KERNEL:  # The time that a library takes to load is not the student's.
            names = imports_in(step.text for step in self._steps if isinstance(step, Code))
            wanted = {name for name in names if name.partition(".")[0] in packages.modules}
            early_imports.load(worker, packages, wanted.difference(packages.imported_early))
            worker.seconds_used = 0
        worker.give(files)
        helpers = {name: path.read_bytes() for name, path in files.items() if name.endswith(".py")}
        worker.send(pickle.dumps(Handover(server, ({**helpers, **own_files}, self._seed, *args))))
        return worker

    def _run_cell(self, index: int, code: Code) -> None:
        parts, issue = parsed(code.text)
        path = CELL.format(index)
        if issue:
            error = Raised("SyntaxError", issue.message, (Frame(path, issue.line, ""),))
            self.run.crashes.append(Crash(index, issue.line, names_bound_by(code.text), error))
            return
        statements = [Statement(part.line, part.text, part.binds) for part in parts]
        end, stop = self.run.stopped.get(index, (len(statements), None))
        if end > 0:
            self._set_seed()
            for at, goes_on, raised in self._errors_of(RunCell(path, code.text, statements[:end])):
                lost = parts[at : at + 1] if goes_on else parts[at:]
                self.run.crashes.append(Crash(index, lost[0].line, changed_by(lost), raised, None, self._is_private))
        if stop and (lost := parts[max(end, 0) :]):
            self.run.crashes.append(Crash(index, lost[0].line, changed_by(lost), stop=stop))

    def _errors_of(self, cell: RunCell) -> list[tuple[int, bool, Raised | None]]:
        errors: list[tuple[int, bool, Raised | None]] = []

        def talk() -> None:
            replies = self._kernel.send(pickle.dumps(cell))
            for _reply in range(len(cell.statements) + 1):
                match wire.read(replies)[0]:
                    case int(index) if 0 <= index < len(cell.statements):
                        self._statement = index
                    case list(rows):
                        errors.extend(_checked_error(row, len(cell.statements)) for row in rows[: len(cell.statements)])
                        return
            raise wire.Garbled

        self._exchange(talk)
        return errors

    def _set_seed(self) -> None:
        """Otter does this before each cell, and so before each question's tests."""
        if seed := self._runner.assignment.seed:
            libraries = f"__import__('numpy').random.seed({seed.value}); __import__('random').seed({seed.value})"
            text = f"{seed.variable} = {seed.value}" if seed.variable else libraries
            self._errors_of(RunCell("<seed>", text, [Statement(1, text, frozenset())]))

    def _run_test(self, index: int, test: Test) -> Outcome:
        if index in self.run.stopped:
            return Outcome(stop=self.run.stopped[index][1])
        if not any(earlier.question == test.question for earlier in self.run.outcomes):
            self._set_seed()
        self._is_private |= bool(test.hidden_lines) and not self._is_public
        names, trial = self._runner.names, self._runner.trials[test]
        statements = names.statements(test, self._is_public, self._mentioned)
        given = names.given_for_kernel(test) if trial.in_kernel else names.given_before(test)[self._given_so_far :]
        explains, is_trial = not self._is_private, self._runner.is_trial
        request = RunTest(statements, test.judging, given, trial.uses_objects, explains, is_trial, judges_suites(test))
        if not trial.in_kernel:
            self._given_so_far += len(given)
            self._tester = self._tester or self._start(TESTER, self._runner.tester_files, {}, names.redefined)
        worker, outcomes = self._tester if self._tester and not trial.in_kernel else self._kernel, []

        def talk() -> None:
            reply = _ask(worker, request)
            while reply[0] == QUESTION and worker is self._tester:
                reply = _ask(worker, _ask(self._kernel, Question(reply[1])))
            outcomes.append(outcome_in(wire.value_of(reply)))

        self._exchange(talk)
        return replace(outcomes[0], is_private=self._is_private)

    def _exchange(self, talk: Callable[[], None]) -> None:
        if stop := self._kernel.exchange(talk, self._runner.seconds, [self._tester] if self._tester else []):
            raise _Stopped(stop)


def _ask(worker: Worker, request: object) -> wire.Packed:
    return wire.read_packed(worker.send(pickle.dumps(request)))


def _checked_error(row: Any, statements: int) -> tuple[int, bool, Raised | None]:
    match row:
        case [int(index), bool(goes_on), list() | tuple() as raised] if 0 <= index < statements:
            return index, goes_on, checked_raised(raised)
    raise wire.Garbled
