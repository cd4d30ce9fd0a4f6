"""Finds out which top-level statements of a submission can be run, by loading it again without any that stops it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from grader.grading.student_function import WorkerSlot
from grader.sandbox import limits
from grader.sandbox.messages import Call, Job, Run
from grader.submissions.program import Program
from grader.submissions.statements import DEFINITIONS, TopLevel

_RESTART_SECONDS = 0.1  # Each restart is charged at least this, which bounds their number.


class _Loaded(NamedTuple):
    running: Sequence[TopLevel]
    seconds: float = 0.0
    functions: Sequence[object] = ()


class TopLevelCode:
    """Failed attempts share one budget of twice the time limit. The first half is also open to trials."""

    def __init__(self, slot: WorkerSlot, seconds: float) -> None:
        self.slot = slot
        self.seconds = seconds
        self._raised: set[TopLevel] = set()
        self._stopped: set[TopLevel] = set()  # These ended their worker, or overran.
        self._slow_trials: set[TopLevel] = set()
        self._budget = 2 * seconds
        self._loaded: dict[tuple[object, ...], _Loaded] = {}

    @property
    def failed(self) -> set[TopLevel]:
        return self._raised | self._stopped | self._slow_trials

    def runnable(self, program: Program) -> Program:
        if all(statement.is_plain for statement in program.running):
            return program
        return _as_loaded(program, self._load(program))

    def whole(self, program: Program) -> Program | None:
        """Adds the statements that the short cut left out. Returns None if there is no time left for them."""
        short = self._load(program)
        trials = set(program.everything) - set(program.running)
        while self._budget > self.seconds:
            whole = program.keeping({*short.running, *(trials - self._slow_trials - self._stopped)})
            loaded = self._try(whole, 2 * short.seconds + limits.TRIAL_SECONDS, trials)
            if isinstance(loaded, _Loaded):
                return _as_loaded(program, loaded)
            self._slow_trials.update(loaded)
        return None

    def defining(self, programs: Sequence[Program]) -> list[Program]:
        """Returns those that turn out to define their function, or else those that raise as they try."""
        found = [program for program in programs if self._defines(program)]
        return found or [program for program in programs if self._raised.intersection(program.bindings)]

    def _defines(self, program: Program) -> bool:
        if any(isinstance(statement.node, DEFINITIONS) for statement in program.bindings):
            return True
        if program.name in self._load(program).functions:
            return True
        whole = self.whole(program)
        return whole is not None and program.name in self._load(whole).functions

    def _load(self, program: Program) -> _Loaded:
        while True:
            program = program.keeping(set(program.running) - self._stopped)
            loaded = self._try(program, max(self._budget / 2, limits.TRIAL_SECONDS), set(program.running))
            if isinstance(loaded, _Loaded):
                return loaded
            if self._budget < -self.seconds:
                self._stopped.update(loaded, [statement for statement in program.running if not statement.is_plain])
                return _Loaded([statement for statement in program.running if statement not in self._stopped])
            self._stopped.update(loaded)

    def _try(self, program: Program, seconds: float, suspects: set[TopLevel]) -> _Loaded | list[TopLevel]:
        """If it does not load, returns the suspect that is to blame, as far as that is known."""
        serves_names = "__getattr__" in program.files[program.path].binding  # It is asked for the target alone.
        key = (program.path, program.name if serves_names else "", *program.running)
        if key not in self._loaded:
            self.slot.reset()  # What other code did to the worker must not be blamed on a statement.
            run = self.slot.run(Job(program.code, [Call((), "loading")]), seconds)
            statements = {(path, i): s for path, own in program.statements.items() for i, s in enumerate(own)}
            match run.outcomes[0].value if run.outcomes and not run.stop else None:
                case [[*functions], [*raised]]:
                    self._raised.update(s for position, s in statements.items() if position in raised)
                    self._loaded[key] = _Loaded(program.running, sum(run.seconds.values()), functions)
                case _:
                    self._budget -= max(sum(run.seconds.values()), _RESTART_SECONDS)
                    return [statements[at] for at in _likeliest_first(run) if statements.get(at) in suspects][:1]
        return self._loaded[key]


def _likeliest_first(run: Run) -> list[tuple[str, int]]:
    latest_first = list(run.seconds)[::-1]
    is_slow = run.stop is not None and run.stop.reason == "time"
    return sorted(latest_first, key=run.seconds.__getitem__, reverse=True) if is_slow else latest_first


def _as_loaded(program: Program, loaded: _Loaded) -> Program:
    return replace(program, running=loaded.running, load_seconds=loaded.seconds)
