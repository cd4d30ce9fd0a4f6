"""The student adds values up at positions that repeat."""

from __future__ import annotations

import numpy as np

from grader.authoring import Array, Check, Exercise, Inputs, Mistake, Rng
from grader.courses.arrays.cases import Case, distinct, labels, usual_checks
from reference import arrays


def _draw(rng: Rng, N: int, C: int) -> Case:
    y = labels(rng, N, C)
    y[-1] = y[0]
    return distinct(rng, N), y, C


def _absent_classes(rng: Rng) -> Inputs:
    for N, C in ((3, 4), (6, 7)):
        yield distinct(rng, N), labels(rng, N, C - 2), C


def _last_of_each(x: Array, y: Array, C: int) -> Array:
    sums = np.zeros(C)
    sums[y] = x
    return sums


_MISTAKES = [
    Mistake(
        "label_sums_last_only",
        "Of the values that share a label, only the last counts. An assignment through an array of indices, even with "
        "+=, keeps one value for an index that repeats. Look at the top of the file.",
        _last_of_each,
    ),
    Mistake(
        "label_sums_counted",
        "It counts how often each label occurs, and never adds the values. Look at where x comes in.",
        lambda x, y, C: np.bincount(y, minlength=C),
    ),
    Mistake(
        "label_sums_too_short",
        "The result ends at the largest label that occurs, but every class needs an entry. Look at where C is used.",
        lambda x, y, C: np.bincount(y, weights=x),
    ),
]

SUMS_BY_LABEL = Exercise(
    id="sums_by_label",
    title="Indices that repeat",
    reference=arrays.sums_by_label,
    takes={"x": "N", "y": "N", "C": ""},
    returns="sums",
    valid=lambda x, y, C: bool(0 <= y.min() <= y.max() < C),
    checks=usual_checks(
        "labels that repeat", _draw, Check("classes that do not occur", 1, _absent_classes), axes=2, loops=False
    ),
    mistakes=_MISTAKES,
    hints=[
        "Try `a = np.zeros(2); a[[1, 1]] += 1`. Is a[1] what you expected?",
        "np.add.at adds once for each time that an index occurs. A matrix product with the one-hot rows does so too.",
    ],
)
