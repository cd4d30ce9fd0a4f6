"""Spots a script that fits another paper's key far better than its own, as when the wrong version was noted down."""

from __future__ import annotations

import functools
import math
from collections.abc import Hashable, Sequence

import numpy as np

from grader.authoring.problems.parts import Part, Values
from grader.language import _
from grader.problems.formats.documents import paper_name
from grader.problems.marking import MarkedAnswer, mark_problem
from grader.problems.model import Paper
from grader.problems.responses import Script

# Each answer is evidence for the key that it matches, and weighs the more the less likely it is to match by chance.
_ODDS_OF_BEING_RIGHT = 1.5
_CHANCE_OF_A_NUMBER = 0.02
_COST_OF_A_GUESS = 0.6  # An answer that fits neither key suggests guessing, which fits any key now and then.
_ODDS_NEEDED = 50  # These are for each of the other papers.
_FEWEST_MORE_RIGHT = 2
_NO_ANSWER, _ON_NO_KEY = -1, -2


def mark_script(paper: Paper, typed: Sequence[str]) -> list[MarkedAnswer]:
    answers = iter(typed)
    return [
        m for problem in paper.problems for m in mark_problem(problem.parts, [next(answers) for _p in problem.parts])
    ]


class Keys:
    """Holds every paper's answers as numbers in one table, so that a script is compared with them all at once."""

    def __init__(self, papers: Sequence[Paper]) -> None:
        self._papers = papers
        self._rows = {paper.code: row for row, paper in enumerate(papers)}
        self._numbers: dict[Hashable, int] = {}
        self._table = np.array(
            [
                [self._numbers.setdefault(_as_written(part, part.answer), len(self._numbers)) for part in paper.parts]
                for paper in papers
            ]
        )

    def doubt(self, script: Script, marks: Sequence[MarkedAnswer]) -> str:
        """Says why the script should be held, or nothing."""
        if not (fit := self.better_fit(script, marks)):
            return ""
        other, right = fit
        message = _(
            "By the key of {other}, {right} of {count} parts are right, and by its own only {own}. "
            "If the student sat that one, put its code in the sheet's column paper."
        )
        name = paper_name(other) if other.version else f"{paper_name(other)} ({other.id})"
        return message.format(other=name, right=right, count=len(marks), own=sum(mark.points for mark in marks))

    def better_fit(self, script: Script, marks: Sequence[MarkedAnswer]) -> tuple[Paper, int] | None:
        """Returns the other paper, and how many parts are right by its key."""
        parts, own_score = script.paper.parts, sum(mark.points for mark in marks)
        if len(self._papers) < 2 or own_score > len(parts) - _FEWEST_MORE_RIGHT:
            return None
        written = np.array([self._number_of(part, mark) for part, mark in zip(parts, marks, strict=True)])
        fits = self._table == written
        is_right = np.array([mark.status == "right" for mark in marks])
        # An answer that many keys have, such as 0, says little.
        chance = np.maximum([_chance(len(part.options)) for part in parts], (fits.sum(axis=0) - 1) / len(fits))
        guesses = ~fits & ~is_right & (written != _NO_ANSWER)
        evidence = (fits.astype(int) - is_right) @ np.log(_ODDS_OF_BEING_RIGHT / chance)
        evidence -= _COST_OF_A_GUESS * guesses.sum(axis=1)
        evidence[self._rows[script.paper.code]] = -math.inf
        if evidence.max() < math.log(_ODDS_NEEDED * (len(fits) - 1)):
            return None
        other = self._papers[int(evidence.argmax())]
        score = sum(mark.points for mark in mark_script(other, script.typed))
        return (other, score) if score >= own_score + _FEWEST_MORE_RIGHT else None

    def _number_of(self, part: Part, mark: MarkedAnswer) -> int:
        return self._numbers.get(_as_written(part, mark.values), _ON_NO_KEY) if mark.values else _NO_ANSWER


@functools.cache
def _chance(options: int) -> float:
    return 1 / (options - 1) if options else _CHANCE_OF_A_NUMBER


def _as_written(part: Part, values: Values) -> Hashable:
    if part.options or not part.precision:
        return part.place(values)
    return tuple([round(value, part.precision.places(value)) for value in values])
