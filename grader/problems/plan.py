"""What a problem set should hold, from flags or from a TOML file."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from grader import toml
from grader.errors import InputError
from grader.language import _
from grader.problems.catalogue import DIFFICULTIES, check_kind, check_name
from grader.sheets.roster import MAX_STUDENTS, Student, read_roster

FORMATS = ("html", "pdf", "markdown", "latex", "json", "practice", "moodle", "canvas")
MAX_PROBLEMS, MAX_IN_ALL = 50, 20_000
_SETTINGS = {
    "title": str,
    "seed": str | int,
    "roster": str,
    "variants": int,
    "difficulty": str,
    "choices": bool,
    "formats": list,
    "problems": list,
}
_PROBLEM_SETTINGS = {"kind": str, "difficulty": str, "choices": bool, "count": int}


class Slot(NamedTuple):
    kind: str
    difficulty: str
    choices: bool


@dataclass(frozen=True)
class Plan:
    title: str
    seed: str | None
    students: list[Student]
    has_roster: bool
    slots: list[Slot]
    formats: list[str]


def make_plan(file: Path | None, flags: Mapping[str, Any]) -> Plan:
    """Flags have the same names as the file's settings, and override them."""
    given = {name: value for name, value in flags.items() if value is not None}
    settings = _read(file) if file else {}
    if "roster" in given or "variants" in given:
        settings = {name: value for name, value in settings.items() if name not in ("roster", "variants")}
    settings |= given
    slots = [slot for entry in settings.get("problems", ()) for slot in _slots(entry, settings, file)]
    if not 1 <= len(slots) <= MAX_PROBLEMS:
        message = _("A paper needs from 1 to {limit} problems, as in --problems svm-table,knn-vote,concept.")
        raise InputError(message.format(limit=MAX_PROBLEMS))
    students = _students(settings)
    if len(students) * len(slots) > MAX_IN_ALL:
        raise InputError(_("That makes over {limit} problems in all. Split the class.").format(limit=MAX_IN_ALL))
    complaint = _("There is no format called “{name}”. Try: {choices}.")
    formats = [check_name(str(name), FORMATS, complaint) for name in settings.get("formats") or ["html"]]
    seed = str(settings["seed"]) if "seed" in settings else None
    title = " ".join(settings.get("title", "").split()) or _("Problem set")
    return Plan(title, seed, students, "roster" in settings, slots, list(dict.fromkeys(formats)))


def _read(file: Path) -> dict[str, Any]:
    settings = toml.read(file)
    toml.check(settings, _SETTINGS, file)
    if "roster" in settings:
        settings["roster"] = file.parent / settings["roster"]
    return settings


def _slots(entry: object, settings: Mapping[str, Any], file: Path | None) -> list[Slot]:
    own = entry if isinstance(entry, dict) else {"kind": entry}
    toml.check(own, _PROBLEM_SETTINGS, file)
    merged = {"kind": "", "difficulty": "medium", "choices": False, "count": 1, **settings, **own}
    if not 1 <= merged["count"] <= MAX_PROBLEMS:
        raise InputError(_("In {path}, count should be from 1 to {limit}.").format(path=file, limit=MAX_PROBLEMS))
    difficulty = check_name(merged["difficulty"], DIFFICULTIES, _("There is no difficulty “{name}”. Try: {choices}."))
    return [Slot(check_kind(merged["kind"]), difficulty, merged["choices"])] * int(merged["count"])


def _students(settings: Mapping[str, Any]) -> list[Student]:
    if "roster" in settings and "variants" in settings:
        raise InputError(_("Give either a roster or a number of variants, not both."))
    if "roster" in settings:
        return read_roster(settings["roster"])
    count = settings.get("variants", 1)
    if not 1 <= count <= MAX_STUDENTS:
        raise InputError(_("The number of variants should be from 1 to {limit}.").format(limit=MAX_STUDENTS))
    return [Student(f"v{number}", "") for number in range(1, count + 1)]
