"""These write sums out as one would by hand, for the working that a report shows."""

from __future__ import annotations

from collections.abc import Iterable

from grader.authoring import Array, show


def operand(number: float) -> str:
    """Writes a number as it stands after an operator or before an exponent: in brackets if it is negative."""
    return show(number) if number >= 0 else f"({show(number)})"


def sum_of_squares(values: Array) -> str:
    return " + ".join(f"{operand(value)}²" for value in values.flat)


def sum_of_products(a: Iterable[float], b: Iterable[float]) -> str:
    return " + ".join(f"{operand(left)} · {operand(right)}" for left, right in zip(a, b, strict=True))
