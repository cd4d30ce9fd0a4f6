"""Problems, and the papers and sets that they make up."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from grader.authoring.problems.parts import LABELS, Block, Part

DIFFICULTIES = ("easy", "medium", "hard")
CONCEPT = "concept"  # This is the kind of a problem that is a multiple-choice question.


class Slot(NamedTuple):
    """One place on every paper."""

    kind: str
    difficulty: str
    choices: bool


@dataclass(frozen=True)
class Problem:
    kind: str
    title: str
    topic: str
    given: dict[str, Any]
    statement: Sequence[Block]
    parts: Sequence[Part]

    @property
    def labelled(self) -> list[tuple[str, Part]]:
        return list(zip(LABELS, self.parts, strict=False))


@dataclass(frozen=True)
class Paper:
    id: str
    name: str
    code: str  # This is printed on the paper and in the response sheet, to tie the two together.
    problems: Sequence[Problem]

    @property
    def points(self) -> int:
        return sum(len(problem.parts) for problem in self.problems)


@dataclass(frozen=True)
class ProblemSet:
    title: str
    seed: str
    has_roster: bool
    papers: Sequence[Paper]
    practice: Paper  # It shares no question with a paper, since a self-checking page holds its answers.
    language: str = "en"
    settings: Mapping[str, Any] = field(default_factory=dict)  # A rerun starts from these. Version 1 kept none.
    slots: Sequence[Slot] = ()

    @property
    def problems(self) -> list[Problem]:
        return [problem for paper in self.papers for problem in paper.problems]
