"""What the generators share: drawing numbers, running mistakes, and putting a part together."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

import numpy as np

from grader.authoring import Exercise
from grader.language import _
from grader.problems.figures import Figure
from grader.problems.model import Block, Option, Part, Slip, Values
from grader.problems.notation import ABOUT, num
from grader.problems.precision import Precision, clean
from grader.problems.slips import messages

Given = dict[str, Any]
Vector = Sequence[float]
Matrix = Sequence[Vector]
Results = Iterable[tuple[str, Any]]  # (mistake's id, what it gives)
EASY, MEDIUM, HARD = range(3)


class Dull(Exception):
    """These numbers would teach nothing, or could be argued about."""


@dataclass
class Draft:
    """A problem as it is being written."""

    statement: list[Block]
    parts: list[Part] = field(default_factory=list)
    # A flaw does not stop the writing, since a classic or an instructor's table is worked whatever its numbers.
    is_flawed: bool = False

    def number(
        self,
        prompt: str,
        answer: Any,
        precision: Precision,
        steps: Sequence[str],
        *,
        slips: Results = (),
        maybe: Results = (),
        follows: str | Sequence[str] = (),
        figure: Figure | None = None,
    ) -> None:
        """Each of `slips` has to change the answer. One of `maybe` need not apply to these numbers."""
        values = _values(answer)
        self.is_flawed |= any(precision.is_borderline(value) for value in values)
        self.parts.append(
            Part(
                prompt,
                values,
                precision,
                steps,
                self._slips(values, precision, slips, maybe),
                [follows] if isinstance(follows, str) else follows,
                columns=len(answer[0]) if np.ndim(answer) == 2 else 0,
                figure=figure,
            )
        )

    def choice(
        self,
        prompt: str,
        names: Sequence[str],
        answer: Any,
        steps: Sequence[str],
        *,
        slips: Results = (),
        maybe: Results = (),
        follows: str = "",
        figure: Figure | None = None,
    ) -> None:
        values, options = _values(answer), [Option(name, float(i)) for i, name in enumerate(names)]
        known = self._slips(values, Precision(1), slips, maybe)
        self.parts.append(Part(prompt, values, None, steps, known, [follows] if follows else [], options, 0, figure))

    def _slips(self, answer: Values, precision: Precision, slips: Results, maybe: Results) -> list[Slip]:
        found: dict[Values, Slip] = {}
        # Far enough that the slip is wrong even after it has been rounded.
        reach = [1.99 * precision.tolerance(value) for value in answer]
        for must_differ, results in ((True, slips), (False, maybe)):
            for name, outcome in results:
                values = _values(outcome)
                if values in found or not math.isfinite(sum(values)):
                    continue
                if all(map(_is_within, values, answer, reach)):
                    self.is_flawed |= must_differ
                else:
                    found[values] = Slip(name, values, messages()[name])
        return list(found.values())


@dataclass(frozen=True)
class Kind:
    """`draw` picks the numbers, and `pose` takes them as keyword arguments.

    At one difficulty every draw has the same parts, of the same sizes, so that all papers fit one response sheet.
    """

    id: str
    topic: str
    title: str
    draw: Callable[[Random, int], Given]
    pose: Callable[..., Draft]
    classic: Given | None = None


def _values(answer: Any) -> Values:
    return (clean(answer),) if isinstance(answer, (float, int)) else tuple(map(clean, np.ravel(answer).tolist()))


def _is_within(a: float, b: float, limit: float) -> bool:
    return abs(a - b) < limit


def require(condition: object) -> None:
    if not condition:
        raise Dull


def integers(rng: Random, count: int, limit: int) -> list[int]:
    """From -limit to limit, but never 0."""
    return [rng.choice((-1, 1)) * rng.randint(1, limit) for _i in range(count)]


def tenths(rng: Random, count: int, low: float, high: float) -> list[float]:
    return [rng.randint(round(10 * low), round(10 * high)) / 10 for _i in range(count)]


def distinct(values: Iterable[float]) -> bool:
    cleaned = list(map(clean, values))
    return len(set(cleaned)) == len(cleaned)


def class_names(count: int) -> list[str]:
    return [_("cat"), _("car"), _("frog"), _("ship")][:count]


def these(**results: Any) -> Results:
    return results.items()


def catalogued(exercise: Exercise, ids: str, *arguments: Any) -> Iterator[tuple[str, Any]]:
    """What the course's own executable mistakes return for these arguments."""
    forms = {mistake.id: mistake.forms for mistake in exercise.mistakes}
    for name in ids.split():
        form = forms[name][0]
        with np.errstate(all="ignore"):
            if isinstance(form, Mapping):
                assert exercise.model
                outcome = exercise.model(*arguments, **form)
            else:
                outcome = form(*arguments)
        yield name, outcome


def on_scores(exercise: Exercise, ids: str, scores: Vector, label: int) -> Iterator[tuple[str, float, Any]]:
    """A loss's mistakes on one sample, as (id, loss, dS): with x = [1], W is the scores and dW their gradient."""
    arguments = np.array([scores], dtype=float), np.ones((1, 1)), np.array([label]), 0.0
    for name, (loss, dW) in catalogued(exercise, ids, *arguments):
        yield name, float(loss), dW[0]


def miscounts(terms: Iterable[float], finish: Callable[[float], float] = float, signed: bool = True) -> Results:
    """The slips that any sum allows. `finish` leads from the sum to the answer."""
    addends = [float(term) for term in terms]
    total = sum(addends)
    for name, factor in (("term_sign", -2), ("term_left_out", -1), ("term_twice", 1))[not signed :]:
        for term in addends if len(addends) > 1 else ():
            yield name, finish(total + factor * term)


def safe_root(value: float) -> float:
    return math.sqrt(value) if value >= 0 else math.nan


def enough_places(values: Vector, work: Callable[[Vector], Vector], precision: Precision, start: int) -> list[float]:
    """The values, rounded as far as they can be while the next step, done from them, still comes out as printed."""
    wanted = [precision.text(value) for value in work(values)]
    for places in range(start, 12):
        short = [Precision(places).round(value) for value in values]
        if [precision.text(value) for value in work(short)] == wanted:
            return short
    return list(values)


def link(tex: str, shown: Vector, exact: Vector) -> str:
    """A link of an equation, marked as approximate if the numbers in it are rounded."""
    return tex if list(map(num, shown)) == list(map(num, exact)) else ABOUT + tex
