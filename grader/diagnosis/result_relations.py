"""Explains a wrong result by its relation to the right one: scaled, shifted, transposed, or a term astray.

A relation is found on the public cases, and must then hold on every hidden one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

import numpy as np

from grader.authoring import Exercise
from grader.grading.axes import Axes
from grader.grading.parts import argument_part, has_all, has_every_result, is_within, results_of
from grader.grading.student_function import CaseResult
from grader.language import _, translated_name
from grader.records import Notice
from grader.values.compare import difference
from grader.values.plain import Array, as_array, as_numbers, is_finite

_SHIFT = ""  # the name of a term that is 1 everywhere
_MAX_TERMS = 3


class _Scale(NamedTuple):
    """A factor that varies with the input: an axis's length, its reciprocal, or just 1."""

    axis: str = ""
    power: int = 0

    def at(self, sizes: Mapping[str, int]) -> float:
        return float(sizes.get(self.axis, 1) ** self.power)


class _Sample(NamedTuple):
    actual: Array
    sizes: Mapping[str, int]
    terms: Mapping[str, Array]
    tolerance: float


def whole_result(exercise: Exercise, answers: Sequence[CaseResult]) -> Notice | None:
    if any(answer.outcome.raised for answer in answers):
        return None
    if name := _left_as_it_was(exercise, answers):
        message = _(
            "It leaves {name} as it was, but has to change it in place, so that the caller sees the change. "
            "`{name} = ...` only gives the name to a new object."
        )
        return Notice("not_in_place", message.format(name=name))
    has_result = all(not answer.case.in_place or _expects_a_result(exercise, answer) for answer in answers)
    if not has_result or isinstance(exercise.driver, Mapping):
        return None
    if all(answer.outcome.value is None for answer in answers):
        message = _("It returns None. Look for a missing `return`, or one that only some paths reach.")
        return Notice("returns_nothing", message)
    if isinstance(exercise.returns, str) or exercise.observe:
        return None
    names = ", ".join(exercise.returns)
    if all(_is_right(exercise, answer, _reversed(answer.outcome.value)) for answer in answers):
        message = _("The results are right, but in the wrong order. It should return ({names}).")
        return Notice("results_swapped", message.format(names=names))
    if not any(has_every_result(exercise, answer.parts) for answer in answers):
        message = _("It does not return {count} results. It should return ({names}).")
        return Notice("results_miscounted", message.format(count=len(exercise.returns), names=names))
    return None


def _left_as_it_was(exercise: Exercise, answers: Sequence[CaseResult]) -> str | None:
    """Names an argument that has to be changed in place, and never is."""
    asked = {position for answer in answers for position in answer.case.in_place}
    for position in sorted(asked.difference(*(answer.outcome.changed for answer in answers))):
        if any(is_within(part, argument_part(exercise, position)) for answer in answers for part in answer.flaws):
            return list(exercise.takes)[position]
    return None


def _reversed(value: object) -> object:
    return value[::-1] if isinstance(value, list | tuple) else None


def _is_right(exercise: Exercise, answer: CaseResult, value: object) -> bool:
    results = results_of(exercise, value, answer.case.args)
    return bool(results) and has_all(exercise, {**answer.parts, **results}, answer.case.expected)


def _expects_a_result(exercise: Exercise, answer: CaseResult) -> bool:
    names = [exercise.returns] if isinstance(exercise.returns, str) else exercise.returns
    return not answer.case.expected.keys().isdisjoint(names)


def relation(
    exercise: Exercise, part: str, public: Sequence[CaseResult], hidden: Sequence[CaseResult]
) -> Notice | None:
    answers = [*public, *hidden]
    if all(answer.parts.get(part, ...) is None for answer in answers):
        return _constant(part, "None")
    pairs = [pair for answer in answers if (pair := answer.numbers(part))]
    if exercise.observe or len(pairs) < len(answers) or not is_finite(pairs):
        return None

    def always(reshape: Callable[[Array, Array], Array]) -> bool:
        return all(
            actual.size == right.size and not difference(reshape(actual, right), right, exercise.tolerance)
            for actual, right in pairs
        )

    if always(lambda actual, right: actual):  # Only whole numbers that are large can be wrong and yet this near.
        return None
    if always(lambda actual, right: actual.reshape(right.shape)):
        message = _(
            "{part} holds the right numbers in the wrong shape. NumPy would broadcast it without complaint, and "
            "give wrong results later. Look at keepdims, reshape, and the shape of the array that you fill."
        )
        return Notice("result_shape", message.format(part=part))
    if always(lambda actual, right: actual.T):
        message = _("{part} is transposed: its rows are the right result's columns. Look at the order of the axes.")
        return Notice("result_transposed", message.format(part=part))
    is_true_or_false = all(np.asarray(as_array(answer.case.expected[part])).dtype == bool for answer in answers)
    are_few = len({right.tobytes() for _actual, right in pairs}) < 3  # A factor and a shift would fit any two.
    if not public or is_true_or_false or are_few or any(actual.shape != right.shape for actual, right in pairs):
        return None
    return _fitted(part, _samples(exercise, part, public), _samples(exercise, part, hidden))


def _samples(exercise: Exercise, part: str, answers: Sequence[CaseResult]) -> list[_Sample]:
    axes, samples = Axes(exercise), []
    for answer in answers:
        actual, right = (np.asarray(as_numbers(parts[part])) for parts in (answer.parts, answer.case.expected))
        terms = (exercise.terms(*answer.case.args) if exercise.terms else {}).get(part) or {part: right}
        arrays = {name: np.broadcast_to(term, right.shape) for name, term in {**terms, _SHIFT: 1.0}.items()}
        samples.append(_Sample(actual, axes.sizes(answer.case.args), arrays, exercise.tolerance))
    return samples


def _fitted(part: str, public: Sequence[_Sample], hidden: Sequence[_Sample]) -> Notice | None:
    names = [name for name in public[0].terms if name != _SHIFT]
    if len(names) > _MAX_TERMS:
        return None
    scales = [_Scale(), *(_Scale(axis, power) for axis in public[0].sizes for power in (1, -1))]
    actual = np.concatenate([sample.actual.ravel() for sample in public])
    if np.abs(actual).max(initial=0) > 1e100:
        return None
    columns = {
        (name, scale): np.concatenate([sample.terms[name].ravel() * scale.at(sample.sizes) for sample in public])
        for name, scale in product([*names, _SHIFT], scales)
    }
    for used in (names, [*names, _SHIFT]):
        choices = sorted(product(scales, repeat=len(used)), key=lambda choice: sum(map(bool, (s.axis for s in choice))))
        for choice in choices[:150]:
            factors = dict(zip(used, choice, strict=True))
            constants = _constants(actual, {name: columns[name, scale] for name, scale in factors.items()})
            if constants and all(_holds(sample, factors, constants) for sample in (*public, *hidden)):
                return _finding(part, factors, constants)
    return None


def _constants(actual: Array, columns: Mapping[str, Array]) -> dict[str, Fraction] | None:
    """By least squares, and only if each comes out as a simple fraction."""
    solution, _residuals, rank, _singular = np.linalg.lstsq(np.column_stack(list(columns.values())), actual, rcond=None)
    if rank < len(columns) or np.abs(solution).max() > 1000:
        return None
    return {name: Fraction(value).limit_denominator(100) for name, value in zip(columns, solution, strict=True)}


def _holds(sample: _Sample, factors: Mapping[str, _Scale], constants: Mapping[str, Fraction]) -> bool:
    terms = [float(constants[name]) * scale.at(sample.sizes) * sample.terms[name] for name, scale in factors.items()]
    return not difference(sample.actual, np.asarray(sum(terms)), sample.tolerance)


def _finding(part: str, factors: Mapping[str, _Scale], constants: Mapping[str, Fraction]) -> Notice | None:
    written = {name: _written(constants[name], scale) for name, scale in factors.items()}
    shift = written.pop(_SHIFT, "0")
    if set(written.values()) == {"0"}:
        return _constant(part, shift)
    sentences = list(_sentences(part, written))
    if shift != "0":
        sentences.append(_("{part} has {value} added to it, on every input.").format(part=part, value=shift))
    id = "term_factor" if len(set(written.values())) > 1 else "result_scaled" if shift == "0" else "result_shifted"
    return Notice(id, " ".join(sentences)) if sentences else None


def _constant(part: str, value: str) -> Notice:
    message = _("{part} is always {value}, whatever the input. Follow the arguments through to the return.")
    return Notice("result_constant", message.format(part=part, value=value))


def _sentences(part: str, written: Mapping[str, str]) -> Iterator[str]:
    if len(set(written.values())) == 1:
        written = {_("the right value"): next(iter(written.values()))}
    for name, factor in written.items():
        if factor == "0":
            yield _("{part} leaves out {term}.").format(part=part, term=translated_name(name))
        elif factor == "-1":
            yield _("{part} has {term} with the wrong sign.").format(part=part, term=translated_name(name))
        elif factor != "1":
            yield _("{part} has {term} multiplied by {factor}.").format(
                part=part, term=translated_name(name), factor=factor
            )


def _written(constant: Fraction, scale: _Scale) -> str:
    if not scale.axis or not constant:
        return str(constant)
    top = scale.axis if scale.power > 0 else ""
    bottom = [str(constant.denominator)] * (constant.denominator > 1) + [scale.axis] * (scale.power < 0)
    number = {1: "", -1: "-"}.get(constant.numerator, str(constant.numerator)) if top else str(constant.numerator)
    return number + top + ("" if not bottom else f"/{bottom[0]}" if len(bottom) == 1 else f"/({''.join(bottom)})")
