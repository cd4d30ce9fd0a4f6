"""Records a run of code that diagnosis/instrument.py has prepared. That code calls the hooks of `TRACER`."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Hashable, Iterable, Iterator
from types import FrameType, ModuleType
from typing import Any

import numpy as np

from grader.sandbox import limits
from grader.sandbox.messages import TraceEvent, Watched
from grader.values.plain import NUMBER_KINDS, Opaque, is_from, plain, size_of

_SCALARS = (type(None), int, float, complex, str, np.number, np.bool_)
_ENTRIES_OF_AN_ARRAY = 12  # Even an empty array costs as much to copy as this many numbers do.


class _Cut(BaseException):
    """This ends a run at a cap. It is no Exception, so that the student's own `except Exception` lets it through."""


class _Call:
    """This is the state of one running function."""

    def __init__(self, frame: FrameType, caller: _Call | None) -> None:
        self.frame = frame
        self.caller_step: int = caller.step if caller else -1
        self.depth: int = caller.depth + 1 if caller else 0
        self.first_step = -1
        self.step: int = -1
        self.variables: dict[str, int] = {}
        self.open_expressions: list[int] = []


class Tracer:
    def __init__(self) -> None:
        self._is_on = False
        self.reset()

    def reset(self) -> Tracer:
        self._events: list[tuple[int, int, int, int]] = []
        self._names: dict[str, int] = {}
        self._values = _Values()
        self._calls: dict[FrameType, _Call] = {}
        self._steps = 0
        self._is_complete = True
        return self

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        self._is_on = True
        try:
            yield
        finally:
            self._is_on = False

    def seen(self) -> Watched:
        events = np.array(self._events, dtype=np.int32).reshape(-1, 4)
        return Watched(trace=[events, list(self._names), self._values.rows, self._is_complete])

    def call(self, node: int) -> Tracer:
        """The body of each function is in a `with` block on this."""
        if self._is_on:
            frame = sys._getframe(1)
            call = self._calls[frame] = _Call(frame, self._call_around(frame))
            self._begin_step(call, node)
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: type | None, *details: object) -> None:
        call = self._calls.pop(sys._getframe(1), None)
        if call and self._is_complete:
            self._end_step(call)
            if kind and kind is not GeneratorExit:
                self._events.append((TraceEvent.RAISED, call.step, [-1, *call.open_expressions][-1], 0))

    def step(self, node: int) -> None:
        if call := self._call_around(sys._getframe(1)):
            self._begin_step(call, node)

    def rounds(self, node: int, items: Iterable[Any]) -> Iterator[Any]:
        """Makes a `for` line a step in each of its rounds."""
        for number, item in enumerate(items):
            if number and (call := self._call_around(sys._getframe(1))):
                self._begin_step(call, node)
            yield item

    def start(self, node: int) -> _Call | None:
        if call := self._call_around(sys._getframe(1)):
            call.open_expressions.append(node)
        return call

    def see(self, call: _Call | None, value: Any) -> Any:
        if call and call.open_expressions:
            self._check_caps(call)
            self._events.append((TraceEvent.SEEN, call.step, call.open_expressions.pop(), self._values.index(value)))
        return value

    def _call_around(self, frame: FrameType | None) -> _Call | None:
        """A lambda or a comprehension has a frame of its own, and counts toward the step that runs it."""
        while frame and frame not in self._calls:
            frame = frame.f_back
        return self._calls[frame] if frame and self._is_on else None

    def _begin_step(self, call: _Call, node: int) -> None:
        is_first = call.step < 0
        if not is_first:
            self._end_step(call)
        self._check_caps(call)
        call.step, call.open_expressions = self._steps, []
        self._steps += 1
        if is_first:
            call.first_step = call.step
        self._events.append((TraceEvent.STEP, call.first_step, node, call.caller_step))

    def _end_step(self, call: _Call) -> None:
        for name, value in _variables(call.frame):
            index = self._values.index(value)
            if call.variables.get(name) != index:
                call.variables[name] = index
                self._events.append((TraceEvent.SET, call.step, self._names.setdefault(name, len(self._names)), index))

    def _check_caps(self, call: _Call) -> None:
        if (
            not self._is_complete
            or self._steps >= limits.TRACE_STEPS
            or call.depth > limits.TRACE_DEPTH
            or len(self._events) > limits.TRACE_EVENTS
            or self._values.entries > limits.TRACE_ENTRIES
        ):
            self._is_complete = False
            raise _Cut


def _variables(frame: FrameType) -> Iterator[tuple[str, Any]]:
    for name, value in list(frame.f_locals.items()):
        yield name, value
        if hasattr(value, "__dict__") and not isinstance(value, type | ModuleType) and not _is_labelled_array(value):
            yield from ((f"{name}.{field}", item) for field, item in list(vars(value).items()))


def _is_labelled_array(value: Any) -> bool:
    return is_from(value, "torch", "Tensor") or is_from(value, "pandas", "NDFrame")


class _Values:
    """Keeps one copy of each state of each object."""

    def __init__(self) -> None:
        self.rows: list[list[Any]] = []
        self.entries = 0
        self._indices: dict[object, int] = {}
        self._objects: dict[int, tuple[int, Any]] = {}  # They are kept alive, so that no id is used twice.
        self._room = 0

    def index(self, value: Any) -> int:
        self._room = limits.TRACE_VALUE_ENTRIES
        try:
            data, state = self._contents(value)
        except Exception:
            data, state = Opaque(type(value).__name__), None
        identity = 0 if isinstance(value, _SCALARS) else self._identity(value)
        key = (type(value), identity, state)
        if key not in self._indices:
            self._indices[key] = len(self.rows)
            self.entries += limits.TRACE_VALUE_ENTRIES - max(self._room, 0)
            is_array = isinstance(value, np.ndarray)
            memory = self._identity(value.base) if is_array and value.base is not None else identity
            shape = tuple(value.shape) if is_array or (identity and _is_labelled_array(value)) else None
            self.rows.append([data, type(value).__name__, shape, identity, memory])
        return self._indices[key]

    def _identity(self, value: Any) -> int:
        return self._objects.setdefault(id(value), (len(self._objects) + 1, value))[0]

    def _contents(self, value: Any) -> tuple[Any, Hashable]:
        """Returns a plain copy, and a key that changes when it does. An iterator is never run."""
        if isinstance(value, np.ndarray):
            self._room -= max(value.size, _ENTRIES_OF_AN_ARRAY)
        else:
            self._room -= len(value) if isinstance(value, str) else 1
        if self._room < 0:
            raise OverflowError
        if isinstance(value, _SCALARS):
            return (value.item() if isinstance(value, np.generic) else value), value
        if isinstance(value, np.ndarray) and value.dtype.kind in NUMBER_KINDS:
            return np.array(value), (value.shape, value.tobytes())
        if isinstance(value, dict):
            items, state = self._contents(list(value.items()))
            return dict(items), state
        if isinstance(value, list | tuple | range | set | frozenset):
            pairs = [self._contents(item) for item in value]
            kind = tuple if isinstance(value, tuple) else frozenset if isinstance(value, set | frozenset) else list
            return kind(data for data, _state in pairs), tuple(state for _data, state in pairs)
        if _is_labelled_array(value) and size_of(value) < self._room:
            return self._contents(np.asarray(plain(value) if is_from(value, "torch", "Tensor") else value))
        return Opaque(type(value).__name__), id(value)


TRACER = Tracer()
