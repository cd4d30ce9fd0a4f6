"""Turns a run of a notebook into each question's status, score and summary.

A summary quotes only from a run in which no hidden line had run, since the student's code may have kept what a
hidden test passed to it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grader.authoring import Course
from grader.cells.outcomes import Crash, NotebookRun, Outcome, share_earned, shown_lines
from grader.cells.running import Runner
from grader.cells.statements import parsed
from grader.diagnosis.crashes import describe_stop
from grader.language import _, ngettext
from grader.records import Cause, CheckResult, ExerciseResult, Notice, SourceLocation, Status, Suspect, total
from grader.sandbox import limits
from grader.sandbox.cell_messages import CELL
from grader.sandbox.messages import Raised
from grader.source_notebooks.alignment import Code, Work
from grader.source_notebooks.model import Question, Test
from grader.submissions.written import written_answer

_UNDEFINED = re.compile(r"NameError: name '(\w+)' is not defined")
_MAX_NOTES, _MAX_MESSAGE, _MAX_LINES = 5, 300, 8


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
            result.summary = _("The instructor's own solution does not pass this test, so a person will mark it.")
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
        if any(self.runner.trials[test].failure for test in failed):
            return "needs_marking"
        if any(cause.stop and cause.stop.reason == "time" for cause in causes):
            return "timeout"
        if not answers and all(isinstance(cause, Outcome) and _undefined(cause.raised) for cause in causes):
            return "missing"
        has_raised = any(
            one.stop or _undefined(one.raised) or (one.raised and self._traceback(one.raised)) for one in causes
        )
        return "error" if has_raised else "failed"

    def _answers_to(self, question: Question) -> list[int]:
        """Returns the steps that stand for the last run of answer cells above the question's tests."""
        wanted: set[int] = set()
        is_tested = False
        for cell in self.runner.assignment.cells:
            if question.tests and question.tests[0] in cell.tests:
                break
            if cell.role == "answer" and cell.kind == "code":
                is_other = self.runner.assignment.tool == "otter" and cell.question != question.id
                wanted, is_tested = set() if is_other else {cell.number} if is_tested else {*wanted, cell.number}, False
            is_tested |= bool(cell.tests)
        codes = [(index, step) for index, step in enumerate(self.work.steps) if isinstance(step, Code)]
        return [index for index, code in codes if code.origin and code.origin.number in wanted]

    def _root_cause(self, test: Test, run: NotebookRun) -> Outcome | Crash:
        """A name may be undefined, or have an old value, because the cell that binds it did not get that far."""
        cause: Outcome | Crash = run.outcomes[test]
        step = self.work.steps.index(test)
        names = {name for statement in parsed(test.text).statements for name in statement.uses}
        while not cause.stop and not (cause.raised and self._traceback(cause.raised) and not _undefined(cause.raised)):
            missing = _undefined(cause.raised)
            for crash in reversed(run.crashes):
                later = (one for one in self.work.steps[crash.step + 1 : step] if isinstance(one, Code))
                rebound = {name for one in later for part in parsed(one.text).statements for name in part.binds}
                if crash.step < step and (missing in crash.lost if missing else (names - rebound) & crash.lost):
                    cause, step, names = crash, crash.step, set()
                    break
            else:
                break
        return cause

    def needs_public_run(self, questions: Sequence[Question]) -> bool:
        """Tells whether there is something to quote that came after a hidden line."""
        tests = [test for question in questions if self._status(question) != "todo" for test in self.failed(question)]
        outcomes = [self.run.outcomes[test] for test in tests if not test.is_hidden]
        causes = [*outcomes, *(self._root_cause(test, self.run) for test in tests if test.is_hidden)]
        return any(one.is_private and not one.stop and (one in outcomes or isinstance(one, Crash)) for one in causes)

    def summarise(self, result: ExerciseResult, question: Question, public: NotebookRun) -> None:
        if result.status in ("passed", "todo", "needs_marking"):
            return
        failed = self.failed(question)
        told = [test for test in failed if not test.is_hidden and self._fails_in_public(test, public)]
        hidden_cause = self._root_cause(failed[0], self.run)
        crashes = [one for one in public.crashes if isinstance(hidden_cause, Crash) and one.step == hidden_cause.step]
        cause = self._root_cause(told[0], public) if told else crashes[-1] if crashes else hidden_cause
        lines = []
        if cause.stop:
            lines.append(describe_stop(cause.stop, self.runner.seconds, self.course))
        if isinstance(cause, Crash) and not cause.is_private:
            result.traceback = (cause.raised and self._traceback(cause.raised)) or self._places(cause.step, cause.line)
            lines += [_message(cause.raised)] if cause.raised else []
        elif isinstance(cause, Outcome) and told:
            result.traceback = self._traceback(cause.raised) if cause.raised else []
            lines += self._failure(told[0], cause)
            result.output = cause.stdout[: limits.OUTPUT_CHARACTERS] if told[0].judging != "doctest" else ""
        if not told and not isinstance(cause, Crash):
            lines.append(self._hidden_failure(failed, cause))
        reason = _("it was here when it was stopped") if cause.stop else _("this line raised the error")
        result.causes = [Cause(suspects=[Suspect(place, reason, is_symptom=True)]) for place in result.traceback[-1:]]
        result.summary = "\n".join([*lines, *(test.failure_message for test in told[:1] if test.failure_message)])

    def _fails_in_public(self, test: Test, public: NotebookRun) -> bool:
        outcome = public.outcomes[test]
        return not outcome.is_private and self._share(test, public) < 1

    def _hidden_failure(self, failed: Sequence[Test], cause: Outcome) -> str:
        if not any(test.hidden_lines for test in failed):
            return _("It passed when it was run again, so its results vary. Look for random numbers, or for the clock.")
        words = ngettext("A hidden test fails.", "{count} hidden tests fail.", len(failed)).format(count=len(failed))
        if cause.raised and self._traceback(cause.raised):
            return words + " " + _("Your code raised {kind} there.").format(kind=cause.raised.kind)
        return words

    def _failure(self, test: Test, outcome: Outcome) -> Iterator[str]:
        """Words a public test's failure, by the statement that failed."""
        lines = [
            one.text
            for one in parsed(test.text if not test.hidden_lines else "").statements
            if one.line == outcome.line
        ]
        numbered = dict(enumerate(test.text.split("\n"), start=1))
        line = "" if outcome.line in test.hidden_lines else numbered.get(outcome.line, "").strip()
        code = lines[0] if lines and not re.match(r"(for|def|with|try|if|while)\b", lines[0]) else line
        if outcome.raised or test.judging == "doctest":
            yield _("This test fails: {code}").format(code=_clipped(code))
        if outcome.raised:
            yield from [_message(outcome.raised)] if outcome.raised.message != "AssertionError" else []
        elif outcome.stop:
            return
        elif test.judging == "doctest":
            shown, expected = (_clipped("\n".join(shown_lines(text))) for text in (outcome.stdout, test.expected))
            yield _("It should show {expected}, and it shows {shown}").format(
                expected=expected or _("nothing"), shown=shown or _("nothing")
            )
        elif outcome.stderr and not self.runner.trials[test].ignores_stderr:
            yield _("A test fails if anything is written to stderr while it runs: {text}").format(
                text=_clipped(outcome.stderr)
            )
            return
        else:
            yield _("The test gives {credit} of its {points:g} points.").format(credit=outcome.last, points=test.points)
            return
        if not (outcome.raised and "\n" in outcome.raised.message.strip()):  # NumPy's messages have the values.
            yield from (f"{text} = {_clipped(value)}" for text, value in outcome.seen if text != value)

    def notes(self, told: Sequence[ExerciseResult], public: NotebookRun) -> Iterator[Notice]:
        """Tells of the cells that failed, unless a result does, or they are only still to do."""
        known = {place for result in told for place in result.traceback}
        crashes = [crash for crash in public.crashes if not self._code(crash.step).is_untouched]
        crashes = [crash for crash in crashes if not (crash.raised and crash.raised.kind == "NotImplementedError")]
        for crash in crashes[:_MAX_NOTES]:
            for place in self._places(crash.step, crash.line):
                if place not in known and not _undefined(crash.raised):
                    yield Notice("cell_failed", self._note(crash, place))

    def _note(self, crash: Crash, place: SourceLocation) -> str:
        if crash.raised:
            reason = crash.raised.kind if crash.is_private else _message(crash.raised).partition("\n")[0]
            return _("{place} raised {error}. Only what needs it is affected.").format(place=place, error=reason)
        return _("{place} had to be stopped. Only what needs it is affected.").format(place=place)

    def _traceback(self, raised: Raised) -> list[SourceLocation]:
        steps = {CELL.format(index): index for index, step in enumerate(self.work.steps) if isinstance(step, Code)}
        return [
            place
            for frame in raised.frames
            if frame.path in steps
            for place in self._places(steps[frame.path], frame.line)
        ]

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


def _message(raised: Raised) -> str:
    return _clipped(raised.message)


def _clipped(text: str) -> str:
    lines = [line for line in text.strip().split("\n") if line.strip()]
    text = "\n".join(lines[:_MAX_LINES])[: _MAX_MESSAGE * 2]
    return text if text == "\n".join(lines) else text + "..."
