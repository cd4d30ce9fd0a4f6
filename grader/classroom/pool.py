"""Processes that each grade one hand-in at a time. One that dies costs only that hand-in, which a rerun tries again."""

from __future__ import annotations

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Generator, Iterable
from multiprocessing.connection import Connection, wait
from typing import Any

from grader.classroom.store import Stage
from grader.classroom.submission_grader import GradingSettings, SubmissionGrader, Task
from grader.errors import GraderFault
from grader.language import _, use_language
from grader.sandbox.processes import Sandbox

# A fork starts with everything imported, and never imports from the current folder, which may hold students' files.
_CONTEXT: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")


def grade_all(
    tasks: Iterable[Task], grader: SubmissionGrader, jobs: int
) -> Generator[tuple[str, Stage, str], None, None]:
    """Tasks are read only as they are needed. Close the iterator, and no process is left."""
    waiting = iter(tasks)
    processes: dict[Connection, Any] = {}
    busy: dict[Connection, Task] = {}

    def give_next(line: Connection | None) -> None:
        if task := next(waiting, None):
            line = line or _start(grader.grading, processes)
            busy[line] = task
            with contextlib.suppress(OSError):  # its death shows when the answer is read
                line.send(task)

    try:
        for _job in range(jobs):
            give_next(None)
        while busy:
            ready = wait(list(busy))
            for line in [line for line in busy if line in ready]:
                task = busy.pop(line)
                try:
                    stage, report = line.recv()
                except (EOFError, OSError):
                    stage, report = grader.give_up(task, GraderFault(_("The grading process stopped unexpectedly.")))
                    give_next(None)
                else:
                    give_next(line)
                yield task.key, stage, report
    finally:
        for process in processes.values():
            process.terminate()
        for process in processes.values():
            process.join()


def _start(grading: GradingSettings, processes: dict[Connection, Any]) -> Connection:
    ours, theirs = multiprocessing.Pipe()
    process = _CONTEXT.Process(target=_serve, args=(grading, theirs), daemon=True)
    process.start()
    theirs.close()
    processes[ours] = process
    return ours


def _serve(grading: GradingSettings, line: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then ends us
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that the sandbox is closed in order
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    use_language(grading.language)
    with Sandbox(grading.level) as sandbox, contextlib.suppress(EOFError, OSError):
        grader = SubmissionGrader(grading, sandbox)
        while True:
            line.send(grader.grade(line.recv()))


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
