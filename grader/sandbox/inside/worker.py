"""Calls the student's function on each input, and sends back what came of it."""

from __future__ import annotations

import builtins
import gc
import io
import marshal
import os
import pickle
import sys
import tempfile
import threading
import traceback
import warnings
from collections.abc import Collection, Iterable
from types import FrameType, FunctionType
from typing import Any

import numpy as np

from grader.sandbox import limits, wire
from grader.sandbox.inside.loader import Loader
from grader.sandbox.inside.watching import Watcher, same
from grader.sandbox.messages import Call, Frame, Job, Outcome, Raised

_MAX_FRAMES = 6


class _Output(io.TextIOBase):
    """Keeps the start of what is printed."""

    encoding = "utf-8"
    text = ""

    def write(self, text: str) -> int:
        self.text += text[: limits.OUTPUT_CHARACTERS - len(self.text)]
        return len(text)

    @property
    def buffer(self) -> io.BytesIO:
        return io.BytesIO()


def silence_standard_streams() -> None:
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nothing, stream)
    os.close(nothing)


def serve(requests: int, replies: int, scratch: str) -> None:
    gc.enable()  # it was off for a quicker start
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = scratch
    warnings.showwarning = _show_warning
    with open(requests, "rb") as jobs, open(replies, "wb") as pipe:

        def send(frame: bytes) -> None:
            pipe.write(frame)
            pipe.flush()

        send(wire.encode("ready"))
        while jobs.peek(1):
            _work(pickle.load(jobs), send)  # this direction is trusted: it comes from the host
    os._exit(0)


def _show_warning(message: Any, category: type, *where: Any, **more: Any) -> None:
    print(f"{category.__name__}: {message}")  # the usual text would give paths of the machine that grades


def _function(code: bytes) -> FunctionType:
    return FunctionType(marshal.loads(code), {"np": np, "__name__": "driver", "__builtins__": builtins})


def _work(job: Job, send: Any) -> None:
    paths = {module.path for module in job.code.modules.values()}
    alarm = None
    if job.report_stuck_after:
        alarm = threading.Timer(job.report_stuck_after, _report_stuck, (threading.get_ident(), paths, send))
        alarm.start()
    loader = None
    for call in job.calls:
        if loader is None or loader.patch != call.patch:
            loader = Loader(job.code, call.patch)
        send(_attempt(job, call, loader, paths))
    if alarm:
        alarm.cancel()


def _attempt(job: Job, call: Call, loader: Loader, paths: Collection[str]) -> bytes:
    output = sys.stdout = sys.stderr = _Output()
    sys.stdin = io.StringIO()
    args = [pickle.loads(pickle.dumps(arg)) for arg in call.args]  # copies, since calls may share arrays
    watcher = Watcher(call, paths, job.helpers)
    try:
        function = _function(job.adapter)(loader.target()) if job.adapter else loader.target()
        with watcher.watching():
            value = _function(job.driver)(function, *args) if job.driver else function(*args)
        changed = tuple(position for position, arg in enumerate(args) if not same(call.args[position], arg))
        # Encoding is in here because a generator's code runs only when its items are read.
        return wire.encode(Outcome(value, None, changed, output.text, watcher.seen()))
    except BaseException as error:
        raised = _describe(loader.root_cause(error), paths)
    return wire.encode(Outcome(None, raised, (), output.text, watcher.seen()))


def _describe(error: BaseException, paths: Collection[str]) -> Raised:
    frames = _student_frames(traceback.walk_tb(error.__traceback__), paths)
    kind = next(base.__name__ for base in type(error).__mro__ if base.__module__ == "builtins")
    name = kind if type(error).__name__.startswith("_") else type(error).__name__
    if isinstance(error, SyntaxError) and error.filename in paths and frames:
        frames = (*frames[:-1], frames[-1]._replace(line=error.lineno or 1))
        return Raised(kind, str(error.msg), frames)
    try:
        text = str(error)
    except BaseException:  # the student's own __str__ failed
        text = ""
    return Raised(kind, f"{name}: {text}" if text else name, frames)


def _student_frames(stack: Iterable[tuple[FrameType, int]], paths: Collection[str]) -> tuple[Frame, ...]:
    frames = [Frame(frame.f_code.co_filename, line, frame.f_code.co_name) for frame, line in stack if line]
    distinct = dict.fromkeys(reversed([frame for frame in frames if frame.path in paths]))  # recursion repeats
    return tuple(reversed(list(distinct)[:_MAX_FRAMES]))


def _report_stuck(thread: int, paths: Collection[str], send: Any) -> None:
    stack = list(traceback.walk_stack(sys._current_frames()[thread]))
    send(wire.encode({"stuck": _student_frames(reversed(stack), paths)}))
    os._exit(0)
