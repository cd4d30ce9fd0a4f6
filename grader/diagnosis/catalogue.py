"""Finds the smallest set of known mistakes that behaves as the student's code does on every case."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from grader.authoring import Exercise, Mistake
from grader.grading.cases import Case
from grader.grading.forms import answer_of, as_function, outcome_of
from grader.grading.parts import Parts, has_all
from grader.grading.student_function import CaseResult, parts_of
from grader.values.plain import is_finite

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
    # Most theories fall at the first wrong answer, and few get as far as a long case.
    ordered = sorted(answers, key=lambda answer: (answer.case.is_long, not answer.flaws))
    crashes = sum(1 for answer in answers if answer.outcome.raised and not answer.parts)
    if not any(answer.flaws for answer in answers) or crashes == len(answers):  # No result is left to compare.
        return None
    for candidates in (
        combinations_of(exercise, 1),
        combinations_of(exercise, 2),
        _likely_triples(exercise, answers) if 2 * crashes < len(answers) else (),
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


def results_of_mistakes(exercise: Exercise, case: Case) -> list[Parts]:
    answers = (combination.answer(exercise, case) for combination in combinations_of(exercise, 1))
    return [answer.parts for answer in answers if set(answer.flaws.values()) == {"value"}]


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
            if len(answer.flaws) < len(answer.case.expected) and not answer.case.is_long
        )

    yield from _combined(exercise, [step for step in _steps(exercise) if not spoils(step)], 3)


def _fit(exercise: Exercise, combination: MistakeCombination, answers: Sequence[CaseResult]) -> int | None:
    """None if the theory contradicts an answer. Otherwise how many parts it leaves open, by overflowing."""
    gaps = 0
    has_excused_a_crash = has_same_wrong_part = has_same_part = False
    for answer in answers:
        raised, expected = answer.outcome.raised, answer.case.expected
        outcome = outcome_of(exercise, combination.function, answer.case)
        if outcome.raised:
            kinds = {raised and raised.kind, outcome.raised.kind}
            if len(kinds) > 1 and not kinds <= set(_SHAPE_ERRORS):
                return None
            has_excused_a_crash = True
            continue
        predicted = parts_of(exercise, answer.case, outcome)
        overflowed = {name for name, part in predicted.items() if not is_finite(part) and is_finite(expected.get(name))}
        if raised and answer.parts:  # One method of a class raised, and the others can still be explained.
            has_excused_a_crash = True
            expected = {name: part for name, part in expected.items() if answer.flaws.get(name) != "raised"}
        elif raised and not (overflowed and raised.kind in _ARITHMETIC_ERRORS):
            return None
        for name, right in expected.items():
            flaw = answer.flaws.get(name)
            if name not in predicted or (predicted[name] is None and right is not None):
                if flaw != "type":
                    return None
            elif flaw == "raised" or name in overflowed:
                # What overflow turns into depends on details, such as an epsilon, that are not the mistake.
                if flaw in (None, "type"):
                    return None
                gaps += 1
            elif not has_all(exercise, answer.parts, {name: predicted[name]}):
                return None
            else:
                has_same_part = True
                has_same_wrong_part |= flaw is not None
    # Any broken function raises, so raising in the same places proves nothing by itself.
    return gaps if has_same_part and (has_same_wrong_part or not has_excused_a_crash) else None
