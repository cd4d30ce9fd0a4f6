"""Keeps alike what a test and the student's code would share in one process: arguments, and the random state."""

from __future__ import annotations

import contextlib
import random
import struct
from collections import deque
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from grader.sandbox.inside.notebooks.handles import is_handle
from grader.values.copies import copied
from grader.values.plain import TooLarge, is_from

_WORDS = struct.Struct("625I")  # These are the state of the module `random`.


def can_change(value: Any) -> bool:
    if is_handle(value):
        return False
    if type(value) is tuple:
        return any(map(can_change, value))
    return isinstance(value, list | dict | set | deque | bytearray | np.ndarray) or is_from(value, "pandas", "NDFrame")


class Mirror:
    """Each side has one, and sends its `changes` with every message for the other to `apply`."""

    def __init__(self) -> None:
        self.objects: dict[int, Any] = {}
        self._contents: dict[int, object] = {}
        self._random = _random_state()

    def watch(self, new: Mapping[int, Any], kept: Collection[int]) -> None:
        self.objects = {number: self.objects[number] for number in kept if number in self.objects} | dict(new)
        self._contents = {n: _content(new[n]) if n in new else self._contents[n] for n in self.objects}

    def changes(self) -> list[Any]:
        before, self._contents = self._contents, {number: _content(one) for number, one in self.objects.items()}
        changed = {number: one for number, one in self.objects.items() if self._contents[number] != before[number]}
        state, self._random = self._random, _random_state()
        return [changed, None if state == self._random else self._random]

    def apply(self, changed: Mapping[int, Any], state: Any) -> None:
        for number, new in changed.items():
            if number in self.objects:
                _refill(self.objects[number], new)
                self._contents[number] = _content(self.objects[number])
        if state:
            (version, words, gauss), (name, key, *rest) = state
            random.setstate((version, _WORDS.unpack(words), gauss))
            numpy_state: Any = (name, np.frombuffer(key, np.uint32), *rest)
            np.random.set_state(numpy_state)
            self._random = state

    def has_drawn(self) -> bool:
        return bool(self._random != _random_state())


def _content(value: Any) -> object:
    if type(value) is np.ndarray and not value.dtype.hasobject:
        return value.shape, value.tobytes()
    with contextlib.suppress(TooLarge):
        return copied(value, id)
    return None


def _random_state() -> Any:
    version, words, gauss = random.getstate()
    state: Any = np.random.get_state(legacy=False)
    if state["bit_generator"] != "MT19937":  # The code has put in a generator of another kind.
        return None
    key, position = state["state"]["key"].tobytes(), state["state"]["pos"]
    return (version, _WORDS.pack(*words), gauss), ("MT19937", key, position, state["has_gauss"], state["gauss"])


def _refill(old: Any, new: Any) -> None:
    if type(old) is not type(new) or not can_change(old):
        return
    if isinstance(old, tuple):
        for parts in zip(old, new, strict=False):
            _refill(*parts)
    elif isinstance(old, np.ndarray):
        old[...] = new.reshape(old.shape)
    elif isinstance(old, dict | set):
        old.clear()
        old.update(new)
    elif isinstance(old, list | deque | bytearray):
        old.clear()
        old.extend(new)
    else:  # A table has no other way to take on new rows and columns.
        old.__init__(new)
