"""The reference's kNN against scikit-learn's and SciPy's, on one thread.

Give it a folder of CIFAR-10 batches. Without one, it uses random pixels of the same size as 5,000 + 1,000 images.
"""

from __future__ import annotations

import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist  # type: ignore[import-untyped]
from sklearn.neighbors import KNeighborsClassifier  # type: ignore[import-untyped]
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from benchmarks.timing import show
from grader.labs.datasets import Samples, cifar10
from grader.labs.records import Array
from reference.distances import l1_distances
from reference.knn import knn_classify

_TRAIN, _TEST, _K = 5_000, 1_000, 5
_L1_ROWS = 200  # cdist is slow, and both take time in proportion to the rows


def _samples() -> tuple[Samples, Samples]:
    if sys.argv[1:]:
        data = cifar10(Path(sys.argv[1]))
        return data.train.take(slice(_TRAIN)), data.test.take(slice(_TEST))
    rng = np.random.default_rng(0)
    both = Samples(rng.integers(256, size=(_TRAIN + _TEST, 32, 32, 3), dtype=np.uint8), np.arange(_TRAIN + _TEST) % 10)
    return both.take(slice(_TRAIN)), both.take(slice(_TRAIN, None))


def _compare(what: str, ours: Callable[[], Array], theirs: Callable[[], Array], rounds: int, target: float) -> None:
    """In processor time, and taking turns, so that other work on the machine matters little."""
    times: tuple[list[float], list[float]] = [], []
    for _round in range(rounds):
        results = []
        for work, seconds in zip((ours, theirs), times, strict=True):
            started = time.process_time()
            results.append(work())
            seconds.append(time.process_time() - started)
        if np.isclose(results[0], results[1]).mean() < 0.99:  # the two may order equally distant neighbours differently
            raise RuntimeError(f"{what}: the results differ")
    mine, other = map(statistics.median, times)
    show(f"{what}, {mine:.2f} s against {other:.2f} s", mine / other, target)


def main() -> None:
    train, test = _samples()
    X, y, Z = train.rows.astype(float), train.labels, test.rows.astype(float)
    with threadpool_limits(1):
        _compare(
            "L2 kNN against scikit-learn's brute force",
            lambda: knn_classify(X, y, Z, _K),
            lambda: KNeighborsClassifier(_K, algorithm="brute").fit(X, y).predict(Z),
            rounds=5,
            target=1.5,
        )
        A = Z[:_L1_ROWS]
        _compare("L1 distances against cdist", lambda: l1_distances(A, X), lambda: cdist(A, X, "cityblock"), 3, 1)


if __name__ == "__main__":
    main()
