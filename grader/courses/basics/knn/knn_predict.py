"""The student lets the k nearest samples vote."""

from __future__ import annotations

from grader.authoring import Check, KeepsArguments
from grader.courses.common import voting
from grader.courses.common.inputs import probing_check

KNN_PREDICT = voting.vote_exercise(
    id="knn_predict",
    checks=[
        Check("k = 1", 2, voting.nearest_only),
        Check("a clear majority", 3, voting.clear_votes),
        Check("tied votes", 2, voting.tied_votes),
        Check("one test point, or k = N", 1, voting.boundaries),
        probing_check(voting.extremes),
        KeepsArguments(),
    ],
)
