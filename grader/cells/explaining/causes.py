"""Diagnoses the answers that a failed test reads."""

from __future__ import annotations

import contextlib
import os
import time
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from grader.authoring import Course
from grader.cells.explaining import differences, secrecy
from grader.cells.explaining.dataflow import Dataflow
from grader.cells.explaining.excerpts import NOTEBOOK, NOWHERE, Excerpts, identity_of, places_in
from grader.cells.explaining.probes import Probe, Probes, flow_of
from grader.cells.explaining.solution import Solution, Solved, as_exercise
from grader.cells.running import Runner
from grader.diagnosis.diagnose import diagnose
from grader.diagnosis.evidence import Evidence
from grader.diagnosis.findings import Finding, merge
from grader.grading.cases import cases_for
from grader.grading.hidden_run import HiddenRun
from grader.grading.student_function import StudentFunction, WorkerSlot
from grader.language import _
from grader.records import Cause, ExerciseResult, ListedLine, SourceLocation, Suspect
from grader.sandbox.cell_messages import AN_OBJECT
from grader.sandbox.messages import Job, Run
from grader.sandbox.processes import Sandbox
from grader.source_notebooks.alignment import Work
from grader.source_notebooks.model import Question
from grader.submissions.reading import given_modules
from grader.submissions.source import from_python
from grader.text import closest

_Line = TypeVar("_Line", Suspect, ListedLine)

_MAX_SUBJECTS = 4
_SECONDS = 1.0
_PATIENCE = 10.0  # A notebook's code may be far slower than an exercise's, whose search is bounded by a count alone.


class _OutOfPatience(Exception):
    pass


class _GuardedSlot(WorkerSlot):
    def __init__(self, sandbox: Sandbox, given: Mapping[str, Path]) -> None:
        super().__init__(sandbox, given)
        self._seconds_left = _PATIENCE
        self._has_tried_edits = False

    def run(self, job: Job, seconds: float) -> Run:
        if self._seconds_left < 0:
            raise _OutOfPatience
        # An edit may have held the solution's numbers, which the code could keep, and spell out in a later trace.
        if self._has_tried_edits and any(call.watch == "trace" for call in job.calls):
            self.reset()
        self._has_tried_edits |= any(call.patch for call in job.calls)
        started = time.monotonic()
        run = super().run(job, seconds)
        self._seconds_left -= time.monotonic() - started
        return run


class _Diagnosis(NamedTuple):
    places: Sequence[SourceLocation]  # of each line of the code that was diagnosed
    causes: Sequence[Cause]
    listing: Sequence[ListedLine] = ()
    behaviour: str = ""

    def add_to(self, result: ExerciseResult, own_places: Sequence[SourceLocation]) -> None:
        """This student may have the same code in other cells."""
        moved = dict(zip(self.places, own_places, strict=True))

        def in_file(lines: Sequence[_Line]) -> list[_Line]:
            return [line._replace(place=moved[line.place]._replace(file=result.file)) for line in lines]

        causes = [cause._replace(suspects=in_file(cause.suspects)) for cause in self.causes]
        places = {suspect.place for cause in causes for suspect in cause.suspects}
        symptoms = [one for cause in result.causes for one in cause.suspects if one.is_symptom and not cause.message]
        result.causes = [*causes, *(Cause(suspects=[one]) for one in symptoms if one.place not in places)]
        result.listing, result.behaviour = in_file(self.listing), self.behaviour


class Explainer:
    def __init__(self, course: Course[Question], runner: Runner) -> None:
        self._course = Course(name=course.name, chapters=[], folder=course.folder, packages=course.packages)
        self._runner = runner
        self._probes = Probes(Solution(runner.assignment, runner.sandbox))
        self._given_modules = given_modules(runner.students_files)
        self._known: dict[object, _Diagnosis | None] = {}  # Much of a class gets a question wrong in the same words.

    def explain(
        self, result: ExerciseResult, question: Question, work: Work, own_files: Mapping[str, bytes], find_lines: bool
    ) -> None:
        """Adds causes and a listing to the result, and changes no score. `own_files` came with the notebook."""
        pairs = zip(question.tests, result.checks, strict=True)
        failed = [test for test, check in pairs if check.score < check.max_score] or question.tests
        try:
            flow = flow_of(self._runner.assignment, work.steps[: work.steps.index(question.tests[0])])
            modules = [from_python(path, data) for path, data in own_files.items() if path.endswith(".py")]
            excerpts = Excerpts(result.file.endswith(".py"), [*modules, *self._given_modules])
            crashed = [one for one in flow.actions if any(excerpts.holds(one, at) for at in result.traceback[:1])]
            crashed = [one for one in crashed if not one.is_definition]
            for name in self._probes.subjects(failed)[:_MAX_SUBJECTS]:
                if misspelling := _misspelling(name, flow, self._probes.flow(question.tests[0], True), excerpts):
                    places = [misspelling.suspects[0].place]
                    _Diagnosis(places, [misspelling]).add_to(result, places)
                    return
                probe = self._probes.probe(question, name, flow, excerpts, crashed)
                if probe and (crashed or not secrecy.is_only_typed_in(probe)):
                    key = (question.id, name, result.status, find_lines, probe.inputs, *identity_of(probe.theirs))
                    if key not in self._known:
                        self._known[key] = self._diagnosis(probe, result, find_lines)
                    if diagnosis := self._known[key]:
                        diagnosis.add_to(result, places_in(probe.theirs))
                        return
        except Exception:  # The mark and the summary stand.
            if os.environ.get("GRADLINGS_DEBUG"):
                raise

    def _diagnosis(self, probe: Probe, result: ExerciseResult, find_lines: bool) -> _Diagnosis | None:
        """Returns None if the probe shows no fault."""
        for shown in filter(None, (probe.public, probe.hidden)):
            findings = self._findings(probe, shown, result, find_lines)
            if findings is None:
                continue
            found = merge(result, findings)
            is_public = shown is probe.public and not secrecy.names_private_file(probe, self._runner.assignment)
            # A cause whose likeliest line is not the student's would quote code that is not theirs either.
            own = [cause for cause in found.causes if all(map(_is_own, cause.suspects[:1]))]
            own = [cause._replace(suspects=list(filter(_is_own, cause.suspects))) for cause in own]
            causes = [secrecy.as_told(cause, probe, is_public) for cause in own]
            listing = _own_lines(found.listing) if is_public else ()
            return _Diagnosis(places_in(probe.theirs), causes, listing, found.behaviour)
        return None

    def _findings(
        self, probe: Probe, shown: Sequence[Solved], result: ExerciseResult, find_lines: bool
    ) -> list[Finding] | None:
        """Returns None if the code gets those calls right, or does not fail on them as it did in the test."""
        others = [*(probe.hidden if shown is probe.public else ()), *probe.varied]
        exercise = as_exercise(probe.solution, shown, [*others, *probe.elsewhere], probe.is_variable)
        sandbox, files = self._runner.sandbox, self._runner.public_files
        findings: list[Finding] = []
        with _GuardedSlot(sandbox, files) as hidden, _GuardedSlot(sandbox, files) as public:
            student = StudentFunction(exercise, probe.theirs, hidden, _SECONDS)
            answers, stop = student.answer(cases_for(exercise, "").all)
            watched = answers[: len(shown)]
            has_stopped = len(watched) < len(shown)
            if has_stopped != (result.status == "timeout") or not (has_stopped or any(one.flaws for one in watched)):
                return None
            if any(one.outcome.raised for one in watched) and result.status == "failed":
                return None
            if any(isinstance(one.result, str) and one.result == AN_OBJECT for one in shown):
                find_lines = False  # Any edit that ends a crash would seem to mend it.
            # Another question's calls only keep an edit from breaking what is right.
            own = len(shown) + len(others)
            answers[own:] = [answer for answer in answers[own:] if not answer.flaws]
            run = HiddenRun(exercise, answers, stop if has_stopped else None, {"": False})
            with contextlib.suppress(_OutOfPatience), warnings.catch_warnings():
                warnings.simplefilter("ignore", RuntimeWarning)
                for finding in diagnose(Evidence(self._course, student, [run], public, find_lines)):
                    findings.append(finding)
        if all(call.args[0]["raises"] for call, answer in zip(shown, watched, strict=False) if answer.flaws):
            findings = [one for one in findings if not differences.misses_return(one)]  # An exception is what lacks.
        return differences.with_words_for_variable(findings, probe.theirs, watched) if probe.is_variable else findings


def _misspelling(name: str, flow: Dataflow, solution: Dataflow, excerpts: Excerpts) -> Cause | None:
    other = None if name in flow.latest else closest(name, flow.latest.keys() - solution.latest.keys(), likeness=0.7)
    if not other or (place := excerpts.place_of(flow.latest[other])) == NOWHERE:
        return None
    message = _("There is no {name}, but there is {other}. Did you mean {name}?").format(name=name, other=other)
    return Cause("misspelt", message, heading=_("A misspelt or undefined name"), suspects=[Suspect(place, "")])


def _is_own(line: Suspect | ListedLine) -> bool:
    return line.place.file == NOTEBOOK


def _own_lines(listing: Sequence[ListedLine]) -> list[ListedLine]:
    """The lines that made top-level code into a function have no place, or that of a line before them."""
    first = {line.place: line for line in reversed(listing) if _is_own(line)}
    margin = min((line.indent for line in first.values()), default=0)
    in_order = sorted(first.values(), key=lambda line: (line.place.cell or 0, line.place.line))
    return [line._replace(indent=line.indent - margin) for line in in_order]
