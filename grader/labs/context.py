"""Holds what every experiment is given, and fits its work to the budget."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from grader.labs.datasets import Dataset
from grader.labs.functions import Functions
from grader.language import _

_Option = TypeVar("_Option")
_SHARES = (1, 0.7, 0.5, 0.3, 0.2, 0.15, 0.1, 0.07, 0.05, 0.03, 0.02, 0.01, 0.005, 0.002)


@dataclass
class LabContext:
    functions: Functions
    data: Dataset
    budget: float  # This is what is left to spend, in the seconds of prices.py.
    rng: np.random.Generator
    subsampled: list[str] = field(default_factory=list)  # Each sentence says what was cut down.

    def buy_share(self, price: Callable[[float], float], part: float = 1) -> float:
        """Return the largest share of some work that this part of the budget pays for, and deduct its price."""
        share = next((share for share in _SHARES if price(share) <= part * self.budget), _SHARES[-1])
        self.budget -= price(share)
        return share

    def buy_count(self, full: int, fewest: int, price: Callable[[float], float], part: float = 1) -> int:
        """Do the same for a number of images, steps or points, which is what `price` takes."""
        share = self.buy_share(lambda share: price(share * full), part)
        return min(max(round(share * full), fewest), full)

    def largest_affordable(self, options: Sequence[_Option], price: Callable[[_Option], float]) -> _Option:
        """Options go from the least work to the most, so that code with very many loops is never tried on much."""
        chosen = options[0]
        for option in options[1:]:
            if price(option) > self.budget:
                break
            chosen = option
        return chosen

    def note_shrinking(self, side: int, downscale: int) -> None:
        if downscale > 1:
            message = _("Images are shrunk to {side} × {side} pixels, from {full} × {full}.")
            self.subsampled.append(message.format(side=side // downscale, full=side))
