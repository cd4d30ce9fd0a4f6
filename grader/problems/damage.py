"""Spots numbers that a spreadsheet may have made of a right answer, so that a person looks at the student's paper."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import date, timedelta

from grader.authoring.problems.parts import Part, Values
from grader.language import _

_SCIENTIFIC = re.compile(r"-?\d(?:[.,](\d+))?E([-+]\d{2,3})", re.IGNORECASE)
# These dates also read as arithmetic: 01.05, 12.05., 02/01, 2026-03 and 3/2026. The reader refuses all other kinds.
_SHORT_DATE = re.compile(r"0[1-9][-/.]\d\d\.?|\d\d[-/]0[1-9]|\d\d\.0[1-9]\.|20\d\d[-/]\d\d?|\d\d?[-/]20\d\d")
_DAY_ZERO = date(1899, 12, 30)
_LARGEST_DATE_LIKE = 100  # What looks like a date, as 1/2, 3-4, 1.5 and 12.75 do, is a smaller number than this.


def suspect(typed: str, part: Part, creditable: Sequence[Values]) -> str | None:
    """Gives a question if the cell could have held one of the answers that earn the point."""
    text, wanted = typed.strip(), [value for values in creditable for value in values]
    if _has_lost_digits(text, wanted):
        return _(
            "A spreadsheet may have rounded this. Enter all the digits that the student wrote, or x = {typed} "
            "if that is what they wrote."
        ).format(typed=text)
    is_date = _SHORT_DATE.fullmatch(text) or _is_date_serial(text, part)
    if is_date and any(abs(value) < _LARGEST_DATE_LIKE for value in wanted):
        return _(
            "A spreadsheet may have made this date of an answer such as 1/2 or 1.5. Enter that as text, or x = {typed} "
            "if that is what the student wrote."
        ).format(typed=text)
    return None


def _has_lost_digits(text: str, wanted: Sequence[float]) -> bool:
    match = _SCIENTIFIC.fullmatch(text)
    if not match:
        return False
    shown, half_unit = float(text.replace(",", ".")), float(f"0.50001e{int(match[2]) - len(match[1] or '')}")
    return any(abs(shown - value) <= half_unit for value in wanted)


def _is_date_serial(text: str, part: Part) -> bool:
    """A spreadsheet counts days. It takes 1/2 for a day of this year, and 5.27 for the first of May in 2027."""
    match = re.fullmatch(r"(\d\d),?(\d{3})([.,]0+)?", text)
    if not match or part.slip((serial := float(match[1] + match[2]),)):
        return False
    day = _DAY_ZERO + timedelta(serial)
    return 2020 <= day.year <= date.today().year + 1 or (day.day == 1 and 1930 <= day.year < 2050)
