"""Makes a failing input as small and as round as it can be while it still fails in the same way.

A pass offers simpler inputs for one spot. The first that fails is kept. Passes repeat until none helps.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from grader.authoring import Exercise
from grader.grading.axes import Axes
from grader.grading.cases import Case, solve_if_valid
from grader.grading.parts import Args
from grader.values.nesting import Path, entries, entry_at, replaced
from grader.values.plain import Array, size_of

FirstFailing = Callable[[Sequence[Case]], Case | None]

_MAX_ROUNDS = 250
_MAX_ENTRIES = 40_000  # A long list costs far more to try than an array, which counts as one entry.
_MAX_SIMPLIFIED = 1e300  # This leaves nan, inf and the longest integers as they are.
_MAX_NUMBERS = 60  # an input with more is no hand example, however round its numbers


class _Shrinker:
    def __init__(self, exercise: Exercise, case: Case, first_failing: FirstFailing) -> None:
        self.exercise = exercise
        self.axes = Axes(exercise)
        self.case = case
        self.first_failing = first_failing
        self.rounds = 0
        self.entries_tried = 0

    def attempt(self, candidates: Iterable[Args]) -> bool:
        if self.rounds >= _MAX_ROUNDS or self.entries_tried >= _MAX_ENTRIES:
            return False
        cases = [case for args in candidates if (case := solve_if_valid(self.exercise, args))]
        self.rounds += bool(cases)
        self.entries_tried += sum(1 for case in cases for _entry in entries((case.args, case.expected)))
        found = self.first_failing(cases) if cases else None
        self.case = found or self.case
        return found is not None

    def shorten_axes(self) -> bool:
        helped = False
        for axis in self.axes.sizes(self.case.args):
            while self.attempt(self._shorter(axis)):
                helped = True
        return helped

    def _shorter(self, axis: str) -> Iterator[Args]:
        size = self.axes.sizes(self.case.args)[axis]
        everything = range(size)
        keeps = [everything[: size // 2], everything[size // 2 :]] if size > 3 else []
        singly = [[i for i in everything if i != dropped] for dropped in reversed(everything[:24])]
        for keep in (*keeps, *singly):
            if keep and (args := self.axes.keep(self.case.args, axis, list(keep))):
                yield args

    def round_arrays(self) -> bool:
        helped = False
        for path, value in entries(self.case.args):
            if isinstance(value, np.ndarray) and value.dtype.kind == "f" and np.isfinite(value).all():
                helped |= self.attempt(replaced(self.case.args, path, new) for new in _rounder(value))
        return helped

    def simplify_numbers(self) -> bool:
        helped = False
        data = [arg for arg in self.case.args if not isinstance(arg, int | float | str)]
        is_small = size_of(data) <= _MAX_NUMBERS and not (self.exercise.observe and self.exercise.driver)
        for path, value in entries(self.case.args):
            is_argument = len(path) == 1
            # An integer inside a list or a dict is more often a size or an id than a quantity.
            if (type(value) is int and is_argument) or (isinstance(value, float) and (is_argument or is_small)):
                helped |= self.attempt(replaced(self.case.args, path, type(value)(new)) for new in _simpler(value))
            elif isinstance(value, np.ndarray) and value.dtype.kind in "biuf" and is_small:
                for index in np.ndindex(value.shape):
                    helped |= self.attempt(self._simpler_entry(path, index))
        return helped

    def _simpler_entry(self, path: Path, index: tuple[int, ...]) -> Iterator[Args]:
        array = entry_at(self.case.args, path)
        for number in _simpler(array[index].item()):
            new = array.copy()
            new[index] = np.array(number).astype(array.dtype)  # 300 is rounder than 255, but it is no uint8.
            if _complexity(new[index].item()) < _complexity(array[index].item()):
                yield replaced(self.case.args, path, new)


def shrink(exercise: Exercise, case: Case, first_failing: FirstFailing) -> Case:
    if case.is_extreme:  # What makes it fail is just what shrinking would take away.
        return case
    shrinker = _Shrinker(exercise, case, first_failing)
    while shrinker.shorten_axes() | shrinker.round_arrays() | shrinker.simplify_numbers():
        pass
    return shrinker.case


def shorten_axes(exercise: Exercise, case: Case, first_failing: FirstFailing) -> None:
    _Shrinker(exercise, case, first_failing).shorten_axes()


def _rounder(array: Array) -> Iterator[Array]:
    if np.abs(array).max(initial=0) >= 10:
        yield np.round(array / 10) + 0.0
    for places in (0, 1, 2):
        rounded = np.round(array, places) + 0.0  # adding 0 turns -0 into 0
        if (rounded != array).any():
            yield rounded


def _complexity(number: float) -> tuple[int, int, float, bool]:
    """What "simpler" means: fewer decimals, then fewer digits that are not zero, then smaller, then positive."""
    whole, _point, decimals = f"{abs(number):.9f}".rstrip("0").partition(".")
    return len(decimals), len((whole + decimals).strip("0")), abs(number), number < 0


def _simpler(number: float) -> list[float]:
    """Signs are kept, so that what a stub says is never negative stays so."""
    if not abs(number) < _MAX_SIMPLIFIED:
        return []
    sign = -1 if number < 0 else 1
    options: set[float] = {
        0,
        1,
        2,
        3,
        sign,
        2 * sign,
        round(number),
        int(number / 2),
        int(float(f"{number:.0e}")),
    }
    if isinstance(number, float):
        options |= {0.5 * sign, round(number, 1), round(number, 2)}
    return sorted((option for option in options if _complexity(option) < _complexity(number)), key=_complexity)
