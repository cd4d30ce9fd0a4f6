"""Weighs how unlikely it is that two students wrote such similar answers to one exercise independently.

Evidence is a natural logarithm: 5 means that about one independent pair in e^5 would be so alike. The constants were
fitted on seed 0 of benchmarks/students.py.
"""

from __future__ import annotations

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import filterfalse
from typing import NamedTuple

from grader.classroom.similar.features import is_style
from grader.classroom.similar.neighbours import Pair, neighbours
from grader.classroom.similar.rarity import Classmates, largest_ring, weights_of

_TRUST = 0.45  # A writer's choices are not independent, so together they count for less than their rarity says.
_STRUCTURE_DIFFERS, _STYLE_DIFFERS = 0.7, 0.5  # These are taken off for each feature that only one of the two has.
_RESPELT = -2  # A copy may be in another style throughout, so that never costs more than this.
_COMMON = 0.2  # What a larger share of the class writes is no evidence at all.


class Likeness(NamedTuple):
    evidence: float
    others: int  # So many other students have nearly the same.
    among: Sequence[int]  # These are their hand-ins, or in a large class a sample of them.


def surprise(class_size: int, groups: Mapping[int, int]) -> float:
    """Returns the evidence of being in one group, in a class that has so many groups of each size."""
    return math.log(math.comb(class_size, 2) / sum(count * math.comb(size, 2) for size, count in groups.items()))


class Structures:
    """Holds the sorted features of each answer to one exercise, by the number of its hand-in."""

    def __init__(self, answers: Mapping[int, array[int]], public: Collection[int]) -> None:
        self._answers = answers
        self._structure = {who: array("Q", filterfalse(is_style, answer)) for who, answer in answers.items()}
        self._style = {who: array("Q", filter(is_style, answer)) for who, answer in answers.items()}
        self._weights = weights_of(self._without_rings(), public)
        self._classmates = Classmates(answers, self._weights)
        self._twins = Counter(answers[who].tobytes() for who in answers if self.telling(who))
        self._groups = Counter(size for size in self._twins.values() if size > 1)
        self._alone = len(answers) - sum(size * count for size, count in self._groups.items())
        self._many = max(largest_ring(len(answers)), _COMMON * len(answers))

    def telling(self, who: int) -> list[int]:
        """Returns the features of an answer that can be evidence."""
        return list(filter(self._weights.__contains__, self._answers.get(who, ())))

    def shared(self, pair: Pair) -> dict[int, float]:
        """Returns the features that both have and that are evidence, with the weight of each."""
        return {feature: self._weights[feature] for feature in set(self.telling(pair[0])) & set(self.telling(pair[1]))}

    def candidates(self) -> set[Pair]:
        ring = largest_ring(len(self._answers))
        rare = (who for who, answer in self._answers.items() if self._twins[answer.tobytes()] <= ring)
        return neighbours({who: self.telling(who) for who in rare}, sorts=4)

    def likeness(self, pair: Pair) -> Likeness | None:
        """Returns None if the two answers are no evidence."""
        a, b = pair
        if a not in self._answers or b not in self._answers:
            return None
        evidence, shared = self._compare(self._structure[a], self._structure[b], _STRUCTURE_DIFFERS)
        if evidence < 0:
            return None
        by_style, same_style = self._compare(self._style[a], self._style[b], _STYLE_DIFFERS)
        evidence += max(by_style, _RESPELT)
        if evidence < 1:
            return None
        shared |= same_style if by_style > _RESPELT else set()
        rarity, among = self._classmates.compared_with(pair, shared)
        others = round(len(among) * self._classmates.stands_for)
        evidence -= max(0, self._weigh(shared) - rarity)
        if evidence <= 0 or others + 2 > self._many:
            return None
        # The class shows that the likeness is this rare. Any more than that is an estimate.
        seen = math.log(len(self._answers) / (others + 2))
        evidence = min(evidence, seen + _TRUST * (evidence - seen), self._limit(others + 2))
        return Likeness(evidence, others, among)

    def _weigh(self, features: set[int]) -> float:
        return sum(filter(None, map(self._weights.get, features)))

    def _compare(self, a: Sequence[int], b: Sequence[int], differs: float) -> tuple[float, set[int]]:
        """Adding to a copy is easier than changing it, so what the longer answer has besides counts for less."""
        shared = set(a).intersection(b)
        differences = min(len(a), len(b)) - len(shared) + abs(len(a) - len(b)) / 4
        return self._weigh(shared) - differs * differences, shared

    def _without_rings(self) -> list[array[int]]:
        """Keeps just two of a few answers that have one structure, since a ring makes its own work look usual."""
        groups = defaultdict(list)
        for who, structure in self._structure.items():
            groups[structure.tobytes()].append(who)
        ring = min(largest_ring(len(self._answers)), len(self._answers) * 2 / 3)
        extra = {who for group in groups.values() if len(group) <= ring for who in group[2:]}
        return [answer for who, answer in self._answers.items() if who not in extra]

    def _limit(self, members: int) -> float:
        """Returns the most evidence that there can be for a group of that size.

        Where much of the class has a twin, the exercise has only a few answers, however unusual each of them looks.
        """
        size = len(self._answers)
        groups = {group: count for group, count in self._groups.items() if group <= 3 * members}
        rivals = sum(group * count for group, count in groups.items()) - max(groups, default=0)
        return surprise(size, groups) if rivals > 1 + self._alone / 2 + size / 20 else math.inf
