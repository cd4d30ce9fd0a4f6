"""Cross-entropy and KL divergence both compare distributions, and share these inputs and mistakes.

A distribution stops being one when a single entry changes, so the shrinker can do little here. The inputs are
small and round from the start.
"""

from __future__ import annotations

import numpy as np

from grader.authoring import Array, Mistake, Rng
from grader.courses.common import softmax

# Only extreme cases have a smaller probability, so an epsilon of 1e-8 costs their point alone.
UNLIKELY = 0.0005


def distributions(rng: Rng, N: int, C: int) -> Array:
    """Each row is in whole per cent, with none below 5."""
    return np.asarray((5 + rng.multinomial(100 - 5 * C, rng.dirichlet(np.ones(C), size=N))) / 100)


def is_distribution(probs: Array) -> bool:
    return bool(probs.min() >= 0 and np.abs(probs.sum(axis=-1) - 1).max() < 1e-9)


SOFTMAX_LARGE_EPSILON = softmax.SOFTMAX_ANY_EPSILON.reworded(
    "A small number is added inside the logarithm, and it is large enough to change the result when a "
    "probability is small. Look at which entries can be 0, and at whether they need a logarithm at all."
)

ENTROPY_ZERO_TIMES_LOG_ZERO = Mistake(
    "entropy_zero_times_log_zero",
    "A probability of 0 reaches the logarithm, which gives -inf, and 0 times that is nan, not 0. Multiplying by 0 "
    "afterwards is too late. Look at which entries you take the logarithm of.",
)
