"""What a handout carries for the quiz: the questions marked `practice`, and some draws of each kind that is.

It is all data. No code that draws a problem reaches students, so they cannot draw an exam's.
"""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Annotated

from msgspec import Meta

from grader.authoring.problems import Draft, Given, ProblemKind
from grader.problems import record
from grader.problems.bank import ProblemBank, Topic
from grader.problems.model import DIFFICULTIES, Problem
from grader.problems.questions import Question

NAME, VERSION = "quiz.json", 1
_Draws = Annotated[list[Problem], Meta(min_length=1)]


@dataclass(frozen=True)
class _StoredKind:
    id: str
    title: str
    draws: Annotated[list[_Draws], Meta(min_length=3)]  # There is a list for each difficulty.

    def draw(self, rng: Random, level: int) -> Given:
        return {"level": level, "number": rng.randrange(len(self.draws[level]))}

    def pose(self, level: int, number: int) -> Draft:
        problem = self.draws[level][number]
        return Draft(list(problem.statement), list(problem.parts))


@dataclass(frozen=True)
class _StoredTopic:
    name: str
    kinds: list[_StoredKind]
    questions: list[Question]


@dataclass(frozen=True)
class _StoredQuiz:
    version: int
    topics: list[_StoredTopic]


def dump(bank: ProblemBank) -> bytes | None:
    """Returns None if the course gives students nothing of its own to practise."""
    topics = []
    for topic in (topic for topic in bank.topics if not topic.is_built_in):
        kinds = [_stored(bank, kind) for kind in map(bank.kind, topic.kind_ids) if kind.practice]
        questions = [question for question in topic.questions if question.practice]
        if kinds or questions:
            topics.append(_StoredTopic(topic.name, kinds, questions))
    return record.encode(_StoredQuiz(VERSION, topics)) if topics else None


def _stored(bank: ProblemBank, kind: ProblemKind) -> _StoredKind:
    return _StoredKind(kind.id, kind.title, [bank.handed_out(kind.id, difficulty) for difficulty in DIFFICULTIES])


def read(path: Path) -> list[Topic]:
    if not path.exists():
        return []
    topics = []
    for topic in record.read(path, _StoredQuiz, VERSION).topics:
        kinds = [ProblemKind(kind.id, kind.title, kind.draw, kind.pose, practice=True) for kind in topic.kinds]
        topics.append(Topic(topic.name, [kind.id for kind in kinds], kinds, topic.questions, is_built_in=False))
    return topics
