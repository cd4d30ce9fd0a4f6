"""The named axes of an exercise's arguments, as its `takes` declares them."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from grader.authoring import Exercise
from grader.grading.parts import Args
from grader.values.plain import is_from
from grader.values.show import show


class _CannotKeep(Exception):
    """A label refers to a position that is not kept, or the value is of a kind that cannot be cut."""


class Axes:
    def __init__(self, exercise: Exercise) -> None:
        self._specs = list(exercise.takes.values())

    def declared(self, args: Args) -> Iterator[tuple[str, Any]]:
        """Yields each argument with its axes as they are written, or each entry where a dict's entries have axes."""
        pending = list(zip(self._specs, args, strict=True))
        for spec, value in pending:
            if isinstance(spec, str):
                yield spec, value
            elif isinstance(value, dict):
                pending += [(spec[key], value[key]) for key in spec if key in value]

    def sizes(self, args: Args) -> dict[str, int]:
        return {name: size for spec, value in self.declared(args) for name, size in _lengths(spec, value)}

    def keep(self, args: Args, axis: str, kept: list[int]) -> Args | None:
        """Returns the arguments with only these positions along an axis, or None if a label refers to another."""
        try:
            return tuple(_kept(spec, arg, axis, kept) for spec, arg in zip(self._specs, args, strict=True))
        except _CannotKeep:
            return None


def names_in(spec: str) -> list[str]:
    return spec.partition("<")[0].split()


def _lengths(spec: str, value: Any) -> list[tuple[str, int]]:
    """Pairs each axis's name with its length. There are none if the value does not have the declared axes."""
    names = names_in(spec)
    if is_from(value, "pandas", "DataFrame"):
        shape = value.shape[: len(names)]
    elif hasattr(value, "shape"):
        shape = value.shape
    else:
        shape, rows = [], [value]
        while len(shape) < len(names) and all(isinstance(row, str | list | tuple | set | dict) for row in rows):
            if len(set(map(len, rows))) != 1:
                break
            shape.append(len(rows[0]))
            rows = [item for row in rows for item in row]
    return list(zip(names, shape, strict=True)) if len(shape) == len(names) else []


def _kept(spec: str | Mapping[Any, Any], value: Any, axis: str, kept: list[int]) -> Any:
    if not isinstance(spec, str):
        entries = copy.copy(value)
        for key in spec.keys() & value.keys() if isinstance(value, dict) else ():
            entries[key] = _kept(spec[key], value[key], axis, kept)
        return entries
    for dimension, (name, _size) in enumerate(_lengths(spec, value)):
        if name == axis:
            value = _taken(value, dimension, kept)
    if spec.partition("<")[2].strip() != axis:
        return value
    if not isinstance(value, np.ndarray | np.integer | list | int) or not set(np.ravel(value).tolist()) <= set(kept):
        raise _CannotKeep
    labels = np.searchsorted(kept, value, "right") - 1  # Among repeats it is the last, so that labels grow too.
    return labels if isinstance(value, np.ndarray) else labels.tolist()


def _taken(value: Any, dimension: int, kept: list[int]) -> Any:
    if isinstance(value, np.ndarray):
        return value.take(kept, axis=dimension)
    if is_from(value, "torch", "Tensor"):
        return value.detach()[(*[slice(None)] * dimension, kept)].requires_grad_(value.requires_grad)
    if is_from(value, "pandas", "NDFrame"):
        fewer = value.take(kept, axis=dimension)
        return fewer.reset_index(drop=True) if list(value.index) == list(range(len(value))) else fewer
    if isinstance(value, dict) and not dimension:
        entries, keys = copy.copy(value), list(value)
        for key in set(keys) - {keys[position] for position in kept}:
            del entries[key]
        return entries
    if type(value) not in (str, list, tuple, set):
        raise _CannotKeep
    items = sorted(value, key=show) if isinstance(value, set) else value
    items = [_taken(item, dimension - 1, kept) for item in items] if dimension else [items[at] for at in kept]
    return "".join(items) if isinstance(value, str) else type(value)(items)
