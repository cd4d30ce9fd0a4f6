"""Runs kNN on more data than one call could take: distances in blocks, then votes among the nearest."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from grader.labs.functions import Functions, failure, require_finite, require_shape
from grader.labs.prices import price_of_call, price_of_work
from grader.labs.records import Array
from grader.language import _

# For a worker's block, an (M, N, D) array takes 24 MB, and the distances fit in a reply even as nested lists.
_MAX_DIFFERENCES = 3 * 2**20
_MAX_SIDE = 200
_REFERENCE_SIDE = 2048
_TRIAL_SIDE = 4
_BLOCK_SECONDS = 0.1  # No block is priced above this.
_MATRIX_PRODUCT_GAIN = 30  # A matrix product gets through values this many times faster than other operations.
_MAX_HELD = 2**23  # The host holds this many distances at once.
_ROWS_PER_VOTE = 32  # A call of knn_predict gets this many rows.


class Metric:
    """Calls one distance function in blocks. Its steps are first counted on a small one, to learn what size suits."""

    def __init__(self, functions: Functions, name: str, samples: Array) -> None:
        self.functions, self.name = functions, name
        self._exercise = f"{name}_distances"
        self._is_vectorized = functions.names.get(self._exercise, "").endswith("_vectorized")
        trial, size = samples[:_TRIAL_SIDE], samples.shape[1]
        steps = functions.count_steps(self._exercise, trial, trial) / len(trial) ** 2
        pair = price_of_work(steps, size / _MATRIX_PRODUCT_GAIN if self._is_vectorized else size)
        self._side = self._block_side(size, pair)
        self.price_per_pair = pair + price_of_call(0, 2 * self._side * size) / self._side**2

    def distances(self, A: Array, B: Array) -> Array:
        return np.block([[self._block(a, b) for b in _blocks(B, self._side)] for a in _blocks(A, self._side)])

    def slices(self, num_rows: int, num_columns: int) -> list[slice]:
        """Cut the rows into pieces whose distances to all of the columns fit in memory."""
        step = max(min(self._side, _MAX_HELD // num_columns), 1)
        return [slice(start, start + step) for start in range(0, num_rows, step)]

    def _block_side(self, num_values: int, price_per_pair: float) -> int:
        if self.functions.isolation is None:
            return _REFERENCE_SIDE
        side = min(_MAX_SIDE, max(_TRIAL_SIDE, int(math.sqrt(_BLOCK_SECONDS / price_per_pair))))
        # The vectorized exercise is graded on making no (M, N, D) array.
        return side if self._is_vectorized else min(side, math.isqrt(_MAX_DIFFERENCES // num_values))

    def _block(self, A: Array, B: Array) -> Array:
        shape = len(A), len(B)
        dists = require_shape(self.functions, self._exercise, self.functions.call(self._exercise, A, B), shape).copy()
        # Between equal points, a^2 - 2ab + b^2 may round to below 0, and l2_distances is not graded on that.
        for i, j in np.argwhere(np.isnan(dists)):
            if np.array_equal(A[i], B[j]):
                dists[i, j] = 0
        return require_finite(self.functions, self._exercise, dists, shape)


def nearest(dists: Array, count: int) -> Array:
    """Return each row's `count` nearest columns in order, the earlier one first at equal distances."""
    limits = np.partition(dists, count - 1, axis=1)[:, count - 1]
    rows = []
    for row, limit in zip(dists, limits, strict=True):
        candidates = np.flatnonzero(row <= limit)
        rows.append(candidates[np.argsort(row[candidates], kind="stable")[:count]])
    return np.array(rows)


def vote(functions: Functions, neighbours: Array, labels: Array, k: int) -> Array:
    """Return the label that knn_predict gives each row of `nearest`."""
    return np.concatenate([_vote(functions, block, labels) for block in _blocks(neighbours[:, :k], _ROWS_PER_VOTE)])


def price_per_vote(functions: Functions, k: int) -> float:
    ranks, columns = _ranks(np.arange(_ROWS_PER_VOTE * k).reshape(_ROWS_PER_VOTE, k))
    return price_of_call(functions.count_steps("knn_predict", ranks, columns % 10, k), ranks.size) / _ROWS_PER_VOTE


def _blocks(rows: Array, size: int) -> Iterator[Array]:
    return (rows[start : start + size] for start in range(0, len(rows), size))


def _ranks(neighbours: Array) -> tuple[Array, Array]:
    """Pixel distances often tie, which the stub promises that they will not. So knn_predict gets ranks.

    Its columns are the samples that are near any of these rows: no other could win a vote.
    """
    num_rows, k = neighbours.shape
    columns = np.unique(neighbours)
    ranks = np.tile(k + 1.0 + np.arange(len(columns)), (num_rows, 1))
    np.put_along_axis(ranks, np.searchsorted(columns, neighbours), 1.0 + np.arange(k), axis=1)
    return ranks, columns


def _vote(functions: Functions, neighbours: Array, labels: Array) -> Array:
    num_rows, k = neighbours.shape
    ranks, columns = _ranks(neighbours)
    result = functions.call("knn_predict", ranks, labels[columns], k)
    votes = np.rint(require_finite(functions, "knn_predict", result, (num_rows,)))
    if not set(votes.tolist()) <= set(labels[columns].tolist()):
        raise failure(functions, "knn_predict", _("It returned a label that no training sample has."))
    return votes.astype(np.int64)
