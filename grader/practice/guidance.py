"""Tells a student in a workspace how their work stands, and what to do next."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from grader.authoring import Exercise
from grader.language import _, listed
from grader.practice.session import WorkspaceSession
from grader.records import ExerciseResult, Report
from grader.reports import progress
from grader.reports.console import new_console, text
from grader.reports.terminal import print_report
from grader.submissions.submission import Files


def print_news(session: WorkspaceSession, report: Report, is_chosen: bool) -> None:
    """Prints a report that the session does not remember yet. `is_chosen` says that the student named its exercises."""
    if not is_chosen and all(result.status == "todo" and not result.summary for result in report.exercises):
        new_console().print(text(_("Nothing is written yet. `grade watch` grades each time that you save.")))
        return
    known = {id: latest.fingerprint for id, latest in session.latest_results.items()}
    # A note on code that has not changed was read the last time.
    results = [
        replace(result, notes=[], output="")
        if result.status == "passed" and known.get(result.id) == result.fingerprint
        else result
        for result in report.exercises
    ]
    print_report(replace(report, exercises=results))


def print_next(session: WorkspaceSession, files: Files, among: Sequence[Exercise] | None = None) -> None:
    console = new_console()
    if session.unsaved:
        message = _("Checked in a notebook, but not saved yet: {ids}. Save it, since only the file is handed in.")
        console.print(text("\n" + message.format(ids=listed(session.unsaved)), "yellow"))
    exercise = session.up_next(among) or session.up_next()
    where = exercise and (
        session.place_of(exercise, files) or session.workspace.file_for(session.course.chapter_of(exercise).file)
    )
    progress.print_next(exercise, where or "", bool(exercise and session.is_started(exercise.id)), console)
    if exercise and not any(session.is_started(other.id) for other in session.course.chapter_of(exercise).exercises):
        console.print(text(_("This is a new chapter: read the top of the file first.")))


def print_hint(
    session: WorkspaceSession, exercise: Exercise, show_all: bool = False, attempt: ExerciseResult | None = None
) -> None:
    shown = len(exercise.hints) if show_all else session.reveal_hint(exercise)
    progress.print_hints(exercise, shown, attempt, new_console())
