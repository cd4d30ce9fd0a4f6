"""Marks the answers to one problem, naming slips and carrying errors forward."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from grader.language import _, listed
from grader.problems.answers import read_answer
from grader.problems.arithmetic import Unreadable, evaluate
from grader.problems.model import LABELS, Part, Values

Status = Literal["right", "carried", "wrong", "blank", "review"]


@dataclass(frozen=True)
class Mark:
    typed: str
    status: Status
    message: str = ""
    slip: str | None = None
    values: Values | None = None

    @property
    def points(self) -> int:
        return int(self.status in ("right", "carried"))


def status_words() -> dict[Status, str]:
    return {
        "right": _("Right"),
        "carried": _("Follows from your earlier answer"),
        "wrong": _("Wrong"),
        "blank": _("No answer"),
        "review": _("Not marked yet"),
    }


def mark_problem(parts: Sequence[Part], answers: Sequence[str]) -> list[Mark]:
    marks: list[Mark] = []
    for typed in answers:
        marks.append(mark_next(parts, marks, typed))
    return marks


def mark_next(parts: Sequence[Part], earlier: Sequence[Mark], typed: str) -> Mark:
    """Marks the part that comes after those already marked."""
    part = parts[len(earlier)]
    if not typed.strip():
        return Mark(typed, "blank")
    try:
        given = read_answer(typed, part)
    except Unreadable as question:
        return Mark(typed, "review", str(question))
    if part.matches(given, part.answer):
        return Mark(typed, "right", values=given)

    used = {label: earlier[LABELS.index(label)] for label in sources(part)}
    if any(part.matches(given, values) for values in _what_follows(part, parts, used)):
        # With no error before it, the difference comes from working on with a rounded answer.
        is_carried = any(mark.status in ("wrong", "carried") for mark in used.values())
        return Mark(typed, "carried" if is_carried else "right", values=given)
    if unread := [label for label, mark in used.items() if mark.status == "review"]:
        message = _("This may follow from part ({label}), which has to be read first.")
        return Mark(typed, "review", message.format(label=unread[0]))
    if slip := part.slip(given):
        return Mark(typed, "wrong", slip.message, slip.id, given)
    message, name = _how_it_differs(given, part)
    return Mark(typed, "wrong", message, name, given)


def sources(part: Part) -> list[str]:
    """The labels of the parts that this one builds on."""
    return sorted(set(re.findall("@([a-z])", " ".join(part.follows))))


def follow(part: Part, earlier: Mapping[str, Values]) -> Values | None:
    """The answer that these earlier answers lead to, if they lead to one."""
    variables = {f"@{label}{i}": value for label, values in earlier.items() for i, value in enumerate(values, 1)}
    variables |= {f"@{label}": values[0] for label, values in earlier.items()}
    try:
        return tuple(evaluate(formula, variables) for formula in part.follows)
    except Unreadable:  # such as the logarithm of a probability of 0
        return None


def _what_follows(part: Part, parts: Sequence[Part], used: Mapping[str, Mark]) -> list[Values]:
    """A student goes on either from what they wrote, or from the unrounded numbers behind it."""
    if not used:
        return []
    written, unrounded = {}, {}
    for label, mark in used.items():
        source = parts[LABELS.index(label)]
        written[label] = values = mark.values or source.answer
        known = [source.answer, *(slip.values for slip in source.slips)]
        unrounded[label] = next((exact for exact in known if source.matches(values, exact)), values)
    return [values for values in (follow(part, written), follow(part, unrounded)) if values]


def _how_it_differs(given: Values, part: Part) -> tuple[str, str | None]:
    precision = part.precision
    if precision is None or part.options:
        return "", None
    wrong = [
        (i, a, b) for i, (a, b) in enumerate(zip(given, part.answer, strict=True), 1) if not precision.accepts(a, b)
    ]
    if all(precision.accepts(-a, b) for _i, a, b in wrong):
        return _("The size is right, but a sign is not."), "sign_flipped"
    # Cut off where it should be rounded, or rounded one digit too soon.
    if all(
        precision.round(b) != b and (abs(a - b) < 2 * precision.tolerance(b) or a == round(b, precision.places(b) - 1))
        for _i, a, b in wrong
    ):
        return _("That is close, but not rounded as asked. Keep more digits until the last step."), "rounding"
    if len(wrong) < len(given):
        places = listed(str(i) for i, _a, _b in wrong)
        return _("Some of the values are right. Look again at these places: {places}.").format(places=places), None
    return "", None
