"""Reads a chapter's multiple-choice questions on concepts, and poses them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any, TypeVar

from grader.authoring.problems.notation import is_well_formed
from grader.authoring.problems.parts import LETTERS, Option, Part, Slip
from grader.errors import InputError
from grader.language import _
from grader.problems.model import CONCEPT, Problem
from grader.storage import toml

_KEYS = {"ask": str, "right": list, "wrong": list, "practice": bool}
_Option = TypeVar("_Option")


@dataclass(frozen=True)
class Question:
    id: str  # Review schedules refer to this, so it never changes.
    topic: str
    ask: str
    right: list[str]  # This holds an option and its reason, as each entry of `wrong` does.
    wrong: list[list[str]]
    practice: bool = False  # A handout carries the question only if this is set.

    @property
    def texts(self) -> list[str]:
        return [self.ask, *self.right, *(text for option in self.wrong for text in option)]

    def pose(self, rng: Random, turn: int = 0) -> Problem:
        order = shuffled([self.right, *self.wrong], rng, turn)
        part = Part(
            _(self.ask),
            (float(order.index(self.right)),),
            None,
            [_(self.right[1])],
            [Slip(self.id, (float(i),), _(option[1])) for i, option in enumerate(order) if option != self.right],
            options=[Option(_(text), float(i)) for i, (text, _reason) in enumerate(order)],
        )
        return Problem(CONCEPT, _("Concept"), self.topic, {"question": self.id}, [], [part])


def shuffled(options: Sequence[_Option], rng: Random, turn: int) -> list[_Option]:
    """From the same `rng`, each turn moves every option to a place that it has not had, until it has had them all."""
    rounds, shift = divmod(turn, len(options))
    order = (Random(f"{rng.random()}/{rounds}") if rounds else rng).sample(options, len(options))
    return order[shift:] + order[:shift]


def read_questions(file: Path, topic: str) -> list[Question]:
    questions = []
    for id, entry in toml.read(file).items():
        if cause := _fault_in(entry, file):
            raise InputError(_("In {path}, {key}: {cause}").format(path=file, key=id, cause=cause))
        questions.append(Question(id, topic, **entry))
    return questions


def _fault_in(entry: Any, file: Path) -> str | None:
    if not isinstance(entry, dict) or not all(entry.get(key) for key in ("ask", "right", "wrong")):
        return _("a question is a table with `ask`, `right` and `wrong`.")
    toml.check(entry, _KEYS, file)
    options = [entry["right"], *entry["wrong"]]
    if not all(isinstance(option, list) and list(map(type, option)) == [str, str] for option in options):
        return _('write each option with its reason, as ["The option", "Its reason."].')
    if len({text for text, _reason in options}) < len(options) or len(options) > len(LETTERS):
        return _("its options have to differ, and there can be at most {limit}.").format(limit=len(LETTERS))
    if not all(map(is_well_formed, Question("", "", **entry).texts)):
        return _("A dollar sign has no partner. To show one, put a backslash before it.")
    return None
