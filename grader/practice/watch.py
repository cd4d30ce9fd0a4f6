"""Does the work of `grade watch`."""

from __future__ import annotations

import contextlib
import queue
import sys
import threading
import time
from pathlib import Path

from rich.console import Console

from grader.errors import InputError
from grader.language import _, listed
from grader.practice import workspace
from grader.practice.guidance import print_hint, print_next
from grader.practice.saves import POLL_SECONDS, SaveWatcher
from grader.practice.session import WorkspaceSession, open_session
from grader.records import Report
from grader.reports import feedback, progress, terminal, wording
from grader.reports.console import new_console, text
from grader.sandbox.processes import Sandbox
from grader.text import warn

_OTHER_LINES = 3  # These hold the time, the keys and the cursor.


class _Stale(BaseException):
    """It ends a run whose result nobody wants any more. Being no Exception, it is not taken for a grader's fault."""


class _Events:
    """Collects saves and keys, also in the middle of a run."""

    def __init__(self, root: Path) -> None:
        self._saves, self._keys = SaveWatcher(root), _typed_lines()
        self._polled_at = time.monotonic()
        self.is_saved = self.wants_hint = self.wants_to_quit = False

    def poll(self, seconds: float) -> None:
        with contextlib.suppress(queue.Empty):
            key = self._keys.get(timeout=seconds)
            self.wants_hint |= key == "h"
            self.wants_to_quit |= key == "q"
        self.is_saved |= self._saves.any_new()
        self._polled_at = time.monotonic()

    def end_stale_run(self) -> None:
        if time.monotonic() - self._polled_at >= POLL_SECONDS:
            with contextlib.suppress(InputError):  # The main loop reports it.
                self.poll(0)
        if self.is_saved or self.wants_to_quit:
            raise _Stale


def watch(sandbox: Sandbox, timeout: float | None) -> None:
    session = open_session(sandbox, seconds=timeout)
    events, is_first = _Events(session.workspace.root), True
    events.is_saved, sandbox.on_waiting = True, events.end_stale_run
    while not events.wants_to_quit:
        try:
            if events.is_saved:
                events.is_saved = False
                if workspace.require() != session.workspace:  # `grade update` has brought another course.
                    session, is_first = open_session(sandbox, seconds=timeout), True
                _regrade(session, is_first)
                sandbox.start_spares()
                is_first = False
            if events.wants_hint and (exercise := session.up_next()):
                print_hint(session, exercise)
            events.wants_hint = False
            events.poll(POLL_SECONDS)
        except _Stale:
            continue
        except InputError as error:
            if is_first:
                raise
            warn(str(error))


def _typed_lines() -> queue.SimpleQueue[str]:
    lines: queue.SimpleQueue[str] = queue.SimpleQueue()

    def read() -> None:
        # It is unbuffered, since Python cannot shut down while a thread holds the lock of sys.stdin.
        with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as keyboard:
            for line in keyboard:
                lines.put(line.decode(errors="replace").strip().lower()[:1])

    if sys.stdin and sys.stdin.isatty():
        threading.Thread(target=read, daemon=True).start()
    return lines


def _regrade(session: WorkspaceSession, is_first: bool) -> None:
    console = new_console()  # The window may have been resized since the last time.
    _grade_and_show(session, console, is_first)
    console.print(_("Watching for saves. Type h for a hint or q to quit, then Enter."), style="dim")


def _grade_and_show(session: WorkspaceSession, console: Console, is_first: bool) -> None:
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
            console.print(text(_("Grading {ids}...").format(ids=listed(e.id for e in exercises)), "dim"))
        # An endless loop in a helper would cost each of its callers the whole time limit.
        report = session.grader.grade(files, exercises, "", show_verdicts, stop_at_timeout=True)
        session.remember(report)
        if console.is_terminal and any(map(wording.needs_explaining, report.exercises)):
            show_verdicts(report)  # The mistakes have names by now.
            _print_one_failure(report, session, console)
            return
        terminal.print_details(report, console)
        console.print()
    progress.print_total(session.course, session.statuses, console)
    print_next(session, files)
    console.print()


def _print_one_failure(report: Report, session: WorkspaceSession, console: Console) -> None:
    failures, in_hand = list(filter(wording.needs_explaining, report.exercises)), session.up_next()
    result = next((result for result in failures if in_hand and result.id == in_hand.id), failures[0])
    used = len(console.render_lines(terminal.verdicts(report.exercises, console))) + _OTHER_LINES
    console.print(feedback.panel(result, console, console.height - used))


def _start_screen(console: Console) -> None:
    console.clear()
    console.rule(time.strftime("%H:%M:%S"), align="left", style="dim")
