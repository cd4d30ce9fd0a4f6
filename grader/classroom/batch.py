"""Grades each different hand-in that the store has no result for, and later explains those that are wrong."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterator, Sequence

from grader.classroom.enrolment import EnrolledStudent
from grader.classroom.pool import Pool
from grader.classroom.store import ClassStore, Stage
from grader.classroom.submission_grader import GradingTask, SubmissionGrader
from grader.classroom.work import Work
from grader.diagnosis.evidence import FindLines
from grader.language import _
from grader.records import Report
from grader.reports import meter
from grader.storage.disk import checksum

_SAVE_SECONDS = 0.5
_FEW_NAMED = 20


class Batch:
    def __init__(
        self, grader: SubmissionGrader, digest: str, students: Sequence[EnrolledStudent], store: ClassStore, jobs: int
    ) -> None:
        """`digest` stands for all that bears on a result, besides the student's files."""
        self.grader, self.students, self._store, self.jobs = grader, students, store, jobs
        self.pool = Pool(grader, jobs)
        self._keys = {s.work: checksum((digest + s.work.digest).encode()) for s in students if s.work}
        self._work = {key: work for work, key in self._keys.items()}

    def mark(self) -> int:
        """Returns how many different hand-ins had to be graded."""
        stages = self._store.stages()
        keys = [key for key in self._work if stages.get(key, "fault") == "fault"]
        self._grade(_("Grading"), keys, map(self._task, keys))
        return len(keys)

    def explain(self, find_lines: FindLines) -> set[Work]:
        """Returns the work whose reports it added to."""
        stages = self._store.stages()
        scored = [key for key in self._work if stages[key] == "scored"]
        self._add_to(scored, _("Explaining"), find_lines)
        stages = self._store.stages()
        marked = [key for key in self._work if find_lines and stages[key] == "marked"]
        if marked and find_lines == "unless named":
            worth_it = self._worth_searching()
            marked = [key for key in marked if key in worth_it]
        self._add_to(marked, _("Finding lines"), find_lines=True)
        changed = {*scored, *marked}
        return {work for work, key in self._keys.items() if key in changed}

    def _add_to(self, keys: Sequence[str], what: str, find_lines: FindLines) -> None:
        self._grade(what, keys, (self._task(key, *self._store.reports([key]), find_lines=find_lines) for key in keys))

    def _worth_searching(self) -> set[str]:
        """A named mistake is explained already, so where there are many, only one example of each gets its line."""
        unnamed, named, examples = set(), set(), dict[str, str]()
        for key, report in zip(self._work, self._store.reports(self._work), strict=True):
            for result in report.exercises:
                if result.mistakes and not result.behaviour:
                    named.add(key)
                    examples = {mistake.id: key for mistake in result.mistakes} | examples
                elif result.awaits_search:
                    unnamed.add(key)
        return unnamed | (named if len(named) <= _FEW_NAMED else set(examples.values()))

    def stages(self) -> list[tuple[str, Stage]]:
        """Returns the key of each hand-in's result, and how far that has come."""
        stages = self._store.stages()
        return [(key, stages[key]) for key in self._keys.values()]

    def reports(self) -> Iterator[tuple[EnrolledStudent, Report]]:
        """Reads them one at a time, since a large class's would not fit in memory."""
        absent = self.grader.absent()
        with contextlib.closing(self._store.reports(self._keys[s.work] for s in self.students if s.work)) as stored:
            for student in self.students:
                yield student, next(stored) if student.work else absent

    def _task(self, key: str, marked: Report | None = None, *, find_lines: FindLines = False) -> GradingTask:
        work = self._work[key]
        return GradingTask(key, work.load_files(self._store.file), work.refused, marked, find_lines)

    def _grade(self, what: str, keys: Sequence[str], tasks: Iterator[GradingTask]) -> None:
        if not keys:
            return
        unsaved, saved_at = [], time.monotonic()
        with meter.showing(what, len(keys)) as advance:
            try:
                for row in self.pool.grade_all(tasks):
                    unsaved.append(row)
                    advance()
                    if time.monotonic() - saved_at > _SAVE_SECONDS:
                        self._store.put_results(unsaved)
                        unsaved, saved_at = [], time.monotonic()
            finally:
                self._store.put_results(unsaved)
