"""Marks the answers to one problem, naming slips and carrying errors forward."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from grader.authoring.problems.parts import LABELS, Part, Values
from grader.language import _, listed
from grader.problems import carrying, damage
from grader.problems.answers import read_answer
from grader.problems.arithmetic import Unreadable

Status = Literal["right", "carried", "wrong", "blank", "review"]
_NOTHING_CUT = re.compile(r"/|[.,]\d*0(?!\d)")
_PER_CENT = re.compile(r"%|％|per ?cent|百分", re.IGNORECASE)


@dataclass(frozen=True)
class MarkedAnswer:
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


def remarks() -> dict[str, str]:
    """Gives what is said of a wrong answer that is no known slip. The practice page says the same."""
    return {
        "no_work": _("This follows from your earlier answer, but that left no work to do here."),
        "too_short": _("That is rounded too short. The question asks for {rounding}."),
        "sign_flipped": _("The size is right, but a sign is not."),
        "rounding": _("That is close, but not rounded as asked. Keep more digits until the last step."),
        "partly": _("Some of the values are right. Look again at these places: {places}."),
    }


def mark_problem(parts: Sequence[Part], answers: Sequence[str]) -> list[MarkedAnswer]:
    """Marks as many parts as there are answers."""
    marks = [_read(typed, part) for typed, part in zip(answers, parts, strict=False)]
    for index, mark in enumerate(marks):
        if mark.status == "wrong":
            marks[index] = _reconsider(mark, parts[index], parts, marks)
    return marks


def may_want_percentage(part: Part) -> bool:
    """Where a question speaks of percentages, 12.5% passes for an answer of 12.5, as it always does for 0.125."""
    return not part.options and bool(_PER_CENT.search(part.prompt))


def _read(typed: str, part: Part) -> MarkedAnswer:
    """Marks an answer against the key alone."""
    if not typed.strip():
        return MarkedAnswer(typed, "blank")
    try:
        given = read_answer(typed, part)
    except Unreadable as question:
        return MarkedAnswer(typed, "review", str(question))
    if _PER_CENT.search(typed) and may_want_percentage(part):
        hundredfold = tuple(100 * value for value in given)
        given = hundredfold if part.matches(hundredfold, part.answer) else given
    return MarkedAnswer(typed, "right" if part.matches(given, part.answer) else "wrong", values=given)


def _reconsider(mark: MarkedAnswer, part: Part, parts: Sequence[Part], marks: Sequence[MarkedAnswer]) -> MarkedAnswer:
    """Marks an answer that differs from the key, in the light of the student's other answers."""
    typed, given, answers = mark.typed, mark.values or (), [other.values for other in marks]
    used = {label: marks[LABELS.index(label)].status for label in carrying.sources(part)}
    consequences = carrying.what_follows(part, parts, answers)
    follows = any(part.matches(given, values) for values in consequences)
    if follows and {"wrong", "carried"}.isdisjoint(used.values()):  # The student worked on with a rounded answer.
        return replace(mark, status="right")
    if follows and carrying.took_work(part, given, parts, answers):
        return replace(mark, status="carried")
    if unread := [label for label, status in used.items() if status == "review"]:
        message = _("This may follow from part ({label}), which has to be read first.")
        return MarkedAnswer(typed, "review", message.format(label=unread[0]))
    if question := damage.suspect(typed, part, [part.answer, *consequences]):
        return MarkedAnswer(typed, "review", question)
    if follows:
        return replace(mark, message=remarks()["no_work"])
    if any(_is_too_short(mark, values, part) for values in (part.answer, *consequences)):
        return replace(mark, message=remarks()["too_short"].format(rounding=part.rounding), slip="rounding")
    if slip := part.slip(given):
        return replace(mark, message=slip.message, slip=slip.id)
    message, name = _how_it_differs(given, part)
    return replace(mark, message=message, slip=name)


def _is_too_short(mark: MarkedAnswer, values: Values, part: Part) -> bool:
    """Tells whether these values were given with too few digits. A slip may give the same number by chance.

    Whoever writes a fraction, or the last zero of 5.40, has cut nothing off.
    """
    precision = part.precision
    if precision is None or precision.is_whole or part.options:
        return False
    if _NOTHING_CUT.search(unicodedata.normalize("NFKC", mark.typed)):
        return False

    def is_short(given: float, value: float) -> bool:
        is_near = abs(given - value) <= abs(value) / 10  # 1 for 0.67 is more likely another calculation.
        cuts = range(precision.digits if is_near else min(1, precision.digits))
        return given != 0 and any(_is_rounded_to(precision.places(value) - 1 - cut, given, value) for cut in cuts)

    return all(precision.accepts(a, b) or is_short(a, b) for a, b in zip(mark.values or (), values, strict=True))


def _is_rounded_to(places: int, given: float, value: float) -> bool:
    units = given * 10.0**places
    return abs(units - value * 10.0**places) <= 0.5 + 1e-9 and abs(units - round(units)) < 1e-6


def _how_it_differs(given: Values, part: Part) -> tuple[str, str | None]:
    precision = part.precision
    if precision is None or part.options:
        return "", None
    wrong = [
        (i, a, b) for i, (a, b) in enumerate(zip(given, part.answer, strict=True), 1) if not precision.accepts(a, b)
    ]
    if all(precision.accepts(-a, b) for _i, a, b in wrong):
        return remarks()["sign_flipped"], "sign_flipped"
    # Cut off where it should be rounded, or rounded one digit too soon.
    if all(
        precision.round(b) != b
        and (abs(a - b) < 2 * precision.tolerance(b) or _is_rounded_to(precision.places(b) - 1, a, b))
        for _i, a, b in wrong
    ):
        return remarks()["rounding"], "rounding"
    if len(wrong) < len(given):
        places = listed(str(i) for i, _a, _b in wrong)
        return remarks()["partly"].format(places=places), None
    return "", None
