"""What the commands that work in a workspace share."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from grader.language import _
from grader.practice import workspace
from grader.reports.text import printable
from grader.sandbox.processes import Level, Sandbox

if TYPE_CHECKING:
    from rich.console import Console

    from grader.authoring import Exercise
    from grader.practice.desk import Desk
    from grader.records import Status
    from grader.submissions.submission import Files


def say(message: str) -> None:
    print(printable(message), flush=True)


def warn(message: str) -> None:
    print(printable(message), file=sys.stderr)


@contextlib.contextmanager
def open_desk(level: Level = "sandbox", seed: str | None = None, timeout: float | None = None) -> Iterator[Desk]:
    here = workspace.require()
    with Sandbox(level) as sandbox:
        from grader.loading import load_course
        from grader.pipeline import Grader
        from grader.practice.desk import Desk

        yield Desk(here, Grader(load_course(here.course), sandbox, seed, timeout), warn)


def statuses(desk: Desk) -> dict[str, Status]:
    return {id: standing.status for id, standing in desk.standings.items()}


def print_next(desk: Desk, files: Files, console: Console, among: Sequence[Exercise] | None = None) -> None:
    from grader.reports import progress
    from grader.reports.terminal import text

    exercise = desk.up_next(among) or desk.up_next()
    where = exercise and (desk.place_of(exercise, files) or desk.course.chapter_of(exercise).file)
    progress.print_next(exercise, where or "", bool(exercise and desk.is_started(exercise.id)), console)
    if exercise and not any(desk.is_started(other.id) for other in desk.course.chapter_of(exercise).exercises):
        console.print(text(_("This is a new chapter: read the top of the file first.")))


def print_hint(desk: Desk, exercise: Exercise, console: Console, show_all: bool = False) -> None:
    from grader.practice.database import Unavailable
    from grader.reports import progress

    shown = len(exercise.hints)
    try:
        shown = shown if show_all else desk.progress.reveal_hint(exercise.id, shown)
    except Unavailable as error:  # with nowhere to count them, show all, or the later ones could never be seen
        desk.complain(error)
    progress.print_hints(exercise, shown, console)
