"""Works out how late a student's work is, and what that costs.

Where a time or its zone is unknown, every reading of it is tried. The cost is known only if they all agree.
"""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone, tzinfo
from typing import NamedTuple

from dateutil import tz

from grader.classroom.overrides import WAIVED, Amount, amount_in
from grader.classroom.settings import ClassSettings
from grader.errors import InputError
from grader.language import _
from grader.storage import times

_DAY = timedelta(days=1)
_FARTHEST_ZONES = [timezone(timedelta(hours=hours)) for hours in (-12, 14)]


class Timing(NamedTuple):
    """All that is known of when one student handed in, and of when they had to."""

    time: datetime | None = None
    is_late: bool | None = None  # This is what the LMS says.
    extensions: Sequence[datetime | timedelta] = ()
    why_unknown: str = ""


class Lateness(NamedTuple):
    time: datetime | None = None
    is_late: bool | None = None
    least_cost: float = 0
    most_cost: float = 0
    floor: float = 0
    words: str = ""  # This tells the student how late the work is, and by which rule that costs points.
    doubt: str = ""  # This tells the instructor why the two costs differ.

    def deduction(self, score: float) -> float | None:
        room = max(score - self.floor, 0)
        least, most = min(self.least_cost, room), min(self.most_cost, room)
        return least if least == most else None


@dataclass(frozen=True)
class LateRule:
    due: datetime | None
    zone: tzinfo | None
    grace: timedelta
    floor: Amount
    penalty: Amount | None
    period: timedelta | None  # With none, the penalty is taken once.
    as_typed: str

    @staticmethod
    def of(settings: ClassSettings) -> LateRule:
        zone = times.zone_in(settings.timezone) if settings.timezone else None
        due = times.deadline_in(settings.due, zone) if settings.due else None
        grace = timedelta() if settings.grace in ("", "0") else times.duration_in(settings.grace)
        if grace is None:
            raise InputError(_("--grace needs a length of time, such as 15min or 2h."))
        floor = amount_in(settings.late_floor or "0")
        if floor is None or floor.number < 0 or (floor.is_percentage and floor.number > 100):
            raise InputError(_("--late-floor needs a share of the maximum, such as 50%, or a number of points."))
        penalty, period = _penalty_in(settings.late_penalty) if settings.late_penalty else (None, None)
        if penalty and not due:
            raise InputError(_("A late penalty needs --due. `--late-penalty none` takes the penalty back."))
        return LateRule(due, zone, grace, floor, penalty, period, settings.late_penalty)

    def assess(self, timing: Timing, maximum: float) -> Lateness:
        if WAIVED in timing.extensions:
            return Lateness(timing.time, is_late=False)
        if self.due is None:
            return Lateness(timing.time, timing.is_late)
        words = _("It was handed in late.")
        if timing.time:
            readings = [self._reading(self.due, timing.time, timing.extensions, *zone) for zone in self._zones()]
            fewest, delay, due = min(readings)
            most: float = max(readings)[0]
            if max(readings)[1] == delay:
                words = _("Late by {delay}: it was due at {due}.")
                words = words.format(delay=times.duration_words(delay), due=f"{due:%Y-%m-%d %H:%M %Z}".strip())
        else:  # Canvas tells only whether it was late.
            fewest = 1 if timing.is_late and not timing.extensions and not self.grace else 0
            most = 0 if timing.is_late is False else math.inf if self.period else 1
        is_late = timing.is_late if fewest == 0 < most else fewest > 0
        if not self.penalty or not (rate := self.penalty.of(maximum)):
            return Lateness(timing.time, is_late)
        words += " " + _("The penalty is {rule}.").format(rule=self.as_typed)
        floor = self.floor.of(maximum)
        return Lateness(timing.time, is_late, fewest * rate, most * rate, floor, words, self._doubt(timing))

    def _doubt(self, timing: Timing) -> str:
        if timing.time and not self.zone:
            message = _("Whether {time} is late, and how late, depends on the time zone. Give --timezone.")
            return message.format(time=timing.time)
        if timing.time:
            message = _("The clocks changed around {time}. Give it with its offset, under submitted in overrides.csv.")
            return message.format(time=timing.time.replace(tzinfo=None))
        advice = _("Give the time with --times, or under submitted in overrides.csv. Or put waived under extension.")
        return (timing.why_unknown or _("Its time is unknown.")) + f" {advice}"

    def _zones(self) -> list[tuple[tzinfo, int]]:
        """Gives each zone that a time without one could be in, with each pass of the hour that clocks repeat."""
        if self.zone:
            return [(self.zone, 0), (self.zone, 1)]
        # This machine's zone may decide who is shown as late, but never a mark: a container's is seldom the class's.
        return [(zone, 0) for zone in (_FARTHEST_ZONES if self.penalty else [tz.tzlocal()])]

    def _reading(
        self, due: datetime, time: datetime, extensions: Sequence[datetime | timedelta], zone: tzinfo, fold: int
    ) -> tuple[int, timedelta, datetime]:
        """Returns the number of started periods, the delay, and the student's own due time."""

        def placed(moment: datetime) -> datetime:
            if moment.tzinfo is None:
                return moment.replace(tzinfo=zone, fold=fold)
            return moment.astimezone(self.zone or moment.tzinfo)

        start, time = placed(due), placed(time)
        extended = (_after(start, one) if isinstance(one, timedelta) else placed(one) for one in extensions)
        own_due = max([start, *extended], key=datetime.timestamp)
        end = _after(own_due, self.grace)
        shown = own_due if self.zone or due.tzinfo else own_due.replace(tzinfo=None)
        if (overdue := _between(end, time)) <= timedelta():
            return 0, timedelta(), shown
        if self.period and not self.period % _DAY:
            # Within one zone this goes by the clock, so that each day ends at the due time's hour.
            overdue = time.astimezone(end.tzinfo) - end
        return max(math.ceil(overdue / self.period), 1) if self.period else 1, _between(own_due, time), shown


def _penalty_in(text: str) -> tuple[Amount | None, timedelta | None]:
    cost, slash, unit = (part.strip() for part in re.sub("per|／", "/", text).partition("/"))
    penalty = amount_in(cost.removeprefix("-"))
    period = times.duration_in(unit) or times.duration_in(f"1 {unit}")
    if penalty and penalty.number == 0:
        return None, None
    if penalty is None or not penalty.is_percentage or not 0 < penalty.number <= 100 or (slash and not period):
        raise InputError(_("--late-penalty needs a share of the maximum: 10%/day, 2%/hour, 5%/12h, or 20% just once."))
    return penalty, period


def _between(earlier: datetime, later: datetime) -> timedelta:
    return timedelta(seconds=later.timestamp() - earlier.timestamp())


def _after(time: datetime, length: timedelta) -> datetime:
    """Whole days go by the clock, and the rest by the time that really passes."""
    same_hour = time + timedelta(days=length.days) if length.days else time
    return (same_hour.astimezone(timezone.utc) + length % _DAY).astimezone(time.tzinfo)
