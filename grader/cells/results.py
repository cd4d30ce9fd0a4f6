"""Turns a run of a notebook into each question's status, score and summary.

A summary quotes only from a run in which no hidden line had run, since the student's code may have kept what a
hidden test passed to it.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from grader.authoring import Course
from grader.cells.failures import clipped, describe_failure
from grader.cells.outcomes import Crash, NotebookRun, Outcome, share_earned
from grader.cells.running import Runner
from grader.cells.statements import parsed, text_of
from grader.diagnosis.crashes import describe_stop
from grader.language import _, ngettext
from grader.records import Cause, CheckResult, ExerciseResult, Notice, SourceLocation, Status, Suspect, total
from grader.sandbox import limits
from grader.sandbox.cell_messages import CELL
from grader.sandbox.messages import Raised
from grader.source_notebooks.alignment import Code, Work
from grader.source_notebooks.model import Question, SourceCell, Test
from grader.submissions.written import written_answer

_UNDEFINED = re.compile(r"NameError: name '(\w+)' is not defined")
_WRONG = ("failed", "error", "timeout", "missing")
_MAX_NOTES = 5


def checks_of(question: Question, shares: Sequence[float]) -> list[CheckResult]:
    is_void = question.all_or_nothing and min(shares, default=1) < 1
    checks = []
    for number, (test, share) in enumerate(zip(question.tests, shares, strict=True), start=1):
        name = _("hidden test {number}") if test.is_hidden else _("test {number}")
        checks.append(CheckResult(name.format(number=number), 0 if is_void else test.points * share, test.points))
    return [check._replace(score=_tidy(check.score), max_score=_tidy(check.max_score)) for check in checks]


def _tidy(points: float) -> float:
    """Thirds of a point must still add up to a whole one."""
    return int(points) if points == int(points) else round(points, 7)


@dataclass(frozen=True)
class Results:
    course: Course
    runner: Runner
    work: Work
    run: NotebookRun

    def marked(self, question: Question) -> ExerciseResult:
        file = self.work.source.path if self.work.source else ""
        checks = checks_of(question, [self._share(test, self.run) for test in question.tests])
        chapter = self.runner.assignment.path.name
        result = ExerciseResult(question.id, chapter, file, self._status(question), total([question.points]), checks)
        answers = self._answers_to(question)
        result.definition = self._place(answers[-1], 1) if answers else None
        if result.status == "needs_marking":
            if any(self.runner.trials[test].failure for test in self.failed(question)):
                result.summary = _("The instructor's own solution does not pass this test, so a person will mark it.")
            else:
                result.summary = _("The test cannot judge a value of this kind or size, so a person will mark it.")
            cells = [{"cell_type": "code", "source": self._code(step).text} for step in answers]
            result.written = written_answer(question.statement, cells)
        return result

    def failed(self, question: Question) -> list[Test]:
        """A test that is worth nothing, and that the solution fails too, is held against nobody."""
        tests = [test for test in question.tests if test.points or not self.runner.trials[test].failure]
        return [test for test in tests if self._share(test, self.run) < 1]

    def _share(self, test: Test, run: NotebookRun) -> float:
        return share_earned(test, self.runner.trials[test], run.outcomes[test])

    def _status(self, question: Question) -> Status:
        failed, answers = self.failed(question), self._answers_to(question)
        if not failed:
            return "passed"
        causes = [self._root_cause(test, self.run) for test in failed]
        is_untouched = bool(answers) and all(self._code(step).is_untouched for step in answers)
        if is_untouched or all(cause.raised and cause.raised.kind == "NotImplementedError" for cause in causes):
            return "todo"
        if any(self.runner.trials[test].failure or self.run.outcomes[test].is_undecided for test in failed):
            return "needs_marking"
        if any(cause.stop and cause.stop.reason == "time" for cause in causes):
            return "timeout"
        if not answers and all(isinstance(cause, Outcome) and _undefined(cause.raised) for cause in causes):
            return "missing"
        return "error" if any(cause.stop or self._is_their_error(cause.raised) for cause in causes) else "failed"

    def _is_their_error(self, raised: Raised | None) -> bool:
        return bool(raised and (_undefined(raised) or self._traceback(raised)))

    def _answers_to(self, question: Question) -> list[int]:
        """Returns the steps that stand for the last run of answer cells above the question's tests."""
        answers: list[SourceCell] = []
        is_tested, first_test = False, min((test.cell for test in question.tests), default=0)
        for cell in takewhile(lambda cell: cell.number < first_test, self.runner.assignment.cells):
            if cell.role == "answer" and cell.kind == "code":
                goes_on = answers and not is_tested and answers[-1].question == cell.question
                answers, is_tested = [*answers, cell] if goes_on else [cell], False
            is_tested |= bool(cell.tests)
        numbers = {cell.number for cell in answers}
        codes = [(index, step) for index, step in enumerate(self.work.steps) if isinstance(step, Code)]
        return [index for index, code in codes if code.origin and code.origin.number in numbers]

    def _root_cause(self, test: Test, run: NotebookRun) -> Outcome | Crash:
        """A name may be undefined, or have an old value, because the cell that binds it did not get that far."""
        cause: Outcome | Crash = run.outcomes[test]
        names, crashes = _names_used(test), list(run.crashes)
        for index in reversed(range(self.work.steps.index(test))):
            while crashes and crashes[-1].step >= index:
                crash, missing = crashes.pop(), _undefined(cause.raised)
                if cause.stop or (not missing and self._is_their_error(cause.raised)):
                    return cause
                if crash.step == index and not crash.lost.isdisjoint([missing] if missing else names):
                    cause, names = crash, set()
            if isinstance(step := self.work.steps[index], Code):
                names = names.difference(*(statement.binds for statement in parsed(step.text).statements))
        return cause

    def to_quote(self, questions: Sequence[Question]) -> Iterator[int]:
        """Yields each step that a summary needs from another run, since it came after a hidden line."""
        for test in (test for one in questions if self._status(one) in _WRONG for test in self.failed(one)):
            cause = self._root_cause(test, self.run)
            outcome, last = self.run.outcomes[test], parsed(text_of(test, is_public=True)).statements[-1:]
            has_passed_in_public = outcome.line in test.hidden_lines and all(one.line < outcome.line for one in last)
            if outcome.is_private and not test.is_hidden and not has_passed_in_public:
                yield self.work.steps.index(test)
            elif isinstance(cause, Crash) and cause.is_private:
                yield cause.step

    def summarise(self, result: ExerciseResult, question: Question, public: NotebookRun) -> None:
        """`public` is the run itself, or else one without hidden lines that has the steps `to_quote`."""
        if result.status not in _WRONG:
            return
        failed = self.failed(question)
        quotable = (test for test in failed if test in public.outcomes and not test.is_hidden)
        test = next((test for test in quotable if self._share(test, public) < 1), None)
        cause = self._root_cause(test, public) if test else self._root_cause(failed[0], self.run)
        if isinstance(cause, Crash) and cause.is_private:
            cause = {(one.step, one.line): one for one in public.crashes}.get((cause.step, cause.line), cause)
        if cause.is_private or (isinstance(cause, Outcome) and not test and not cause.stop):
            result.summary = self._hidden_failure(failed, cause)
            return
        lines = [describe_stop(cause.stop, self.runner.seconds, self.course)] if cause.stop else []
        result.traceback = self._traceback(cause.raised) if cause.raised else []
        if isinstance(cause, Crash):
            result.traceback = result.traceback or self._places(cause.step, cause.line)
            lines += [clipped(cause.raised.message)] if cause.raised else []
        elif test and not cause.stop:
            lines += describe_failure(test, self.runner.trials[test], cause, shows_values=not result.traceback)
            result.output = cause.stdout[: limits.OUTPUT_CHARACTERS] if test.judging != "doctest" else ""
        reason = _("it was here when it was stopped") if cause.stop else _("this line raised the error")
        result.causes = [Cause(suspects=[Suspect(place, reason, is_symptom=True)]) for place in result.traceback[-1:]]
        result.summary = "\n".join([*lines, test.failure_message] if test and test.failure_message else lines)

    def _hidden_failure(self, failed: Sequence[Test], cause: Outcome | Crash) -> str:
        name = _undefined(cause.raised)
        handed_out = "\n".join(cell.student_text or "" for cell in self.runner.assignment.cells)
        # The student's code could have chosen the name, so it must be one that the test uses, and that they know.
        if name and name in _names_used(failed[0]) and name in re.findall(r"\w+", handed_out):
            return _("{name} is not defined where the test stands.").format(name=name)
        if not any(test.hidden_lines for test in failed):
            return _("It passed when it was run again, so its results vary. Look for random numbers, or for the clock.")
        return ngettext("A hidden test fails.", "{count} hidden tests fail.", len(failed)).format(count=len(failed))

    def notes(self, told: Sequence[ExerciseResult], public: NotebookRun) -> Iterator[Notice]:
        """Tells of the cells that failed, unless a result does, or they are unwritten or only follow from another."""
        known = {place for result in told for place in result.traceback}
        notes = []
        for crash in {(one.step, one.line): one for one in (*self.run.crashes, *public.crashes)}.values():
            places = [*self._places(crash.step, crash.line), *(self._traceback(crash.raised) if crash.raised else ())]
            if not places or known.intersection(places) or crash.is_private or self._code(crash.step).is_untouched:
                continue
            if not crash.raised:
                notes.append(_("{place} had to be stopped. Only what needs it is affected.").format(place=places[0]))
            elif crash.raised.kind != "NotImplementedError" and not _undefined(crash.raised):
                message = _("{place} raised {error}. Only what needs it is affected.")
                notes.append(message.format(place=places[0], error=clipped(crash.raised.message).partition("\n")[0]))
        return (Notice("cell_failed", note) for note in notes[:_MAX_NOTES])

    def _traceback(self, raised: Raised) -> list[SourceLocation]:
        frames = [frame for frame in raised.frames if frame.path in self._steps_by_path]
        return [place for frame in frames for place in self._places(self._steps_by_path[frame.path], frame.line)]

    @cached_property
    def _steps_by_path(self) -> dict[str, int]:
        return {CELL.format(index): index for index, step in enumerate(self.work.steps) if isinstance(step, Code)}

    def _places(self, step: int, line: int) -> list[SourceLocation]:
        return list(filter(None, [self._place(step, line)]))

    def _place(self, step: int, line: int) -> SourceLocation | None:
        """A cell that was put back has no place in the student's notebook."""
        code, source = self._code(step), self.work.source
        lines = code.text.split("\n")
        if source is None or (source.is_notebook and code.number is None) or not 1 <= line <= len(lines):
            return None
        return SourceLocation(source.path, code.first_line + line - 1, code.number, lines[line - 1].strip()[:200])

    def _code(self, step: int) -> Code:
        code = self.work.steps[step]
        assert isinstance(code, Code)
        return code


def _undefined(raised: Raised | None) -> str:
    found = _UNDEFINED.match(raised.message) if raised else None
    return found[1] if found else ""


def _names_used(test: Test) -> set[str]:
    statements = parsed(test.text).statements
    parameters = {node.arg for one in statements for node in one.nodes if isinstance(node, ast.arg)}
    uses = {name for one in statements for name in one.uses} | (parameters if test.judging == "function" else set())
    return uses.difference(*(one.binds for one in statements))
