"""These help to draw a problem's numbers."""

from __future__ import annotations

from collections.abc import Iterable
from random import Random

from grader.authoring.problems.precision import clean

EASY, MEDIUM, HARD = range(3)


class RejectedDraw(Exception):
    """These numbers would teach nothing, or could be argued about, so others are drawn."""


def require(condition: object) -> None:
    """Rejects the draw unless the condition holds."""
    if not condition:
        raise RejectedDraw


def integers(rng: Random, count: int, limit: int) -> list[int]:
    """Draws whole numbers from -limit to limit, but never 0."""
    return [rng.choice((-1, 1)) * rng.randint(1, limit) for _i in range(count)]


def tenths(rng: Random, count: int, low: float, high: float) -> list[float]:
    """Draws numbers with one decimal place."""
    return [rng.randint(round(10 * low), round(10 * high)) / 10 for _i in range(count)]


def distinct(values: Iterable[float]) -> bool:
    """Tells whether no two values are equal, apart from the noise of binary arithmetic."""
    cleaned = list(map(clean, values))
    return len(set(cleaned)) == len(cleaned)
