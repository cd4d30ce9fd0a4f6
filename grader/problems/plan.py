"""Works out what a problem set should hold, from flags, from a TOML file, and from the set that is in its folder."""

from __future__ import annotations

import os
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grader.catalog.selection import BUILT_IN
from grader.errors import InputError
from grader.language import _, use_language
from grader.problems import record, version_1
from grader.problems.bank import ProblemBank, check_name
from grader.problems.formats import FORMATS, SET_FORMATS
from grader.problems.loading import load_bank
from grader.problems.model import DIFFICULTIES, ProblemSet, Slot
from grader.storage import outputs, toml
from grader.storage.disk import relative_path
from grader.storage.roster import Student, read_students

MAX_PAPERS, MAX_PROBLEMS, MAX_IN_ALL = 2000, 50, 20_000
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
    folder: Path
    earlier: ProblemSet | None  # This is the set that the folder holds now.
    bank: ProblemBank
    title: str
    seed: str
    students: list[Student]
    has_roster: bool
    slots: list[Slot]
    formats: list[str]
    settings: dict[str, Any]  # The record keeps these for the next run.


def make_plan(file: Path | None, flags: Mapping[str, Any], folder: Path, language: str | None = None) -> Plan:
    """Flags override the file, and the file overrides the settings of an earlier run. All use the same names."""
    earlier = _earlier_set(folder, language)
    settings = _remembered(earlier, folder) if earlier else {}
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
    formats = [
        check_name(str(name), SET_FORMATS, _("There is no format called “{name}”."))
        for name in settings.get("formats", ())
    ]
    if earlier:  # A format that is in the folder is always written again, so that no file is left with the old papers.
        formats += _formats_in(folder)
    formats = list(dict.fromkeys(formats)) or ["html"]
    return Plan(
        folder=folder,
        earlier=earlier,
        bank=bank,
        title=" ".join(settings.get("title", "").split()) or _("Problem set"),
        # It is random unless given, or any student could work out their own key with this same program.
        seed=str(settings.get("seed", secrets.token_hex(8))),
        students=students,
        has_roster="roster" in settings or "students" in settings,
        slots=slots,
        formats=formats,
        settings=_to_remember(settings, folder) | {"formats": formats},
    )


def _earlier_set(folder: Path, language: str | None) -> ProblemSet | None:
    """Loads the folder's set, and goes on in its language unless another is given."""
    if not (folder / record.NAME).exists():
        return None
    earlier = record.load(folder / record.NAME)
    use_language(language or earlier.language)
    return earlier if earlier.slots else version_1.completed(earlier)


def _read(file: Path) -> dict[str, Any]:
    settings = toml.read(file)
    toml.check(settings, _SETTINGS, file)
    return settings | {
        name: os.path.abspath(file.parent.resolve() / path) for name, path in _paths_in(settings).items()
    }


def _remembered(earlier: ProblemSet, folder: Path) -> dict[str, Any]:
    """Gives the settings that a rerun starts from. The record's students stand in for a roster that is gone."""
    settings = dict(earlier.settings, seed=earlier.seed)
    settings |= {name: str((folder / path).resolve()) for name, path in _paths_in(settings).items()}
    if earlier.has_roster and not os.path.isfile(settings.get("roster", "")):
        settings.pop("roster", None)
        settings["students"] = [Student(paper.id, paper.name) for paper in earlier.papers]
    return settings


def _to_remember(settings: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """Paths are stored relative to the set's folder, so that the two can move together."""
    kept = {name: value for name, value in settings.items() if name not in ("seed", "students")}
    kept |= {name: relative_path(Path(path).resolve(), folder.resolve()) for name, path in _paths_in(kept).items()}
    if "course" in _paths_in(settings):
        kept["course"] = os.path.join(os.curdir, kept["course"])  # A bare name could be a built-in course's.
    return kept


def _paths_in(settings: Mapping[str, Any]) -> dict[str, str]:
    names = ["roster"] if settings.get("course") in BUILT_IN else ["roster", "course"]
    return {name: settings[name] for name in names if name in settings}


def _formats_in(folder: Path) -> list[str]:
    """The ledger tells our papers.pdf from one that the instructor compiled. Without it, the names have to do."""
    names = outputs.Folder(folder, "problemset").own_names() or os.listdir(folder)
    return [name for name, format in FORMATS.items() if any(file in names for file in format.files)]


def _slots(bank: ProblemBank, entry: object, settings: Mapping[str, Any], file: Path | None) -> list[Slot]:
    own = entry if isinstance(entry, dict) else {"kind": entry}
    toml.check(own, _PROBLEM_SETTINGS, file)
    merged = {"kind": "", "difficulty": "medium", "choices": False, "count": 1, **settings, **own}
    if not 1 <= merged["count"] <= MAX_PROBLEMS:
        raise InputError(_("In {path}, count should be from 1 to {limit}.").format(path=file, limit=MAX_PROBLEMS))
    difficulty = check_name(merged["difficulty"], DIFFICULTIES, _("There is no difficulty “{name}”."))
    return [Slot(bank.check_kind(merged["kind"]), difficulty, merged["choices"])] * int(merged["count"])


def _students(settings: Mapping[str, Any]) -> list[Student]:
    if "roster" in settings and "variants" in settings:
        raise InputError(_("Give either a roster or a number of variants, not both."))
    if "roster" in settings:
        students = read_students(Path(settings["roster"]), settings.get("encoding"))
        if len(students) > MAX_PAPERS:
            message = _("{path} has more than {limit} students.")
            raise InputError(message.format(path=Path(settings["roster"]), limit=MAX_PAPERS))
        return students
    if "students" in settings:
        return list(settings["students"])
    count = settings.get("variants", 1)
    if not 1 <= count <= MAX_PAPERS:
        raise InputError(_("The number of variants should be from 1 to {limit}.").format(limit=MAX_PAPERS))
    return [Student(f"v{number}", "") for number in range(1, count + 1)]
