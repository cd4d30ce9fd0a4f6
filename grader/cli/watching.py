"""`grade watch`."""

from __future__ import annotations

import contextlib
import queue
import sys
import threading
import time
from typing import TYPE_CHECKING

from grader.cli import options
from grader.cli.options import Isolation
from grader.cli.workspace_output import open_session, print_hint, print_next, statuses
from grader.errors import InputError
from grader.language import _, listed
from grader.text import warn

if TYPE_CHECKING:
    from rich.console import Console

    from grader.practice.session import WorkspaceSession
    from grader.records import Report

_OTHER_LINES = 3  # the time, the keys and the cursor


def watch(
    timeout: options.TimeoutOption = None,
    lang: options.LanguageOption = None,
    isolation: options.IsolationOption = Isolation.sandbox,
) -> None:
    with open_session(isolation.value, timeout=timeout) as session, contextlib.suppress(KeyboardInterrupt):
        from grader.practice.saves import POLL_SECONDS, Saves
        from grader.reports.terminal import new_console

        console, saves, keys = new_console(), Saves(session.workspace.root), _typed_lines()
        _regrade(session, console, is_first=True)
        while True:
            try:
                key = keys.get(timeout=POLL_SECONDS)
            except queue.Empty:
                key = None
            if key == "q":
                return
            if key == "h" and (exercise := session.up_next()):
                print_hint(session, exercise, console)
            try:
                if saves.any_new():
                    _regrade(session, new_console(), is_first=False)  # a new one, as the window may have been resized
            except InputError as error:
                warn(str(error))


def _typed_lines() -> queue.SimpleQueue[str]:
    lines: queue.SimpleQueue[str] = queue.SimpleQueue()

    def read() -> None:
        # Unbuffered, since Python cannot shut down while a thread holds the lock of sys.stdin.
        with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as keyboard:
            for line in keyboard:
                lines.put(line.decode(errors="replace").strip().lower()[:1])

    if sys.stdin and sys.stdin.isatty():
        threading.Thread(target=read, daemon=True).start()
    return lines


def _regrade(session: WorkspaceSession, console: Console, is_first: bool) -> None:
    _grade_and_show(session, console, is_first)
    console.print(_("Watching for saves. Type h for a hint or q to quit, then Enter."), style="dim")


def _grade_and_show(session: WorkspaceSession, console: Console, is_first: bool) -> None:
    from grader.reports import progress, terminal, wording

    def show_verdicts(report: Report) -> None:
        _start_screen(console)
        console.print(terminal.verdicts(report.exercises, console))

    if is_first:
        session.refresh()
    files = session.files()
    # When nothing changed, the feedback on the exercise in hand is what the student wants back on the screen.
    exercises = session.changed(files) or [e for e in [session.up_next()] if e and session.is_started(e.id)]
    if console.is_terminal or not exercises:
        _start_screen(console)
    if exercises:
        if console.is_terminal:
            console.print(terminal.text(_("Grading {ids}...").format(ids=listed(e.id for e in exercises)), "dim"))
        # An endless loop in a helper would cost each of its callers the whole time limit.
        report = session.grader.grade(files, exercises, "", show_verdicts, stop_at_timeout=True)
        session.remember(report)
        if console.is_terminal and any(map(wording.needs_explaining, report.exercises)):
            show_verdicts(report)  # again, now that the mistakes have names
            _print_one_failure(report, session, console)
            return
        terminal.print_details(report, console)
        console.print()
    progress.print_total(session.course, statuses(session), console)
    print_next(session, files, console)
    console.print()


def _print_one_failure(report: Report, session: WorkspaceSession, console: Console) -> None:
    from grader.reports import terminal, wording

    failures, in_hand = list(filter(wording.needs_explaining, report.exercises)), session.up_next()
    result = next((result for result in failures if in_hand and result.id == in_hand.id), failures[0])
    used = len(console.render_lines(terminal.verdicts(report.exercises, console))) + _OTHER_LINES
    console.print(terminal.panel_within(console.height - used, result, console))


def _start_screen(console: Console) -> None:
    console.clear()
    console.rule(time.strftime("%H:%M:%S"), align="left", style="dim")
