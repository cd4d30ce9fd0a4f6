"""A student's result: the verdict on each answer, and the points that follow from those and from the overrides."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from grader.classroom.enrolment import label
from grader.classroom.handins import Sender
from grader.classroom.overrides import Override
from grader.exams.scheme import Scheme
from grader.problems.marking import MarkedAnswer
from grader.problems.responses import Script
from grader.records import total


class PartResult(NamedTuple):
    name: str
    mark: MarkedAnswer
    score: float
    maximum: float  # It is 0 for a part that is dropped.
    override: Override | None

    @property
    def needs_review(self) -> bool:
        return self.mark.status == "review" and self.override is None and self.maximum > 0


@dataclass(frozen=True)
class Result:
    script: Script
    marks: Sequence[MarkedAnswer]
    scheme: Scheme
    doubt: str = ""  # This says why the script as a whole cannot be given a mark.

    @property
    def label(self) -> str:
        return label(Sender(self.script.id, self.script.name))

    @cached_property
    def overrides(self) -> Mapping[str, Override]:
        return self.scheme.overrides_of(self.script)

    @cached_property
    def parts(self) -> list[PartResult]:
        parts = []
        for (name, maximum), mark in zip(self.scheme.maxima.items(), self.marks, strict=True):
            override = self.overrides.get(name)
            parts.append(
                PartResult(name, mark, override.score if override else mark.points * maximum, maximum, override)
            )
        return parts

    @cached_property
    def problems(self) -> list[list[PartResult]]:
        parts = iter(self.parts)
        return [[next(parts) for _part in problem.parts] for problem in self.script.paper.problems]

    @cached_property
    def problem_scores(self) -> list[float | None]:
        return [None if self.score is None else total(part.score for part in parts) for parts in self.problems]

    @property
    def held(self) -> str:
        """An override of the total settles every doubt."""
        return "" if "" in self.overrides else self.doubt

    @cached_property
    def to_review(self) -> list[PartResult]:
        return [] if "" in self.overrides else [part for part in self.parts if part.needs_review]

    @cached_property
    def score(self) -> float | None:
        """One who is absent or held has none, so that the instructor decides what that is worth."""
        if "" in self.overrides:
            return self.overrides[""].score
        if self.held or not (self.script.has_answers or self.overrides):
            return None
        return total(part.score for part in self.parts)

    @property
    def status(self) -> Literal["marked", "review", "absent"]:
        return "review" if self.held or self.to_review else "absent" if self.score is None else "marked"

    @property
    def has_feedback(self) -> bool:
        return self.script.has_answers and not self.held
