"""Decides what a quiz asks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime
from random import Random
from typing import NamedTuple

from grader.authoring import Course
from grader.language import _
from grader.problems.bank import ProblemBank, check_name
from grader.problems.model import Problem
from grader.problems.questions import Question

_MAX_REDRAWS = 20


class QuizItem(NamedTuple):
    """A question or a kind of problem, as the quiz schedules it. A kind comes back with new numbers."""

    id: str
    topic: str
    question: Question | None = None

    def pose(self, bank: ProblemBank, seed: str, difficulty: str, choices: bool) -> Problem:
        if self.question:
            return self.question.pose(Random(seed))
        return bank.generate(self.id, seed, difficulty, choices)

    def seed_unlike(self, old_seed: str | None, bank: ProblemBank, difficulty: str, rng: Random) -> str:
        """Draws a seed whose numbers are not those of the old one. A small kind, or a handout's, often repeats."""
        seeds = (str(rng.randrange(10**6)) for _attempt in range(_MAX_REDRAWS))
        if old_seed is None or self.question:
            return next(seeds)
        old = bank.generate(self.id, old_seed, difficulty).given
        return next((seed for seed in seeds if bank.generate(self.id, seed, difficulty).given != old), old_seed)


def pool_of(bank: ProblemBank, names: Sequence[str], sort: str = "all") -> list[QuizItem]:
    """Each name is a topic or a kind of problem. The sort is all, problems or concepts."""
    complaint = _("There is no topic called “{name}”.")
    known = [*(topic.name for topic in bank.every_topic), *bank.topic_of_kind]
    wanted = [check_name(name, known, complaint) for name in names]
    kinds = [QuizItem(id, topic.name) for id, topic in bank.topic_of_kind.items()]
    problems = [item for item in kinds if item.id in wanted or item.topic in wanted]
    questions = [QuizItem(q.id, q.topic, q) for q in bank.questions.values() if q.topic in wanted]
    return {"problems": problems, "concepts": questions}.get(sort, problems + questions)


def failures_by_topic(course: Course, by_chapter: Mapping[str, int]) -> dict[str, int]:
    topics = {chapter.file: chapter.topic_name for chapter in course.every_chapter}
    failures: Counter[str] = Counter()
    for file, count in by_chapter.items():
        failures[topics.get(file, file)] += count
    return failures


def choose(
    pool: Sequence[QuizItem], due: Mapping[str, datetime], failures: Mapping[str, int], now: datetime, rng: Random
) -> QuizItem:
    """Reviews that are due come first, then what is new, then what is not yet due.

    Among them, a topic counts for more the more often the student's code failed in it.
    """
    overdue = [item for item in pool if item.id in due and due[item.id] <= now]
    new = [item for item in pool if item.id not in due]
    candidates = overdue or new or sorted(pool, key=lambda item: due[item.id])[:5]
    # There are far fewer kinds of problem than concept questions, and each has more to practise.
    weights = [(1 + 3 * min(failures.get(item.topic, 0), 4)) * (1 if item.question else 3) for item in candidates]
    return rng.choices(candidates, weights)[0]
