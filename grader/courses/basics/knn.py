"""Nearest neighbours."""

from __future__ import annotations

from dataclasses import replace

from grader.authoring import Chapter, Check, Exercise, Fragility, KeepsArguments
from grader.courses.basics import _classify, _nearest, _voting
from reference import knn

FLOAT_LABELS = Fragility(
    "float_labels",
    "It fails when the labels come as floats, as they do from many data files. That is not graded here.",
    _voting.float_labels,
)

NEAREST_NEIGHBOR = Exercise(
    id="nearest_neighbor",
    title="Copy the label of the nearest sample",
    reference=knn.nearest_neighbor,
    takes={"dists": "M N", "y_train": "N"},
    returns="labels",
    valid=_nearest.is_valid,
    checks=[
        Check("the nearest sample's label", 6, _nearest.several_points),
        Check("one test point or one training sample", 3, _nearest.single_points),
        KeepsArguments(),
    ],
    model=_nearest.model,
    mistakes=_nearest.MISTAKES,
    fragilities=[replace(FLOAT_LABELS, cases=_nearest.float_labels)],
    working={"labels": _nearest.working},
    hints=[
        "Row i of dists belongs to test point i. What does the position of its smallest number stand for?",
        "There are two steps: find which training sample is nearest, then look up that sample's label.",
        "np.argmin along axis 1 gives one position for each row, and an array of positions can index y_train.",
    ],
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

KNN_CLASSIFY = Exercise(
    id="knn_classify",
    title="The whole classifier, from raw data",
    reference=knn.knn_classify,
    takes={"X_train": "N D", "y_train": "N", "X_test": "M D", "k": "", "metric": ""},
    returns="labels",
    valid=_classify.is_valid,
    driver=_classify.call,
    checks=[
        Check("neighbours by L2", 3, _classify.by_l2),
        Check("neighbours by L1", 3, _classify.by_l1),
        Check("L2 when no metric is given", 1, _classify.by_default),
        Check("tied votes", 2, _classify.tied_votes),
        KeepsArguments(),
    ],
    model=_classify.model,
    mistakes=_classify.MISTAKES,
    working={"labels": _classify.working},
    hints=[
        "You have written every part of this already. What does knn_predict need, and which functions give that?",
        "Put `from distances import l1_distances, l2_distances` at the top of the file, and let metric choose.",
        "knn_predict wants distances of shape (M, N), a row for each test point. So X_test is the distance "
        "function's first argument, and X_train its second.",
    ],
)

CHAPTER = Chapter("knn.py", "Nearest neighbours", [NEAREST_NEIGHBOR, KNN_PREDICT, KNN_CLASSIFY])
