"""Any function that is given a random generator is judged with these, and can make this mistake.

Its forms need a model with the keyword `source`, which chooses the generator.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from grader.authoring import Mistake


def is_even(counts: Any, kinds: int) -> bool:
    """Says whether these could be counts of equally likely outcomes, of which those that never came are left out.

    With up to 23 degrees of freedom, fair counts fail this chi-squared test less than once in 10^10 runs.
    """
    counts = np.array([*counts, *[0] * (kinds - len(counts))], dtype=float)
    return bool(len(counts) == kinds and np.square(counts - counts.mean()).sum() < 100 * counts.mean())


def is_spread(indices: Any, n: int) -> bool:
    """Says whether each tenth of the indices below n has its share of these."""
    return is_even(np.histogram(indices, bins=10, range=(0, n))[0], 10)


def is_random_subset(indices: Any, n: int) -> bool:
    """Says whether they are spread, and as many are neighbours as by chance. The bound is 8 standard deviations."""
    chosen = np.sort(indices)
    gaps = np.diff(chosen)
    neighbours, distinct = np.count_nonzero(gaps == 1), np.count_nonzero(gaps) + 1
    return is_spread(chosen, n) and bool(abs(neighbours - distinct**2 / n) < 2 * math.sqrt(n))


def has_enough_distinct(distinct: int, draws: int, n: int) -> bool:
    """Says whether the draws could be from all n. By McDiarmid's bound, fair ones fail less than once in 10^11 runs."""
    return distinct > n * (1 - (1 - 1 / n) ** draws) - 3.6 * math.sqrt(draws)


def is_random_order(order: Any, n: int) -> bool:
    """Says whether it starts anywhere, rises as often as it falls, and takes steps of many lengths.

    From n = 1,000 on, each bound lies over 7 standard deviations away.
    """
    steps = np.diff(order)
    rises_evenly = abs(np.count_nonzero(steps > 0) - n / 2) < 2.2 * math.sqrt(n)
    return is_random_subset(order[: n // 3], n) and bool(rises_evenly) and len(set(steps % n)) > n / 2


RNG_IGNORED = Mistake(
    "rng_ignored",
    "The random numbers do not come from rng, so the caller's seed has no say: a run cannot be repeated, or is "
    "the same every time. Look for np.random in your code.",
    {"source": lambda rng: np.random.default_rng()},
    {"source": lambda rng: np.random.default_rng(0)},
)
