"""Marks a function as Python would run it: by the short cut first, and by its whole file if that falls short."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from grader.authoring import Exercise
from grader.compat import old_calls
from grader.compat.python2 import is_evident
from grader.grading.hidden_run import HiddenRun, mark, merit
from grader.grading.student_function import StudentFunction
from grader.grading.top_level import TopLevelCode
from grader.submissions.program import Program

_MAX_CELLS = 6
_CAUSED_BY_DISPLAY = ("FileNotFoundError", "PermissionError", "OSError", "ImportError", "ModuleNotFoundError")


class Reading(NamedTuple):
    student: StudentFunction
    hidden_runs: list[HiddenRun]
    is_whole: bool = False
    failing_helper: str = ""  # It was read with right helpers, because this one is wrong.

    @property
    def merit(self) -> tuple[float, ...]:
        run = self.hidden_runs[0]
        return *merit(run), sum(filter(None, run.verdicts.values()))


def best_reading(exercise: Exercise, program: Program, top_level: TopLevelCode, seed: str, python2: bool) -> Reading:
    def marked(program: Program) -> Reading:
        student = StudentFunction(exercise, program, top_level.slot, top_level.seconds)
        return Reading(student, mark(student, seed))

    readings: list[Reading] = []
    for stage in [*_earlier_stages(program), program]:
        readings.append(marked(top_level.runnable(stage)))
        statuses = [reading.hidden_runs[0].status for reading in readings]
        if "passed" in statuses or statuses.count("timeout") > 1:
            break
    best: Reading = max(reversed(readings), key=lambda reading: reading.merit)
    if _whole_may_help(best, program) and (whole := top_level.whole(program)):
        best = max(best, marked(whole)._replace(is_whole=True), key=lambda reading: reading.merit)
    old = best
    while older := _in_older_python(old, python2):
        old = marked(older)._replace(is_whole=best.is_whole)
        # Nothing is to be excused by an earlier function that was right in its day.
        ends_excuse = best.hidden_runs[0].carried and not old.hidden_runs[0].carried
        if old.hidden_runs[0].answers and (ends_excuse or old.merit >= best.merit):
            best = old
    return _without_display(best, marked)


def _without_display(best: Reading, marked: Callable[[Program], Reading]) -> Reading:
    """Printing may have kept the code from finishing, or have counted as a loop or a banned call."""
    if not _is_hindered(best.hidden_runs[0]) and not _may_gain_a_rule(best.hidden_runs[0]):
        return best
    from grader.submissions import display  # Right code seldom needs it.

    written = best.student.program
    if _is_hindered(best.hidden_runs[0]) and (quiet := display.quiet(written)):
        best = max(best, marked(quiet)._replace(is_whole=best.is_whole), key=lambda reading: reading.merit)
    tried = [_texts(best.student.program)]
    for loops_end in (True, False):
        quiet = display.quiet(written, loops_end) if _may_gain_a_rule(best.hidden_runs[0]) else None
        if quiet and _texts(quiet) not in tried:
            tried.append(_texts(quiet))
            reading = marked(quiet)._replace(is_whole=best.is_whole)
            if reading.merit > best.merit and _faults(reading) == _faults(best):  # No fault may go with the prints.
                best = reading
    return best


def _texts(program: Program) -> list[str]:
    return [statement.text for statement in program.running]


def _faults(reading: Reading) -> list[object]:
    return [(answer.flaws, answer.changed_unasked) for answer in reading.hidden_runs[0].answers]


def _earlier_stages(program: Program) -> Iterator[Program]:
    """Yields a notebook as it stands at the last check of the function, after its cell, and after later cells."""
    source = program.files[program.path].source
    definitions = [statement for statement in program.bindings if statement.defines] or program.bindings
    if not source.is_notebook or not definitions:
        return
    own = program.statements[program.path]
    cells = {statement: source.place(statement.line).cell or 0 for statement in own}
    stages = sorted({cell for cell in cells.values() if cell >= cells[definitions[-1]]})
    left_out = [frozenset(s for s in own if cells[s] > stage) for stage in stages[:-1][:_MAX_CELLS]]
    if (line := _line_of_last_check(program.name, source.text)) > definitions[-1].line:
        left_out.insert(0, frozenset(s for s in own if s.line > line))
    for later in filter(None, dict.fromkeys(left_out)):
        yield program.keeping(set(program.running) - later)


def _line_of_last_check(name: str, text: str) -> int:
    check = re.compile(rf"grader\.check\(.*\b{name}\b")
    return max((number for number, line in enumerate(text.split("\n"), 1) if check.match(line)), default=0)


def _whole_may_help(reading: Reading, program: Program) -> bool:
    """A plain statement that was left out can only have been missed by name, which raises."""
    run = reading.hidden_runs[0]
    left_out = set(program.everything) - set(program.running)
    if run.status in ("passed", "timeout"):
        return False
    has_raised = run.status == "error" or run.carried == "waiting"
    return any(has_raised or not statement.is_plain for statement in left_out)


def _in_older_python(reading: Reading, python2: bool) -> Program | None:
    """Returns the program with one more old rule, if it or the function before it may have counted on that rule."""
    program, run = reading.student.program, reading.hidden_runs[0]
    if not program.code.is_legacy or program.computes_nothing:
        return None
    errors = [answer.outcome.raised for answer in run.answers if answer.outcome.raised]
    # A float raises one of these where a size or an index is needed.
    may_divide = run.carried or any(error.kind in ("TypeError", "IndexError") for error in errors)
    texts = (file.source.text for file in program.files.values())
    if may_divide and not program.has_old_division and (python2 or any(map(is_evident, texts))):
        return replace(program, has_old_division=True)
    if (run.carried or any(old_calls.ERRORS.search(error.message) for error in errors)) and not program.has_old_calls:
        return replace(program, has_old_calls=True)
    return None


def _is_hindered(run: HiddenRun) -> bool:
    """A print that raises by itself is a crash in plain Python too, and stays one."""
    errors = [answer.outcome.raised for answer in run.answers if answer.outcome.raised]
    if errors:
        return all(error.kind in _CAUSED_BY_DISPLAY or "StandIn" in error.message for error in errors)
    return run.stop is not None


def _may_gain_a_rule(run: HiddenRun) -> bool:
    return run.breaks_rule_on_method and run.score > 0 and not run.stop
