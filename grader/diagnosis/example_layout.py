"""Lays a failing input out for the student, with the right result beside theirs."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from grader.authoring import Exercise
from grader.grading.parts import is_within, own_result
from grader.grading.student_function import CaseResult, StudentFunction
from grader.language import _, translated_name
from grader.records import Example
from grader.sandbox.messages import Call, HelperCall
from grader.values.compare import Difference, difference, is_unchanged, wrong_entries
from grader.values.plain import Table, as_array, plain, size_of
from grader.values.show import brief, digits_to_tell_apart, subscript

_MAX_SHOWN = 200
_MAX_WORKED = 40
_MAX_WORKING_LINES = 8
_WIDTH = 600
_WIDTH_IN_A_CALL = 60
_CONTEXT = 30  # Two long texts are shown from this many characters before they differ.


def example_of(public: StudentFunction, answer: CaseResult) -> Example:
    exercise = public.exercise
    part, flaw = next(iter(answer.flaws.items()))
    args, expected, actual = answer.case.args, answer.case.expected[part], answer.parts.get(part)
    is_small = size_of([arg for arg in args if not isinstance(arg, int | float | str)]) <= _MAX_WORKED
    work = exercise.working.get(part) if is_small and flaw in ("value", "finite") else None
    as_shown = _yes_or_no if exercise.observe and isinstance(expected, bool) else _as_shown
    wrong = _marks(actual, expected, answer.case.tolerance(exercise))
    remark = _in_place_of_a_refusal(public, answer, part) or _remark(exercise, answer, part, wrong is not None)
    return Example(
        arguments={name: _as_shown(plain(arg)) for name, arg in zip(exercise.takes, args, strict=True)},
        part=translated_name(part),
        expected=as_shown(expected),
        actual=None if _is_of_another_form(answer, part) else as_shown(actual),
        wrong=wrong,
        remark=remark,
        working=list(islice(work(*args), _MAX_WORKING_LINES)) if work else (),
        calls=_calls(public, answer, part),
    )


def _is_of_another_form(answer: CaseResult, part: str) -> bool:
    """Tells whether the student's result has no such part, or something there that is not even of the right type."""
    if part not in answer.parts:
        return True
    found = difference(answer.parts[part], answer.case.expected[part])
    return found is not None and found.kind == "type" and not found.path


def _as_shown(value: Any) -> Any:
    """Returns real numbers as they are, in nested lists, and all else as text."""
    array = _real_array(value)
    if array is None:
        return brief(value, _WIDTH, digits=6)
    if np.prod([size or 1 for size in array.shape]) > _MAX_SHOWN:
        return _("an array of shape {shape}").format(shape=array.shape)
    return array.tolist()


def _real_array(value: Any) -> Any:
    """A tuple, or a list of them, is a record, and a long integer would lose digits in an array."""
    if isinstance(value, list):
        is_numbers = all(_real_array(item) is not None for item in value)
    else:
        is_numbers = isinstance(value, float | np.ndarray) or (isinstance(value, int) and abs(value) < 2**53)
    array = as_array(value) if is_numbers else None
    return None if array is None or array.dtype.kind == "c" or array.dtype.itemsize > 8 else array


def _yes_or_no(value: Any) -> str:
    return _("yes") if np.all(as_array(value)) else _("no")


def _marks(actual: Any, expected: Any, tolerance: float) -> Any:
    theirs, ours = _real_array(actual), _real_array(expected)
    if theirs is None or ours is None or theirs.shape != ours.shape or isinstance(_as_shown(theirs), str):
        return None
    return wrong_entries(theirs, ours, tolerance).tolist()


def _in_place_of_a_refusal(public: StudentFunction, answer: CaseResult, part: str) -> str:
    """A driver may give words for a result that it cannot use. The student is shown that result, and not the words."""
    exercise = public.exercise
    given = own_result(exercise, answer.outcome.value) if exercise.observe else answer.parts.get(part)
    if not exercise.driver or not isinstance(given, str) or isinstance(answer.case.expected[part], str):
        return ""
    calls = [call for call in _driven_calls(public, answer, part) if call.name in (exercise.id, exercise.target)]
    if not calls:
        return ""
    message = _("It returned {value}, which is not of the form that the stub asks for.")
    return message.format(value=brief(calls[0].result, _WIDTH))


def _remark(exercise: Exercise, answer: CaseResult, part: str, is_marked: bool) -> str:
    if answer.flaws[part] == "raised":
        return ""
    value = own_result(exercise, answer.outcome.value)
    is_all_numbers = part == exercise.returns and as_array(answer.case.expected[part]) is not None
    if part not in answer.parts or ((exercise.observe or is_all_numbers) and _is_of_another_form(answer, part)):
        returns = exercise.returns
        names = translated_name(returns) if isinstance(returns, str) else f"({', '.join(returns)})"
        return _("Its result was {value}, where {names} is expected.").format(value=brief(value), names=names)
    if exercise.observe:
        is_shown_already = brief(answer.parts[part]) == brief(value)
        return "" if is_shown_already else _("It returned {value}.").format(value=brief(value))
    found = difference(answer.parts[part], answer.case.expected[part], answer.case.tolerance(exercise))
    if found is None:
        return ""
    is_short = not found.path and size_of(found.expected) <= 2 * _CONTEXT
    if found.kind in ("value", "finite") and (is_short or (is_marked and "[" not in part)):
        return ""  # The two values show it plainly enough.
    return _in_words(found._replace(path=part + found.path))


def _in_words(found: Difference) -> str:
    if found.kind in ("missing", "extra"):
        key = found.expected if found.kind == "missing" else found.actual
        if found.is_member:
            message = _("{part} lacks {value}.") if found.kind == "missing" else _("{part} should not hold {value}.")
            return message.format(part=found.path, value=brief(key))
        message = _("{part} is missing.") if found.kind == "missing" else _("{part} should not be there.")
        return message.format(part=found.path + subscript(key))
    if found.kind == "shape":
        theirs, ours = as_array(found.actual), as_array(found.expected)
        if theirs is None or ours is None:
            message = _("{part} has length {actual}, but should have length {expected}.")
            return message.format(part=found.path, actual=len(found.actual), expected=len(found.expected))
        message = _("{part} has shape {actual}, but should have shape {expected}.")
        return message.format(part=found.path, actual=theirs.shape, expected=ours.shape)
    if isinstance(found.actual, str) and isinstance(found.expected, str):
        start = len(os.path.commonprefix([found.actual, found.expected])) - _CONTEXT
        if start > _CONTEXT:
            found = Difference("value", found.actual[start:], found.expected[start:], f"{found.path}[{start}:]")
    digits = digits_to_tell_apart(found.actual, found.expected)
    actual, expected = (brief(value, digits=digits) for value in (found.actual, found.expected))
    return _("{part} is {actual}, but should be {expected}.").format(part=found.path, actual=actual, expected=expected)


def _calls(public: StudentFunction, answer: CaseResult, part: str) -> list[str]:
    """Lists the calls that a driver made, unless there was just one, which the input shows already."""
    exercise = public.exercise
    if not exercise.driver or exercise.observe or not exercise.drives_reference:
        return []
    inputs = dict(zip(exercise.takes, map(plain, answer.case.args), strict=True))
    calls = _driven_calls(public, answer, part)
    return [_written(call, inputs) for call in calls] if len(calls) > 1 else []


def _driven_calls(public: StudentFunction, answer: CaseResult, part: str) -> Sequence[HelperCall]:
    exercise = public.exercise
    if isinstance(exercise.driver, Mapping):
        drivers = {name: driver for name, driver in exercise.driver.items() if is_within(part, name)}
        public = public._replace(exercise=replace(exercise, driver=drivers or exercise.driver))
    outcomes = public.run([Call(answer.case.args, "driven")]).outcomes
    return outcomes[0].watched.helper_calls if outcomes else ()


def _written(call: HelperCall, inputs: Mapping[str, Any]) -> str:
    def argument(value: Any) -> str:
        is_data = isinstance(value, np.ndarray | Table | list | dict)
        names = (name for name, given in inputs.items() if is_data and is_unchanged(given, value))
        return next(names, None) or brief(value, _WIDTH_IN_A_CALL)

    result = "" if call.result is None else f"  ->  {brief(call.result, _WIDTH_IN_A_CALL)}"
    return f"{call.name}({', '.join(map(argument, call.args))}){result}"
