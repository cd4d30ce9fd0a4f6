"""What each part is worth, once overrides.csv has dropped questions and set marks by hand."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.classroom import overrides
from grader.classroom.overrides import DROPPED, EVERYONE, Override
from grader.errors import InputError
from grader.language import _
from grader.problems.model import Paper
from grader.problems.responses import Script
from grader.records import total


@dataclass(frozen=True)
class Scheme:
    maxima: Mapping[str, float]  # These are by the part's name. One that is dropped is worth 0.
    dropped: Mapping[str, str]  # This gives the reason for each.
    by_student: Mapping[str, Mapping[str, Override]]  # A problem's override is shared out over its parts here.
    unused: Sequence[tuple[str, str]] = ()  # Each has the id and the question of an override for what is dropped.

    @property
    def points(self) -> float:
        return total(self.maxima.values())

    def overrides_of(self, script: Script) -> dict[str, Override]:
        """One for everyone gives nothing to a student who was absent."""
        common = self.by_student.get(EVERYONE, {}) if script.has_answers else {}
        return {**common, **self.by_student.get(script.id, {})}


def read(path: Path, encoding: str | None, paper: Paper, students: Sequence[str]) -> Scheme:
    worth = [problem.points / len(problem.parts) for problem in paper.problems for _part in problem.parts]
    maxima = dict(zip(paper.part_names, worth, strict=True))
    covered = {name: [name] for name in maxima}
    for name in maxima:
        covered.setdefault(name[:-1], []).append(name)
    rows = overrides.read(path, encoding, students, covered, is_exam=True)
    drops = [row for row in rows.get(EVERYONE, ()) if row.score == DROPPED]
    dropped = {name: row.reason for row in drops for name in covered[row.exercise]}
    if len(dropped) == len(maxima):
        raise InputError(_("{path} drops every question.").format(path=path))
    by_student = {id: dict(_by_part(own, covered, dropped)) for id, own in rows.items()}
    gone = {exercise for exercise, names in covered.items() if dropped.keys() >= set(names)}
    unused = [
        (id, row.exercise) for id, own in rows.items() for row in own if row.exercise in gone and row not in drops
    ]
    return Scheme(maxima | dict.fromkeys(dropped, 0), dropped, by_student, unused)


def _by_part(
    rows: Sequence[Override], covered: Mapping[str, Sequence[str]], dropped: Mapping[str, str]
) -> Iterator[tuple[str, Override]]:
    """A row for a whole problem comes last, so that it wins over those for its parts, as the total does."""
    for row in sorted(rows, key=lambda row: row.exercise[-1:].isdigit()):
        names = [name for name in covered.get(row.exercise, [""]) if name not in dropped]
        yield from (
            (name, row._replace(score=row.score / len(names) if len(names) > 1 else row.score)) for name in names
        )
