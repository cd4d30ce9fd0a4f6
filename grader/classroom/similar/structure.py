"""Weighs how unlikely it is that two students wrote such similar answers to one exercise independently.

Evidence is a natural logarithm: 5 means that about one independent pair in e^5 would be so alike. The constants were
fitted on seed 0 of benchmarks/students.py.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, filterfalse
from typing import NamedTuple

import numpy as np

from grader.classroom.similar.features import context_of, is_style
from grader.classroom.similar.neighbours import Pair, neighbours

Features = frozenset[int]

_TRUST = 0.6  # A writer's choices are not independent, so together they count for less than their rarity says.
_STRUCTURE_DIFFERS, _STYLE_DIFFERS = 0.7, 0.5  # These are taken off for each feature that only one of the two has.
_RESPELT = -2  # A copy may be in another style throughout, so that never costs more than this.
_LACKING = 0.3  # A third student is this much further off for each feature that they lack, besides its weight.
_NEARLY_ALL = 0.9
_SAMPLE = 500


class Likeness(NamedTuple):
    evidence: float
    others: int  # So many other students have nearly the same.


def largest_ring(class_size: int) -> int:
    """So many students may have copied from one another. What more have in common, many write."""
    return min(max(5, class_size // 10), 8)


def surprise(class_size: int, groups: Iterable[int]) -> float:
    """Returns the evidence of being in one group, in a class that has groups of these sizes."""
    return math.log(math.comb(class_size, 2) / sum(math.comb(size, 2) for size in groups))


class Structures:
    """Holds the features of each answer to one exercise, by the number of its hand-in."""

    def __init__(self, answers: Mapping[int, Sequence[int]], public: Collection[int]) -> None:
        self._answers = answers
        self._weights = _weights(answers.values(), public)

    def shared(self, pair: Pair) -> dict[int, float]:
        """Returns the features that both have and that are evidence, with the weight of each."""
        first, second = (self._answers.get(who, ()) for who in pair)
        return {feature: self._weights[feature] for feature in self._weights.keys() & first & set(second)}

    def alike(self) -> Iterator[tuple[Pair, Likeness]]:
        structure = {who: frozenset(filterfalse(is_style, answer)) for who, answer in self._answers.items()}
        style = {who: frozenset(filter(is_style, answer)) for who, answer in self._answers.items()}
        twins = Counter(zip(structure.values(), style.values(), strict=True))
        limit, classmates = self._limit(twins), _Classmates(self._answers, self._weights)
        many = max(largest_ring(len(structure)), len(structure) // 25)
        uncommon = (who for who in structure if twins[structure[who], style[who]] <= many)
        for a, b in neighbours({who: list(filter(self._weights.get, self._answers[who])) for who in uncommon}):
            if (evidence := self._evidence(structure[a], structure[b], _STRUCTURE_DIFFERS)) < 0:
                continue
            by_style = self._evidence(style[a], style[b], _STYLE_DIFFERS)
            evidence += max(by_style, _RESPELT)
            if evidence < 1:
                continue
            shared = structure[a] & structure[b] | (style[a] & style[b] if by_style > _RESPELT else set())
            rarity, others = classmates.compared_with((a, b), shared)
            evidence -= max(0, self._weigh(shared) - rarity)
            if evidence > 0 and others + 2 <= many:
                yield (a, b), Likeness(min(_TRUST * evidence, limit(others + 2)), others)

    def _weigh(self, features: Features) -> float:
        return sum(filter(None, map(self._weights.get, features)))

    def _evidence(self, a: Features, b: Features, differs: float) -> float:
        """Adding to a copy is easier than changing it, so what the longer answer has besides counts for less."""
        shared = a & b
        differences = min(len(a), len(b)) - len(shared) + abs(len(a) - len(b)) / 4
        return self._weigh(shared) - differs * differences

    def _limit(self, twins: Counter[tuple[Features, Features]]) -> Callable[[int], float]:
        """Gives the most evidence that there can be for a group of some size.

        Where much of the class has a twin, the exercise has only a few answers, however unusual each of them looks.
        """
        size, alone = twins.total(), sum(count == 1 for count in twins.values())
        groups = [count for (structure, _style), count in twins.items() if count > 1 and self._weigh(structure) > 0]

        @cache
        def limit(members: int) -> float:
            comparable = [count for count in groups if count <= 3 * members]
            is_usual = sum(comparable) - max(comparable, default=0) > 2 + alone / 2 + size / 20
            return surprise(size, comparable) if is_usual else math.inf

        return limit


class _Classmates:
    """Tells how close the rest of the class comes to what a pair shares. A large class is sampled."""

    def __init__(self, answers: Mapping[int, Sequence[int]], weights: Mapping[int, float]) -> None:
        self._size = len(answers)
        self._columns = {who: column for column, who in enumerate(list(answers)[:: math.ceil(self._size / _SAMPLE)])}
        self._rows = {feature: row for row, feature in enumerate(weights)}
        self._weights = np.array(list(weights.values()), np.float32) + _LACKING
        self._lacks = np.ones((len(self._rows), len(self._columns)), bool)
        for who, column in self._columns.items():
            self._lacks[self._rows_of(answers[who]), column] = False

    def _rows_of(self, features: Iterable[int]) -> list[int]:
        return [self._rows[feature] for feature in features if feature in self._rows]

    def compared_with(self, pair: Pair, shared: Features) -> tuple[float, int]:
        """Returns how rare those features can be together, and how many others have nearly all of them.

        What a crowd has too may come from a lecture or a book, so all of that is only as rare as the crowd is.
        """
        rows = self._rows_of(shared)
        own = [self._columns[who] for who in pair if who in self._columns]
        distances = np.sort(np.delete(self._weights[rows] @ self._lacks[rows], own))
        stands_for = self._size / len(self._columns)
        crowds = 2 + stands_for * np.arange(1, len(distances) + 1)
        rarity = (np.log(self._size / crowds) + distances)[crowds > largest_ring(self._size)].min(initial=np.inf)
        near = np.count_nonzero(distances <= (1 - _NEARLY_ALL) * self._weights[rows].sum())
        return float(rarity), round(stands_for * near)


def _weights(answers: Collection[Sequence[int]], public: Collection[int]) -> dict[int, float]:
    """Tells how surprising it is that a second student made each choice, going by all but those two.

    A feature that is no evidence is left out.
    """
    counts = Counter(chain.from_iterable(answers))
    faced = Counter(chain.from_iterable(set(map(context_of, answer)) for answer in answers))
    # Features that the same students have come of one decision, such as to loop. The first few students tell that.
    choosers: dict[int, tuple[int, ...]] = defaultdict(tuple)
    for who, answer in enumerate(answers):
        for feature in answer:
            if len(choosers[feature]) < 6:
                choosers[feature] += (who,)
    telling = [feature for feature, count in counts.items() if 1 < count < len(answers) and feature not in public]
    together = Counter((is_style(feature), choosers[feature]) for feature in telling)
    weights = {}
    for feature in telling:
        among = faced[context_of(feature)]
        guess = (1 + among / len(answers)) / 2  # It counts as one more student, for a choice that few others faced.
        chance = (counts[feature] - 2 + guess) / (among - 1)
        weights[feature] = -math.log(chance) / together[is_style(feature), choosers[feature]] ** 0.55
    return weights
