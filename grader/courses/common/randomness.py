"""These mistakes can be made by any function that is given a random generator.

Their forms need a model with the keyword `source`, which chooses the generator.
"""

from __future__ import annotations

import numpy as np

from grader.authoring import Mistake

RNG_IGNORED = Mistake(
    "rng_ignored",
    "The random numbers do not come from rng, so the caller's seed has no say: a run cannot be repeated, or is "
    "the same every time. Look for np.random in your code.",
    {"source": lambda rng: np.random.default_rng()},
    {"source": lambda rng: np.random.default_rng(0)},
)
