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
from collections import Counter
from collections.abc import Iterable, Iterator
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
_CLOSING_SECONDS = 5
_TASKS_PER_PROCESS = 300  # A process grows as it explains, so a large class gets new ones.
_OBJECTS_PER_COLLECTION = 50_000  # The command's own setting suits imports, but explanations leave garbage.


class Pool:
    """Its processes last from one pass over a class to the next, since a course's packages may take seconds to load."""

    def __init__(self, grader: SubmissionGrader, jobs: int) -> None:
        self._grader, self._jobs = grader, jobs
        self._processes: dict[Connection, Any] = {}
        self._tasks_done: Counter[Connection] = Counter()
        self._idle: list[Connection] = []

    def grade_all(self, tasks: Iterable[GradingTask]) -> Iterator[tuple[str, Stage, str]]:
        """Tasks are read only as they are needed."""
        waiting = iter(tasks)
        busy: dict[Connection, GradingTask] = {}

        def give_next() -> None:
            if task := next(waiting, None):
                pipe = self._idle.pop() if self._idle else self._start()
                busy[pipe] = task
                with contextlib.suppress(OSError):  # Its death shows when the answer is read.
                    pipe.send(task)

        for _job in range(self._jobs):
            give_next()
        while busy:
            ready = wait(list(busy))
            for pipe in [pipe for pipe in busy if pipe in ready]:
                task = busy.pop(pipe)
                try:
                    stage, report = pipe.recv()
                    self._release(pipe)
                except (EOFError, OSError):
                    fault = GraderFault(_("The grading process stopped unexpectedly."))
                    stage, report = self._grader.give_up(task, fault)
                give_next()
                yield task.key, stage, report

    def close(self) -> None:
        self._idle.clear()
        self._end(list(self._processes))

    def _release(self, pipe: Connection) -> None:
        self._tasks_done[pipe] += 1
        if self._tasks_done[pipe] < _TASKS_PER_PROCESS:
            self._idle.append(pipe)
        else:
            self._end([pipe])

    def _end(self, pipes: Iterable[Connection]) -> None:
        processes = [self._processes.pop(pipe) for pipe in pipes]
        for process in processes:
            process.terminate()
        for process in processes:
            process.join(_CLOSING_SECONDS)
            process.kill()  # A signal that reaches its other thread does not wake it.

    def _start(self) -> Connection:
        ours, theirs = multiprocessing.Pipe()
        args = (self._grader.settings, self._grader.level, self._grader.grader.trial, theirs)
        process = _CONTEXT.Process(target=_serve, args=args, daemon=True)
        process.start()
        theirs.close()
        self._processes[ours] = process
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
