"""Decides what a quiz asks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import datetime
from random import Random
from typing import NamedTuple

from grader.language import _
from grader.problems import concepts
from grader.problems.catalogue import KINDS, check_name, generate
from grader.problems.model import Problem

# The chapters of the cs231n course that are not named after their topic.
_TOPIC_OF_CHAPTER = {"k_nearest_neighbor": "knn", "linear_svm": "svm", "linear_classifier": "training"}


class Item(NamedTuple):
    """What is scheduled. A kind of problem comes back with new numbers."""

    id: str
    topic: str

    def pose(self, seed: str, difficulty: str, choices: bool) -> Problem:
        if self.id in KINDS:
            return generate(self.id, seed, difficulty, choices)
        return concepts.pose(next(q for q in concepts.questions(self.topic) if q.id == self.id), Random(seed))


def pool_of(names: Sequence[str], sort: str = "all") -> list[Item]:
    """Each name is a topic or a kind of problem. The sort is all, problems or concepts."""
    complaint = _("There is no topic called “{name}”. Try: {choices}.")
    wanted = [check_name(name, [*concepts.TOPICS, *KINDS], complaint) for name in names] or list(concepts.TOPICS)
    problems = [Item(kind.id, kind.topic) for kind in KINDS.values() if kind.id in wanted or kind.topic in wanted]
    questions = [Item(q.id, topic) for topic in concepts.TOPICS if topic in wanted for q in concepts.questions(topic)]
    return {"problems": problems, "concepts": questions}.get(sort, problems + questions)


def topic_of(chapter_file: str) -> str:
    chapter = chapter_file.removesuffix(".py")
    return _TOPIC_OF_CHAPTER.get(chapter, chapter)


def choose(
    pool: Sequence[Item], due: Mapping[str, datetime], failures: Mapping[str, int], now: datetime, rng: Random
) -> Item:
    """Reviews that are due come first, then what is new, then what is not yet due.

    Among them, a topic counts for more the more often the student's code failed in it.
    """
    overdue = [item for item in pool if item.id in due and due[item.id] <= now]
    new = [item for item in pool if item.id not in due]
    candidates = overdue or new or sorted(pool, key=lambda item: due[item.id])[:5]
    # There are far fewer kinds of problem than concept questions, and each has more to practise.
    weights = [(1 + 3 * min(failures.get(item.topic, 0), 4)) * (3 if item.id in KINDS else 1) for item in candidates]
    return rng.choices(candidates, weights)[0]
