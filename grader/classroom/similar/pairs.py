"""Adds up the evidence of structure and of mistakes over all exercises, and keeps the pairs that stand out."""

from __future__ import annotations

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from itertools import accumulate, chain, combinations
from typing import NamedTuple

from grader.classroom.similar.neighbours import Pair, neighbours
from grader.classroom.similar.rarity import largest_ring
from grader.classroom.similar.structure import Likeness, Structures, surprise
from grader.records import ExerciseResult

_MARGIN = 1  # With this much more evidence than the number of pairs calls for, a pair is listed.
_FORESEEN = 2  # A named mistake is one that students are known to make, however rare it is in this class.


class Fault(NamedTuple):
    """Two answers with the same fault give the same wrong results."""

    mistakes: tuple[str, ...]
    behaviour: str


def faults_in(results: Iterable[ExerciseResult]) -> dict[str, Fault]:
    """Returns them by exercise. One misunderstanding may spoil several, and is then given only for the first."""
    by_cause: dict[Hashable, tuple[str, Fault]] = {}
    for result in results:
        fault = Fault(tuple(sorted(mistake.id for mistake in result.mistakes)), result.behaviour)
        if any(fault):
            cause = fault.mistakes or result.explanation or fault
            by_cause.setdefault(cause, (result.id, fault))
    return dict(by_cause.values())


class Reason(NamedTuple):
    exercise: str
    structure: Likeness | None
    fault: Likeness | None
    shared: Collection[int]  # These are the features in common that count as evidence.


class SimilarPair(NamedTuple):
    pair: Pair
    strength: float  # It is 1 at the threshold.
    reasons: Sequence[Reason]  # The strongest comes first.


class Comparison:
    """Takes in a class one answer at a time, and keeps only its features."""

    def __init__(self) -> None:
        self._answers: dict[str, dict[int, array[int]]] = defaultdict(dict)
        self._faults: dict[str, dict[Fault, list[int]]] = defaultdict(lambda: defaultdict(list))
        self._started: Counter[int] = Counter()

    def add(self, who: int, exercise: str, features: array[int], fault: Fault | None = None) -> None:
        self._answers[exercise][who] = features
        self._started[who] += 1
        if fault:
            self._faults[exercise][fault].append(who)

    def pairs(self, public: Callable[[str], Collection[int]]) -> list[SimilarPair]:
        """`public` gives the features of an exercise that are no evidence. The strongest pair comes first."""
        structures = {id: Structures(answers, public(id)) for id, answers in self._answers.items()}
        by_fault: dict[Pair, dict[str, Likeness]] = defaultdict(dict)
        for id in self._faults:
            for pair, likeness in self._same_faults(id):
                by_fault[pair][id] = likeness
        threshold = math.log(max(1, math.comb(len(self._started), 2))) + _MARGIN
        found = []
        for pair in by_fault.keys() | self._candidates(structures.values(), enough=threshold / 2):
            alike = {id: one for id, structure in structures.items() if (one := structure.likeness(pair))}
            faults = by_fault.get(pair, {})
            if sum(one.evidence for one in (*alike.values(), *faults.values())) >= threshold:
                evidence, reasons = self._total(pair, alike, faults, structures)
                found.append(SimilarPair(pair, evidence / threshold, reasons))
        found = _beyond_crowds([one for one in found if one.strength >= 1], largest_ring(len(self._started)))
        return sorted(found, key=lambda one: (-one.strength, one.pair))

    def _candidates(self, structures: Collection[Structures], enough: float) -> set[Pair]:
        """Returns the pairs that are close in some exercises, or as a whole."""
        evidence: dict[Pair, float] = defaultdict(float)
        for structure in structures:
            for pair in structure.candidates():
                if likeness := structure.likeness(pair):
                    evidence[pair] += likeness.evidence
        whole = {who: array("Q", chain(*(one.telling(who) for one in structures))) for who in self._started}
        return {pair for pair in evidence if evidence[pair] >= enough} | neighbours(whole, sorts=2)

    def _same_faults(self, exercise: str) -> Iterator[tuple[Pair, Likeness]]:
        size = len(self._answers[exercise])
        rare = {fault: group for fault, group in self._faults[exercise].items() if 1 < len(group) <= largest_ring(size)}
        sizes = Counter(map(len, rare.values()))
        for fault, group in rare.items():
            evidence = surprise(size, {other: count for other, count in sizes.items() if other <= len(group)})
            likeness = Likeness(evidence if fault.behaviour else min(evidence, _FORESEEN), len(group) - 2, ())
            yield from ((pair, likeness) for pair in combinations(sorted(group), 2))

    def _total(
        self, pair: Pair, alike: dict[str, Likeness], faults: dict[str, Likeness], structures: dict[str, Structures]
    ) -> tuple[float, list[Reason]]:
        counted: set[int] = set()
        weighed = []
        for id in sorted(alike | faults, key=lambda id: -alike[id].evidence if id in alike else 0):
            shared = structures[id].shared(pair)
            evidence = faults[id].evidence if id in faults else 0
            if id in alike:  # A habit shows in many exercises, and is evidence only once.
                evidence += alike[id].evidence * sum(shared[f] for f in shared.keys() - counted) / sum(shared.values())
                counted |= shared.keys()
            weighed.append((evidence, Reason(id, alike.get(id), faults.get(id), shared)))
        weighed.sort(key=lambda one: -one[0])
        # The more exercises there are to pick from, the likelier it is that a few are alike by chance.
        started = min(self._started[who] for who in pair)
        sums = accumulate(evidence for evidence, _reason in weighed)
        total = max(evidence - math.log(math.comb(started, count)) for count, evidence in enumerate(sums, start=1))
        return total - self._also_in_a_crowd(alike.values()), [reason for _evidence, reason in weighed]

    def _also_in_a_crowd(self, likenesses: Iterable[Likeness]) -> float:
        """Answers that one crowd has too are one piece of evidence together. Returns what they add beyond that."""
        shares: dict[int, float] = defaultdict(float)
        for likeness in likenesses:
            for who in likeness.among:
                shares[who] += likeness.evidence
        size, ring = len(self._started), largest_ring(len(self._started))
        beyond_a_ring = sorted(shares.values(), reverse=True)[ring - 2 :]
        return max(0, beyond_a_ring[0] - math.log(size / ring)) if beyond_a_ring else 0


def _beyond_crowds(pairs: Sequence[SimilarPair], ring: int) -> list[SimilarPair]:
    """Of students who resemble more than a ring of others, keeps the pairs that are far more alike than those."""
    strengths = defaultdict(list)
    for one in pairs:
        for who in one.pair:
            strengths[who].append(one.strength)
    usual = {who: sorted(found)[-ring] if len(found) >= ring else 0 for who, found in strengths.items()}
    return [one for one in pairs if one.strength > 1.5 * max(usual[who] for who in one.pair)]
