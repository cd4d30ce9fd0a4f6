"""Finds the smallest set of known mistakes that behaves as the student's code does on every case."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

from grader.authoring import Exercise, Mistake
from grader.grading.cases import Case
from grader.grading.forms import answer_of, as_function, outcome_of
from grader.grading.parts import has_all
from grader.grading.student_function import CaseResult, parts_of
from grader.values.compare import Keys
from grader.values.plain import as_array, is_finite

_ARITHMETIC_ERRORS = ("OverflowError", "ZeroDivisionError", "FloatingPointError", "ValueError")
_MAX_STEPS_FOR_TRIPLES = 24  # These make some 2,000.
_SHAPE_ERRORS = ("ValueError", "IndexError")


class MistakeCombination(NamedTuple):
    """Some mistakes, and the function that one gets by making them all."""

    mistakes: tuple[Mistake, ...]
    function: Callable[..., Any]
    steps: tuple[_Step, ...] = ()  # There is one for each mistake, if there are several.
    unexplained: frozenset[str] = frozenset()  # These parts of the result are blank, and were not compared.

    def without(self, exercise: Exercise, mistake: Mistake) -> MistakeCombination | None:
        rest = [step for step in self.steps if step.mistake is not mistake]
        return next(_combined(exercise, rest, len(rest))) if rest else None

    def answer(self, exercise: Exercise, case: Case) -> CaseResult:
        return answer_of(exercise, self.function, case)


@dataclass(frozen=True, eq=False)
class _Step:
    mistake: Mistake
    overrides: Mapping[str, Any]


def identify(exercise: Exercise, answers: Sequence[CaseResult], most: int = 3) -> MistakeCombination | None:
    blank = _blank_parts(answers)
    if not blank:
        return _smallest_fit(exercise, answers, most)
    # Some pair of mistakes always gives zeros. So a blank part is one mistake's doing, or else is left out.
    if single := _smallest_fit(exercise, answers, 1):
        return single
    rest = _smallest_fit(exercise, [_without_parts(answer, blank) for answer in answers], min(most, 2))
    return rest and rest._replace(unexplained=blank)


def _blank_parts(answers: Sequence[CaseResult]) -> frozenset[str]:
    """Return the wrong parts that are zeros or None on every input."""
    wrong = {part for answer in answers for part, flaw in answer.flaws.items() if flaw != "raised"}

    def is_blank(value: Any) -> bool:
        numbers = as_array(value)
        return value is None or (numbers is not None and numbers.dtype != bool and not numbers.any())

    return frozenset(part for part in wrong if all(part in one.parts and is_blank(one.parts[part]) for one in answers))


def _without_parts(answer: CaseResult, parts: frozenset[str]) -> CaseResult:
    expected = {name: right for name, right in answer.case.expected.items() if name not in parts}
    flaws = {name: flaw for name, flaw in answer.flaws.items() if name not in parts}
    return answer._replace(case=answer.case._replace(expected=expected), flaws=flaws)


def _smallest_fit(exercise: Exercise, answers: Sequence[CaseResult], most: int) -> MistakeCombination | None:
    # Most theories fall at the first wrong answer, and few get as far as an extreme case, which may be slow.
    ordered = sorted(answers, key=lambda answer: (answer.case.is_extreme, not answer.flaws))
    crashes = sum(1 for answer in answers if answer.outcome.raised and not answer.parts)
    if not any(answer.flaws for answer in answers) or crashes == len(answers):  # No result is left to compare.
        return None
    for size in range(1, min(most, 3 if 2 * crashes < len(answers) else 2) + 1):
        candidates = combinations_of(exercise, size) if size < 3 else _likely_triples(exercise, answers)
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


def parts_spoilt(exercise: Exercise, combination: MistakeCombination, mistake: Mistake, case: Case) -> list[str]:
    """Return the wrong parts that would be different without that one of the mistakes."""
    answer, rest = combination.answer(exercise, case), combination.without(exercise, mistake)
    others = rest.answer(exercise, case).parts if rest else case.expected
    return [
        part
        for part in answer.flaws
        if part in others
        and part not in combination.unexplained
        and not has_all(exercise, answer.parts, {part: others[part]})
    ]


def _steps(exercise: Exercise) -> list[_Step]:
    return [_Step(mistake, form) for mistake in exercise.mistakes for form in mistake.forms if not callable(form)]


def _combined(exercise: Exercise, steps: Sequence[_Step], size: int) -> Iterator[MistakeCombination]:
    for chosen in combinations(steps, size):
        overrides = {name: value for step in chosen for name, value in step.overrides.items()}
        mistakes = tuple(step.mistake for step in chosen)
        if len(overrides) == sum(len(step.overrides) for step in chosen) and len(set(mistakes)) == size:
            yield MistakeCombination(mistakes, as_function(exercise, overrides), chosen)


def _likely_triples(exercise: Exercise, answers: Sequence[CaseResult]) -> Iterator[MistakeCombination]:
    """There are thousands, so leave out any step that alone would spoil what the student has right."""

    def spoils(step: _Step) -> bool:
        alone = MistakeCombination((step.mistake,), as_function(exercise, step.overrides))
        return any(
            alone.answer(exercise, answer.case).flaws.keys() - answer.flaws.keys()
            for answer in answers
            if len(answer.flaws) < len(answer.case.expected) and not answer.case.is_extreme
        )

    steps = [step for step in _steps(exercise) if not spoils(step)]
    if len(steps) <= _MAX_STEPS_FOR_TRIPLES:
        yield from _combined(exercise, steps, 3)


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
            has_excused_a_crash |= not raised or raised.message != outcome.raised.message
            continue
        predicted = parts_of(exercise, answer.case, outcome)
        numbers = {name: part for name, part in predicted.items() if not isinstance(part, Keys)}
        overflowed = {name for name, part in numbers.items() if not is_finite(part) and is_finite(expected.get(name))}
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
    # Any broken function raises, so raising in the same places proves nothing by itself, unless in the same words.
    return gaps if has_same_part and (has_same_wrong_part or not has_excused_a_crash) else None
