"""Lists the choices that the writer of an answer made, so that each can be counted over the class.

A feature is a number. Its upper half stands for a context, such as "the second operand of a subtraction inside exp",
and its lower half for what was written there. How rare a choice is can then be told among those who faced it.
"""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Sequence
from functools import lru_cache

from grader.classroom.similar.flow import Value

_HALF = 32


def features(results: Sequence[Value]) -> Iterator[tuple[int, Value]]:
    """Yields each feature, with the value that shows it."""
    pending = [("", "", "", value) for value in results]
    seen = set()
    for grandparent, parent, role, value in pending:
        label = value.spelling if value.label == "module" else value.label
        yield _feature(f"{grandparent} {parent} {role}", label, is_style=False), value
        if value in seen:
            continue
        seen.add(value)
        pending += [(parent, label, role, one) for role, one in value.inputs]
        if value.spelling:
            yield _feature(f"how {label}", value.spelling, is_style=True), value
        if value.inputs:
            yield _feature(f"is {parent} {role} {label} named", str(value.is_named), is_style=True), value


def context_of(feature: int) -> int:
    return feature >> _HALF


def is_style(feature: int) -> bool:
    """Style is how a step is spelt, and whether it has a variable. The rest is structure: what is computed."""
    return feature % 2 == 1


@lru_cache(maxsize=2**14)
def _feature(context: str, choice: str, is_style: bool) -> int:
    upper, lower = (zlib.crc32(text.encode(errors="replace")) for text in (context, choice))
    return upper << _HALF | lower & ~1 | is_style
