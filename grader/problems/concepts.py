"""The concept bank: multiple-choice questions in `bank/`, one file for each chapter."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from pathlib import Path
from random import Random

from grader.language import _
from grader.problems.model import Option, Part, Problem, Slip
from grader.storage import toml

TOPICS = (
    "linear_algebra",
    "images",
    "distances",
    "knn",
    "validation",
    "linear",
    "regression",
    "optimization",
    "regularization",
    "svm",
    "softmax",
    "training",
    "backprop",
)


@dataclass(frozen=True)
class Question:
    id: str  # review schedules refer to it, so it never changes
    topic: str
    ask: str
    right: list[str]  # an option, and its reason
    wrong: list[list[str]]


@functools.cache
def questions(topic: str = "") -> list[Question]:
    if not topic:
        return [question for each in TOPICS for question in questions(each)]
    entries = toml.loads((Path(__file__).parent / "bank" / f"{topic}.toml").read_text(encoding="utf-8"))
    return [Question(name, topic, **entry) for name, entry in entries.items()]


def pose(question: Question, rng: Random) -> Problem:
    order = rng.sample([question.right, *question.wrong], 1 + len(question.wrong))
    part = Part(
        _(question.ask),
        (float(order.index(question.right)),),
        None,
        [_(question.right[1])],
        [Slip(question.id, (float(i),), _(option[1])) for i, option in enumerate(order) if option != question.right],
        options=[Option(_(text), float(i)) for i, (text, _reason) in enumerate(order)],
    )
    return Problem("concept", _("Concept"), question.topic, {"question": question.id}, [], [part])
