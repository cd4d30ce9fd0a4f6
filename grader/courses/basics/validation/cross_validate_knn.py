"""The student finds the accuracy of kNN on each fold."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import reference.distances
from grader.authoring import (
    Array,
    Check,
    Exercise,
    Inputs,
    KeepsArguments,
    Mistake,
    Rng,
    _,
    extremes_of,
    show,
)
from grader.courses.basics.validation import folds
from grader.courses.common import distances, voting
from grader.courses.common.inputs import PAST_A_BYTE, probing_check
from reference import knn, validation

# An accuracy says so little that a wrong method often gets the right one on random data. So each check has fixed
# labels for these points, chosen to expose every mistake that can show in that check. No point is equally far from
# two others, by either metric.
_POINTS = (
    (28, 30),
    (45, 57),
    (2, 8),
    (49, 56),
    (14, 18),
    (52, 25),
    (16, 49),
    (15, 24),
    (51, 45),
    (49, 19),
    (27, 47),
    (58, 8),
)


def _fixed_case(rng: Rng, labels: str, k: int, num_folds: int) -> tuple[Any, ...]:
    """Scales, mirrors and moves the fixed points, none of which changes who is whose neighbour."""
    X = np.array(_POINTS[: len(labels)]) * rng.uniform(0.1, 0.2) * rng.choice([-1, 1], size=2) + rng.normal(size=2)
    return X, np.array([int(label) for label in labels]), k, num_folds


def _random_case(rng: Rng, N: int, D: int, k: int, num_folds: int) -> tuple[Any, ...]:
    """There are two labels, so that an odd k has no tied votes."""
    while True:
        args = 10 * rng.normal(size=(N, D)), rng.permutation(np.resize([3, 12], N)), k, num_folds
        if _smallest_gap(args[0]) > distances.CLEAR_GAP:
            return args


def _nearest_only(rng: Rng) -> Inputs:
    yield _fixed_case(rng, "112010", 1, 3)
    yield _fixed_case(rng, "020011022202", 1, 2)
    # The first point finds its own label by L2 alone: a lower or a higher power picks another neighbour.
    X = np.array([[0, 0], [20, 21], [3, 0], [2.5, 1], [1.9, 2], [25, 17]])
    yield X * rng.uniform(1, 2), np.array([0, 3, 1, 0, 2, 3]), 1, 3


def _clear_votes(rng: Rng) -> Inputs:
    yield _fixed_case(rng, "111000011101", 3, 4)
    yield _fixed_case(rng, "522555555552", 5, 2)
    yield _random_case(rng, 12, 5, 5, 3)


def _uneven_folds(rng: Rng) -> Inputs:
    yield _fixed_case(rng, "1112012", 1, 3)
    yield _fixed_case(rng, "1444141411", 3, 4)


def _tied_votes(rng: Rng) -> Inputs:
    yield _fixed_case(rng, "999099009", 2, 3)
    yield _fixed_case(rng, "841148118814", 4, 3)


def _boundaries(rng: Rng) -> Inputs:
    yield np.array([[0.0], [10], [1], [3]]) * rng.uniform(1, 2), np.array([0, 1, 0, 1]), 1, 4
    yield _fixed_case(rng, "5225555555", 5, 2)


def _extremes(rng: Rng) -> Inputs:
    yield from extremes_of(_fixed_case(rng, "111000011101", 3, 4))
    X = np.array([[0.0], [7], [1], [3]])
    yield X + 2e7 + 1, np.array([0, 1, 0, 1]), 1, 2
    yield np.array([[0.0], [7], [1], [5]]) + 2e7, np.array([0, 1, 0, 1]), 1, 2
    yield X, np.array([40_000, 40_256, 40_000, 40_256]), 1, 2
    yield X, voting.MAX_LABEL - np.array([0, 1, 1, 0]), 1, 2
    # A fold has classes that the others lack, or there is one class, or a label's size could outweigh its votes.
    X = np.array([[0.0, 1], [7, 1], [1, 1], [3, 1], [15, 1], [31, 1], [63, 1], [127, 1]])
    for labels in ([0, 0, 0, 0, 1, 1, 2, 2], [4] * 8, [voting.MAX_LABEL, 0, voting.MAX_LABEL, voting.MAX_LABEL] * 2):
        yield from ((X, np.array(labels), k, num_folds) for k, num_folds in ((3, 2), (4, 3), (5, 4)))
    yield rng.normal(size=(100, 2)), rng.integers(4, size=100), 71, 29
    yield _random_case(rng, 8, 1031, 1, 2)
    # Each fold is a cluster, so a sample's 69 nearest neighbours are all held out with it.
    yield rng.normal(size=(140, 2)) + np.repeat([[0], [20]], 70, axis=0), rng.integers(1, 4, size=140), 3, 2
    yield rng.normal(size=(PAST_A_BYTE, 2)), rng.integers(3, size=PAST_A_BYTE), 9, 20


def _smallest_gap(X: Array) -> Any:
    """Measures how near any sample comes to being equally far from two others."""
    return np.diff(np.sort(reference.distances.l2_distances(X, X))).min()


def _is_valid(X: Array, y: Array, k: int, num_folds: int) -> bool:
    if not (2 <= num_folds <= len(X) and 1 <= k <= len(X) - np.ceil(len(X) / num_folds) and voting.are_labels(y)):
        return False
    return bool(_smallest_gap(X) > 1e-12 * np.ptp(X))


def _model(
    X: Array,
    y: Array,
    k: int,
    num_folds: int,
    *,
    measure: Callable[[Array], Array] = distances.l2,
    voters: Callable[[int, int], int] = lambda k, num_folds: k,
    judged: Callable[[Array, Array], Array] = lambda train, val: val,
    known: Callable[[Array, Array], Array] = lambda y, train: y[train],
    truth: Callable[[Array, Array], Array] = lambda y, val: y[val],
    score: Callable[[Array, int], Any] = lambda hits, N: hits.mean(),
    finish: Callable[[list[float]], Any] = np.array,
    **steps: Any,
) -> Any:
    of_folds = {name: steps.pop(name) for name in ("cut", "rest", "swapped") if name in steps}
    dists = measure(X[:, None] - X)
    accuracies = []
    for train, val in folds.model(len(X), num_folds, **of_folds):
        tried = judged(train, val)
        labels = voting.model(dists[tried][:, train], known(y, train), voters(k, num_folds), **steps)
        accuracies.append(score(np.array(labels) == truth(y, tried), len(X)))
    return finish(accuracies)


def _working(X: Array, y: Array, k: int, num_folds: int) -> Iterator[str]:
    for fold, (train, val) in enumerate(validation.kfold_indices(len(X), num_folds)):
        labels = knn.knn_classify(X[train], y[train], X[val], k)
        yield (
            _("fold {0}: X[{1}] is predicted as {2}, and y says {3} → {4} / {5}").format(
                fold, show(val), show(labels), show(y[val]), (labels == y[val]).sum(), len(val)
            )
        )


_MISTAKES = [
    folds.FOLD_TRAIN_INCLUDES_VAL,
    folds.FOLD_REMAINDER_DROPPED,
    folds.FOLD_REMAINDER_MISPLACED,
    folds.FOLD_INTERLEAVED,
    folds.FOLD_ONE_MISSING,
    folds.FOLD_ROLES_SWAPPED,
    Mistake(
        "cv_training_accuracy",
        "It measures the accuracy on the samples that it trained on, where k = 1 is always perfect. That says "
        "nothing about new data. Look at which samples you classify.",
        {"judged": lambda train, val: train},
    ),
    Mistake(
        "cv_labels_misaligned",
        "Samples are picked by the fold's indices, but their labels are not, so samples are paired with other "
        "samples' labels. Look at whether X and y are always indexed alike.",
        {"known": lambda y, train: y},
        {"truth": lambda y, val: y[: len(val)]},
    ),
    Mistake(
        "cv_one_number",
        "It returns one number, but the caller wants each fold's accuracy, to see how much they vary. Look at what "
        "you keep from each turn of the loop, and at what you return.",
        {"finish": np.mean},
        {"finish": lambda accuracies: accuracies[-1]},
    ),
    Mistake(
        "cv_returns_in_loop",
        "Only the first fold is validated. Look at the indentation of your return line.",
        {"finish": lambda accuracies: accuracies[:1]},
        {"finish": lambda accuracies: accuracies[0]},
        {"finish": lambda accuracies: [accuracies[0]] + [0] * (len(accuracies) - 1)},
    ),
    Mistake(
        "cv_not_a_fraction",
        "It gives a count of right labels, or a percentage, where an accuracy is a fraction from 0 to 1. Look at "
        "how you scale the count.",
        {"score": lambda hits, N: hits.sum()},
        {"score": lambda hits, N: 100 * hits.mean()},
    ),
    Mistake(
        "cv_wrong_denominator",
        "The right labels of one fold are divided by something other than that fold's size, so a perfect fold "
        "does not score 1. Look at whose length you divide by.",
        {"score": lambda hits, N: hits.sum() / N},
        {"score": lambda hits, N: hits.sum() / (N - len(hits))},
    ),
    Mistake(
        "cv_error_rate",
        "It gives the share of wrong labels, so the worst k would look the best. Look at how you compare the "
        "predictions with the true labels.",
        {"score": lambda hits, N: 1 - hits.mean()},
    ),
    Mistake(
        "cv_folds_for_k",
        'The number of folds is used as the number of neighbours. The k of "k-fold" and the k of kNN have nothing '
        "to do with each other. Look at what you pass to the classifier.",
        {"voters": lambda k, num_folds: num_folds},
    ),
    distances.DIST_L1_FOR_L2.reworded(
        "The neighbours are found by L1 distance, which can pick other samples than L2 does. Look at the metric "
        "that your classifier uses."
    ).with_forms({"measure": distances.l1}),
    voting.VOTE_SKIPPED,
    voting.TIE_FIRST_SEEN,
    voting.TIE_ARGSORT_LAST,
    voting.TIE_FIRST_TO_REACH_COUNT,
    voting.TIE_LAST_SEEN,
    voting.KNN_FARTHEST,
]

CROSS_VALIDATE_KNN = Exercise(
    id="cross_validate_knn",
    title="The accuracy of kNN on each fold",
    reference=validation.cross_validate_knn,
    takes={"X": "N D", "y": "N", "k": "", "num_folds": ""},
    returns="accuracies",
    valid=_is_valid,
    checks=[
        Check("k = 1", 2, _nearest_only),
        Check("a vote among k", 2, _clear_votes),
        Check("folds of unequal size", 2, _uneven_folds),
        Check("tied votes", 1, _tied_votes),
        Check("one feature, one sample in a fold, or the largest k", 1, _boundaries),
        probing_check(_extremes, longest=1024),
        KeepsArguments(),
    ],
    model=_model,
    mistakes=_MISTAKES,
    working={"accuracies": _working},
    hints=[
        "Take one fold. Which samples may the classifier know, and which does it have to label?",
        "Loop over kfold_indices(len(X), num_folds). X[train] and y[train] are that turn's training set.",
        "Classify X[val] with your knn_classify, compare the result with y[val], and keep the mean of that "
        "comparison for each fold.",
    ],
)
