"""The learner lets the k nearest samples vote."""

from __future__ import annotations

from functools import partial

import numpy as np

from grader.authoring import Array, Check, Fragility, Inputs, KeepsArguments, Rng
from grader.courses.common import voting
from grader.courses.common.inputs import length_probing_check
from grader.courses.cs231n.k_nearest_neighbor import drivers


def _all_vote(rng: Rng) -> Inputs:
    yield np.array([[0.3, 0.1, 0.2]]), np.array([2, 1, 2]), 3


def _is_fewer_than_all(dists: Array, y_train: Array, k: int) -> bool:
    """The assignment never sets k = N, and np.argpartition(row, k), which many use, refuses it."""
    return voting.is_valid(dists, y_train, k) and k < len(y_train) and y_train.max() < 10


PREDICT_LABELS = voting.vote_exercise(
    id="predict_labels",
    target="KNearestNeighbor.predict_labels",
    driver=drivers.predict_labels,
    drives_reference=False,
    valid=_is_fewer_than_all,
    checks=[
        Check("k = 1", 2, voting.nearest_only),
        Check("a clear majority", 3, voting.clear_votes),
        Check("tied votes", 3, voting.tied_votes),
        Check("one test point", 1, voting.boundaries),
        length_probing_check(partial(voting.extremes, M=521), longest=2**16),
        KeepsArguments(0),
    ],
    fragilities=[
        voting.FLOAT_LABELS,
        Fragility("k_is_all", "It fails when k is the number of training samples. That is not graded.", _all_vote),
    ],
)
