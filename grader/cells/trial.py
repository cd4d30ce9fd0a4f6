"""Tries the instructor's own solution on every test, before anyone is graded.

That shows which tests work on copies and handles, which need the kernel, and which the solution does not pass.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from grader.cells.names import Names
from grader.cells.outcomes import NotebookRun, Outcome, TestTrial, partial_credit, share_earned, shown_lines
from grader.cells.running import Runner
from grader.language import _
from grader.sandbox.messages import Stop
from grader.sandbox.processes import Sandbox
from grader.source_notebooks.alignment import Code, own_solution
from grader.source_notebooks.model import Assignment, Test

SECONDS = 60.0  # The solution gets at least this long for a cell.
_LONGER = 10  # A student's cell may take this many times as long as the solution's slowest, besides the limit.
_MAX_MODULES = 500  # Their names have to fit on a command line.
_INCIDENTAL = re.compile(r"dtype[=:] ?\S+|\s")
_DECIMAL = re.compile(r"\d+\.\d+(e-?\d+)?")


@dataclass(frozen=True)
class Trial:
    tests: Mapping[Test, TestTrial]
    extra_seconds: float = 0.0
    rewritten: frozenset[str] = frozenset()  # The solution writes to these files, so a test must not see an old copy.
    withheld: frozenset[str] = frozenset()  # The student's code is not given these.
    modules: tuple[str, ...] = ()  # It imports these, so a class is graded sooner if they are loaded already.
    warnings: tuple[str, ...] = ()  # Each is for the instructor, and names its cell.

    @property
    def in_kernel(self) -> list[Test]:
        return [test for test, trial in self.tests.items() if trial.in_kernel and not trial.failure]

    @property
    def broken(self) -> list[Test]:
        return [test for test, trial in self.tests.items() if trial.failure]

    def runner(self, assignment: Assignment, sandbox: Sandbox, seconds: float) -> Runner:
        names = Names(assignment, {test for test, trial in self.tests.items() if trial.in_kernel})
        for_kernel = {name: path for name, path in assignment.files.items() if name not in self.withheld}
        answers = self.rewritten | assignment.solution_files
        for_tester = {name: path for name, path in assignment.files.items() if name not in answers}
        return Runner(assignment, sandbox, self.tests, names, seconds + self.extra_seconds, for_kernel, for_tester)


class _Attempt(NamedTuple):
    trial: Trial
    run: NotebookRun
    failed: list[Test]

    @property
    def faults(self) -> int:
        return len(self.failed) + len(self.run.crashes)


def try_solution(assignment: Assignment, sandbox: Sandbox, seconds: float) -> Trial:
    tests = [test for question in assignment.questions for test in question.tests]
    if not assignment.has_solution or not tests:
        return Trial(dict.fromkeys(tests, TestTrial(in_kernel=True)))
    steps, names = own_solution(assignment).steps, Names(assignment)
    steps = steps[: max(map(steps.index, tests)) + 1]
    stopped: dict[int, tuple[int, Stop]] = {}  # A cell that never ends is waited for only once.

    def attempt(trial: Trial) -> _Attempt:
        runner = replace(trial.runner(assignment, sandbox, max(seconds, SECONDS)), is_trial=True)
        run = runner.run(steps, "", stopped=stopped)
        for index, stop in run.stopped.items():
            if isinstance(step := steps[index], Code) or trial.tests[step].in_kernel:
                stopped[index] = stop
        return _Attempt(trial, run, [one for one in tests if not _excuse(one, trial.tests[one], run.outcomes[one])])

    def settled(trial: Trial) -> _Attempt:
        """Moves each test that fails into the kernel."""
        result = attempt(trial)
        moved = [test for test in result.failed if not trial.tests[test].in_kernel]
        return settled(_in_kernel(trial, moved)) if moved else result

    start = Trial({test: TestTrial(in_kernel=names.needs_live_objects(test)) for test in tests})
    best = settled(start)
    start = replace(start, rewritten=frozenset(best.run.rewritten | assignment.student_files))
    if best.run.rewritten:
        best = settled(start)
    # The kernel gets no file that the solution can do without: one that it writes, or that only hidden tests read.
    for files in filter(None, (best.run.rewritten, assignment.private_files)):
        other = attempt(replace(best.trial, withheld=best.trial.withheld | files))
        best = other if other.faults <= best.faults else best
    # A test may count on what an earlier one did to the student's objects, which a copy does not pass on.
    last = max((test.cell for test in best.failed), default=0)
    if earlier := [test for test in tests if test.cell < last and not best.trial.tests[test].in_kernel]:
        other = attempt(_in_kernel(best.trial, earlier))
        best = other if other.faults < best.faults else best
    return _concluded(assignment, best.trial, best.run, steps)


def _in_kernel(trial: Trial, tests: Collection[Test]) -> Trial:
    return replace(trial, tests={**trial.tests, **dict.fromkeys(tests, TestTrial(in_kernel=True))})


def _excuse(test: Test, trial: TestTrial, outcome: Outcome) -> TestTrial | None:
    """Returns the terms on which the solution passes, if there are any."""
    if outcome.needs_kernel or outcome.stop or outcome.raised:
        return None
    trial = replace(trial, uses_objects=outcome.uses_objects)
    if test.judging == "cell":
        if outcome.stderr and not trial.in_kernel:
            return None
        is_no_credit = (partial_credit(outcome) or 0) > test.points
        return replace(trial, ignores_stderr=bool(outcome.stderr), ignores_last=is_no_credit)
    if share_earned(test, trial, outcome):
        return trial
    return replace(trial, shows=outcome.stdout) if _gist(outcome.stdout) == _gist(test.expected) else None


def _gist(output: str) -> str:
    """Leaves out what changes with the versions of libraries, and each `True`, which may not have been saved."""
    text = "\n".join(line for line in shown_lines(output) if line != "True")
    return _INCIDENTAL.sub("", _DECIMAL.sub(lambda number: f"{float(number[0]):.10g}", text))


def _concluded(assignment: Assignment, trial: Trial, run: NotebookRun, steps: list[Code | Test]) -> Trial:
    tests, warnings = {}, []
    for test, before in trial.tests.items():
        outcome = run.outcomes[test]
        tests[test] = _excuse(test, before, outcome) or replace(before, failure=_failure(test, outcome))
        if remark := _remark(test, tests[test], outcome):
            warnings.append(f"{assignment.place(test.cell)} ({test.question}): {remark}")
    if any(one.failure for one in tests.values()):
        for crash in run.crashes:
            step = steps[crash.step]
            reason = crash.raised.message.partition("\n")[0] if crash.raised else _stopped(crash.stop)
            place = assignment.place(step.number or 0) if isinstance(step, Code) else ""
            warnings.append(_("{place}: this cell of the solution fails: {reason}").format(place=place, reason=reason))
    extra = round(_LONGER * run.slowest)
    modules = tuple(
        sorted({name for outcome in run.outcomes.values() for name in outcome.modules}, key=len)[:_MAX_MODULES]
    )
    return replace(trial, tests=tests, extra_seconds=extra, modules=modules, warnings=tuple(warnings))


def _failure(test: Test, outcome: Outcome) -> str:
    if outcome.stop:
        return _stopped(outcome.stop)
    if outcome.line in test.hidden_lines:  # A platform may show these warnings to students.
        return _("it fails at line {line}, which is hidden").format(line=outcome.line)
    if outcome.raised:
        return _("line {line} raises {error}").format(line=outcome.line, error=outcome.raised.message.strip()[:200])
    shown, saved = ("\n".join(shown_lines(text))[:200] for text in (outcome.stdout, test.expected))
    return _("it shows {shown!r}, and the saved output is {saved!r}").format(shown=shown, saved=saved)


def _stopped(stop: Stop | None) -> str:
    if stop and stop.reason == "time":
        return _("it takes too long, and needs a --timeout above {seconds:g}").format(seconds=SECONDS)
    return _("it was stopped")


def _remark(test: Test, trial: TestTrial, outcome: Outcome) -> str:
    if trial.failure:
        message = _("the solution fails this test: {reason}. Whoever fails it too is left for you to mark.")
        return message.format(reason=trial.failure)
    if trial.shows is not None:
        return _("the saved output is out of date, so what the solution now shows counts as right too.")
    if trial.ignores_stderr:
        return _("the solution writes to stderr in this test, so that costs nobody its points.")
    if trial.ignores_last:
        return _("the test ends in a number above its points, which is not taken for partial credit.")
    if share_earned(test, trial, outcome) < 1:
        return _("the test ends in a number, so the solution earns only {credit} points.").format(credit=outcome.last)
    return ""
