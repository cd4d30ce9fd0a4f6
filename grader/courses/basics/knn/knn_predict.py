"""The student lets the k nearest samples vote."""

from __future__ import annotations

from grader.authoring import Check, Inputs, KeepsArguments, Rng
from grader.courses.common import voting


def _large_labels(rng: Rng) -> Inputs:
    yield from voting.clear_votes(rng)
    yield voting.rows_in_order(rng, (7, 12, 300), "abb", 3)


KNN_PREDICT = voting.vote_exercise(
    id="knn_predict",
    checks=[
        Check("k = 1", 2, voting.nearest_only),
        Check("a clear majority", 4, _large_labels),
        Check("tied votes", 3, voting.tied_votes),
        KeepsArguments(),
    ],
)
