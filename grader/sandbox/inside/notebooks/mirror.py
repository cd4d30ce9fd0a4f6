"""Keeps alike what a test and the student's code would share in one process: arguments, and the random state."""

from __future__ import annotations

import contextlib
import random
from collections import deque
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from grader.values.copies import copied
from grader.values.plain import TooLarge, is_from


def can_change(value: Any) -> bool:
    return isinstance(value, list | dict | set | deque | bytearray | np.ndarray) or is_from(value, "pandas", "NDFrame")


class Mirror:
    """Each side has one, and sends its `changes` with every message for the other to `apply`."""

    def __init__(self) -> None:
        self.objects: dict[int, Any] = {}
        self._contents: dict[int, object] = {}
        self._random: object = None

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
            if type(old := self.objects.get(number)) is type(new):
                _refill(old, new)
                self._contents[number] = _content(old)
        if state:
            (version, words, gauss), (name, key, *rest) = state
            random.setstate((version, tuple(np.frombuffer(words, np.uint32).tolist()), gauss))
            numpy_state: Any = (name, np.frombuffer(key, np.uint32), *rest)
            np.random.set_state(numpy_state)
            self._random = state

    def forget_random_state(self) -> None:
        """The next changes then include it."""
        self._random = None


def _content(value: Any) -> object:
    with contextlib.suppress(TooLarge):
        return copied(value, id)
    return None


def _random_state() -> Any:
    version, words, gauss = random.getstate()
    name, key, *rest = np.random.get_state(legacy=True)
    return (version, np.array(words, np.uint32).tobytes(), gauss), (name, np.asarray(key).tobytes(), *rest)


def _refill(old: Any, new: Any) -> None:
    if isinstance(old, np.ndarray):
        old[...] = new.reshape(old.shape)
    elif isinstance(old, dict | set):
        old.clear()
        old.update(new)
    elif isinstance(old, list | deque | bytearray):
        old.clear()
        old.extend(new)
    else:  # A table has no other way to take on new rows and columns.
        old.__init__(new)
