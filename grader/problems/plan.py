"""What a problem set should hold, from flags or from a TOML file."""

from __future__ import annotations

import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grader.catalog.selection import BUILT_IN
from grader.errors import InputError
from grader.language import _
from grader.problems.bank import ProblemBank, check_name
from grader.problems.formats import SET_FORMATS
from grader.problems.loading import load_bank
from grader.problems.model import DIFFICULTIES, Slot
from grader.storage import toml
from grader.storage.roster import MAX_STUDENTS, Student, read_roster

MAX_PROBLEMS, MAX_IN_ALL = 50, 20_000
_SETTINGS = {
    "title": str,
    "course": str,
    "seed": str | int,
    "roster": str,
    "encoding": str,
    "variants": int,
    "difficulty": str,
    "choices": bool,
    "formats": list,
    "problems": list,
}
_PROBLEM_SETTINGS = {"kind": str, "difficulty": str, "choices": bool, "count": int}
_CLASS_SETTINGS = {"roster", "variants", "students", "encoding"}  # A new roster or number of variants resets all.


@dataclass(frozen=True)
class Plan:
    bank: ProblemBank
    title: str
    seed: str
    students: list[Student]
    has_roster: bool
    slots: list[Slot]
    formats: list[str]
    settings: dict[str, Any]


def make_plan(file: Path | None, flags: Mapping[str, Any], earlier: Mapping[str, Any] | None = None) -> Plan:
    """Flags override the file, and the file overrides the settings of an earlier run. All use the same names."""
    settings = dict(earlier or {})
    present = settings.pop("present", [])
    for layer in (_read(file) if file else {}, {name: value for name, value in flags.items() if value is not None}):
        if "roster" in layer or "variants" in layer:
            settings = {name: value for name, value in settings.items() if name not in _CLASS_SETTINGS}
        settings |= layer
    bank = load_bank(settings.get("course"))
    slots = [slot for entry in settings.get("problems", ()) for slot in _slots(bank, entry, settings, file)]
    if not 1 <= len(slots) <= MAX_PROBLEMS:
        message = _("A paper needs from 1 to {limit} problems, as in --problems svm-table,knn-vote,concept.")
        raise InputError(message.format(limit=MAX_PROBLEMS))
    students = _students(settings)
    if len(students) * len(slots) > MAX_IN_ALL:
        raise InputError(_("That makes over {limit} problems in all. Split the class.").format(limit=MAX_IN_ALL))
    complaint = _("There is no format called “{name}”. Try: {choices}.")
    # A format that is in the folder is always written again, so that no file is left with the old papers.
    formats = [check_name(str(name), SET_FORMATS, complaint) for name in [*settings.get("formats", ()), *present]]
    return Plan(
        bank=bank,
        title=" ".join(settings.get("title", "").split()) or _("Problem set"),
        # It is random unless given, or any student could work out their own key with this same program.
        seed=str(settings.get("seed", secrets.token_hex(8))),
        students=students,
        has_roster="roster" in settings or "students" in settings,
        slots=slots,
        formats=list(dict.fromkeys(formats)) or ["html"],
        settings=settings,
    )


def _read(file: Path) -> dict[str, Any]:
    settings = toml.read(file)
    toml.check(settings, _SETTINGS, file)
    if "roster" in settings:
        settings["roster"] = file.parent / settings["roster"]
    if "course" in settings and settings["course"] not in BUILT_IN:
        settings["course"] = str((file.parent / settings["course"]).absolute())
    return settings


def _slots(bank: ProblemBank, entry: object, settings: Mapping[str, Any], file: Path | None) -> list[Slot]:
    own = entry if isinstance(entry, dict) else {"kind": entry}
    toml.check(own, _PROBLEM_SETTINGS, file)
    merged = {"kind": "", "difficulty": "medium", "choices": False, "count": 1, **settings, **own}
    if not 1 <= merged["count"] <= MAX_PROBLEMS:
        raise InputError(_("In {path}, count should be from 1 to {limit}.").format(path=file, limit=MAX_PROBLEMS))
    difficulty = check_name(merged["difficulty"], DIFFICULTIES, _("There is no difficulty “{name}”. Try: {choices}."))
    return [Slot(bank.check_kind(merged["kind"]), difficulty, merged["choices"])] * int(merged["count"])


def _students(settings: Mapping[str, Any]) -> list[Student]:
    if "roster" in settings and "variants" in settings:
        raise InputError(_("Give either a roster or a number of variants, not both."))
    if "roster" in settings:
        return read_roster(settings["roster"], settings.get("encoding"))
    if "students" in settings:
        return list(settings["students"])
    count = settings.get("variants", 1)
    if not 1 <= count <= MAX_STUDENTS:
        raise InputError(_("The number of variants should be from 1 to {limit}.").format(limit=MAX_STUDENTS))
    return [Student(f"v{number}", "") for number in range(1, count + 1)]
