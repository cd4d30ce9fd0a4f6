"""Nearest neighbours."""

from __future__ import annotations

from grader.authoring import Chapter, Check, Exercise, Fragility, KeepsArguments
from grader.courses.basics import _voting
from reference import knn

FLOAT_LABELS = Fragility(
    "float_labels",
    "It fails when the labels come as floats, as they do from many data files. That is not graded here.",
    _voting.float_labels,
)

KNN_PREDICT = Exercise(
    id="knn_predict",
    title="Let the k nearest vote",
    reference=knn.knn_predict,
    takes={"dists": "M N", "y_train": "N", "k": ""},
    returns="labels",
    valid=_voting.is_valid,
    checks=[
        Check("k = 1", 2, _voting.nearest_only),
        Check("a clear majority", 4, _voting.large_labels),
        Check("tied votes", 3, _voting.tied_votes),
        KeepsArguments(),
    ],
    model=_voting.model,
    mistakes=_voting.MISTAKES,
    fragilities=[FLOAT_LABELS],
    working={"labels": _voting.working},
    hints=[
        "Take one row of dists at a time. Which training samples are its k nearest, and what are their labels?",
        "np.argsort(row) lists the samples' positions from nearest to farthest. Use the first k to index y_train.",
        "np.bincount counts how often each label occurs, and argmax gives the first of equal counts.",
    ],
)

CHAPTER = Chapter("knn.py", "Nearest neighbours", [KNN_PREDICT])
