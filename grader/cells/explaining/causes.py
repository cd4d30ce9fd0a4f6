"""Diagnoses the answers that a failed test reads, and keeps what a student may be told.

A report shows no result of the solution's. If only a hidden test's calls go wrong, the code is watched on those, and
could have chosen any text in the trace. So then a report has only lines, and words that were made without the trace.
"""

from __future__ import annotations

import ast
import builtins
import contextlib
import os
import re
import time
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

from grader.authoring import Course
from grader.cells.explaining import differences
from grader.cells.explaining.dataflow import Action, Dataflow, needed_for
from grader.cells.explaining.excerpts import NOWHERE, Excerpts
from grader.cells.explaining.probes import Probe, Probes, flow_of
from grader.cells.explaining.solution import Solution, Solved, as_exercise
from grader.cells.outcomes import Crash
from grader.cells.results import Results
from grader.cells.running import Runner
from grader.diagnosis.diagnose import diagnose
from grader.diagnosis.evidence import Evidence
from grader.diagnosis.facts.fact import names_read
from grader.diagnosis.findings import Finding, merge
from grader.grading.cases import cases_for
from grader.grading.hidden_run import HiddenRun
from grader.grading.student_function import StudentFunction, WorkerSlot
from grader.language import _
from grader.records import Cause, ExerciseResult, ListedLine, Suspect
from grader.sandbox.messages import Job, Run
from grader.sandbox.processes import Sandbox
from grader.source_notebooks.model import Question
from grader.submissions.reading import given_modules
from grader.submissions.source import from_python
from grader.text import closest

_MAX_SUBJECTS = 4
_SECONDS = 1.0
_PATIENCE = 10.0  # A notebook's code may be far slower than an exercise's, whose search is bounded by a count alone.
_GIVES_A_NUMBER = re.compile(r"^length$|:(factor|shift)$")


class _OutOfPatience(Exception):
    pass


class _PatientSlot(WorkerSlot):
    def __init__(self, sandbox: Sandbox, given: Mapping[str, Path]) -> None:
        super().__init__(sandbox, given)
        self._seconds_left = _PATIENCE

    def run(self, job: Job, seconds: float) -> Run:
        if self._seconds_left < 0:
            raise _OutOfPatience
        started = time.monotonic()
        run = super().run(job, seconds)
        self._seconds_left -= time.monotonic() - started
        return run


class Explainer:
    def __init__(self, course: Course[Question], runner: Runner) -> None:
        self._course = Course(name=course.name, chapters=[], folder=course.folder, packages=course.packages)
        self._runner = runner
        self._probes = Probes(Solution(runner.assignment, runner.sandbox, runner.kernel_files))
        self._given_modules = given_modules(runner.students_files)

    def explain(
        self,
        result: ExerciseResult,
        question: Question,
        results: Results,
        own_files: Mapping[str, bytes],
        find_lines: bool,
    ) -> None:
        """Adds causes and a listing to the result, and changes no score. `own_files` came with the notebook."""
        work, failed = results.work, results.failed(question)
        try:
            flow = flow_of(self._runner.assignment, work.steps[: work.steps.index(question.tests[0])])
            modules = [from_python(path, data) for path, data in own_files.items() if path.endswith(".py")]
            excerpts = Excerpts(result.file, [*modules, *self._given_modules])
            for name in self._probes.subjects(failed)[:_MAX_SUBJECTS]:
                if misspelling := _misspelling(name, flow, self._probes.flow(question.tests[0], True), excerpts):
                    result.causes = [misspelling, *result.causes]
                    return
                crashed = _crashed_before(name, flow, results.run.crashes)
                probe = self._probes.probe(question, name, flow, excerpts, crashed)
                if probe and (crashed or not _is_only_typed_in(probe)) and self._add(result, probe, find_lines):
                    return
        except Exception:  # The mark and the summary stand.
            if os.environ.get("GRADLINGS_DEBUG"):
                raise

    def _add(self, result: ExerciseResult, probe: Probe, find_lines: bool) -> bool:
        """Tells whether the probe shows a fault."""
        for shown in filter(None, (probe.public, probe.hidden)):
            findings = self._findings(probe, shown, result, find_lines)
            if findings is None:
                continue
            found, is_public = merge(result, findings), shown is probe.public
            own = [cause._replace(suspects=_in_file(cause.suspects, result.file)) for cause in found.causes]
            # A cause whose likeliest line is not the student's would quote code that is not theirs either.
            own = [one for one, full in zip(own, found.causes, strict=True) if one.suspects[:1] == full.suspects[:1]]
            causes = [_told(cause, is_public, probe.is_variable) for cause in own]
            places = {suspect.place for cause in causes for suspect in cause.suspects}
            result.causes = [*causes, *(one for one in result.causes if one.suspects[0].place not in places)]
            result.behaviour = found.behaviour
            result.listing = _own_lines(found.listing, result.file) if is_public else ()
            return True
        return False

    def _findings(
        self, probe: Probe, shown: Sequence[Solved], result: ExerciseResult, find_lines: bool
    ) -> list[Finding] | None:
        """Returns None if the code gets those calls right, or does not fail on them as it did in the test."""
        others = [*(probe.hidden if shown is probe.public else ()), *probe.varied]
        exercise = as_exercise(probe.solution, shown, [*others, *probe.elsewhere], probe.is_variable)
        sandbox, files = self._runner.sandbox, self._runner.students_files
        findings: list[Finding] = []
        with _PatientSlot(sandbox, files) as hidden, _PatientSlot(sandbox, files) as public:
            student = StudentFunction(exercise, probe.theirs, hidden, _SECONDS)
            answers, stop = student.answer(cases_for(exercise, "").all)
            watched = answers[: len(shown)]
            has_stopped = len(watched) < len(shown)
            if has_stopped != (result.status == "timeout") or not (has_stopped or any(one.flaws for one in watched)):
                return None
            if any(one.outcome.raised for one in watched) and result.status == "failed" and not probe.is_variable:
                return None
            # Another question's calls only keep an edit from breaking what is right.
            own = len(shown) + len(others)
            answers[own:] = [answer for answer in answers[own:] if not answer.flaws]
            run = HiddenRun(exercise, answers, stop if has_stopped else None, {"": False})
            with contextlib.suppress(_OutOfPatience), warnings.catch_warnings():
                warnings.simplefilter("ignore", RuntimeWarning)
                for finding in diagnose(Evidence(self._course, student, [run], public, find_lines)):
                    findings.append(finding)
            if probe.is_variable and not any(one.explanation or one.mistake for one in findings):
                findings += differences.of_variable(probe.theirs, watched)
        return findings


def _misspelling(name: str, flow: Dataflow, solution: Dataflow, excerpts: Excerpts) -> Cause | None:
    other = None if name in flow.latest else closest(name, flow.latest.keys() - solution.latest.keys(), likeness=0.7)
    if not other or (place := excerpts.place_of(flow.latest[other])) == NOWHERE:
        return None
    message = _("There is no {name}, but there is {other}. Did you mean {name}?").format(name=name, other=other)
    return Cause("misspelt", message, heading=_("A misspelt or undefined name"), suspects=[Suspect(place, "")])


def _crashed_before(name: str, flow: Dataflow, crashes: Sequence[Crash]) -> list[Action]:
    """Returns each statement whose crash kept one from running that the name needs."""
    last_needed = {one.step: one.statement.line for one in needed_for(flow.sources_of([name]).values())}
    places = {(crash.step, crash.line) for crash in crashes if crash.line <= last_needed.get(crash.step, 0)}
    return [one for one in flow.actions if (one.step, one.statement.line) in places and not one.statement.is_import]


def _is_only_typed_in(probe: Probe) -> bool:
    """Of `answer = 3`, anything that could be said would give the right one away."""
    function = probe.theirs.definition
    if not probe.is_variable or not isinstance(function, ast.FunctionDef):
        return False
    imported = {name for one in probe.theirs.running if one.is_import for name in one.binds}
    return all(names_read(one) <= {*imported, *dir(builtins)} for one in function.body[:-1])


def _in_file(suspects: Sequence[Suspect], file: str) -> Sequence[Suspect]:
    return [suspect for suspect in suspects if suspect.place.file == file]


def _own_lines(listing: Sequence[ListedLine], file: str) -> list[ListedLine]:
    """The lines that made top-level code into a function have no place, or that of a line before them."""
    first = {line.place: line for line in reversed(listing) if line.place.file == file}
    margin = min((line.indent for line in first.values()), default=0)
    in_order = sorted(first.values(), key=lambda line: (line.place.cell or 0, line.place.line))
    return [line._replace(indent=line.indent - margin) for line in in_order]


def _told(cause: Cause, is_public: bool, is_variable: bool) -> Cause:
    """A heading is made for a whole class, and so holds no value. A kind has quotes where it names a dict's key."""
    cause = cause._replace(example=None, drill="")
    if is_public and (not is_variable or cause.kind.startswith("differs")):
        return cause
    if not is_public:
        reasons = [one._replace(reason="" if "`" in one.reason else one.reason, variable="") for one in cause.suspects]
        cause = cause._replace(suspects=reasons)
    if re.search("['\"]", cause.kind):
        return Cause(message=_("Here the values leave those of the solution."), suspects=cause.suspects)
    is_safe = not _GIVES_A_NUMBER.search(cause.kind) if is_public else cause.mistake or cause.kind.startswith("slip:")
    return (
        cause if is_safe or not cause.message else cause._replace(message=_("{clause}.").format(clause=cause.heading))
    )
