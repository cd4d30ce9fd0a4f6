"""A kind of problem draws its numbers, and writes a draft from them."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from grader.authoring import Mistake
from grader.authoring.problems._slips import Slips
from grader.authoring.problems.figures import Figure
from grader.authoring.problems.parts import Block, Option, Part, Slip, Values
from grader.authoring.problems.precision import TENTHS, Precision, clean
from grader.language import _
from grader.storage import spreadsheets

Given = dict[str, Any]
Vector = Sequence[float]
Matrix = Sequence[Vector]
_WrongAnswers = Mapping[Mistake, Any] | Slips  # Pairs can name one mistake several times.
_SLIP_GAP = 1.99  # A slip that is this many tolerances from the answer is still wrong once it has been rounded.


@dataclass(frozen=True, eq=False)
class ProblemKind:
    """A problem that comes with new numbers each time. The chapter that lists it is its topic."""

    id: str
    """Records and review schedules refer to this, so it never changes."""

    title: str

    draw: Callable[[Random, int], Given]
    """draw(rng, level) picks the numbers, as values that JSON can hold. The level is EASY, MEDIUM or HARD."""

    pose: Callable[..., Draft]
    """pose(**given) writes the problem. At one level it always asks the same parts, so papers share one sheet."""

    _: KW_ONLY

    classic: Given | None = None
    """These are the numbers for --classic."""

    from_csv: Callable[[CsvFile], Given] | None = None
    """from_csv(file) reads the numbers for --table."""

    practice: bool = False
    """Whether a handout carries some draws of this kind for the quiz. It never carries the code."""


@dataclass
class Draft:
    """A problem as it is being written: its statement, and then one part for each question that is asked."""

    statement: list[Block]
    parts: list[Part] = field(default_factory=list)
    # An unfair draw is replaced, but a classic or an instructor's table is worked whatever its numbers.
    is_unfair: bool = False

    def ask_number(
        self,
        prompt: str,
        answer: Any,
        precision: Precision,
        steps: Sequence[str],
        *,
        slips: _WrongAnswers = (),
        optional_slips: _WrongAnswers = (),
        follows: str | Sequence[str] = (),
        figure: Figure | None = None,
    ) -> None:
        """Asks for a number, a vector or a matrix. `steps` and `figure` are the solution.

        The draw is unfair if one of `slips` gives the right answer. One of `optional_slips` is then just left out.
        `follows` has a formula for each value, in earlier answers such as @a, by which errors are carried forward.
        """
        values = _values(answer)
        self.is_unfair |= any(precision.is_borderline(value) for value in values)
        known = self._slips(values, precision, slips, optional_slips)
        formulas = [follows] if isinstance(follows, str) else follows
        columns = len(answer[0]) if np.ndim(answer) == 2 else 0
        self.parts.append(Part(prompt, values, precision, steps, known, formulas, columns=columns, figure=figure))

    def ask_choice(
        self,
        prompt: str,
        names: Sequence[str],
        answer: Any,
        steps: Sequence[str],
        *,
        slips: _WrongAnswers = (),
        optional_slips: _WrongAnswers = (),
        follows: str = "",
        figure: Figure | None = None,
    ) -> None:
        """Asks for one of `names`. The answer and the slips are indices into it."""
        values, options = _values(answer), [Option(name, float(i)) for i, name in enumerate(names)]
        known = self._slips(values, TENTHS, slips, optional_slips)
        self.parts.append(Part(prompt, values, None, steps, known, [follows] if follows else [], options, 0, figure))

    def _slips(self, answer: Values, precision: Precision, slips: _WrongAnswers, optional: _WrongAnswers) -> list[Slip]:
        found: dict[Values, Slip] = {}
        gaps = [_SLIP_GAP * precision.tolerance(value) for value in answer]
        for must_differ, wrong in ((True, slips), (False, optional)):
            for mistake, result in wrong.items() if isinstance(wrong, Mapping) else wrong:
                if not isinstance(mistake, Mistake):
                    raise TypeError(_("A slip needs a Mistake, and not {name}.").format(name=repr(mistake)))
                values = _values(result)
                if values in found or not math.isfinite(sum(values)):
                    continue
                if all(map(_is_within, values, answer, gaps)):
                    self.is_unfair |= must_differ
                else:
                    found[values] = Slip(mistake.id, values, _(mistake.by_hand or mistake.message))
        return list(found.values())


@dataclass(frozen=True)
class CsvFile:
    """The file that --table names."""

    path: Path
    encoding: str | None
    read_number: Callable[[str], float]
    """This reads a cell as a typed answer is read. If it cannot, its ValueError asks what was meant."""

    def read(self, headings: Sequence[str], complaint: str) -> spreadsheets.Sheet:
        """Takes the first row with one of these headings as the header. If there is none, it raises the complaint."""

        def is_header(keys: list[str]) -> bool:
            return len(keys) > 1 and any(spreadsheets.key(heading) in keys for heading in headings)

        return spreadsheets.read(self.path, is_header, complaint, self.encoding)


def _values(answer: Any) -> Values:
    return (clean(answer),) if isinstance(answer, (float, int)) else tuple(map(clean, np.ravel(answer).tolist()))


def _is_within(a: float, b: float, limit: float) -> bool:
    return abs(a - b) < limit
