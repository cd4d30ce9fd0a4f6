"""Measures how rare features are in a class, one by one and together. Rarity is a natural logarithm."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain

import numpy as np

from grader.classroom.similar.features import context_of, is_style
from grader.classroom.similar.neighbours import Pair

_FIRST_FEW = 6
_TOGETHER = 0.55  # Each of n features that go together has its weight divided by this power of n.
_LACKING = 0.3  # A third student is this much further off for each feature that they lack, besides its weight.
_NEARLY_ALL = 0.9
_SAMPLE = 500


def largest_ring(class_size: int) -> int:
    """So many students may have copied from one another. What more have in common, many write."""
    return min(max(5, class_size // 10), 8)


def weights_of(answers: Collection[Sequence[int]], public: Collection[int]) -> dict[int, float]:
    """Tells how surprising it is that a second student made each choice, going by all but those two.

    A feature that is no evidence is left out.
    """
    counts = Counter(chain.from_iterable(answers))
    faced = Counter(chain.from_iterable(set(map(context_of, answer)) for answer in answers))
    # Features that the same students have come of one decision, such as to loop. The first few students tell that.
    choosers: dict[int, tuple[int, ...]] = defaultdict(tuple)
    for who, answer in enumerate(answers):
        for feature in answer:
            if len(choosers[feature]) < _FIRST_FEW:
                choosers[feature] += (who,)
    telling = [feature for feature, count in counts.items() if 1 < count < len(answers) and feature not in public]
    together = Counter((is_style(feature), choosers[feature]) for feature in telling)
    discount = _TOGETHER * min(1, math.log(len(answers), 30))  # In a small class, that happens by chance too.
    weights = {}
    for feature in telling:
        among = faced[context_of(feature)]
        guess = (1 + among / len(answers)) / 2  # It counts as one more student, for a choice that few others faced.
        chance = (counts[feature] - 2 + guess) / (among - 1)
        weights[feature] = -math.log(chance) / together[is_style(feature), choosers[feature]] ** discount
    return weights


class Classmates:
    """Tells how close the rest of the class comes to what a pair shares. A large class is sampled."""

    def __init__(self, answers: Mapping[int, Sequence[int]], weights: Mapping[int, float]) -> None:
        self._size = len(answers)
        self._sample = np.array(list(answers)[:: math.ceil(self._size / _SAMPLE)])
        self.stands_for = self._size / len(self._sample)
        self._rows = {feature: row for row, feature in enumerate(weights)}
        self._weights = np.array(list(weights.values()), np.float32) + _LACKING
        self._lacks = np.ones((len(self._rows), len(self._sample)), bool)
        for column, who in enumerate(self._sample):
            self._lacks[self._rows_of(answers[who]), column] = False
        crowds = 2 + self.stands_for * np.arange(1, len(self._sample) + 1)
        self._rarities = np.where(crowds > largest_ring(self._size), np.log(self._size / crowds), np.inf)

    def _rows_of(self, features: Iterable[int]) -> list[int]:
        return [self._rows[feature] for feature in features if feature in self._rows]

    def compared_with(self, pair: Pair, shared: set[int]) -> tuple[float, list[int]]:
        """Returns how rare those features can be together, and who else has nearly all of them.

        What a crowd has too may come from a lecture or a book, so all of that is only as rare as the crowd is.
        """
        rows = self._rows_of(shared)
        weights = self._weights[rows]
        distances = weights @ self._lacks[rows]
        distances[(self._sample == pair[0]) | (self._sample == pair[1])] = np.inf
        near = self._sample[distances <= (1 - _NEARLY_ALL) * weights.sum()]
        return float(np.min(self._rarities + np.sort(distances))), near.tolist()
