"""Finds a small public input that the code gets wrong, and lays it out for the student."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np

from grader.authoring import Exercise, show
from grader.diagnosis.catalogue import MistakeCombination
from grader.diagnosis.shrink import shrink
from grader.grading.cases import PUBLIC_SEED, Case, cases_for
from grader.grading.compare import Args, close, evaluate
from grader.grading.student_function import CaseResult, StudentFunction
from grader.language import _, translated_name
from grader.records import Example

MAX_STEPS = 300_000  # code may loop for ever on an input that we made up
_MAX_SHOWN = 200
_MAX_WORKED = 40
_MAX_WORKING_LINES = 8


def known_failure(public: StudentFunction, combination: MistakeCombination) -> CaseResult | None:
    """A known mistake can be shrunk without the worker, and just once for a whole class."""
    case = smallest_for(public.exercise, combination)
    answers = public.answer([case], max_steps=MAX_STEPS)[0] if case else []
    return next((answer for answer in answers if answer.flaws), None)


def smallest_failure(public: StudentFunction, answers: Sequence[CaseResult]) -> CaseResult | None:
    """`answers` are the student's, on the public cases."""
    failures = [answer for answer in answers if answer.flaws]
    if not failures:
        return None
    best = min(failures, key=_preference)
    manner = _manner(best)
    gave_up = False

    def first_failing(cases: Sequence[Case]) -> Case | None:
        nonlocal best, gave_up
        if gave_up:
            return None
        tried, stop = public.answer(cases, max_steps=MAX_STEPS)
        gave_up = stop is not None
        found = next((answer for answer in tried if _manner(answer) == manner), None)
        best = found or best
        return found and found.case

    shrink(public.exercise, best.case, first_failing)
    return best


@functools.lru_cache(maxsize=1024)
def smallest_for(exercise: Exercise, combination: MistakeCombination) -> Case | None:
    answers = [combination.answer(exercise, case) for case in cases_for(exercise, PUBLIC_SEED).all]
    start = min((answer for answer in answers if answer.flaws), key=_preference, default=None)
    if start is None:
        return None
    manner = _manner(start)
    return shrink(
        exercise,
        start.case,
        lambda cases: next((c for c in cases if _manner(combination.answer(exercise, c)) == manner), None),
    )


def _preference(answer: CaseResult) -> tuple[bool, int, bool, int]:
    """A crash first; then the earliest part, since a gradient can be no better than its loss."""
    part, flaw = next(iter(answer.flaws.items()))
    size = sum(arg.size for arg in answer.case.args if isinstance(arg, np.ndarray))
    return flaw != "raised", list(answer.case.expected).index(part), flaw != "shape", size


def _manner(answer: CaseResult) -> object:
    """What has to stay the same for a smaller input to show the same fault."""
    raised = answer.outcome.raised
    return (raised.kind, raised.frames[-1:]) if raised else next(iter(answer.flaws.items()), None)


def example_of(exercise: Exercise, answer: CaseResult) -> Example:
    part, flaw = next(iter(answer.flaws.items()))
    args, expected, actual = answer.case.args, answer.case.expected[part], answer.parts.get(part)
    is_small = sum(np.size(arg) for arg in args if isinstance(arg, np.ndarray)) <= _MAX_WORKED
    work = exercise.working.get(part) if is_small and flaw in ("value", "finite") else None
    plain = _yes_or_no if _is_truth_value(exercise, args, part) else _plain
    return Example(
        arguments={name: _plain(arg) for name, arg in zip(exercise.takes, args, strict=True)},
        part=translated_name(part),
        expected=plain(expected),
        actual=None if actual is None else plain(actual),
        wrong=(~close(actual, expected)).tolist() if actual is not None and _shown_alike(actual, expected) else None,
        remark=_remark(exercise, answer, part),
        working=list(islice(work(*args), _MAX_WORKING_LINES)) if work else (),
    )


def _remark(exercise: Exercise, answer: CaseResult, part: str) -> str:
    flaw, actual, value = answer.flaws[part], answer.parts.get(part), answer.outcome.value
    if exercise.driver and isinstance(value, dict):
        value = next(iter(value.values()), None)
    if flaw == "type":
        names = (
            translated_name(exercise.returns)
            if isinstance(exercise.returns, str)
            else f"({', '.join(exercise.returns)})"
        )
        return _("Its result was {value}, where {names} is expected.").format(value=_brief(value), names=names)
    if exercise.observe:
        is_shown_already = flaw == "raised" or (_brief(actual) == _brief(value))
        return "" if is_shown_already else _("It returned {value}.").format(value=_brief(value))
    if flaw == "shape" and actual is not None:
        message = _("{part} has shape {actual}, but should have shape {expected}.")
        return message.format(part=part, actual=actual.shape, expected=answer.case.expected[part].shape)
    return ""


def _is_truth_value(exercise: Exercise, args: Args, part: str) -> bool:
    facts = exercise.observe(evaluate(exercise, exercise.reference, args), *args) if exercise.observe else {}
    return isinstance(facts.get(part), bool | np.bool_)


def _yes_or_no(value: Any) -> Any:
    return _("yes") if np.all(value) else _("no")


def _shown_alike(actual: Any, expected: Any) -> bool:
    return bool(actual.shape == expected.shape and actual.size <= _MAX_SHOWN)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        is_small = np.prod([size or 1 for size in value.shape]) <= _MAX_SHOWN
        return value.tolist() if is_small else _("an array of shape {shape}").format(shape=value.shape)
    return value if isinstance(value, int | float) else show(value)


def _brief(value: Any) -> str:
    text = show(_pruned(value, 0))
    return text if len(text) <= 140 else text[:137] + "..."


def _pruned(value: Any, depth: int) -> Any:
    """Enough of a value for one line, however large it is."""
    if isinstance(value, np.ndarray) and value.ndim:
        value = list(value[:30])
    if isinstance(value, dict):
        return dict(zip(value, _pruned(list(value.values()), depth), strict=False))
    if isinstance(value, list):
        return [_pruned(item, depth + 1) for item in value[: (30, 30, 4, 2)[depth] if depth < 4 else 1]]
    return value
