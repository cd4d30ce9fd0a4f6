"""Reads times, zones and lengths of time, as people type them and as spreadsheets and LMSs write them."""

from __future__ import annotations

import re
import unicodedata
import zoneinfo
from dataclasses import replace
from datetime import datetime, timedelta, timezone, tzinfo

from dateutil import parser

from grader.errors import InputError
from grader.language import _
from grader.storage.spreadsheets import Sheet
from grader.text import did_you_mean

_UNITS = {
    "w|weeks?|周": timedelta(weeks=1),
    "d|days?|天": timedelta(days=1),
    "h|hrs?|hours?|小时": timedelta(hours=1),
    "m|mins?|minutes?|分钟": timedelta(minutes=1),
    "s|secs?|seconds?|秒": timedelta(seconds=1),
}
_LENGTH = re.compile(rf" *([0-9]{{1,4}}(?:[.,][0-9]+)?) *({'|'.join(_UNITS)})(?![a-z])")
_SLASHED = re.compile(r"^(\d\d?)[/-](\d\d?)[/-](\d{4})([\d\s:]*(?:[AP]M)?)$")
_REWRITES = (
    (r"(\d+) *年 *(\d+) *月 *(\d+) *日", r"\1-\2-\3 "),
    (r"\(?(星期|[周週])?[一二三四五六日天]\)?", " "),
    (r"上午 *([\d:]+)", r"\1 AM"),
    (r"下午 *([\d:]+)", r"\1 PM"),
    (r"(UTC|GMT) *(?=[-+])", ""),  # dateutil would take GMT+8 to be west of Greenwich.
)
_GERMAN_MONTHS = {"Januar": 1, "Februar": 2, "März": 3, "Mai": 5, "Juni": 6, "Juli": 7, "Oktober": 10, "Dezember": 12}
# What a text leaves out is taken from these, and so shows as a difference between two readings.
_START, _END = datetime(2000, 1, 1), datetime(2004, 3, 3, 23, 59, 59)


class _Words(parser.parserinfo):
    """Adds German, in which a Moodle worksheet may be."""

    def month(self, name: str) -> int | None:
        return _GERMAN_MONTHS.get(name) or super().month(name)

    def jump(self, name: str) -> bool:
        return name.endswith(("tag", "Mittwoch", "Uhr")) or super().jump(name)


_PARSER = parser.parser(_Words())


def zone_in(text: str) -> tzinfo:
    if offset := re.fullmatch(r"(?:UTC|GMT)?([-+])(0?[0-9]|1[0-4]):?([0-5][0-9])?", text, re.I):
        return timezone(int(offset[1] + "1") * timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0)))
    # A name such as EST is left out, since it would ignore daylight saving.
    if text == "UTC" or "/" in text:
        try:
            return zoneinfo.ZoneInfo(text)
        except (KeyError, ValueError, OSError):
            pass
    message = _("“{text}” is not a time zone, such as America/New_York, UTC or +08:00.").format(text=text)
    raise InputError(message + did_you_mean(text, (n for n in zoneinfo.available_timezones() if "/" in n), 0.6))


def duration_in(text: str) -> timedelta | None:
    """Reads `2 days`, `1d 12h` or `15min`."""
    text = unicodedata.normalize("NFKC", text).lower().removeprefix("+")
    if not text or _LENGTH.sub("", text).strip():
        return None
    lengths = [
        float(count.replace(",", ".")) * unit
        for count, name in _LENGTH.findall(text)
        for names, unit in _UNITS.items()
        if re.fullmatch(names, name)
    ]
    return sum(lengths, timedelta())


def duration_words(length: timedelta) -> str:
    counts = length.days, length.seconds // 3600, length.seconds // 60 % 60, length.seconds % 60
    units = _("{count} d"), _("{count} h"), _("{count} min"), _("{count} s")
    return " ".join(unit.format(count=count) for unit, count in zip(units, counts, strict=True) if count)


def time_in(text: str, zone: tzinfo | None = None) -> datetime:
    """Reads a date with a time of day, to the second. It has a zone only if the text names one."""
    time, has_clock = _only_reading(text, _readings(text, zone))
    if not has_clock:
        raise InputError(_("“{text}” has no time of day.").format(text=text))
    return time


def time_if_any(text: str) -> datetime | None:
    try:
        return time_in(text)
    except InputError:
        return None


def deadline_in(text: str, zone: tzinfo | None = None, after: datetime | None = None) -> datetime:
    """A date alone means the end of that day. A date such as 5/10/2026 may be told by its not being before `after`."""
    readings = _readings(text, zone)
    later = {reading for reading in readings if after and reading[0].date() >= after.date()}
    return _only_reading(text, later or readings)[0]


def with_years_first(sheet: Sheet) -> Sheet:
    """One date such as 14/10/2026 tells how a spreadsheet wrote all the others, such as 3/10/2026."""
    dates = [match for row in sheet.rows for cell in row.cells if (match := _SLASHED.fullmatch(cell))]
    day_places = {place for match in dates for place in (1, 2) if int(match[place]) > 12}
    if len(day_places) != 1:
        return sheet
    order = r"\3-\2-\1\4" if 1 in day_places else r"\3-\1-\2\4"
    rows = [row._replace(cells=[_SLASHED.sub(order, cell) for cell in row.cells]) for row in sheet.rows]
    return replace(sheet, rows=rows)


def _only_reading(text: str, readings: set[tuple[datetime, bool]]) -> tuple[datetime, bool]:
    if len(readings) > 1:
        message = _("“{text}” could have the day or the month first. Write it as 2026-10-02 23:59, or save as .xlsx.")
        raise InputError(message.format(text=text))
    return next(iter(readings))


def _readings(text: str, zone: tzinfo | None) -> set[tuple[datetime, bool]]:
    """Gives each time that the text could mean, and whether it has a time of day."""
    plain = unicodedata.normalize("NFKC", text).strip()
    for pattern, replacement in _REWRITES:
        plain = re.sub(pattern, replacement, plain)
    if named := re.search(r" ([A-Z][a-z]+/[\w/-]+)$", plain):  # nbgrader may write its zone so.
        return {(time.replace(tzinfo=zone_in(named[1])), True) for time, _c in _readings(plain[: named.start()], None)}
    short_start = re.match(r"\d\d?([-/.])\d", plain)
    orders = [False] if not short_start else [True] if short_start[1] == "." else [False, True]
    try:
        return {_parsed(plain[:200], zone, is_day_first) for is_day_first in orders}
    except (ValueError, ArithmeticError) as error:
        raise InputError(_("“{text}” is not a time such as 2026-10-02 23:59.").format(text=text)) from error


def _parsed(text: str, zone: tzinfo | None, is_day_first: bool) -> tuple[datetime, bool]:
    abbreviations = []

    def named_zone(name: str | None, offset: int | None) -> tzinfo | None:
        if name and offset is None:
            abbreviations.append(name)
        return None if offset is None else timezone(timedelta(seconds=offset))

    start, end = (_PARSER.parse(text, fill, tzinfos=named_zone, dayfirst=is_day_first) for fill in (_START, _END))
    if start.date() != end.date() or not 1971 <= start.year < 2200:
        raise ValueError(text)
    has_clock = start.hour == end.hour
    time = start.replace(microsecond=0) if has_clock else end
    if not abbreviations:
        return time, has_clock
    for fold in (0, 1):  # CST and IST each stand for several zones, so an abbreviation is only checked.
        if (placed := time.replace(tzinfo=zone, fold=fold)).tzname() == abbreviations[0]:
            return placed, has_clock
    raise InputError(_("Say with --timezone which zone {name} stands for.").format(name=abbreviations[0]))
