"""What a rerun takes from the set that is in its folder: the settings, and the papers that may have been printed."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from grader.catalog.selection import BUILT_IN
from grader.language import current_language
from grader.problems import version_1
from grader.problems.formats import FORMATS
from grader.problems.model import Paper, Problem, ProblemSet, Slot
from grader.problems.plan import Plan
from grader.storage import outputs
from grader.storage.disk import relative_path
from grader.storage.roster import Student, identity


def to_remember(plan: Plan, folder: Path) -> dict[str, Any]:
    settings = {name: value for name, value in plan.settings.items() if name not in ("seed", "students")}
    if "roster" in settings:
        settings["roster"] = _seen_from(folder, settings["roster"])
    if "course" in settings and settings["course"] not in BUILT_IN:
        settings["course"] = os.path.join(os.curdir, _seen_from(folder, settings["course"]))  # It is never a bare name.
    return settings | {"formats": plan.formats}


def _seen_from(folder: Path, file: str | Path) -> str:
    """Paths are stored relative to the set's folder, so that the two can move together."""
    return relative_path(Path(file).resolve(), folder.resolve())


def remembered(earlier: ProblemSet, folder: Path) -> dict[str, Any]:
    """Gives the settings that a rerun starts from. The record's students stand in for a roster that is gone."""
    settings = dict(earlier.settings or version_1.settings(earlier), seed=earlier.seed)
    if "course" in settings and settings["course"] not in BUILT_IN:
        settings["course"] = str((folder / settings["course"]).resolve())
    roster = (folder / settings.pop("roster", "")).resolve()
    if roster.is_file():
        settings["roster"] = roster
    elif earlier.has_roster:
        settings["students"] = [Student(paper.id, paper.name) for paper in earlier.papers]
    return settings | {"present": _formats_in(folder)}


def _formats_in(folder: Path) -> list[str]:
    """The ledger tells our papers.pdf from one that the instructor compiled. Without it, the names have to do."""
    names = outputs.Folder(folder, "problemset").own_names() or os.listdir(folder)
    return [name for name, format in FORMATS.items() if any(file in names for file in format.files)]


def printed_papers(earlier: ProblemSet, plan: Plan) -> dict[str, Paper]:
    """Gives the recorded papers by student, if the plan asks for the same exam. They are never drawn again."""

    def in_effect(slot: Slot) -> Slot:
        return slot._replace(choices=slot.choices and bool(plan.bank.choice_form(slot.kind, slot.difficulty)))

    before, after = (list(map(in_effect, slots)) for slots in (earlier.slots or version_1.slots(earlier), plan.slots))
    if (earlier.seed, earlier.language, before) != (plan.seed, current_language(), after):
        return {}
    return {identity(paper.id): paper for paper in (earlier.papers if earlier.slots else version_1.papers(earlier))}


def practice_problems(earlier: ProblemSet) -> Sequence[Problem]:
    """Gives what the earlier practice page held."""
    return earlier.practice.problems if earlier.slots else version_1.practice(earlier)
