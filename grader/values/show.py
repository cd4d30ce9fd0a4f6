"""Writes values as one would by hand."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from grader.values.plain import Opaque, Table, plain

_MAX_NAME_LENGTH = 100
_MAX_WRITTEN_BITS = 10_000  # Python refuses to write much longer integers.


class TextSpan(NamedTuple):
    text: str
    is_wrong: bool = False


def show(value: Any, digits: int = 4) -> str:
    """Writes a value on one line: show(2.0) is "2", and show(np.eye(2)) is "[[1, 0], [0, 1]]"."""
    return "".join(span.text for span in spans(value, None, digits))


def brief(value: Any, width: int = 140, digits: int = 4) -> str:
    """Writes as much of a value as fits, however large it is."""
    text = ""
    for span in spans(value, None, digits):
        text += span.text
        if len(text) > width:
            return text[: width - 3] + "..."
    return text


def subscript(key: Any) -> str:
    """Writes the step from a container to one of its entries: ["W1"] or [2]."""
    return f"[{json.dumps(key, ensure_ascii=False) if is_name(key) else brief(key, digits=10)}]"


def is_name(key: Any) -> bool:
    """Tells whether a key is text that is short and plain enough to be written out in a name."""
    return isinstance(key, str) and len(key) <= _MAX_NAME_LENGTH and key.isprintable()


def spans(value: Any, wrong: Any = None, digits: int = 4) -> Iterator[TextSpan]:
    """Yields the text in pieces. `wrong` has the shape of an array of numbers, and says which of them to mark."""
    if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and not value.ndim):
        value = value.item()
    if isinstance(value, list | tuple | np.ndarray):
        items = (spans(item, wrong and wrong[position], digits) for position, item in enumerate(value))
        brackets = ("(", ",)" if len(value) == 1 else ")") if isinstance(value, tuple) else ("[", "]")
        yield from _enclosed(items, *brackets)
    elif isinstance(value, set | frozenset):
        members = (spans(member, None, digits) for member in _in_order(value))
        yield from _enclosed(members, "{", "}") if value else [TextSpan("set()")]
    elif isinstance(value, dict):
        yield from _enclosed((_entry(key, item, digits) for key, item in value.items()), "{", "}")
    elif isinstance(value, Table):
        yield from _enclosed([spans(value.columns, None, digits)], "DataFrame(", ", index=")
        yield from _enclosed([spans(value.index, None, digits)], "", ")")
    elif hasattr(type(value), "__array__"):
        yield from spans(plain(value), wrong, digits)
    else:
        yield TextSpan(_scalar(value, digits), bool(wrong))


def _enclosed(items: Iterable[Iterable[TextSpan]], opening: str, closing: str) -> Iterator[TextSpan]:
    yield TextSpan(opening)
    for position, item in enumerate(items):
        if position:
            yield TextSpan(", ")
        yield from item
    yield TextSpan(closing)


def _entry(key: Any, item: Any, digits: int) -> Iterator[TextSpan]:
    yield from spans(key, None, digits)
    yield TextSpan(": ")
    yield from spans(item, None, digits)


def _in_order(members: Iterable[Any]) -> list[Any]:
    try:
        return sorted(members)
    except TypeError:
        return sorted(members, key=brief)


def _scalar(value: Any, digits: int) -> str:
    if isinstance(value, float):
        if abs(value) < 1e9:  # The whole part is written in full, with no exponent.
            digits = max(digits, len(f"{abs(value):.0f}"))
        return f"{value + 0.0:.{digits}g}"  # Adding 0.0 turns -0.0 into 0.0.
    if isinstance(value, complex):
        return f"{value:.{digits}g}"
    if isinstance(value, int) and value.bit_length() > _MAX_WRITTEN_BITS:
        return hex(value)
    if isinstance(value, Opaque):
        return f"<{repr(value.description)[1:-1]}>"
    return repr(value)


def digits_to_tell_apart(actual: Any, expected: Any, wrong: Any = True) -> int:
    """Returns how many digits it takes for each wrong number to look wrong."""

    def look_alike(actual: Any, expected: Any, wrong: Any, digits: int) -> bool:
        if isinstance(wrong, list):
            return any(look_alike(*entry, digits) for entry in zip(actual, expected, wrong, strict=True))
        return bool(wrong) and brief(actual, digits=digits) == brief(expected, digits=digits)

    return next((digits for digits in range(4, 17) if not look_alike(actual, expected, wrong, digits)), 17)
