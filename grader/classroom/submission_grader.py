"""Grades one hand-in after another, on the terms that hold for the whole class."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from grader.authoring import Course, Exercise
from grader.catalog.loading import load_course
from grader.catalog.selection import resolve_edition_and_exercises, with_limits
from grader.classroom import store
from grader.classroom.review import NO_CODE
from grader.classroom.settings import Settings
from grader.classroom.work import files_of
from grader.errors import GraderFault
from grader.installation import own_files
from grader.language import _
from grader.pipeline import Grader
from grader.records import Notice, Report
from grader.sandbox.processes import Level, Sandbox
from grader.submissions.submission import Files
from grader.submissions.submitted_files import SubmittedFile


class GradingSettings(NamedTuple):
    course: str
    only: str | None
    edition: str | None
    seconds: float | None
    memory_mb: int | None
    level: Level
    language: str
    seed: str
    is_exposed: bool  # A result from a run in which code could read the answers must not be reused in one that counts.

    @staticmethod
    def of(settings: Settings, level: Level, is_exposed: bool = False) -> GradingSettings:
        return GradingSettings(
            course=settings.course,
            only=settings.only or None,
            edition=settings.edition or None,
            seconds=float(settings.timeout) if settings.timeout else None,
            memory_mb=int(settings.memory) if settings.memory else None,
            level=level,
            language=settings.language,
            seed=settings.seed,
            is_exposed=is_exposed,
        )

    def load(self) -> tuple[Course, list[Exercise]]:
        course = with_limits(load_course(self.course), self.seconds, self.memory_mb)
        # One edition for all, or the totals would differ.
        return resolve_edition_and_exercises(replace(course, infer_edition=None), self.only, self.edition, Files([]))[
            :2
        ]

    def digest(self, course_files: Mapping[str, Path]) -> str:
        """Changes with anything, besides the student's files, that could change a result."""
        files = {**own_files(), **course_files}
        contents = [(name, hashlib.sha256(path.read_bytes()).digest()) for name, path in files.items()]
        return hashlib.sha256(repr((self[1:], np.__version__, contents)).encode()).hexdigest()


class Task(NamedTuple):
    key: str
    entries: Sequence[SubmittedFile]
    refused: Mapping[str, str]
    marked: Report | None = None  # given, to search for the lines that it lacks


class SubmissionGrader:
    def __init__(self, grading: GradingSettings, sandbox: Sandbox) -> None:
        course, self.exercises = grading.load()
        self.grading = grading
        # The class report needs every mistake, whatever students are shown.
        self.grader = Grader(replace(course, policy=replace(course.policy, feedback="full")), sandbox, grading.seed)

    def grade(self, task: Task) -> tuple[store.Stage, str]:
        try:
            if self.grader.sandbox.settled_level() != self.grading.level:
                raise GraderFault(_("The sandbox stopped unexpectedly."))
            files = files_of(task.entries, task.refused, _("This submission"))
            report = self._search(files, task.marked) if task.marked else self._mark(files)
            if not files.graded and not task.marked:
                report.notes.append(Notice(NO_CODE, _("No Python file or notebook was found.")))
        except Exception as error:
            return self.give_up(task, error)
        return store.stage_of(report), store.dumps(report)

    def give_up(self, task: Task, error: Exception) -> tuple[store.Stage, str]:
        if task.marked:  # the marks stand without their lines
            return "done", store.dumps(task.marked)
        return "fault", store.dumps(self.grader.fault(self.exercises, error))

    def absent(self) -> Report:
        return self._mark(Files([]))

    def _mark(self, files: Files) -> Report:
        return replace(self.grader.grade(files, self.exercises, "", find_lines=False), edition=self.grading.edition)

    def _search(self, files: Files, marked: Report) -> Report:
        waiting = [e for e, result in zip(self.exercises, marked.exercises, strict=True) if result.awaits_search]
        again = {result.id: result for result in self.grader.grade(files, waiting, "").exercises}
        results = []
        for first in marked.exercises:
            second = again.get(first.id, first)
            # Code that draws random numbers may score otherwise this time, and its mark is settled.
            is_same = (second.status, list(second.checks)) == (first.status, list(first.checks))
            results.append(replace(second if is_same else first, awaits_search=False))
        return replace(marked, exercises=results)
