"""Observes a call from within the worker. Student code could evade this, so it is best effort."""

from __future__ import annotations

import contextlib
import copy
import sys
from collections.abc import Collection, Iterator
from types import FrameType
from typing import Any

import numpy as np

from grader.sandbox.messages import Call, HelperCall, LineCount, Watched

_MAX_HELPER_CALLS = 20


class TooManySteps(BaseException):
    """Not an Exception, so that the student's own `except Exception` lets it through."""


def same(before: Any, after: Any) -> bool:
    """Whether an argument still is what it was."""
    if isinstance(before, np.ndarray):
        return (before.shape, before.dtype, before.tobytes()) == (after.shape, after.dtype, after.tobytes())
    if type(before) is not type(after):
        return False
    if isinstance(before, dict):
        return same(list(before.items()), list(after.items()))
    if isinstance(before, list | tuple):
        return len(before) == len(after) and all(map(same, before, after))
    return not isinstance(before, int | float | str) or repr(before) == repr(after)


class Watcher:
    def __init__(self, call: Call, paths: Collection[str], helpers: Collection[str]) -> None:
        self.call = call
        self.paths = paths
        self.helpers = helpers
        self.steps = 0
        self.peak_bytes = 0
        self.lines: dict[tuple[str, int], int] = {}  # how often each of the student's lines ran
        self.helper_calls: list[HelperCall] = []
        self._open_calls: dict[FrameType, list[Any]] = {}

    def seen(self) -> Watched | None:
        lines = [LineCount(path, line, times) for (path, line), times in self.lines.items()]
        match self.call.watch:
            case "steps" | "lines":
                return Watched(steps=self.steps, lines=lines)
            case "memory":
                return Watched(peak_bytes=self.peak_bytes)
            case "helpers":
                return Watched(helper_calls=self.helper_calls)
        return None

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        watch = self.call.watch
        if watch == "memory":
            import tracemalloc

            tracemalloc.start()
        if watch in ("steps", "lines") or self.call.max_steps:
            sys.settrace(self._trace)
        if watch in ("steps", "helpers"):
            sys.setprofile(self._count_hidden_loops if watch == "steps" else self._record_helpers)
        try:
            yield
        finally:
            sys.setprofile(None)
            sys.settrace(None)
            if watch == "memory":
                self.peak_bytes = tracemalloc.get_traced_memory()[1]
                tracemalloc.stop()

    def _trace(self, frame: FrameType, event: str, arg: Any) -> Any:
        path = frame.f_code.co_filename
        # NumPy's dispatchers walk through arguments, as np.choose's choices, and compute nothing.
        if path not in self.paths and (self.call.watch != "steps" or frame.f_code.co_name.endswith("_dispatcher")):
            return None
        self.steps += 1
        if event == "line" and path in self.paths:
            place = (path, frame.f_lineno)
            self.lines[place] = self.lines.get(place, 0) + 1
        if self.call.max_steps and self.steps > self.call.max_steps:
            raise TooManySteps
        return self._trace

    def _count_hidden_loops(self, frame: FrameType, event: str, arg: Any) -> None:
        """np.vectorize(abs) calls Python once per element, yet runs no line that a trace would see."""
        if event == "c_call" and arg is np.frompyfunc:
            self.steps += sum(np.size(value) for value in self.call.args if isinstance(value, np.ndarray))

    def _record_helpers(self, frame: FrameType, event: str, result: Any) -> None:
        code = frame.f_code
        if code.co_name not in self.helpers or code.co_filename not in self.paths:
            return
        if event == "call" and len(self.helper_calls) < _MAX_HELPER_CALLS:
            values = [frame.f_locals[name] for name in code.co_varnames[: code.co_argcount]]
            self._open_calls[frame] = [_snapshot(value) for value in values]
        elif event == "return" and frame in self._open_calls:
            self.helper_calls.append(HelperCall(code.co_name, self._open_calls.pop(frame), _snapshot(result)))


def _snapshot(value: Any) -> Any:
    return copy.copy(value) if isinstance(value, np.ndarray | list | tuple | int | float | str | np.number) else None
