"""Finds the smallest set of known mistakes that behaves as the student's code does on every case."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from grader.authoring import Exercise, Mistake
from grader.grading.cases import Case
from grader.grading.compare import evaluate, flaw, parts_of
from grader.grading.forms import answer_of, as_function
from grader.grading.student_function import CaseResult

_ARITHMETIC_ERRORS = ("OverflowError", "ZeroDivisionError", "FloatingPointError", "ValueError")
_SHAPE_ERRORS = ("ValueError", "IndexError")


class MistakeCombination(NamedTuple):
    """Some mistakes, and the function that one gets by making them all."""

    mistakes: tuple[Mistake, ...]
    function: Callable[..., Any]

    def answer(self, exercise: Exercise, case: Case) -> CaseResult:
        return answer_of(exercise, self.function, case)


class _Step(NamedTuple):
    mistake: Mistake
    overrides: Mapping[str, Any]


def identify(exercise: Exercise, answers: Sequence[CaseResult]) -> MistakeCombination | None:
    # Most theories fall at the first wrong answer.
    ordered = sorted(answers, key=lambda answer: not answer.flaws)
    if not ordered or not ordered[0].flaws:
        return None
    for candidates in (
        combinations_of(exercise, 1),
        combinations_of(exercise, 2),
        _likely_triples(exercise, answers),
    ):
        fitting = [
            (gaps, combination)
            for combination in candidates
            if (gaps := _fit(exercise, combination, ordered)) is not None
        ]
        if fitting:
            return min(fitting, key=lambda pair: pair[0])[1]
    return None


@functools.cache
def combinations_of(exercise: Exercise, size: int) -> list[MistakeCombination]:
    if size > 1:
        return list(_combined(exercise, _steps(exercise), size))
    return [
        MistakeCombination((mistake,), as_function(exercise, form))
        for mistake in exercise.mistakes
        for form in mistake.forms
    ]


def results_of_mistakes(exercise: Exercise, case: Case) -> set[bytes]:
    answers = (combination.answer(exercise, case) for combination in combinations_of(exercise, 1))
    return {key_of(answer) for answer in answers if set(answer.flaws.values()) == {"value"}}


def key_of(answer: CaseResult) -> bytes:
    """The same for results that differ only by rounding."""
    with np.errstate(all="ignore"):
        return b"|".join((part.round(6) + 0.0).tobytes() for part in answer.parts.values() if part is not None)


def _steps(exercise: Exercise) -> list[_Step]:
    return [_Step(mistake, form) for mistake in exercise.mistakes for form in mistake.forms if not callable(form)]


def _combined(exercise: Exercise, steps: Sequence[_Step], size: int) -> Iterator[MistakeCombination]:
    for chosen in combinations(steps, size):
        overrides = {name: value for step in chosen for name, value in step.overrides.items()}
        mistakes = tuple(step.mistake for step in chosen)
        if len(overrides) == sum(len(step.overrides) for step in chosen) and len(set(mistakes)) == size:
            yield MistakeCombination(mistakes, as_function(exercise, overrides))


def _likely_triples(exercise: Exercise, answers: Sequence[CaseResult]) -> Iterator[MistakeCombination]:
    """There are thousands, so leave out any step that alone would spoil what the student has right."""

    def spoils(step: _Step) -> bool:
        alone = MistakeCombination((step.mistake,), as_function(exercise, step.overrides))
        return any(
            alone.answer(exercise, answer.case).flaws.keys() - answer.flaws.keys()
            for answer in answers
            if len(answer.flaws) < len(answer.case.expected)
        )

    yield from _combined(exercise, [step for step in _steps(exercise) if not spoils(step)], 3)


def _fit(exercise: Exercise, combination: MistakeCombination, answers: Sequence[CaseResult]) -> int | None:
    """None if the theory contradicts an answer. Otherwise how many parts it leaves open, by overflowing."""
    gaps = 0
    both_raised = same_wrong_numbers = some_numbers = False
    for answer in answers:
        raised = answer.outcome.raised
        try:
            value = evaluate(exercise, combination.function, answer.case.args)
        except Exception as error:
            kind = type(error).__name__
            if not raised or not (raised.kind == kind or {raised.kind, kind} <= set(_SHAPE_ERRORS)):
                return None
            both_raised = True
            continue
        predicted = parts_of(exercise, value, answer.case.args)
        overflows = any(part is not None and not np.isfinite(part).all() for part in predicted.values())
        if raised and not (overflows and raised.kind in _ARITHMETIC_ERRORS):
            return None
        for name in answer.case.expected:
            part = predicted.get(name)
            if part is None:
                if answer.flaws.get(name) != "type":
                    return None
            elif raised or not np.isfinite(part).all():
                # What overflow turns into depends on details, such as an epsilon, that are not the mistake.
                if answer.flaws.get(name) in (None, "type"):
                    return None
                gaps += 1
            elif flaw(answer.parts.get(name), part):
                return None
            else:
                some_numbers = True
                same_wrong_numbers |= name in answer.flaws
    # Any broken function raises, so raising in the same places proves nothing by itself.
    return gaps if some_numbers and (same_wrong_numbers or not both_raised) else None
