"""Gives numbers a fingerprint that their layout does not change, so that a loop can be matched with one array.

On random input, a number with many digits is as good as a name: two programs that both make it made it the same way.
"""

from __future__ import annotations

import ast
import functools
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from grader.diagnosis.trace import Step, Value, variable_name
from grader.values.plain import Array, leaves

_NAN = 0.123456789  # It stands for nan, which would equal nothing, and for inf.
_HUGE = 1e30
_SHORTEST_PATTERN = 3  # Fewer whole numbers than this agree too often by chance.


class Quantity:
    """These are the values that one expression or variable had, in the order of a loop's rounds."""

    def __init__(self, values: Sequence[Value], name: str = "", is_variable: bool = False) -> None:
        self.values = values
        self.name = name  # This is the variable, or the one that the expression helps to make.
        self.is_variable = is_variable
        self.numbers, self.digits, self.fingerprint = _measured(tuple(values))

    @property
    def is_telling(self) -> bool:
        """Tells whether a match says something of what led to it. A mask is often right by luck."""
        return bool(self.digits) or len(set(self.numbers.tolist())) > _SHORTEST_PATTERN

    @functools.cached_property
    def proportions(self) -> Hashable:
        """This is the same for two quantities that differ by a factor. It is None if there are too few numbers."""
        sizes = sorted(map(abs, self.digits))
        return (len(sizes), f"{sizes[0] / sizes[-1]:.3e}") if len(sizes) > 1 else None

    @property
    def is_length(self) -> bool:
        """Tells whether it is one integer throughout the run."""
        return len(self.counts) == 1 and len(self.numbers) == len(self.values)

    @property
    def counts(self) -> frozenset[int]:
        """These are its values, if it is a single integer, as a length or a position is."""
        return frozenset(value.data for value in self.values if type(value.data) is int)

    @property
    def shape(self) -> tuple[int, ...] | None:
        return self.values[0].shape if len(self.values) == 1 else None


@functools.lru_cache(maxsize=256)
def _measured(values: tuple[Value, ...]) -> tuple[Array, frozenset[float], Hashable]:
    """The fingerprint is None for numbers that are too plain to tell anything by."""
    numbers = np.array([number for value in values for number in numbers_of(value)], dtype=float)
    digits = distinctive(numbers)
    return numbers, digits, digits or _pattern(numbers)


@functools.lru_cache(maxsize=4096)
def numbers_of(value: Value) -> list[float]:
    return numbers_in(value.data)


def numbers_in(data: Any) -> list[float]:
    numbers = []
    for leaf in leaves(data):
        if isinstance(leaf, np.ndarray) and leaf.dtype.kind != "c":
            numbers += leaf.ravel().tolist()
        elif isinstance(leaf, float) or (isinstance(leaf, int) and abs(leaf) < 2**63):
            numbers.append(leaf)
    return numbers


def _coarse(numbers: Array | Sequence[float]) -> Array:
    """Rounds the numbers, so that the order of a sum does not matter."""
    numbers = np.asarray(numbers, dtype=float)
    return np.where(np.abs(numbers) < _HUGE, numbers, _NAN).round(9).astype(np.float32) + 0


def distinctive(numbers: Array | Sequence[float]) -> frozenset[float]:
    """Returns the numbers that are no multiples of a quarter."""
    coarse = _coarse(numbers)
    return frozenset(coarse[coarse % 0.25 != 0].tolist())


def rounded(parts: Mapping[str, Any]) -> bytes:
    """Returns a key that is the same for two results with the same numbers in the same order."""
    return _coarse(numbers_in(list(parts.values()))).tobytes()


def _pattern(numbers: Array) -> Hashable:
    return tuple(numbers.round(6).tolist()) if len(numbers) >= _SHORTEST_PATTERN and np.ptp(numbers) else None


def of_expressions(steps: Iterable[Step]) -> Iterator[tuple[ast.expr, Quantity]]:
    """Yields each expression of one statement, given its runs."""
    seen: dict[ast.expr, list[Value]] = defaultdict(list)
    name = ""
    for step in steps:
        name = name or next(iter(step.stored), "")
        for node, value in step.seen:
            if not isinstance(node, ast.Constant | ast.Tuple):
                seen[node].append(value)
        if isinstance(step.node, ast.AugAssign) and (old := step.before.get(variable_name(step.node.target) or "")):
            seen[step.node.target].append(old)
    for node, values in seen.items():
        if len(set(values)) == 1 and values[0].identity:  # A loop may read one array in every round.
            values = values[:1]
        yield node, Quantity(values, name)


def of_variables(steps: Iterable[Step]) -> Iterator[Quantity]:
    """Yields what one statement stored, given its runs. What a loop builds up also counts as it was in the end."""
    stored: dict[str, list[Value]] = defaultdict(list)
    built_up = set()
    for step in steps:
        for name, value in step.stored.items():
            stored[name].append(value)
            if name in step.read or name in step.entries_read:
                built_up.add(name)
    for name, values in stored.items():
        if name in built_up and len(values) > 1:
            yield Quantity(values[-1:], name, is_variable=True)
        if name not in built_up or len(values) == 1 or values[0].shape == ():
            yield Quantity(values, name, is_variable=True)
