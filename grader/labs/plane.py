"""Makes labelled points in the square from -1 to 1, where a classifier's decisions can be drawn."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from grader.labs.context import LabContext
from grader.labs.neighbours import Metric, nearest, price_per_vote, vote
from grader.labs.records import Array
from grader.language import _

_FINEST_GRID, _COARSEST_GRID = 80, 16


class Points(NamedTuple):
    X: Array  # (N, 2)
    y: Array


def grid(side: int) -> Array:
    """Return side * side points, row by row from the bottom."""
    axis = np.linspace(-1, 1, side)
    return np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)


def clusters(centres: Array, labels: Array, spread: float, count: int, rng: np.random.Generator) -> Points:
    which = np.arange(count) % len(centres)
    return Points(np.clip(centres[which] + spread * rng.standard_normal((count, 2)), -0.98, 0.98), labels[which])


def circle(count: int, radius: float) -> Array:
    angles = 2 * np.pi * np.arange(count) / count
    return np.column_stack([radius * np.sin(angles), radius * np.cos(angles)])


def mislabelled(labels: Array, num_classes: int, rng: np.random.Generator) -> Array:
    """Return the labels with a fifth of them changed to another class."""
    wrong = rng.permutation(len(labels))[: len(labels) // 5]
    changed = labels.copy()
    changed[wrong] = (labels[wrong] + rng.integers(1, num_classes, len(wrong))) % num_classes
    return changed


class PlaneKnn:
    """Runs L2 kNN in the plane. Its grid is as fine as that part of the budget allows for so many pictures."""

    def __init__(self, context: LabContext, num_train: int, k: int, pictures: int, part: float) -> None:
        self._functions = context.functions
        diagonal = np.linspace((-1, -1), (1, 1), num_train)  # Any points will do for counting steps.
        self._metric = Metric(context.functions, "l2", diagonal)
        point_price = num_train * self._metric.price_per_pair + price_per_vote(context.functions, k)
        self.side = context.buy_count(_FINEST_GRID, _COARSEST_GRID, lambda n: pictures * n**2 * point_price, part)
        if self.side < _FINEST_GRID:
            message = _("kNN's regions are drawn on a grid of {side} × {side} points, not {full} × {full}.")
            context.subsampled.append(message.format(side=self.side, full=_FINEST_GRID))

    def predict(self, train: Points, X: Array, k: int) -> Array:
        return vote(self._functions, nearest(self._metric.distances(X, train.X), k), train.y, k)

    def accuracy(self, train: Points, test: Points, k: int) -> float:
        return float(np.mean(self.predict(train, test.X, k) == test.y))

    def regions(self, train: Points, k: int) -> Array:
        return self.predict(train, grid(self.side), k).reshape(self.side, self.side)
