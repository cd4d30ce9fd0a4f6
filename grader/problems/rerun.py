"""What a rerun takes from the set that is in its folder: the settings, and the papers that may have been printed."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.errors import InputError
from grader.language import _, current_language
from grader.problems import concepts, record
from grader.problems.catalogue import DIFFICULTIES, KINDS, choice_form, work
from grader.problems.formats import files
from grader.problems.model import Paper, Problem, ProblemSet
from grader.problems.papers import Slot, apart_from, candidates, draw_paper, draw_practice
from grader.problems.plan import FORMATS, Plan, slots_of
from grader.storage import outputs
from grader.storage.roster import Student, identity

_PAPERS_TO_CHECK = 8


def to_remember(plan: Plan, folder: Path) -> dict[str, Any]:
    """The roster's path is stored relative to the folder, so that the two can move together."""
    settings = {name: value for name, value in plan.settings.items() if name not in ("seed", "students", "roster")}
    if "roster" in plan.settings:
        roster = Path(plan.settings["roster"]).resolve()
        is_same_drive = roster.anchor == folder.resolve().anchor
        settings["roster"] = os.path.relpath(roster, folder.resolve()) if is_same_drive else str(roster)
    return settings | {"formats": plan.formats}


def remembered(earlier: ProblemSet, folder: Path) -> dict[str, Any]:
    """Gives the settings that a rerun starts from. The record's students stand in for a roster that is gone."""
    settings = dict(_settings_of(earlier), seed=earlier.seed)
    roster = (folder / settings.pop("roster", "")).resolve()
    if roster.is_file():
        settings["roster"] = roster
    elif earlier.has_roster:
        settings["students"] = [Student(paper.id, paper.name) for paper in earlier.papers]
    return settings | {"present": _formats_in(folder)}


def _formats_in(folder: Path) -> list[str]:
    """The ledger tells our papers.pdf from one that the instructor compiled. Without it, the names have to do."""
    names = outputs.Folder(folder, "problemset").own_names() or os.listdir(folder)
    return [name for name in FORMATS if any(file in names for file in files.names(name))]


def printed_papers(earlier: ProblemSet, plan: Plan) -> dict[str, Paper]:
    """Gives the recorded papers by student, if the plan asks for the same exam. They are never drawn again."""
    before, after = (list(map(_in_effect, slots)) for slots in (slots_of(_settings_of(earlier)), plan.slots))
    if (earlier.seed, earlier.language, before) != (plan.seed, current_language(), after):
        return {}
    return {identity(paper.id): paper for paper in earlier.papers}


def _in_effect(slot: Slot) -> Slot:
    return slot._replace(choices=slot.choices and bool(choice_form(slot.kind, slot.difficulty)))


def practice_problems(earlier: ProblemSet) -> Sequence[Problem]:
    """Gives what the earlier practice page held. Version 1 drew it as one more paper."""
    slots = slots_of(_settings_of(earlier))
    if not earlier.settings:
        return draw_paper(Student("", ""), earlier.seed, slots, []).problems
    return apart_from(draw_practice(earlier.seed, slots), earlier.problems)


def reissue(paper: Paper, student: Student) -> Paper:
    """Puts back the topics and the pictures of the solutions, which the record leaves out."""
    return replace(paper, id=student.id, name=student.name, problems=list(map(_restored, paper.problems)))


def _restored(problem: Problem) -> Problem:
    if problem.kind not in KINDS:
        return replace(problem, topic=_topic_of(problem))
    fresh = work(problem.kind, problem.given)
    parts = [replace(part, figure=new.figure) for part, new in zip(problem.parts, fresh.parts, strict=True)]
    return replace(problem, topic=fresh.topic, parts=parts)


def _topic_of(concept: Problem) -> str:
    return next((q.topic for q in concepts.questions() if q.id == concept.given.get("question")), "")


def _settings_of(earlier: ProblemSet) -> Mapping[str, Any]:
    """Version 1 stored no settings, so for such a record this finds those that draw its papers."""
    if earlier.settings:
        return earlier.settings
    slots = [_slot_of_version_1(earlier, index) for index in range(len(earlier.papers[0].problems))]
    difficulties = {slot.difficulty for slot in slots}
    shared = {
        "difficulty": difficulties.pop() if len(difficulties) == 1 else "medium",
        "choices": {slot.choices for slot in slots if choice_form(slot.kind, slot.difficulty)} == {True},
    }
    problems = [{name: value for name, value in slot._asdict().items() if value != shared.get(name)} for slot in slots]
    variants = {} if earlier.has_roster else {"variants": len(earlier.papers)}
    return {"title": earlier.title, "problems": problems, **shared, **variants}


def _slot_of_version_1(earlier: ProblemSet, index: int) -> Slot:
    problems = [paper.problems[index] for paper in earlier.papers]
    kind = problems[0].kind
    names = [kind] if kind in KINDS else ["concept", f"concept:{_topic_of(problems[0])}"]
    choices = any(part.options and part.precision for problem in problems for part in problem.parts)
    for slot in (Slot(name, difficulty, False) for name in names for difficulty in DIFFICULTIES):
        if _draws(slot, index, earlier.papers[:_PAPERS_TO_CHECK], earlier.seed):
            return slot._replace(choices=choices)
    message = _("The settings of problem {number} cannot be worked out from {name}. Choose another --output.")
    raise InputError(message.format(number=index + 1, name=record.NAME))


def _draws(slot: Slot, index: int, papers: Sequence[Paper], seed: str) -> bool:
    def numbers(problem: Problem | None) -> object:
        return problem and (problem.given, [part.answer for part in problem.parts])

    return all(
        numbers(next(candidates(paper.id, seed, slot, paper.problems[:index]), None)) == numbers(paper.problems[index])
        for paper in papers
    )
