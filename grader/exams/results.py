"""A student's result: the verdict on each answer, and the points that follow from those and from the overrides."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from grader.classroom.enrolment import label
from grader.classroom.final_mark import FinalMark, settle
from grader.classroom.handins import Sender
from grader.classroom.overrides import of_student
from grader.exams.scheme import Scheme
from grader.problems.marking import MarkedAnswer
from grader.problems.responses import Script
from grader.records import total


class PartResult(NamedTuple):
    name: str
    mark: MarkedAnswer
    score: float
    maximum: float  # It is 0 for a part that is dropped.
    is_fixed: bool  # A person has settled it.
    is_overridden: bool

    @property
    def needs_review(self) -> bool:
        return self.mark.status == "review" and not self.is_fixed and self.maximum > 0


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
    def final(self) -> FinalMark:
        scheme, has_work = self.scheme, self.script.has_answers
        pairs = zip(scheme.maxima.items(), self.marks, strict=True)
        earned = {name: mark.points * maximum for (name, maximum), mark in pairs}
        rows = of_student(scheme.overrides, self.script.id, has_work)
        return settle(earned, scheme.maxima, rows, has_work=has_work, groups=scheme.parts)

    @cached_property
    def parts(self) -> list[PartResult]:
        final = self.final
        overridden = {name for whole in final.overridden if whole for name in self.scheme.parts[whole]}
        return [
            PartResult(name, mark, final.scores[name], maximum, name in final.fixed, name in overridden)
            for (name, maximum), mark in zip(self.scheme.maxima.items(), self.marks, strict=True)
        ]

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
        return "" if "" in self.final.fixed else self.doubt

    @cached_property
    def to_review(self) -> list[PartResult]:
        return [] if "" in self.final.fixed else [part for part in self.parts if part.needs_review]

    @cached_property
    def score(self) -> float | None:
        """One who is absent or held has none, so that the instructor decides what that is worth."""
        if self.held or self.final.is_excused or not (self.script.has_answers or self.final.has_own_score):
            return None
        return self.final.score

    @property
    def status(self) -> Literal["marked", "review", "absent", "excused"]:
        if self.final.is_excused:
            return "excused"
        return "review" if self.held or self.to_review else "absent" if self.score is None else "marked"

    @property
    def has_feedback(self) -> bool:
        return self.script.has_answers and not self.held
