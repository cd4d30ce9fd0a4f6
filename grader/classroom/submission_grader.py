"""Grades one hand-in after another, with the settings that hold for the whole class."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from grader.authoring import Course, Exercise
from grader.catalog.loading import load_any_course
from grader.catalog.selection import in_edition, with_limits
from grader.classroom import store
from grader.classroom.review import NO_CODE
from grader.classroom.settings import ClassSettings
from grader.classroom.work import files_of, work_for
from grader.diagnosis.evidence import FindLines
from grader.errors import GraderFault
from grader.installation import own_files
from grader.language import _
from grader.pipeline import fault_report, grader_for
from grader.records import Notice, Report
from grader.sandbox.processes import Sandbox
from grader.storage.disk import checksum
from grader.submissions.submission import Files
from grader.submissions.submitted_files import SubmittedFile


def course_and_exercises(settings: ClassSettings) -> tuple[Course, list[Exercise]]:
    course = with_limits(load_any_course(settings.course), settings.timeout, settings.memory)
    return in_edition(course, settings.only, settings.edition)


class GradingTask(NamedTuple):
    key: str
    files: Sequence[SubmittedFile]
    refused: Mapping[str, str]
    marked: Report | None = None  # If it is given, the task is to add the explanations and the lines that it lacks.
    find_lines: FindLines = False


class SubmissionGrader:
    def __init__(self, settings: ClassSettings, sandbox: Sandbox, trial: object = None) -> None:
        self.settings, self.level = settings, sandbox.level
        course, self.exercises = course_and_exercises(settings)
        # The class report needs every mistake, whatever students are shown.
        course = replace(course, policy=replace(course.policy, feedback="full"))
        self.grader = grader_for(course, sandbox, settings.seed, trial)

    def digest(self, course_files: Mapping[str, Path], is_exposed: bool) -> str:
        """Changes with anything, besides the student's files, that could change a result.

        That includes `is_exposed`, since a result from a run in which code could read the answers must never count.
        """
        given = [getattr(self.settings, name) for name in ("only", "edition", "timeout", "memory", "language", "seed")]
        contents = {name: checksum(path.read_bytes()) for name, path in {**own_files(), **course_files}.items()}
        return checksum(repr((given, self.level, is_exposed, np.__version__, contents)).encode())

    def grade(self, task: GradingTask) -> tuple[store.Stage, str]:
        try:
            if self.grader.sandbox.settled_level() != self.level:
                raise GraderFault(_("The sandbox stopped unexpectedly."))
            files = work_for(self.grader.course, files_of(task.files, task.refused, _("This submission")))
            report = self.grader.explain(files, task.marked, task.find_lines) if task.marked else self._mark(files)
            if not files.graded and not task.marked:
                report.notes.append(Notice(NO_CODE, _("No Python file or notebook was found.")))
        except Exception as error:
            return self.give_up(task, error)
        return store.stage_of(report), store.dumps(report)

    def give_up(self, task: GradingTask, error: Exception) -> tuple[store.Stage, str]:
        """Marks that were given already stand without their explanations, which the next run tries again."""
        report = task.marked or fault_report(self.grader, self.exercises, error)
        return store.stage_of(report), store.dumps(report)

    def absent(self) -> Report:
        return self._mark(Files([]))

    def _mark(self, files: Files) -> Report:
        report = self.grader.grade(files, self.exercises, "", find_lines=False, explain_later=True)
        return replace(report, edition=self.settings.edition)
