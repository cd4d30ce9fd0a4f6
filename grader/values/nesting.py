"""Reaches the values that lie inside lists, tuples and dicts, such as the arrays of a dict of parameters."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from typing import Any

Path = tuple[Any, ...]


def entries(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Yields each value that is no such container, with the keys and positions that lead to it."""
    if isinstance(value, dict) or type(value) in (list, tuple):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from entries(item, (*path, key))
    else:
        yield path, value


def entry_at(value: Any, path: Path) -> Any:
    return entry_at(value[path[0]], path[1:]) if path else value


def replaced(value: Any, path: Path, new: Any) -> Any:
    """Returns a copy with one entry replaced. It shares all the others with the original."""
    if not path:
        return new
    changed = list(value) if isinstance(value, tuple) else copy.copy(value)
    changed[path[0]] = replaced(value[path[0]], path[1:], new)
    return tuple(changed) if isinstance(value, tuple) else changed
