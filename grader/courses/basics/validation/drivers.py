"""These run in the worker, beside the student's code, so they hold no answers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np


def split_many_times(function: Callable[..., Any], n: int, n_val: int, n_test: int, seed: int) -> dict[str, Any]:
    """Up to n = 50, calls so often that a fair shuffle leaves a sample in one part less than once in 10**10 runs."""
    share = max(n - n_val - n_test, n_val, n_test) / n
    count = 1 if n > 2**15 else 4 if share == 1 or n > 50 else int(np.log(1e-10 / n) / np.log(share)) + 1
    rng, twin = np.random.default_rng(seed), np.random.default_rng(seed)
    splits = [function(n, n_val, n_test, rng) for _ in range(count)]
    again = [function(n, n_val, n_test, twin) for _ in range(min(count, 12))]
    seen = {"first call": splits[0], "later calls": splits[1:], "same seed again": again}
    if (n, n_val, n_test) == (9, 3, 3):  # A slightly biased shuffle shows in how often each index lands where.
        more = (function(n, n_val, n_test, rng) for _ in range(3500))
        places = Counter((int(index), part) for split in more for part, own in enumerate(split) for index in own)
        seen["counts"] = list(places.values())
    elif n_val + n_test < 50 and n > 500:  # A shuffle in blocks, or by keys that tie, favours one end.
        held_out = [function(n, n_val, n_test, rng)[1:] for _ in range(100)]
        pooled = ([index for part in parts for index in part] for parts in zip(*held_out, strict=True))
        seen["held out"] = list(filter(None, pooled))
    return seen
