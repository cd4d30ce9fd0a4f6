"""Holds what every experiment is given, and fits its work to the time that is left."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from grader.labs.datasets import Dataset
from grader.labs.functions import Functions

_LONG_ENOUGH_TO_TIME = 0.1


@dataclass
class LabContext:
    functions: Functions
    data: Dataset
    budget: float  # The functions may take this many seconds in all, so slower ones get less to do.
    rng: np.random.Generator
    subsampled: list[str] = field(default_factory=list)  # Each sentence says what was cut down.
    _started: float = field(default_factory=time.monotonic)

    @property
    def seconds_left(self) -> float:
        return self.budget - (time.monotonic() - self._started)


def seconds_for(work: Callable[[], object]) -> float:
    """Time the work. Quick work gets a few tries, since a first call or a busy moment can take far longer."""
    times: list[float] = []
    while len(times) < 3 and sum(times[1:]) < _LONG_ENOUGH_TO_TIME:
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def affordable_share(cost: Callable[[float], float], seconds: float) -> float:
    """Return the largest share of the data whose cost fits. Steps are coarse, so that two runs mostly agree."""
    shares = (1, 0.7, 0.5, 0.3, 0.2, 0.15, 0.1, 0.07, 0.05, 0.03, 0.02, 0.01, 0.005, 0.002)
    return next((share for share in shares if cost(share) <= seconds), shares[-1])


def affordable_count(full: int, fewest: int, cost: Callable[[float], float], seconds: float) -> int:
    """Return how many of the `full` images, steps or points there is time for. `cost` takes such a number."""
    share = affordable_share(lambda share: cost(share * full), seconds)
    return min(max(round(share * full), fewest), full)
