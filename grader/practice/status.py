"""Does the work of `grade status`."""

from __future__ import annotations

from grader.errors import Unavailable
from grader.practice.guidance import print_next
from grader.practice.session import open_session
from grader.reports import progress
from grader.reports.console import new_console
from grader.sandbox.processes import Sandbox


def status(sandbox: Sandbox) -> None:
    session = open_session(sandbox)
    if session.too_new:
        raise session.too_new
    session.refresh()
    console = new_console()
    progress.print_chapters(session.course_as_shown, session.statuses, session.given_up, console)
    progress.print_total(session.course, session.statuses, console)
    try:
        progress.print_recurring(session.progress.recurring_mistakes(), console)
    except Unavailable as error:
        session.warn_once(error)
    print_next(session, session.files())
