"""A session grades what changed in a workspace, remembers it, and knows what comes next."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from grader.authoring import Course, Exercise
from grader.catalog.loading import load_course
from grader.errors import TooNew, Unavailable
from grader.language import _
from grader.pipeline import Grader
from grader.practice.progress import LatestResult, Progress
from grader.practice.workspace import Workspace, require
from grader.records import Report, SourceLocation, Status
from grader.sandbox.processes import Sandbox
from grader.submissions.reading import read
from grader.submissions.submission import Files
from grader.text import warn


class WorkspaceSession:
    """Trouble with the progress file never stops grading. It gets one warning."""

    def __init__(self, workspace: Workspace, grader: Grader) -> None:
        self.workspace = workspace
        self.grader = grader
        self.course = grader.course
        self.progress = Progress(workspace)
        self.latest_results: dict[str, LatestResult] = {}
        self.given_up: set[str] = set()
        self.unsaved: dict[str, str] = {}  # These were last graded in a notebook's cell, and not saved since.
        self.too_new: TooNew | None = None
        self._has_warned = False
        self._unreadable: Unavailable | None = None
        try:
            self.latest_results = self.progress.latest()
            self.given_up = self.progress.given_up()
            self.unsaved = self.progress.unsaved()
        except Unavailable as error:
            self._unreadable = error
            self.too_new = error if isinstance(error, TooNew) else None

    @property
    def statuses(self) -> dict[str, Status]:
        return {id: latest.status for id, latest in self.latest_results.items()}

    @property
    def course_as_shown(self) -> Course:
        """Each of its chapters has the name of the student's file, which may be a notebook."""
        chapters = [replace(chapter, file=self.workspace.file_for(chapter.file)) for chapter in self.course.chapters]
        return replace(self.course, chapters=chapters)

    def files(self) -> Files:
        return read(self.workspace.root)

    def changed(self, files: Files) -> list[Exercise]:
        """A result from a notebook's cell stands until the saved code changes."""
        submission = self.grader.open(files)
        known = {id: latest.fingerprint for id, latest in self.latest_results.items()} | self.unsaved
        return [
            exercise
            for exercise in self.course.exercises
            if exercise.id not in known or not self.grader.is_current(known[exercise.id], submission, exercise)
        ]

    def refresh(self) -> None:
        files = self.files()
        if changed := self.changed(files):
            self.remember(self.grader.grade(files, changed, ""))

    def remember(self, report: Report, unsaved_in: Files | None = None) -> None:
        """`unsaved_in` gives the files as they are saved, if the report is on a notebook that is being edited."""
        graded = {result.id: result for result in report.exercises if result.status != "grader_error"}
        self.unsaved = {id: fingerprint for id, fingerprint in self.unsaved.items() if id not in graded}
        if unsaved_in is not None:
            saved = self.grader.open(unsaved_in)
            for exercise in self.course.exercises_among(graded):
                if not self.grader.is_current(graded[exercise.id].fingerprint, saved, exercise):
                    self.unsaved[exercise.id] = self.grader.fingerprint(saved, exercise)
        # Of those that changed together, the course's first is recorded last, and so becomes the one in hand.
        results = report.exercises[::-1]
        for result in results:
            if self.latest_results.get(result.id) != LatestResult.of(result):
                self.latest_results.pop(result.id, None)  # This moves it to the end.
                self.latest_results[result.id] = LatestResult.of(result)
        try:
            if self._unreadable:
                raise self._unreadable
            self.progress.record(results, self.unsaved)
        except Unavailable as error:
            self.warn_once(error)

    def reveal_hint(self, exercise: Exercise) -> int:
        """Return how many of its hints are shown now."""
        try:
            return self.progress.reveal_hint(exercise.id, len(exercise.hints))
        except Unavailable as error:  # With nowhere to count them, all are shown, or the later ones never would be.
            self.warn_once(error)
            return len(exercise.hints)

    def warn_once(self, error: Unavailable) -> None:
        if not self._has_warned:
            warn(_("{reason} Progress is not being saved.").format(reason=error))
        self._has_warned = True

    def has_passed(self, exercise: Exercise) -> bool:
        return exercise.id in self.latest_results and self.latest_results[exercise.id].status == "passed"

    def is_started(self, exercise_id: str) -> bool:
        return exercise_id in self.latest_results and self.latest_results[exercise_id].status not in ("todo", "missing")

    def up_next(self, among: Sequence[Exercise] | None = None) -> Exercise | None:
        """Return the failing exercise that was worked on last, or else the next one that does not pass."""
        exercises = list(among or self.course.exercises)
        positions = {exercise.id: position for position, exercise in enumerate(exercises)}
        started = [positions[id] for id in self.latest_results if id in positions and self.is_started(id)]
        wrong = [position for position in started if not self.has_passed(exercises[position])]
        if wrong:
            return self._root_cause(exercises[wrong[-1]])
        start = started[-1] if started else 0
        return next((e for e in exercises[start:] + exercises[:start] if not self.has_passed(e)), None)

    def _root_cause(self, exercise: Exercise) -> Exercise:
        """Return the first exercise that this one calls and that does not pass, or else this one."""
        program = self.grader.find(self.grader.open(self.files()), exercise)
        called = program.defined_names() & self.latest_results.keys() if program else set()
        return next((e for e in self.course.exercises if e.id in called and not self.has_passed(e)), exercise)

    def place_of(self, exercise: Exercise, files: Files) -> SourceLocation | None:
        program = self.grader.find(self.grader.open(files), exercise)
        return program.place_of_definition if program else None


def open_session(sandbox: Sandbox, seed: str | None = None, seconds: float | None = None) -> WorkspaceSession:
    """Open the workspace that the current folder is in."""
    here = require()
    return WorkspaceSession(here, Grader(load_course(here.course), sandbox, seed, seconds))
