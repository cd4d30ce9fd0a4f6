"""Says how the first value that leaves the solution's steps differs from the step that it comes nearest to."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from grader.diagnosis.matching import Departure, Matching
from grader.diagnosis.quantities import Quantity
from grader.diagnosis.substitution import Substitution
from grader.diagnosis.trace import Step
from grader.language import _
from grader.values.plain import Array

_RTOL = 1e-6
_SMALL = 12
_FEW = 3  # Fewer numbers than this agree too often by chance.


class Deviation(NamedTuple):
    kind: str
    heading: str
    words: str


def of_substitution(substitution: Substitution, matching: Matching, makers: Collection[ast.stmt]) -> Deviation | None:
    """Of one of the `makers` of the wrong part, it is no news that it should have the solution's numbers."""
    step, theirs, right, numbers = substitution
    if theirs.is_length:  # Which of the solution's lengths it should equal is chance.
        words = _("`{name}` is {wrong} on the input that was watched, and the code works there once it is {right}.")
        words = words.format(name=theirs.name, wrong=int(theirs.numbers[0]), right=int(numbers.ravel()[0]))
        return Deviation("length", _("A length is worked out wrongly"), words)
    relation = min(_relations(theirs, right, numbers.ravel()), key=lambda one: one.rank, default=None)
    if not relation and theirs.digits and (twin := matching.twin(theirs)) and _named(twin) != _named(right):
        relation = _Relation(0, "other", _("{name} holds {other}, where {step} is needed."), {"other": _named(twin)})
    if step.node in makers:
        return relation and _deviation(relation, theirs, right, [])
    relation = relation or _Relation(0, "other", _("{name} should have the numbers of {step}, and does not."))
    proof = _("With the right numbers in its place, the lines after it work on the input that was watched.")
    return _deviation(relation, theirs, right, [proof, _last_right_step(step, matching)])


def of_departure(departure: Departure, matching: Matching) -> Deviation | None:
    """Only the steps that the student's code never reaches are compared with it."""
    step, theirs = departure
    reached = {quantity.fingerprint for quantity in matching.reached} - {theirs.fingerprint}
    found = [
        (relation, right)
        for right in matching.solution.quantities
        if right.fingerprint not in reached
        and len(right.digits) >= min(len(theirs.numbers), _FEW)
        and (right.fingerprint != theirs.fingerprint or (right.shape and right.shape == theirs.shape))
        for relation in _relations(theirs, right, right.numbers)
    ]
    last_right = _last_right_step(step, matching)
    if found:
        relation, right = min(found, key=lambda pair: pair[0].rank)
        return _deviation(relation, theirs, right, [last_right])
    if not theirs.digits:
        return None
    words = _("{name} is worked out in a way that gives none of the solution's steps.").format(name=_called(theirs))
    if not (before := matching.last_right(step.node)):
        return Deviation("after:", _("The first step goes wrong"), words)
    heading = _("The step after {step} goes wrong").format(step=_named(before[2]))
    return Deviation(f"after:{before[2].name}", heading, f"{words} {last_right}")


def _deviation(relation: _Relation, theirs: Quantity, right: Quantity, more: list[str]) -> Deviation:
    words = relation.message.format(name=_called(theirs), step=_named(right), **relation.details)
    heading = _("A step goes wrong near {step}").format(step=_named(right))
    return Deviation(f"step:{right.name}:{relation.kind}", heading, " ".join(filter(None, [words, *more])))


def _last_right_step(wrong: Step, matching: Matching) -> str:
    if not (found := matching.last_right(wrong.node)):
        return ""
    step, theirs, twin = found
    message = _("Before it, `{name}` on line {line} matches {step}.")
    return message.format(name=theirs.name, line=step.place.line if step.place else step.line, step=_named(twin))


def _called(theirs: Quantity) -> str:
    return f"`{theirs.name}`" if theirs.is_variable else _("What this line returns")


def _named(right: Quantity) -> str:
    if right.is_variable:
        return _("the solution's `{name}`").format(name=right.name)
    if right.name:
        return _("a step toward the solution's `{name}`").format(name=right.name)
    return _("a step toward the solution's result")


class _Relation(NamedTuple):
    rank: int  # The most telling have the lowest.
    kind: str
    message: str
    details: Mapping[str, object] = {}


def _relations(theirs: Quantity, right: Quantity, b: Array) -> Iterator[_Relation]:
    """The numbers `b` are those of `right`."""
    a = theirs.numbers
    if theirs.fingerprint == right.fingerprint:
        if len(a) == len(b):
            yield _Relation(0, "places", _("{name} has the numbers of {step}, but in the wrong places."))
        return
    if len(a) == len(b) and right.digits:
        with np.errstate(all="ignore"):
            yield from _entry_by_entry(a, b)
    shared = theirs.digits & right.digits
    if len(a) == len(b) and shared and (same := np.isclose(a, b, rtol=_RTOL))[b != 0].any():
        counts = {"count": np.sum(~same), "total": len(a)}
        if not a[~same].any():
            yield _Relation(
                2, "zeros", _("{name} matches {step}, except that {count} of its {total} entries are 0."), counts
            )
        elif len(theirs.values) > 1 and same[: len(a) // len(theirs.values)].all() and not same[-1]:
            yield _Relation(2, "later", _("{name} matches {step} in the loop's first round, but not in later ones."))
        else:
            yield _Relation(3, "entries", _("{name} matches {step}, except in {count} of its {total} entries."), counts)
    elif shared and theirs.digits < right.digits:
        yield _Relation(4, "too_few", _("{name} has only some of the numbers of {step}. The others are left out."))
    elif len(shared) > 1 and right.digits < theirs.digits:
        yield _Relation(5, "too_many", _("{name} has the numbers of {step}, but also others that do not belong there."))


def _entry_by_entry(a: Array, b: Array) -> Iterator[_Relation]:
    def fits(numbers: Array) -> bool:
        return bool(np.allclose(a, numbers, rtol=_RTOL, atol=1e-9))

    largest = np.argmax(np.abs(b))
    factor, shift = _as_fraction(a[largest] / b[largest]), _as_fraction(a[largest] - b[largest])
    if fits(-b):
        yield _Relation(1, "sign", _("{name} is {step} with the opposite sign."))
    elif factor and fits(b * float(factor)):
        yield _Relation(1, "factor", _("{name} is {step} multiplied by {number}, on one input."), {"number": factor})
    elif shift and fits(b + float(shift)):
        yield _Relation(1, "shift", _("{name} is {step} with {number} added, on one input."), {"number": shift})
    elif fits(b**2):
        yield _Relation(1, "square", _("{name} is the square of {step}."))
    elif fits(np.sqrt(b)):
        yield _Relation(1, "root", _("{name} is the square root of {step}."))
    elif fits(np.copysign(b, a)):
        yield _Relation(1, "signs", _("{name} has the sizes of {step}, but some of its signs differ."))


def _as_fraction(number: float) -> Fraction | None:
    """Returns the nearest fraction of two small numbers, if there is one."""
    fraction = Fraction(number).limit_denominator(_SMALL) if abs(number) <= _SMALL else None
    return fraction if fraction and abs(fraction.numerator) <= _SMALL else None
