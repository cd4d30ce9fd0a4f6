"""Turns a numerical part into multiple choice, with the results of known mistakes as the wrong options."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from grader.problems.marking import follow, sources
from grader.problems.model import LABELS, Option, Part, Problem, Slip
from grader.problems.notation import rounded
from grader.problems.precision import Precision


def with_options(problem: Problem, rng: Random) -> Problem:
    # No wrong option appears elsewhere in the problem, or comparing the parts' options would point to the answers.
    taken = [part.answer[0] for part in problem.parts if part.precision and len(part.answer) == 1]
    parts = []
    for part in problem.parts:
        parts.append(_with_options(part, problem.parts, taken, rng))
        taken += [option.value for option in parts[-1].options if part.precision]
    return replace(problem, parts=parts)


def _with_options(part: Part, parts: Sequence[Part], taken: Sequence[float], rng: Random) -> Part:
    precision = part.precision
    if precision is None or len(part.answer) > 1:
        return part
    (answer,) = part.answer
    slips = [*part.slips, *_inherited(part, parts)]
    values = [answer]
    for (value,) in (slip.values for slip in slips):
        is_taken = any(precision.accepts(other, value) for other in taken)
        if not is_taken and all(_look_different(value, other, precision) for other in values):
            values.append(value)
    below, above = [v for v in values if v < answer], [v for v in values if v > answer]
    # Every rank has to be possible, or "never the smallest" would be a winning guess. Otherwise it stays typed.
    wrong = min(3, len(below), len(above))
    if wrong < 2:
        return part
    rank = rng.randint(0, wrong)
    chosen = [answer, *below[:rank], *above[: wrong - rank]]
    rng.shuffle(chosen)
    return replace(part, slips=slips, options=[Option(f"${rounded(value, precision)}$", value) for value in chosen])


def _look_different(a: float, b: float, precision: Precision) -> bool:
    return not precision.accepts(precision.round(a), b) and not precision.accepts(precision.round(b), a)


def _inherited(part: Part, parts: Sequence[Part]) -> Iterator[Slip]:
    """Where the slips of earlier parts lead in this one."""
    right = {label: parts[LABELS.index(label)].answer for label in sources(part)}
    for label in right:
        for slip in parts[LABELS.index(label)].slips:
            values = follow(part, right | {label: slip.values})
            if values and not part.matches(values, part.answer):
                yield replace(slip, values=values)
