"""Turns a numerical part into multiple choice, with the results of known mistakes as the wrong options."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count
from random import Random

from grader.authoring.problems.notation import rounded
from grader.authoring.problems.parts import LABELS, Option, Part, Slip
from grader.authoring.problems.precision import Precision, clean
from grader.problems.carrying import follow, sources
from grader.problems.model import Problem

Form = Mapping[int, Sequence[float]]
"""Gives the index of each part that is multiple choice, with the answers that the part has in other draws."""

_WRONG_OPTIONS = 3


def form_of(samples: Sequence[Problem]) -> Form:
    """Picks the parts where known mistakes often fall on both sides of the answer."""
    form = {}
    for index, part in enumerate(samples[0].parts):
        answers = [sample.parts[index].answer[0] for sample in samples]
        if part.precision is None or len(part.answer) > 1 or len(set(answers)) <= _WRONG_OPTIONS:
            continue
        if sum(_is_surrounded(sample.parts[index], sample.parts) for sample in samples) >= len(samples) / 3:
            form[index] = answers
    return form


def _is_surrounded(part: Part, parts: Sequence[Part]) -> bool:
    wrong = {slip.values for slip in chain(part.slips, _inherited(part, parts))}
    return 2 <= sum(values < part.answer for values in wrong) <= len(wrong) - 2


def with_options(problem: Problem, form: Form, rng: Random) -> Problem:
    # No wrong option appears elsewhere in the problem, or comparing the parts' options would point to the answers.
    taken = [part.answer[0] for part in problem.parts if part.precision and len(part.answer) == 1]
    parts = list(problem.parts)
    for index, other_answers in form.items():
        parts[index] = _with_options(parts[index], problem.parts, other_answers, taken, rng)
        taken += [option.value for option in parts[index].options]
    return replace(problem, parts=parts)


def _with_options(
    part: Part, parts: Sequence[Part], other_answers: Sequence[float], taken: Sequence[float], rng: Random
) -> Part:
    (answer,), precision = part.answer, part.precision
    assert precision
    # Every rank is as likely as any other, or "never the smallest" would be a winning guess.
    below = rng.randint(0, _WRONG_OPTIONS)
    room = {True: below, False: _WRONG_OPTIONS - below}
    chosen, slips = [answer], list(part.slips)
    mistakes = ((slip.values[0], slip) for slip in chain(part.slips, _inherited(part, parts)))
    for value, slip in chain(mistakes, ((decoy, None) for decoy in _decoys(answer, other_answers, rng))):
        if room[value < answer] and all(_look_different(value, other, precision) for other in (*chosen, *taken)):
            room[value < answer] -= 1
            chosen.append(value)
            if slip and slip not in slips:
                slips.append(slip)
        if len(chosen) > _WRONG_OPTIONS:
            break
    rng.shuffle(chosen)
    return replace(part, slips=slips, options=[Option(f"${rounded(value, precision)}$", value) for value in chosen])


def _decoys(answer: float, other_answers: Sequence[float], rng: Random) -> Iterator[float]:
    """Makes up for too few mistakes, with the answers of other draws, and then with values as far apart as those."""
    yield from rng.sample(other_answers, len(other_answers))
    for attempt in count(len(other_answers)):
        a, b = rng.sample(other_answers, 2)
        yield clean(answer + (a - b) * (attempt // len(other_answers)))


def _look_different(a: float, b: float, precision: Precision) -> bool:
    return not precision.accepts(precision.round(a), b) and not precision.accepts(precision.round(b), a)


def _inherited(part: Part, parts: Sequence[Part]) -> Iterator[Slip]:
    """Yields where the slips of earlier parts lead in this one."""
    right = {label: parts[LABELS.index(label)].answer for label in sources(part)}
    for label in right:
        for slip in parts[LABELS.index(label)].slips:
            values = follow(part, right | {label: slip.values})
            if values and not part.matches(values, part.answer):
                yield replace(slip, values=values)
