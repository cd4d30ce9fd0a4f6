"""Works out how each question of an exam did: its difficulty and discrimination, its options, and the slips made."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from grader.authoring.problems.parts import Option, Part
from grader.classroom.marks import correlation
from grader.exams.results import PartResult, Result
from grader.language import _, labelled
from grader.problems.marking import MarkedAnswer
from grader.problems.model import CONCEPT, Problem


class Figures(NamedTuple):
    name: str
    title: str
    difficulty: float  # This is the share of its points that were lost.
    discrimination: float | None  # This is its correlation with the rest of the paper.
    blank: int
    is_dropped: bool


@dataclass
class Choices:
    """How one multiple-choice question was answered. Options count by their words, since their letters vary."""

    part: Part
    right: str
    chosen: dict[str, list[Result]]
    places: set[str] = field(default_factory=set)

    @property
    def count(self) -> int:
        return sum(map(len, self.chosen.values()))


@dataclass
class CommonSlip:
    id: str
    message: str
    students: dict[str, Result] = field(default_factory=dict)
    places: set[str] = field(default_factory=set)


def counted(results: Sequence[Result]) -> list[Result]:
    return [result for result in results if result.has_feedback]


def figures(results: Sequence[Result]) -> list[Figures]:
    """There is a row for each problem, and then one for each of its parts if it has several."""
    scores = np.array([[part.score for part in result.parts] for result in results])
    shares = np.array([[_share(result, part) for part in result.parts] for result in results])
    is_blank = np.array([[mark.status == "blank" for mark in result.marks] for result in results])

    def row(name: str, title: str, columns: Sequence[int]) -> Figures:
        kept = [column for column in columns if results[0].parts[column].maximum]
        own, rest = shares[:, kept or columns].mean(axis=1), scores.sum(axis=1) - scores[:, columns].sum(axis=1)
        is_read = ~np.isnan(own)
        difficulty = 1 - float(own[is_read].mean()) if is_read.any() else 0
        blank = int(is_blank[:, columns].all(axis=1).sum())
        return Figures(name, title, difficulty, correlation(own[is_read], rest[is_read]), blank, not kept)

    rows, start = [], 0
    for number, problem in enumerate(results[0].script.paper.problems, 1):
        columns = range(start, start + len(problem.parts))
        rows.append(row(f"Q{number}" if len(columns) > 1 else f"Q{number}a", problem.title, columns))
        if len(columns) > 1:
            rows += [row(results[0].parts[column].name, "", [column]) for column in columns]
        start = columns.stop
    return rows


def _share(result: Result, part: PartResult) -> float:
    """A part that is dropped, or given to everyone, still shows how it did. An unread answer counts for nothing."""
    own = [step.row.exercise for step in result.final.steps if step.row.is_own and step.kind in ("set", "adjusted")]
    if part.is_overridden and (part.name in own or part.name[:-1] in own):
        return part.score / part.maximum
    return np.nan if part.mark.status == "review" else part.mark.points


def choices(results: Sequence[Result]) -> list[Choices]:
    found: dict[Hashable, Choices] = {}
    for result in results:
        for problem, own in zip(result.script.paper.problems, result.problems, strict=True):
            for part, answered in zip(problem.parts, own, strict=True):
                if part.options:
                    _count_choice(found, result, problem, part, answered)
    return list(found.values())


def _count_choice(
    found: dict[Hashable, Choices], result: Result, problem: Problem, part: Part, answered: PartResult
) -> None:
    is_same_for_all = problem.kind == CONCEPT or part.is_markdown

    def words(option: Option) -> str:
        """Where each paper has its own numbers, options count by the slip that leads to them."""
        if is_same_for_all:
            return option.text
        if part.matches((option.value,), part.answer):
            return _("The right answer")
        slip = part.slip((option.value,))
        return slip.message if slip else _("An option that no known slip gives")

    key = problem.given["question"] if problem.kind == CONCEPT else answered.name
    if key not in found:
        right = words(part.options[part.place(part.answer)])
        found[key] = Choices(part, right, {words(option): [] for option in part.options})
    found[key].places.add(answered.name)
    place = part.place(answered.mark.values) if answered.mark.values else -1
    chosen = words(part.options[place]) if place >= 0 else _("No option")
    found[key].chosen.setdefault(chosen, []).append(result)


def commonest_slips(results: Sequence[Result]) -> list[CommonSlip]:
    slips: dict[tuple[str, str], CommonSlip] = {}
    for result in results:
        for problem, own in zip(result.script.paper.problems, result.problems, strict=True):
            for part, answered in zip(problem.parts, own, strict=True):
                if id := answered.mark.slip:
                    key = id, _slip_in_words(problem, part, answered.mark)
                    slip = slips.setdefault(key, CommonSlip(*key))
                    slip.students[result.script.id] = result
                    slip.places.add(answered.name)
    return sorted(slips.values(), key=lambda slip: -len(slip.students))


def _slip_in_words(problem: Problem, part: Part, mark: MarkedAnswer) -> str:
    """A concept's message is a reply to the option, and makes no sense without it."""
    if problem.kind != CONCEPT or not mark.values:
        return mark.message
    return labelled(f"“{part.options[part.place(mark.values)].text}”", mark.message)
