"""Each part has one precision, which gives the rounding instruction, the printed answer and the tolerance."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal

from grader.language import _, ngettext

_AS_AT_SCHOOL = Context(prec=400, rounding=ROUND_HALF_UP)  # This has room for the digits of any float.


@functools.lru_cache(maxsize=2**15)
def clean(value: float) -> float:
    """Removes the noise of binary arithmetic, which makes 5.1 - 3.2 + 1 come out as 2.8999999999999995."""
    return float(f"{round(float(value), 12):.13g}") + 0.0


@dataclass(frozen=True)
class Precision:
    digits: int
    significant: bool = False
    margin: float | None = None  # This replaces the usual tolerance.

    @property
    def is_whole(self) -> bool:
        return self.digits == 0

    def places(self, value: float) -> int:
        """Tells how many decimal places that value is given to."""
        if self.significant and value:
            return self.digits - 1 - math.floor(math.log10(abs(value)))
        return self.digits

    def tolerance(self, value: float) -> float:
        """Allows half a unit of the last digit, so that the rounded answer passes, and any that is more exact."""
        return 0.5 * 10.0 ** -self.places(value) if self.margin is None else self.margin

    def accepts(self, given: float, value: float) -> bool:
        return abs(given - value) <= self.tolerance(value) * (1 + 1e-9)

    @functools.lru_cache(maxsize=2**15)  # noqa: B019 (a precision is a tiny constant)
    def text(self, value: float) -> str:
        unit = Decimal(1).scaleb(-self.places(value))
        rounded = Decimal(repr(clean(value))).quantize(unit, context=_AS_AT_SCHOOL) or Decimal(0).quantize(unit)
        return f"{rounded:e}" if self.significant and 0 < abs(value) < 1e-3 else f"{rounded:f}"

    def round(self, value: float) -> float:
        return float(self.text(value))

    def is_borderline(self, value: float) -> bool:
        """Tells whether working with a few digits fewer could round it the other way."""
        return abs(abs(value) * 10.0 ** self.places(value) % 1 - 0.5) < 0.08

    def instruction(self) -> str:
        if self.is_whole:
            return _("whole number")
        if self.significant:
            words = ngettext("{count} significant figure", "{count} significant figures", self.digits)
        else:
            words = ngettext("{count} decimal place", "{count} decimal places", self.digits)
        return words.format(count=self.digits)


WHOLE, TENTHS, HUNDREDTHS, THOUSANDTHS = map(Precision, range(4))
THREE_FIGURES = Precision(3, significant=True)


def enough_places(
    values: Sequence[float], work: Callable[[Sequence[float]], Sequence[float]], precision: Precision, start: int
) -> list[float]:
    """Rounds the values as far as it can while the next step, `work`, still comes out from them as it is printed."""
    wanted = [precision.text(value) for value in work(values)]
    for places in range(start, 12):
        short = [Precision(places).round(value) for value in values]
        if [precision.text(value) for value in work(short)] == wanted:
            return short
    return list(values)
