"""Divides what came of a call into named parts, which are judged one by one.

A part is the result, an item of a tuple of results, an entry of a dict, a fact that `observe` gives, or an argument
that has to be changed in place.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, Literal

import numpy as np

from grader.authoring import Exercise
from grader.values.compare import Keys, Kind, difference
from grader.values.nesting import Path, entries
from grader.values.plain import plain
from grader.values.show import is_name, subscript

Args = tuple[Any, ...]
Parts = Mapping[str, Any]
Flaw = Kind | Literal["raised"]

_MAX_ENTRIES = 100  # A dict with more is judged as a whole.


def results_of(exercise: Exercise, value: Any, args: Args) -> dict[str, Any]:
    """Returns the parts of a plain result, as far as it has the form that the stub asks for."""
    names = exercise.returns
    if exercise.observe:
        try:
            with np.errstate(all="ignore"):
                return {name: plain(fact) for name, fact in exercise.observe(_with_lists(value), *args).items()}
        except Exception:  # Authors write `observe` for results of the right form.
            return {}
    if isinstance(exercise.driver, Mapping):
        named = {name: value[name] for name in exercise.driver if name in value} if isinstance(value, dict) else {}
    elif isinstance(names, str):
        named = {names: value}
    else:
        named = dict(zip(names, _items(value, len(names)), strict=False))
    return _with_entries(named)


def _items(value: Any, count: int) -> list[Any]:
    """Too few results count as the first ones, so that a loss without its gradient earns what the loss is worth."""
    if isinstance(value, tuple):
        return list(value) if len(value) <= count else []
    if (isinstance(value, list) or (isinstance(value, np.ndarray) and value.ndim == 1)) and len(value) == count:
        return list(map(plain, value))
    return [] if value is None else [value]


def has_every_result(exercise: Exercise, parts: Parts) -> bool:
    if exercise.observe or isinstance(exercise.driver, Mapping) or isinstance(exercise.returns, str):
        return bool(parts)
    return all(name in parts for name in exercise.returns)


def _with_lists(value: Any) -> Any:
    """A student may return a tuple for a list, which must make no difference to `observe`."""
    if isinstance(value, dict):
        return {key: _with_lists(item) for key, item in value.items()}
    return list(map(_with_lists, value)) if type(value) in (list, tuple) else value


def own_result(exercise: Exercise, value: Any) -> Any:
    """A driver that gathers more for `observe` puts what the student's function returned first in its dict."""
    is_gathered = exercise.observe and exercise.driver and isinstance(value, dict)
    return next(iter(value.values()), None) if is_gathered else value


def arguments_of(
    exercise: Exercise, args: Args, in_place: tuple[int, ...], changed: Mapping[int, Any]
) -> dict[str, Any]:
    """Returns the arguments at the positions `in_place`, as the call left them."""
    after = {argument_part(exercise, at): changed[at] if at in changed else plain(args[at]) for at in in_place}
    return _with_entries(after)


def argument_part(exercise: Exercise, position: int) -> str:
    name = list(exercise.takes)[position]
    results = exercise.driver if isinstance(exercise.driver, Mapping) else exercise.returns
    is_taken = name == results if isinstance(results, str) else name in results
    return f"{name} (argument)" if is_taken else name


def named_entries(exercise: Exercise, args: Args) -> Iterator[tuple[str, Path, Any]]:
    """Yields each argument, or each entry of one that is a container, under a name such as params["W1"]."""
    names = list(exercise.takes)
    for path, value in entries(args):
        yield names[path[0]] + "".join(map(subscript, path[1:])), path, value


def _with_entries(named: Mapping[str, Any]) -> dict[str, Any]:
    parts = {}
    for name, value in named.items():
        parts[name] = value
        if isinstance(value, dict) and len(value) <= _MAX_ENTRIES and all(map(is_name, value)):
            parts[name] = Keys(value)
            parts |= _with_entries({name + subscript(key): item for key, item in value.items()})
    return parts


def is_within(part: str, whole: str) -> bool:
    """Tells whether a part is the other, or one of its entries, as grads["W1"] is of grads."""
    return part == whole or part.startswith((whole + "[", whole + " (argument)"))


def flaws_in(parts: Parts, expected: Parts, tolerance: float, if_absent: Flaw = "type") -> dict[str, Flaw]:
    flaws: dict[str, Flaw] = {}
    for name, right in expected.items():
        if name not in parts:
            flaws[name] = if_absent
        elif found := difference(parts[name], right, tolerance):
            flaws[name] = found.kind
    return flaws


def has_all(exercise: Exercise, parts: Parts, expected: Parts) -> bool:
    """Tells whether there is no flaw, without looking past the first."""
    tolerance = exercise.tolerance
    return all(name in parts and not difference(parts[name], right, tolerance) for name, right in expected.items())
