"""These run in the worker, beside the student's code, so they hold no answers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np


def split_many_times(function: Callable[..., Any], n: int, n_val: int, n_test: int, seed: int) -> dict[str, Any]:
    """Calls so often that a fair shuffle leaves a sample in one part throughout less than once in 10**10 runs."""
    share = max(n - n_val - n_test, n_val, n_test) / n
    count = 12 if share == 1 else int(np.log(1e-10 / n) / np.log(share)) + 1
    rng, twin = np.random.default_rng(seed), np.random.default_rng(seed)
    splits = [function(n, n_val, n_test, rng) for _ in range(count)]
    again = [function(n, n_val, n_test, twin) for _ in range(12)]
    return {"first call": splits[0], "later calls": splits[1:], "same seed again": again}
