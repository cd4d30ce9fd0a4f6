"""What each part is worth once overrides.csv has dropped questions, and the marks that it sets by hand."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.classroom import overrides
from grader.classroom.overrides import DROPPED, EVERYONE, Overrides
from grader.errors import InputError
from grader.language import _
from grader.problems.model import Paper
from grader.records import total
from grader.storage.roster import Ids


@dataclass(frozen=True)
class Scheme:
    maxima: Mapping[str, float]  # These are by the part's name. One that is dropped is worth 0.
    dropped: Mapping[str, str]  # This gives the reason for each.
    parts: Mapping[str, Sequence[str]]  # These are the parts that count, by the name of a problem or of a part.
    overrides: Overrides

    @property
    def points(self) -> float:
        return total(self.maxima.values())


def read(path: Path, encoding: str | None, paper: Paper, students: Sequence[str]) -> Scheme:
    worth = [problem.points / len(problem.parts) for problem in paper.problems for _part in problem.parts]
    maxima = dict(zip(paper.part_names, worth, strict=True))
    covered = {name: [name] for name in maxima}
    for name in maxima:
        covered.setdefault(name[:-1], []).append(name)
    rows = overrides.read(path, encoding, Ids(students), covered, is_exam=True)
    drops = [row for row in rows.get(EVERYONE, ()) if row.score == DROPPED]
    dropped = {name: row.reason for row in drops for name in covered[row.exercise]}
    if len(dropped) == len(maxima):
        raise InputError(_("{path} drops every question.").format(path=path))
    parts = {whole: [name for name in names if name not in dropped] for whole, names in covered.items()}
    others = {id: [row for row in own if row not in drops] for id, own in rows.items()}
    return Scheme(maxima | dict.fromkeys(dropped, 0), dropped, parts, others)
