"""Each process here grades one hand-in at a time. One that dies costs only that hand-in, which a rerun tries again.

Each process has a pipe of its own for that reason. The pools of concurrent.futures, loky and pebble share one queue,
so that a process which dies can break or stall them as a whole.
"""

from __future__ import annotations

import contextlib
import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Generator, Iterable
from multiprocessing.connection import Connection, wait
from typing import Any

from grader.classroom.settings import ClassSettings
from grader.classroom.store import Stage
from grader.classroom.submission_grader import GradingTask, SubmissionGrader
from grader.errors import GraderFault
from grader.language import _, use_language
from grader.sandbox.processes import Level, Sandbox

# A fork starts with everything imported, and never imports from the current folder, which may hold students' files.
_CONTEXT: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
_OBJECTS_PER_COLLECTION = 50_000  # The command's own setting suits imports, but explanations leave garbage.


def grade_all(
    tasks: Iterable[GradingTask], grader: SubmissionGrader, jobs: int
) -> Generator[tuple[str, Stage, str], None, None]:
    """Tasks are read only as they are needed. Close the iterator, and no process is left."""
    waiting = iter(tasks)
    processes: dict[Connection, Any] = {}
    busy: dict[Connection, GradingTask] = {}

    def give_next(pipe: Connection | None) -> None:
        if task := next(waiting, None):
            pipe = pipe or _start(grader, processes)
            busy[pipe] = task
            with contextlib.suppress(OSError):  # Its death shows when the answer is read.
                pipe.send(task)

    try:
        for _job in range(jobs):
            give_next(None)
        while busy:
            ready = wait(list(busy))
            for pipe in [pipe for pipe in busy if pipe in ready]:
                task = busy.pop(pipe)
                try:
                    stage, report = pipe.recv()
                except (EOFError, OSError):
                    stage, report = grader.give_up(task, GraderFault(_("The grading process stopped unexpectedly.")))
                    give_next(None)
                else:
                    give_next(pipe)
                yield task.key, stage, report
    finally:
        for process in processes.values():
            process.terminate()
        for process in processes.values():
            process.join()


def _start(grader: SubmissionGrader, processes: dict[Connection, Any]) -> Connection:
    ours, theirs = multiprocessing.Pipe()
    process = _CONTEXT.Process(
        target=_serve, args=(grader.settings, grader.level, grader.grader.trial, theirs), daemon=True
    )
    process.start()
    theirs.close()
    processes[ours] = process
    return ours


def _serve(settings: ClassSettings, level: Level, trial: object, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then ends us.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # This lets the sandbox close in order.
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    gc.freeze()  # Collections then do not copy the pages that it shares with the parent.
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    use_language(settings.language)
    with Sandbox(level) as sandbox, contextlib.suppress(EOFError, OSError):
        grader = SubmissionGrader(settings, sandbox, trial)
        while True:
            pipe.send(grader.grade(pipe.recv()))


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
