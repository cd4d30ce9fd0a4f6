"""Every exercise in which the k nearest samples vote draws on these cases and mistakes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import permutations
from typing import Any

import numpy as np

from grader.authoring import Array, Exercise, Inputs, Mistake, Rng, extremes_of, shapes, show
from grader.courses.common.inputs import (
    CIFAR,
    PAST_A_BYTE,
    float_labels_note,
)
from reference import knn

Vote = Callable[[list[int]], float]

MAX_LABEL = 100_000  # The stubs promise this, so that np.bincount is a right way to count.


def _distances(rng: Rng, M: int, N: int) -> Array:
    """No two in a row are equal, though many share their whole part."""
    return rng.permuted(np.tile(np.cumsum(rng.uniform(0.05, 0.6, size=N)), (M, 1)), axis=1)


def _is_tied(votes: Array) -> bool:
    counts = np.bincount(votes)
    return bool((counts == counts.max()).sum() > 1)


def _random_rows(rng: Rng, labels: Sequence[int], N: int, k: int, tied: bool) -> tuple[Array, Array, int]:
    y_train = rng.permutation(np.resize(labels, N))
    dists = _distances(rng, 24, N)
    keep = [_is_tied(votes) == tied for votes in y_train[np.argsort(dists, axis=1)[:, :k]]]
    return dists[keep], y_train, k


def rows_in_order(rng: Rng, labels: Sequence[int], order: str, k: int) -> tuple[Array, Array, int]:
    """Builds rows whose neighbours come in this order, one row for each way of giving the labels to the letters."""
    # Some sample is always left over, since k = N has a check of its own.
    y_train = rng.permutation(np.repeat(labels, max(*Counter(order).values(), len(order) // 3 + 1)))
    dists = np.sort(_distances(rng, 6, len(y_train)), axis=1)
    for row, meaning in zip(dists, permutations(labels), strict=True):
        unused = {label: np.flatnonzero(y_train == label).tolist() for label in labels}
        nearest = [unused[meaning["abc".index(letter)]].pop() for letter in order]
        farther = [sample for rest in unused.values() for sample in rest]
        row[nearest + farther] = row.copy()
    return dists, y_train, k


def nearest_only(rng: Rng) -> Inputs:
    for M, N in shapes(rng, 2):
        yield _distances(rng, M, N), rng.permutation(10)[:N], 1


def clear_votes(rng: Rng) -> Inputs:
    # In the first two, one neighbour more or less would make a tie.
    for order, k in (("abba", 3), ("aabbba", 5), ("abcb", 4), ("acbbcb", 6)):
        yield rows_in_order(rng, (0, 1, 2) if k == 3 else (2, 5, 9), order, k)
    yield _random_rows(rng, (0, 3, 4, 7), 16, 7, tied=False)
    yield rows_in_order(rng, (1, 2, 3), "aaaaaabbbbbbb", 13)


def tied_votes(rng: Rng) -> Inputs:
    # A set of small numbers is in order only up to 7, hence the 8 and the 9.
    for order in ("ab", "abba", "abab", "cabba", "abc", "abccba"):
        labels = (1, 4, 8) if len(order) == 4 else (0, 3, 9)
        yield rows_in_order(rng, labels, order, len(order))
    yield rows_in_order(rng, (0, 1, 2), "abbac", 4)


def boundaries(rng: Rng) -> Inputs:
    """These have one test point, a distance of 0, one training sample, and k = N."""
    scale = rng.uniform(1, 2)
    yield scale * np.array([[3.0, 1, 0, 2, 4]]), np.array([4, 8, 6, 8, 0]), 1
    yield scale * np.array([[3.0, 1, 0, 2, 4]]), np.array([4, 8, 6, 8, 0]), 3
    yield scale * np.array([[2.0], [1], [3]]), np.array([5]), 1
    yield scale * np.array([[1.0, 2, 3, 4, 5], [3, 5, 1, 4, 2]]), np.array([1, 1, 6, 6, 6]), 5


def narrow_win(rng: Rng, k: int, N: int = 1031) -> tuple[Array, Array, int]:
    """Label 7 wins by one vote, and only if exactly the k nearest vote. Its samples are the farthest of those."""
    ranks = rng.permutation(N)
    y_train = np.where((k // 2 <= ranks) & (ranks < k), 7, 2)
    return np.array([1 + ranks / 100, 2 + ranks / 50]), y_train, k


def _long_rows(rng: Rng, M: int) -> Inputs:
    for k, N in (
        (5, CIFAR),
        (255, 1031),
        (511, 1000),
    ):  # The last two give the winner more votes than a byte can count.
        yield narrow_win(rng, k, N)
    yield _distances(rng, 1, 1031), rng.permutation(1031), 1030  # Every label has one vote.
    dists, y_train, k = rows_in_order(rng, (2, 5, 9), "abb", 3)
    yield np.resize(dists, (M, len(y_train))), y_train, k


def special_labels() -> Inputs:
    """Yields one row, whose neighbours come in the order of these labels."""
    for labels, k in (
        ([MAX_LABEL - 1, 0, MAX_LABEL, MAX_LABEL, 9], 4),  # The largest wins against its neighbour and the smallest.
        ([100, 9, 300, 44], 2),  # It loses a tie with a small one that has a later first digit.
        ([1, 0, 0, 1, 1], 4),  # With two classes, a tie is a mean of exactly 1/2.
        ([7, 2, 7, 2], 4),  # All samples vote, and tie.
        ([2, 7, 2, 7], 4),
        ([1, 2, 3, 255, 255, 999], 5),  # The winner is neither the median nor near the mean.
        ([MAX_LABEL, 2**16, 2**16 - 1, 2**16, 2**16 - 1, MAX_LABEL, 0], 6),
    ):
        yield np.arange(float(len(labels)))[None], np.array(labels), k


def extremes(rng: Rng, M: int = PAST_A_BYTE) -> Inputs:
    dists, y_train, k = rows_in_order(rng, (2, 5, 9), "abb", 3)
    yield from extremes_of((dists, y_train, k))
    yield 1 + 1e-13 * dists, y_train, k
    yield 1e300 * dists, y_train, k
    yield from special_labels()
    points = np.array([0.0, 1, 3, 7])  # Each is its own nearest neighbour.
    yield np.abs(points[:, None] - points), np.array([1, 2, 2, 3]), 1
    yield _distances(rng, 4, 1031), rng.permutation(1031), 1
    yield from _long_rows(rng, M)


def float_labels(rng: Rng) -> Inputs:
    dists, y_train, k = rows_in_order(rng, (0, 1, 2), "abb", 3)
    yield dists, y_train.astype(float), k


FLOAT_LABELS = float_labels_note(float_labels)


def are_labels(y: Array) -> bool:
    return bool(y.min() >= 0 and y.max() <= MAX_LABEL)


def is_valid(dists: Array, y_train: Array, k: int) -> bool:
    no_equal_distances = np.diff(np.sort(dists, axis=1), axis=1).all()
    if not (len(dists) and 1 <= k <= len(y_train)):
        return False
    return bool(dists.min() >= 0 and are_labels(y_train) and no_equal_distances)


def _commonest(votes: list[int]) -> list[int]:
    """Lists the labels with the most votes, in the order in which they first come."""
    counts = Counter(votes)
    return [label for label, count in counts.items() if count == max(counts.values())]


def _first_to_reach(votes: list[int]) -> int:
    top = max(Counter(votes).values())
    return next(label for seen, label in enumerate(votes, start=1) if votes[:seen].count(label) == top)


def model(
    dists: Array,
    y_train: Array,
    k: int,
    *,
    pick: Callable[[Array, int], Array] = lambda order, k: order[:k],
    look_up: Callable[[Array, Array], Array] = lambda y_train, nearest: y_train[nearest],
    vote: Vote = lambda votes: min(_commonest(votes)),
) -> Any:
    return [vote(look_up(y_train, pick(order, k)).tolist()) for order in np.argsort(dists, axis=1)]


def _working(dists: Array, y_train: Array, k: int) -> Iterator[str]:
    labels = knn.knn_predict(dists, y_train, k)
    for i, row in enumerate(dists):
        nearest = np.argsort(row)[:k]
        yield f"dists[{i}, {show(nearest)}] → y_train {show(y_train[nearest])} → {labels[i]}"


def _tie_mistake(id: str, winner: str, cause: str, *votes: Vote) -> Mistake:
    return Mistake(
        id,
        f"Clear votes are right, but a tied vote goes to {winner}, where it must go to the smallest of the tied "
        f"labels. {cause}",
        *({"vote": vote} for vote in votes),
    )


VOTE_SKIPPED = Mistake(
    "vote_skipped",
    "It always answers with the nearest neighbour's label, whatever k is, so one mislabelled sample decides. "
    "Look at whether the other k - 1 labels are ever counted.",
    {"vote": lambda votes: votes[0]},
    by_hand="That is the class of the single nearest point. All $k$ nearest have a vote.",
)

TIE_FIRST_SEEN = _tie_mistake(
    "tie_first_seen",
    "the tied label that has the nearest neighbour",
    "Counter.most_common and max keep the first of equals: look at the order in which they meet the labels.",
    lambda votes: _commonest(votes)[0],
)

TIE_ARGSORT_LAST = _tie_mistake(
    "tie_argsort_last",
    "the largest label",
    "Look at which of several equal counts you keep: the last of a sort and >= both keep the later one.",
    lambda votes: max(_commonest(votes)),
)

TIE_FIRST_TO_REACH_COUNT = _tie_mistake(
    "tie_first_to_reach_count",
    "the label that reaches the top count first",
    "The winner is chosen while the counting is still going on.",
    _first_to_reach,
)

TIE_LAST_SEEN = _tie_mistake(
    "tie_last_seen",
    "the tied label that comes last among the neighbours",
    "Look at what happens when a count equals the best so far.",
    lambda votes: _commonest(votes)[-1],
    lambda votes: _commonest(votes[::-1])[0],
)

KNN_FARTHEST = Mistake(
    "knn_farthest",
    "It goes by the farthest samples, not the nearest. These are distances, not scores, so less is better. Look "
    "at which end of each row's order you take.",
    {"pick": lambda order, k: order[::-1][:k]},
    by_hand="That goes by the farthest points. The smallest distance is the nearest.",
)

KNN_UNSORTED = Mistake(
    "knn_unsorted",
    "The first k training samples vote, however far away they are. Look at whether the distances decide "
    "which labels you pick.",
    {"pick": lambda order, k: np.arange(k)},
)

KNN_INDEX_FOR_LABEL = Mistake(
    "knn_index_for_label",
    "It works with positions in the training set, not with the labels at those positions. Look at what argmin or "
    "argsort gives you, and at where y_train comes in.",
    {"look_up": lambda y_train, nearest: nearest},
)

KNN_ALL_VOTE = Mistake(
    "knn_all_vote",
    "The whole training set votes, so every prediction is the same. Look at where k comes in.",
    {"pick": lambda order, k: order},
    by_hand="That is the commonest class of all. Only the $k$ nearest vote.",
)

MISTAKES = [
    VOTE_SKIPPED,
    TIE_FIRST_SEEN,
    TIE_ARGSORT_LAST,
    TIE_FIRST_TO_REACH_COUNT,
    TIE_LAST_SEEN,
    _tie_mistake(
        "tie_set_order",
        "whichever label a set happens to list first",
        "A set has no order, though one of numbers below 8 looks sorted.",
        lambda votes: max(set(votes), key=votes.count),
    ),
    KNN_FARTHEST,
    KNN_UNSORTED,
    Mistake(
        "knn_order_for_rank",
        "The wrong samples vote. argsort lists the samples from nearest to farthest, but it is read as if it gave "
        "each sample's rank. Look at how you get from it to the k nearest.",
        {"pick": lambda order, k: np.flatnonzero(order < k)},
    ),
    KNN_ALL_VOTE,
    KNN_INDEX_FOR_LABEL,
    Mistake(
        "vote_returns_count",
        "It returns how many votes the winner got, not which label won. Look at the difference between max and argmax.",
        {"vote": lambda votes: max(Counter(votes).values())},
    ),
    Mistake(
        "vote_returns_position",
        "It returns the winner's position in a list of labels, which is the label itself only by luck. Look at "
        "what the argmax is an index into.",
        {"vote": lambda votes: sorted(set(votes)).index(min(_commonest(votes)))},
        {"vote": lambda votes: int(np.argmax(votes))},
    ),
    Mistake(
        "vote_labels_as_numbers",
        "It takes the mean or the median of the labels, but they are only names: between cat 3 and dog 5 there is "
        "no deer. Count how often each occurs.",
        {"vote": lambda votes: sum(votes) / len(votes)},
        {"vote": lambda votes: sum(votes) // len(votes)},
        {"vote": lambda votes: round(sum(votes) / len(votes))},
        {"vote": lambda votes: int(np.median(votes))},
    ),
    Mistake(
        "vote_not_counted",
        "The smallest or the largest of the neighbours' labels wins, however few votes it has. Look at whether a "
        "label that occurs twice is counted twice, and at whether you compare the counts or the labels.",
        {"vote": max},
        {"vote": min},
    ),
]

# Each exercise that is declared with this adds its own id and checks.
vote_exercise = partial(
    Exercise,
    title="Let the k nearest vote",
    reference=knn.knn_predict,
    takes={"dists": "M N", "y_train": "N", "k": ""},
    returns="labels",
    valid=is_valid,
    model=model,
    mistakes=MISTAKES,
    fragilities=[FLOAT_LABELS],
    working={"labels": _working},
    hints=[
        "Take one row of dists at a time. Which training samples are its k nearest, and what are their labels?",
        "np.argsort(row) lists the samples' positions from nearest to farthest. Use the first k to index y_train.",
        "np.bincount counts how often each label occurs, and argmax gives the first of equal counts.",
    ],
)
