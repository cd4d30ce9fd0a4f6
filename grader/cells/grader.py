"""Grades one notebook after another by a source notebook's tests."""

from __future__ import annotations

import functools
import posixpath
import secrets
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from grader.authoring import Course
from grader.cells import packages
from grader.cells.outcomes import NotebookRun
from grader.cells.results import Results, checks_of
from grader.cells.trial import Trial, try_solution
from grader.errors import InputError
from grader.language import _
from grader.records import ExerciseResult, Notice, Report, Status, total
from grader.sandbox import limits
from grader.sandbox.cell_messages import KERNEL, REPLAYING, TESTER
from grader.sandbox.processes import Sandbox
from grader.source_notebooks.alignment import Work, align
from grader.source_notebooks.model import Question, Test
from grader.storage.disk import checksum
from grader.submissions.source import Source
from grader.submissions.submission import Files

if TYPE_CHECKING:
    from grader.cells.explaining.causes import Explainer


class NotebookGrader:
    def __init__(self, course: Course[Any], sandbox: Sandbox, seed: str | None = None, trial: Trial | None = None):
        """Without a `trial` from another process, this tries the solution."""
        assert course.assignment
        self.course, self.assignment, self.sandbox = course, course.assignment, sandbox
        self.seed = secrets.token_hex(16) if seed is None else seed
        seconds = course.policy.seconds or limits.SECONDS
        allowed = packages.allowed(tuple(packages.imported_by(self.assignment)))
        allowed = allowed._replace(imported_early=[*allowed.imported_early, *(trial.modules if trial else ())])
        sandbox.set_up(allowed, course.policy.memory_mb or limits.MEMORY_MB, servers=(KERNEL, TESTER, REPLAYING))
        self.trial = trial or try_solution(self.assignment, sandbox, seconds)
        self.runner = self.trial.runner(self.assignment, sandbox, seconds)

    def warnings(self) -> list[str]:
        """Returns what the instructor should know before anyone is graded, or raises if nobody can be."""
        warnings = [*self.assignment.warnings, *self.trial.warnings]
        if self.trial.broken and len(self.trial.broken) == len(self.trial.tests):
            raise InputError(
                "\n".join([_("Nobody was graded, since the solution passes none of the tests."), *warnings])
            )
        return warnings

    def grade(
        self,
        files: Files,
        exercises: Sequence[Question],
        title: str,
        on_marked: Callable[[Report], None] | None = None,
        find_lines: object = True,
        *,
        explain_later: bool = False,
    ) -> Report:
        work = align(self.assignment, files)
        notes = [Notice("file_not_read", reason) for reason in files.refused.values()]
        notes += [Notice("notebook", note) for note in work.notes]
        report = Report(self.course.name, title, self.sandbox.settled_level(), [], notes)
        tested = [question for question in exercises if question.id not in work.written]
        if work.source is None:
            summary = _("No file that was handed in looks like {file}.").format(file=self.assignment.path.name)
            report.exercises = [work.written.get(one.id) or self.unscored(one, "missing", summary) for one in exercises]
            return report
        own_files = self._own_files(work.source, files)
        run = self.run(work, tested, own_files=own_files)
        results = Results(self.course, self.runner, work, run)
        report.exercises = [work.written.get(question.id) or results.marked(question) for question in exercises]
        if on_marked:
            on_marked(report)
        public, fingerprint = run, checksum(work.source.text.encode(errors="replace"))
        if quoted := list(results.to_quote(tested)):
            public = self.runner.run_in_public(work.steps[: max(quoted) + 1], own_files, run.stopped)
        for result, question in zip(report.exercises, exercises, strict=True):
            result.fingerprint = fingerprint
            if question.id not in work.written:
                results.summarise(result, question, public)
            if result.status in ("failed", "error", "timeout") and self.assignment.has_solution:
                # Without a search for the line, there is little to say of code that does not crash.
                result.awaits_explanation, result.awaits_search = result.status != "failed", True
        report.notes += results.notes(report.exercises, public)
        return report if explain_later else self._explained(report, work, own_files, bool(find_lines))

    def explain(self, files: Files, marked: Report, find_lines: object) -> Report:
        """The notebook is not marked again."""
        work = align(self.assignment, files)
        assert work.source
        return self._explained(marked, work, self._own_files(work.source, files), bool(find_lines))

    def _explained(self, report: Report, work: Work, own_files: Mapping[str, bytes], find_lines: bool) -> Report:
        questions = {question.id: question for question in self.assignment.questions}
        for result in report.exercises:
            if result.awaits_explanation or (result.awaits_search and find_lines):
                self._explainer.explain(result, questions[result.id], work, own_files, find_lines)
                result.awaits_explanation, result.awaits_search = False, not find_lines
        return report

    def _own_files(self, notebook: Source, files: Files) -> dict[str, bytes]:
        return _files_beside(notebook, files, self.assignment.files.keys() - self.assignment.student_files)

    @functools.cached_property
    def _explainer(self) -> Explainer:
        from grader.cells.explaining.causes import Explainer  # Right answers never need it.

        return Explainer(self.course, self.runner)

    def run(self, work: Work, questions: Sequence[Question], own_files: Mapping[str, bytes] = {}) -> NotebookRun:
        """Runs the work as far as the last test of these questions."""
        ids = {question.id for question in questions}
        tests = [index for index, step in enumerate(work.steps) if isinstance(step, Test) and step.question in ids]
        return self.runner.run(work.steps[: tests[-1] + 1], self.seed, own_files) if tests else NotebookRun()

    def unscored(self, exercise: Question, status: Status, summary: str) -> ExerciseResult:
        file, checks = self.assignment.path.name, checks_of(exercise, [0] * len(exercise.tests))
        return ExerciseResult(exercise.id, file, file, status, total([exercise.points]), checks, summary)


def _files_beside(notebook: Source, files: Files, given: Collection[str]) -> dict[str, bytes]:
    """Returns the student's own modules and data, by their paths from the notebook. The course's copies count."""
    modules = [one for one in (*files.importable, *files.graded) if not one.is_notebook and one is not notebook]
    found = {**files.data, **{module.path: module.text.encode(errors="replace") for module in modules}}
    folder = posixpath.dirname(notebook.path) or "."
    beside = {posixpath.relpath(path, folder): content for path, content in found.items()}
    return {path: content for path, content in beside.items() if path not in given and not path.startswith("..")}
