"""kNN on more data than one call could take: distances in blocks, then votes among the nearest."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from grader.labs.bench import seconds_for
from grader.labs.functions import Functions, failure, finite, shaped
from grader.labs.records import Array
from grader.language import _

# A worker's block. An (M, N, D) array of it takes 24 MB, and its distances fit in a reply even as nested lists.
_MAX_DIFFERENCES = 3 * 2**20
_MAX_SIDE = 200
_REFERENCE_SIDE = 2048
_BLOCK_SECONDS = 0.1  # a block stops growing once it takes this long
_MAX_HELD = 2**23  # distances that the host holds at once
_VOTERS = 32  # rows in a call of knn_predict


class Metric:
    """One distance function. It is timed on growing blocks of the samples, to learn what size suits it."""

    def __init__(self, functions: Functions, name: str, samples: Array) -> None:
        self.functions, self.name = functions, name
        self._exercise = f"{name}_distances"
        largest = self._largest_side(samples.shape[1])
        self._side = min(4, largest)
        while (seconds := self._time(samples)) < _BLOCK_SECONDS and self._side < min(largest, len(samples)):
            self._side = min(2 * self._side, largest)
        self.seconds_per_pair = seconds / min(self._side, len(samples)) ** 2

    def distances(self, A: Array, B: Array) -> Array:
        starts_A, starts_B, side = range(0, len(A), self._side), range(0, len(B), self._side), self._side
        return np.block([[self._block(A[i : i + side], B[j : j + side]) for j in starts_B] for i in starts_A])

    def slices(self, num_rows: int, num_columns: int) -> list[slice]:
        """Pieces of the rows whose distances to all of the columns fit in memory."""
        step = max(min(self._side, _MAX_HELD // num_columns), 1)
        return [slice(start, start + step) for start in range(0, num_rows, step)]

    def _largest_side(self, num_values: int) -> int:
        if self.functions.isolation is None:
            return _REFERENCE_SIDE
        if self.functions.names[self._exercise].endswith("_vectorized"):  # graded on making no (M, N, D) array
            return _MAX_SIDE
        return min(_MAX_SIDE, math.isqrt(_MAX_DIFFERENCES // num_values))

    def _time(self, samples: Array) -> float:
        return seconds_for(lambda: self._block(samples[: self._side], samples[-self._side :]))

    def _block(self, A: Array, B: Array) -> Array:
        shape = len(A), len(B)
        dists = shaped(self.functions, self._exercise, self.functions.call(self._exercise, A, B), shape).copy()
        # Between equal points, a^2 - 2ab + b^2 may round to below 0, and l2_distances is not graded on that.
        for i, j in np.argwhere(np.isnan(dists)):
            if np.array_equal(A[i], B[j]):
                dists[i, j] = 0
        return finite(self.functions, self._exercise, dists, shape)


def nearest(dists: Array, count: int) -> Array:
    """Each row's `count` nearest columns in order, the earlier one first at equal distances."""
    limits = np.partition(dists, count - 1, axis=1)[:, count - 1]
    candidates = (np.flatnonzero(row <= limit) for row, limit in zip(dists, limits, strict=True))
    return np.array([c[np.argsort(row[c], kind="stable")[:count]] for row, c in zip(dists, candidates, strict=True)])


def vote(functions: Functions, neighbours: Array, labels: Array, k: int) -> Array:
    """What knn_predict makes of each row of `nearest`."""
    return np.concatenate([_vote(functions, block, labels) for block in _blocks(neighbours[:, :k])])


def seconds_per_vote(functions: Functions, k: int) -> float:
    neighbours = np.arange(_VOTERS * k).reshape(_VOTERS, k)
    return seconds_for(lambda: _vote(functions, neighbours, neighbours.ravel() % 10)) / _VOTERS


def _blocks(neighbours: Array) -> Iterator[Array]:
    return (neighbours[start : start + _VOTERS] for start in range(0, len(neighbours), _VOTERS))


def _vote(functions: Functions, neighbours: Array, labels: Array) -> Array:
    """Pixel distances often tie, which the stub promises that they will not. So knn_predict gets ranks.

    Its columns are the samples that are near any of these rows: no other could win a vote.
    """
    num_rows, k = neighbours.shape
    columns = np.unique(neighbours)
    ranks = np.tile(k + 1.0 + np.arange(len(columns)), (num_rows, 1))
    np.put_along_axis(ranks, np.searchsorted(columns, neighbours), 1.0 + np.arange(k), axis=1)
    result = functions.call("knn_predict", ranks, labels[columns], k)
    votes = np.rint(finite(functions, "knn_predict", result, (num_rows,)))
    if not set(votes.tolist()) <= set(labels[columns].tolist()):
        raise failure(functions, "knn_predict", _("It returned a label that no training sample has."))
    return votes.astype(np.int64)
