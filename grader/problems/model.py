"""Problems, and the papers and sets that they make up."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from grader.authoring.problems.parts import LABELS, Block, Part
from grader.records import total

DIFFICULTIES = ("easy", "medium", "hard")
CONCEPT = "concept"  # This is the kind of a problem that is a multiple-choice question from the bank.
OWN_QUESTION = "own question"  # This is the kind of a question from a set's file. No other kind has a space.


@dataclass(frozen=True, eq=False)
class OwnQuestion:
    title: str
    part: Part  # Its options are in the order of the file.
    is_shuffled: bool
    is_for_practice: bool


class Slot(NamedTuple):
    """One place on every paper."""

    kind: str
    difficulty: str
    choices: bool
    points: float | None = None
    own: OwnQuestion | None = None


@dataclass(frozen=True)
class Problem:
    kind: str
    title: str
    topic: str
    given: dict[str, Any]
    statement: Sequence[Block]
    parts: Sequence[Part]
    given_points: float | None = None

    @property
    def points(self) -> float:
        """The parts share these equally."""
        return self.given_points or len(self.parts)

    @property
    def labelled(self) -> list[tuple[str, Part]]:
        return list(zip(LABELS, self.parts, strict=False))


@dataclass(frozen=True)
class Paper:
    id: str
    name: str
    code: str  # This is printed on the paper and in the response sheet, to tie the two together.
    problems: Sequence[Problem]
    version: int = 0  # They count from 1. A paper that was drawn for one student has none.

    @property
    def points(self) -> float:
        return total(problem.points for problem in self.problems)

    @property
    def parts(self) -> list[Part]:
        return [part for problem in self.problems for part in problem.parts]

    @property
    def part_names(self) -> list[str]:
        """Each has a letter in front, since Excel reads a bare 1a or 2p as a time of day."""
        return [f"Q{number}{label}" for number, p in enumerate(self.problems, 1) for label in LABELS[: len(p.parts)]]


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
    instructions: str = ""  # This is Markdown.
    pictures: Mapping[str, bytes] = field(default_factory=dict)  # Markdown refers to these by name.
    shared_versions: Sequence[Paper] = ()  # Each student of the roster has a copy of one, if there are any.

    @property
    def versions(self) -> Sequence[Paper]:
        """Gives the papers that differ."""
        return self.shared_versions or self.papers

    @property
    def problems(self) -> list[Problem]:
        return [problem for paper in self.papers for problem in paper.problems]
