"""What the commands that work in a workspace share."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from grader.language import _
from grader.practice import workspace
from grader.sandbox.processes import Level, Sandbox
from grader.text import warn

if TYPE_CHECKING:
    from rich.console import Console

    from grader.authoring import Exercise
    from grader.practice.session import WorkspaceSession
    from grader.records import Status
    from grader.submissions.submission import Files


@contextlib.contextmanager
def open_session(
    level: Level = "sandbox", seed: str | None = None, timeout: float | None = None
) -> Iterator[WorkspaceSession]:
    here = workspace.require()
    with Sandbox(level) as sandbox:
        from grader.catalog.loading import load_course
        from grader.pipeline import Grader
        from grader.practice.session import WorkspaceSession

        yield WorkspaceSession(here, Grader(load_course(here.course), sandbox, seed, timeout), warn)


def statuses(session: WorkspaceSession) -> dict[str, Status]:
    return {id: latest.status for id, latest in session.latest_results.items()}


def print_next(
    session: WorkspaceSession, files: Files, console: Console, among: Sequence[Exercise] | None = None
) -> None:
    from grader.reports import progress
    from grader.reports.terminal import text

    exercise = session.up_next(among) or session.up_next()
    where = exercise and (session.place_of(exercise, files) or session.course.chapter_of(exercise).file)
    progress.print_next(exercise, where or "", bool(exercise and session.is_started(exercise.id)), console)
    if exercise and not any(session.is_started(other.id) for other in session.course.chapter_of(exercise).exercises):
        console.print(text(_("This is a new chapter: read the top of the file first.")))


def print_hint(session: WorkspaceSession, exercise: Exercise, console: Console, show_all: bool = False) -> None:
    from grader.errors import Unavailable
    from grader.reports import progress

    shown = len(exercise.hints)
    try:
        shown = shown if show_all else session.progress.reveal_hint(exercise.id, shown)
    except Unavailable as error:  # with nowhere to count them, show all, or the later ones could never be seen
        session.complain(error)
    progress.print_hints(exercise, shown, console)
