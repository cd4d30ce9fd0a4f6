"""These write the working that the problems of several chapters share."""

from __future__ import annotations

from collections.abc import Iterable

from grader.authoring import _
from grader.authoring.problems.notation import ABOUT, num, operand
from grader.authoring.problems.precision import clean


def counted_from_one() -> str:
    """The exercises and the formula sheet count from 0, so a problem that asks for an entry has to say this."""
    return _("Indices count from 1.")


def running_mean(decay: float, old: float, new: str) -> str:
    return rf"{num(decay)} \cdot {operand(old)} + {num(1 - decay)} \cdot {new}"


def weighted(factors: Iterable[float], answers: Iterable[str]) -> str:
    """Writes the formula by which a part follows from a weighted sum of earlier answers."""
    return " + ".join(f"{operand(factor)} * {answer}" for factor, answer in zip(factors, answers, strict=True))


def shortened(value: float) -> float:
    """Rounds a value for a later line of working, which still comes out as it is printed."""
    return clean(round(value, 5))


def about(tex: str, *values: float) -> str:
    """Marks a link of an equation as approximate, if it shows any of these values shortened."""
    return tex if all(shortened(value) == clean(value) for value in values) else ABOUT + tex
