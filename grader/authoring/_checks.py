"""What an exercise gives points for."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.random import Generator

Cases = Callable[["Generator"], Iterable[tuple[Any, ...]]]
"""Yields tuples of arguments, taking all of its randomness from the generator that it is given."""


@dataclass(frozen=True, eq=False)
class Check:
    """The result, or the named parts of it, agree with the reference on every case.

    Checks that are given the same `cases` share the calls.
    """

    name: str
    points: int
    cases: Cases
    parts: Collection[str] = ()

    public: Cases | None = None
    """The cases that students may see, in a handout and in examples. Without it they are drawn from `cases`."""

    extreme: bool = False
    """Whether the cases are very long, or hold tiny or huge numbers. They are then the same for every seed.

    In the short ones each number is judged by its own size alone, and the first is also tried among other calls.
    """

    needs: Collection[str] = ()
    """Exercises that come before this part of the work.

    Code that fails only such checks, and does not call those exercises while they are unwritten, is still to do.
    """

    probes_up_to: int = 0
    """With a length here, code that may hold a shortcut is also tried on made-up inputs with axes up to that long.

    They vary the exercise's cases in many ways, so `valid` has to rule out all that the stub does.
    """

    probes_values: bool = True
    """If False, the probes are only the long ones, which few answers give cause for."""


@dataclass(frozen=True, eq=False)
class KeepsArguments:
    """No call changes its arguments, apart from those that the exercise changes in place."""

    points: int = 1
    name: str = "leaves its arguments unchanged"

    new_result: bool = False
    """Whether it is also wrong to return an argument, or a view of one, which the caller could change by accident."""


@dataclass(frozen=True, eq=False)
class NoLoops:
    """Interpreted work does not grow with the input. With 0 points, a loop is only a note.

    `cases` yields a small input, then one that is larger by 25 or more along every axis.
    """

    points: int
    cases: Cases
    name: str = "no Python loops"


@dataclass(frozen=True, eq=False)
class PeakMemory:
    """A call never holds more than `limit(*args)` bytes. `message` says what the usual cause is."""

    points: int
    cases: Cases
    limit: Callable[..., int]
    message: str
    name: str = "little memory"


@dataclass(frozen=True, eq=False)
class Avoids:
    """The code uses none of these library functions. "@" stands for the operator."""

    points: int
    names: Collection[str]
    name: str = "does the work itself"


Rule = KeepsArguments | NoLoops | PeakMemory | Avoids
"""A check on how the result was reached. It earns nothing unless some result is right."""
