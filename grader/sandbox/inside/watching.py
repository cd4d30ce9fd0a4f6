"""Observes a call from within the worker. Student code could evade this, so it is best effort."""

from __future__ import annotations

import contextlib
import copy
import sys
import threading
import traceback
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import takewhile
from types import FrameType
from typing import Any

import numpy as np

from grader.sandbox.messages import DISPLAY_MODULES, Call, HelperCall, LineCount, Watched
from grader.values.plain import Opaque, is_from, plain

_MAX_CALLS = 20
_DISPLAYS = {"arrayprint", *DISPLAY_MODULES}
_MAX_NUMBERS = 200
_CONVERSIONS = ("astype", "array", "asarray", "asanyarray")
_MANY_OBJECTS = 200
_LIBRARY_ROUNDS = 12  # A library's shorter loops go through axes or arguments, and not through the data.


class TooManySteps(BaseException):
    """Not an Exception, so that the student's own `except Exception` lets it through."""


def trace_thread(frame: FrameType, event: str, result: Any) -> Any:
    """A pool's thread outlives the call that started it, and has to report to whoever is watching now."""
    return Watcher.current.trace(frame, event, result) if Watcher.current else None


class Watcher:
    current: Watcher | None = None

    def __init__(self, call: Call, paths: Collection[str], helpers: Collection[str]) -> None:
        self.call = call
        self.paths = paths
        self.helpers = helpers
        self.steps = 0
        self.peak_bytes = 0
        self.lines: Counter[tuple[str, int]] = Counter()
        self.helper_calls: list[HelperCall] = []
        self._place: tuple[str, int] | None = None
        self._rounds: Counter[frozenset[tuple[int, int]]] = Counter()
        self._blocks = 0
        self._variables: dict[object, list[Any]] = {}
        self._open_calls: dict[FrameType, tuple[str, list[Any]]] = {}

    def seen(self) -> Watched | None:
        lines = [LineCount(path, line, times) for (path, line), times in self.lines.items()]
        match self.call.watch:
            case "steps" | "lines":
                return Watched(steps=self.steps, lines=lines)
            case "memory":
                return Watched(peak_bytes=self.peak_bytes)
            case "helpers" | "driven":
                return Watched(helper_calls=self.helper_calls)
            case "numbers":
                return Watched(numbers=_floats(self._variables.values()))
        return None

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        watch = self.call.watch
        if watch == "memory":
            import tracemalloc

            tracemalloc.start()
        if watch in ("steps", "lines") or self.call.max_steps:
            Watcher.current = self
            threading.settrace(trace_thread)
            sys.settrace(self.trace)
        if watch == "steps":
            sys.setprofile(self._count_conversions)
        if watch in ("helpers", "driven"):
            sys.setprofile(self._record_calls)
        try:
            yield
        finally:
            sys.setprofile(None)
            sys.settrace(None)
            threading.settrace(None)
            Watcher.current = None
            if watch == "memory":
                self.peak_bytes = tracemalloc.get_traced_memory()[1]
                tracemalloc.stop()

    def trace(self, frame: FrameType, event: str, result: Any) -> Any:
        path = frame.f_code.co_filename
        if path not in self.paths and event == "call" and (self.call.watch != "steps" or not self._is_work(frame)):
            return None
        self.steps += 1
        if self.call.watch == "steps" and path in self.paths:
            self._count_objects(result, *frame.f_locals.values())
        if event == "line" and path in self.paths:
            self._place = (path, frame.f_lineno)
        if event == "line" and self._place and (self.call.watch != "steps" or self._is_repeat(frame)):
            self.lines[self._place] += 1  # A library's steps count toward the student's line that called it.
        if event == "return" and self.call.watch == "numbers":
            self._variables[frame.f_code] = [result, *frame.f_locals.values()]
        if self.call.max_steps and self.steps > self.call.max_steps:
            raise TooManySteps
        return self.trace

    def _is_repeat(self, frame: FrameType) -> bool:
        """A step has to be reached through the same calls, so a helper that is called from two places is no loop."""
        route = frozenset((id(caller.f_code), caller.f_lasti) for caller, _line in traceback.walk_stack(frame))
        self._rounds[route] += 1
        return self._rounds[route] > (1 if frame.f_code.co_filename in self.paths else _LIBRARY_ROUNDS)

    def _count_objects(self, *values: Any) -> None:
        """NumPy works through an array of dtype object by calling Python for each entry, though no line runs."""
        for value in values:
            if issubclass(type(value), np.ndarray) and value.dtype == object:
                self._add_steps(value.size)

    def _count_conversions(self, frame: FrameType, event: str, function: Any) -> None:
        """Such an array may never get a name. It then shows by its methods, or by the objects that filling it makes."""
        if frame.f_code.co_filename not in self.paths:
            return
        if event == "c_call":
            self._count_objects(getattr(function, "__self__", None))
            self._blocks = sys.getallocatedblocks()
        elif event == "c_return" and function.__name__ in _CONVERSIONS:
            made = sys.getallocatedblocks() - self._blocks
            self._add_steps(made if made > _MANY_OBJECTS else 0)

    def _add_steps(self, count: int) -> None:
        self.steps += count
        if count and self._place:
            self.lines[self._place] += count

    def _is_work(self, frame: FrameType) -> bool:
        """NumPy's dispatchers only walk through arguments, and whatever a display calls is part of it."""
        if frame.f_code.co_name.endswith("_dispatcher") or frame.f_globals.get("__name__") == "threading":
            return False
        callers = (caller for caller, _line in traceback.walk_stack(frame))
        libraries = takewhile(lambda caller: caller.f_code.co_filename not in self.paths, callers)
        return all(_DISPLAYS.isdisjoint(str(one.f_globals.get("__name__")).split(".")) for one in libraries)

    def _record_calls(self, frame: FrameType, event: str, result: Any) -> None:
        """Notes the calls of the helpers, or else those that a driver makes, which are the outermost."""
        code = frame.f_code
        is_wanted = code.co_name in self.helpers if self.call.watch == "helpers" else not self._open_calls
        if event == "call" and is_wanted and code.co_filename in self.paths and len(self.helper_calls) < _MAX_CALLS:
            name, parameters = code.co_name, code.co_varnames[: code.co_argcount]
            if parameters[:1] == ("self",):
                name = type(frame.f_locals["self"]).__name__ if name == "__init__" else f".{name}"
            values = [_snapshot(frame.f_locals.get(parameter)) for parameter in parameters if parameter != "self"]
            self._open_calls[frame] = name, values
        elif event == "return" and frame in self._open_calls:
            self.helper_calls.append(HelperCall(*self._open_calls.pop(frame), _snapshot(result)))


def _floats(groups: Iterable[list[Any]]) -> Any:
    values = [value for group in groups for value in group if isinstance(value, float | np.ndarray)]
    arrays = [array for array in map(np.ravel, values) if array.dtype.kind == "f" and array.size <= _MAX_NUMBERS]
    return np.concatenate([[], *arrays])


def _snapshot(value: Any) -> Any:
    """The copy keeps later changes out, and spares an iterator from being run down."""
    try:
        return plain(value if is_from(value, "torch", "Tensor") else copy.deepcopy(value))
    except Exception:
        return Opaque(type(value).__name__)
