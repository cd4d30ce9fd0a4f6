"""Calls the student's function on each input, and sends back what came of it."""

from __future__ import annotations

import builtins
import contextlib
import dis
import gc
import io
import os
import pickle
import sys
import tempfile
import threading
import time
import traceback
import warnings
from collections.abc import Collection, Iterable
from types import FrameType
from typing import IO, Any

from grader.sandbox import calling, limits, wire
from grader.sandbox.inside import hidden_loops
from grader.sandbox.inside.loader import Loader
from grader.sandbox.inside.tracer import TRACER
from grader.sandbox.inside.watching import Watcher
from grader.sandbox.messages import TRACER_NAME, Call, Frame, Handover, Job, Position, Raised, Watched
from grader.values.plain import TOO_LARGE, TooLarge, plain

_MAX_FRAMES = 6
_BUFFER_BYTES = 2**16
_HOLD_SECONDS = 0.005


class Output(io.TextIOBase):
    """Keeps the start of what is printed."""

    encoding = "utf-8"
    text = ""
    limit = limits.OUTPUT_CHARACTERS

    def write(self, text: str) -> int:
        self.text += text[: self.limit - len(self.text)]
        return len(text)

    def fileno(self) -> int:
        return 1  # What is written there is dropped.

    def reconfigure(self, **options: Any) -> None:
        pass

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
    os.environ["HOME"] = os.environ["USERPROFILE"] = os.environ["TMPDIR"] = tempfile.tempdir = scratch
    warnings.showwarning = _show_warning
    setattr(builtins, TRACER_NAME, TRACER)
    with open(requests, "rb") as jobs, open(replies, "wb", _BUFFER_BYTES) as pipe:
        pipe.write(wire.encode("ready"))
        pipe.flush()
        loader = None
        while jobs.peek(1):
            match pickle.load(jobs):  # This is trusted, since the host wrote it.
                case Handover(module, args):
                    sys.modules[module].serve(jobs, pipe, scratch, *args)
                case job:
                    loader = _work(job, pipe, loader, scratch)
    os._exit(0)


def _show_warning(message: Any, category: type, *where: Any, **more: Any) -> None:
    print(f"{category.__name__}: {message}")  # the usual text would give paths of the machine that grades


def _work(job: Job, pipe: IO[bytes], loader: Loader | None, scratch: str) -> Loader | None:
    """Files that are slow to load are kept from one job to the next."""
    is_loaded = (
        loader is not None and job.code.load_seconds > 0 and loader.code == job.code._replace(target=loader.code.target)
    )
    paths = {module.path for module in job.code.modules.values()}
    alarm = None
    if job.report_stuck_after:
        alarm = threading.Timer(job.report_stuck_after, _report_stuck, (threading.get_ident(), paths, pipe))
        alarm.start()
    sent_at = time.monotonic()
    for call in job.calls:
        if call.starts_group:
            pipe.flush()
        counts_steps = call.watch == "steps"
        with hidden_loops.exposed() if counts_steps else contextlib.nullcontext():
            if not (loader and is_loaded and (loader.patch, loader.counts_steps) == (call.patch, counts_steps)):
                loader, is_loaded = _load(job, call, pipe, loader, scratch), True
            pipe.write(_attempt(job, call, loader, paths))
        # Waking the host costs more than a quick call does. But it has to learn which edit it was that killed us.
        if call.patch or time.monotonic() - sent_at > _HOLD_SECONDS:
            pipe.flush()
            sent_at = time.monotonic()
    if alarm:
        alarm.cancel()
    pipe.flush()
    return loader


def _load(job: Job, call: Call, pipe: IO[bytes], previous: Loader | None, scratch: str) -> Loader:
    def announce(position: Position) -> None:
        pipe.write(wire.encode({"at": position}))
        pipe.flush()

    if previous:
        previous.close()
    sys.stdin, sys.stdout, sys.stderr = io.StringIO(), Output(), Output()
    return Loader(job.code, call, announce if call.watch == "loading" else None, scratch)


def _attempt(job: Job, call: Call, loader: Loader, paths: Collection[str]) -> bytes:
    if call.watch == "loading":
        return wire.encode([[list(loader.functions), list(loader.raised)], None, {}, "", None])
    output = sys.stdout = sys.stderr = Output()
    sys.stdin = io.StringIO()
    watcher = TRACER.reset() if call.watch == "trace" else Watcher(call, paths, job.helpers)
    watching = watcher.watching if call.watch or call.max_steps else contextlib.nullcontext
    try:
        driver = calling.load_driver(job.driver) if job.driver else None
        function, used = loader.target(job.code.target), {name: loader.target(name) for name in job.uses}
        value, error, changed = calling.call(
            function, call.args, driver, used, watching, among=call.among, new_result=job.new_result
        )
    except BaseException as failure:
        value, error, changed = None, failure, {}
    raised = None if error is None else describe(loader.root_cause(error), paths)
    if call.watch == "lookups":
        watched = plain(Watched(lookups=list(loader.lookups.seen)))
    else:
        watched = plain(watcher.seen()) if call.watch else None

    def encode(value: Any, changed: Any, watched: Any) -> bytes:
        return wire.encode([value, plain(raised), changed, output.text, watched])

    with contextlib.suppress(TooLarge):
        return encode(value, changed, watched)
    changed = dict.fromkeys(changed, TOO_LARGE)  # A huge argument must not spoil a right result.
    with contextlib.suppress(TooLarge):
        return encode(value, changed, None)
    return encode(TOO_LARGE, changed, None)


def describe(error: BaseException, paths: Collection[str]) -> Raised:
    frames = _student_frames(_stack_of(error), paths)
    kind = next(base.__name__ for base in type(error).__mro__ if base.__module__ == "builtins")
    name = kind if type(error).__name__.startswith("_") else type(error).__name__
    if isinstance(error, SyntaxError) and error.filename in paths and frames:
        frames = (*frames[:-1], frames[-1]._replace(line=error.lineno or 1))
        return Raised(kind, str(error.msg), frames)
    try:
        text = str(error)[: limits.ERROR_CHARACTERS]
    except BaseException:  # the student's own __str__ failed
        text = ""
    return Raised(kind, f"{name}: {text}" if text else name, frames)


def _stack_of(error: BaseException) -> list[tuple[FrameType, int]]:
    stack = list(traceback.walk_tb(error.__traceback__))
    if isinstance(error, UnboundLocalError) and sys.version_info[:2] == (3, 11) and stack:
        # Python 3.11 fuses a store with the next line's first load, and blames the store's line for that load.
        frame, line = stack[-1]
        code = frame.f_code
        if dis.opname[code.co_code[frame.f_lasti]] == "STORE_FAST":
            line = next(at for _start, end, at in code.co_lines() if end > frame.f_lasti + 2) or line
        stack[-1] = frame, line
    return stack


def _student_frames(stack: Iterable[tuple[FrameType, int]], paths: Collection[str]) -> tuple[Frame, ...]:
    frames = [Frame(frame.f_code.co_filename, line, frame.f_code.co_name) for frame, line in stack if line]
    distinct = dict.fromkeys(reversed([frame for frame in frames if frame.path in paths]))  # recursion repeats
    return tuple(reversed(list(distinct)[:_MAX_FRAMES]))


def _report_stuck(thread: int, paths: Collection[str], pipe: IO[bytes]) -> None:
    stack = list(traceback.walk_stack(sys._current_frames()[thread]))
    pipe.write(wire.encode({"stuck": plain(_student_frames(reversed(stack), paths))}))
    pipe.flush()
    os._exit(0)
