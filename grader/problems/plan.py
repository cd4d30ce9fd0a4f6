"""Works out what a problem set should hold, from flags, from a TOML file, and from the set that is in its folder."""

from __future__ import annotations

import os
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grader.catalog.selection import BUILT_IN
from grader.errors import InputError
from grader.language import _, labelled, use_language
from grader.problems import entries, own_questions, picture_files, record, version_1
from grader.problems.bank import ProblemBank, check_name
from grader.problems.formats import FORMATS, SET_FORMATS
from grader.problems.loading import load_bank
from grader.problems.model import ProblemSet, Slot
from grader.storage import outputs, toml
from grader.storage.disk import relative_path
from grader.storage.roster import Student, read_students

MAX_PAPERS, MAX_IN_ALL = 2000, 20_000
_SETTINGS = {
    "title": str,
    "instructions": str,
    "course": str,
    "seed": str | int,
    "roster": str,
    "encoding": str,
    "variants": int,
    "difficulty": str,
    "choices": bool,
    "formats": list,
    "problems": list,
    "exclude": list,
}
# Where a file has one of these settings, the folder forgets those beside it. Deleting their lines thus has its effect.
_REPLACED_BY_FILE = {
    "roster": {"variants"},
    "variants": {"roster", "students", "encoding"},
    "problems": {"instructions", "exclude"},
}


@dataclass(frozen=True)
class Plan:
    folder: Path
    earlier: ProblemSet | None  # This is the set that the folder holds now.
    bank: ProblemBank
    title: str
    seed: str
    students: list[Student]  # There are none without a roster.
    version_count: int  # It is 0 if each student has a paper of their own.
    slots: list[Slot]
    excluded: list[str]
    instructions: str
    pictures: dict[str, bytes]
    formats: list[str]
    settings: dict[str, Any]  # The record keeps these for the next run.


def make_plan(file: Path | None, flags: Mapping[str, Any], folder: Path, language: str | None = None) -> Plan:
    """Flags override the file, and the file overrides the settings of an earlier run. All use the same names."""
    earlier = _earlier_set(folder, language)
    settings = _remembered(earlier, folder) if earlier else {}
    from_file, pictures = _read(file) if file else ({}, {})
    pictures |= earlier.pictures if earlier else {}
    forgotten = {name for given in from_file for name in _REPLACED_BY_FILE.get(given, ())}
    for layer in (from_file, {name: value for name, value in flags.items() if value is not None}):
        forgotten |= {"students", "encoding"} if "roster" in layer else set()
        settings = {name: value for name, value in settings.items() if name not in forgotten} | layer
        forgotten = set()
    bank = load_bank(settings.get("course"))
    excluded = [bank.check_question(str(name)) for name in settings.get("exclude", ())]
    slots = entries.slots(bank, settings, excluded, file)
    students = _students(settings)
    version_count = settings.get("variants", 0 if students else 1)
    if "variants" in settings and not 1 <= version_count <= MAX_PAPERS:
        raise InputError(_("The number of variants should be from 1 to {limit}.").format(limit=MAX_PAPERS))
    if max(len(students), version_count) * len(slots) > MAX_IN_ALL:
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
        version_count=version_count,
        slots=slots,
        excluded=excluded,
        instructions=settings.get("instructions", ""),
        pictures={name: pictures[name] for name in re.findall(picture_files.NAME, repr(settings)) if name in pictures},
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


def _read(file: Path) -> tuple[dict[str, Any], dict[str, bytes]]:
    """Returns the settings, and the pictures that their Markdown shows."""
    settings, pictures = toml.read(file), picture_files.PictureFiles(file.parent)
    toml.check(settings, _SETTINGS, file)
    settings |= {name: os.path.abspath(file.parent.resolve() / path) for name, path in _paths_in(settings).items()}
    if "problems" in settings:
        settings["problems"] = entries.with_prepared_texts(settings["problems"], pictures, file)
    if "instructions" in settings:
        try:
            settings["instructions"] = own_questions.prepared(settings["instructions"], pictures)
        except InputError as error:
            raise InputError(labelled("instructions", str(error))) from error
    return settings, pictures.by_name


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
    tops = {name.partition("/")[0] for name in names}
    return [name for name, format in FORMATS.items() if not tops.isdisjoint(format.files)]


def _students(settings: Mapping[str, Any]) -> list[Student]:
    if "roster" not in settings:
        return list(settings.get("students", ()))
    students = read_students(Path(settings["roster"]), settings.get("encoding"))
    if len(students) > MAX_PAPERS:
        message = _("{path} has more than {limit} students.")
        raise InputError(message.format(path=Path(settings["roster"]), limit=MAX_PAPERS))
    return students
