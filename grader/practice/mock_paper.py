"""Draws a mock exam's paper, so that it fits its time and spreads over the topics."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from grader.practice.quiz import QuizItem
from grader.practice.reviews import Position
from grader.problems.bank import ProblemBank
from grader.problems.model import CONCEPT, Problem

_MINUTES_FOR_A_QUESTION, _MINUTES_FOR_A_PART = 1, 1.5
_SHARE_FOR_PROBLEMS = 0.6


@dataclass(frozen=True)
class MockProblem:
    item: str
    seed: str
    problem: Problem


@dataclass(frozen=True)
class MockPaper:
    """It is stored whole, so that answers are marked against what was asked, even if the course changes meanwhile.

    A change to its fields, or to those of Problem, needs a migration in reviews.py.
    """

    problems: list[MockProblem]
    titles: dict[str, str]  # These are the chapters' titles, by topic.

    @property
    def positions(self) -> list[Position]:
        return [(index, part) for index, one in enumerate(self.problems) for part in range(len(one.problem.parts))]


def draw(
    bank: ProblemBank, pool: Sequence[QuizItem], minutes: float, difficulty: str, choices: bool, rng: Random
) -> list[MockProblem]:
    """Worked problems get their share of the time first, and questions fill the rest. No item comes twice."""
    drawn = []
    for item in rng.sample(pool, len(pool)):
        seed = str(rng.randrange(10**6))
        drawn.append(MockProblem(item.id, seed, item.pose(bank, seed, difficulty, choices)))
    worked = [one for one in drawn if one.problem.kind != CONCEPT]
    questions = [one for one in drawn if one.problem.kind == CONCEPT]
    # Where there are too few questions to fill their share, the problems get it.
    chosen = _filled([], worked, max(_SHARE_FOR_PROBLEMS * minutes, minutes - sum(map(_minutes, questions))))
    chosen = _filled(chosen, questions, minutes) or [min(drawn, key=_minutes)]
    topics = [topic.name for topic in bank.every_topic]
    return sorted(chosen, key=lambda one: topics.index(one.problem.topic))


def _filled(chosen: list[MockProblem], candidates: list[MockProblem], minutes: float) -> list[MockProblem]:
    """Adds candidates while any fits, each from the topic that has had the fewest so far."""
    counts = Counter(one.problem.topic for one in chosen)
    left = minutes - sum(map(_minutes, chosen))
    while candidates := [one for one in candidates if _minutes(one) <= left]:
        one = min(candidates, key=lambda one: counts[one.problem.topic])
        candidates.remove(one)
        chosen = [*chosen, one]
        counts[one.problem.topic] += 1
        left -= _minutes(one)
    return chosen


def _minutes(one: MockProblem) -> float:
    return _MINUTES_FOR_A_QUESTION if one.problem.kind == CONCEPT else _MINUTES_FOR_A_PART * len(one.problem.parts)
