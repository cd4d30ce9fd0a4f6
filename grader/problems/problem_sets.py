"""Sets a paper for each student, and writes the set into a folder."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from grader.errors import InputError
from grader.language import _, current_language, first_few
from grader.problems import formats, record, responses
from grader.problems.model import Paper, ProblemSet, Slot
from grader.problems.papers import apart_from, draw_paper, draw_practice
from grader.problems.plan import Plan
from grader.reports import meter
from grader.storage import outputs
from grader.storage.roster import identity


def write_set(plan: Plan, force: bool) -> tuple[list[str], list[str]]:
    """Returns the names of the files, and notes for the instructor."""
    for name in plan.formats:
        formats.check(name)
    folder = outputs.Folder(plan.folder, "problemset", outputs.if_edited(force))
    exam = _draw_set(plan)
    if plan.earlier and not force:
        _check_none_is_lost(plan.earlier.papers, exam.papers, plan.folder)
    sheet = "responses-blank.csv" if folder.holds_work(responses.NAME) else responses.NAME
    documents = {record.NAME: record.dump(exam), sheet: responses.blank_sheet(exam.papers)}
    for name in plan.formats:
        documents |= formats.of_set(name, exam)
    notes = list(_notes(plan, exam, documents))
    folder.write(documents, tidy=True)
    return list(documents), notes


def _draw_set(plan: Plan) -> ProblemSet:
    bank, printed, papers = plan.bank, _printed_papers(plan), []
    practice = draw_practice(bank, plan.seed, plan.slots)
    seen = [*practice, *(p for slot in set(plan.slots) for p in bank.handed_out(slot.kind, slot.difficulty))]
    for student in meter.track(plan.students, _("Setting papers")):
        if kept := printed.get(identity(student.id)):
            papers.append(replace(kept, id=student.id, name=student.name))
        else:
            papers.append(draw_paper(bank, student, plan.seed, plan.slots, seen))
    for draws in zip(*(paper.problems for paper in papers), strict=True):
        bank.check_same_parts(draws)
    # The papers of a version 1 record were drawn without regard to the practice page.
    unshared = Paper("", "", "", apart_from(practice, [problem for paper in papers for problem in paper.problems]))
    return ProblemSet(
        plan.title, plan.seed, plan.has_roster, papers, unshared, current_language(), plan.settings, plan.slots
    )


def _printed_papers(plan: Plan) -> dict[str, Paper]:
    """Gives the recorded papers by student, if the plan asks for the same exam. They are never drawn again."""

    def in_effect(slots: Sequence[Slot]) -> list[Slot]:
        return [
            slot._replace(choices=slot.choices and bool(plan.bank.choice_form(slot.kind, slot.difficulty)))
            for slot in slots
        ]

    earlier, wanted = plan.earlier, (plan.seed, current_language(), in_effect(plan.slots))
    if earlier and (earlier.seed, earlier.language, in_effect(earlier.slots)) == wanted:
        return {identity(paper.id): paper for paper in earlier.papers}
    return {}


def _check_none_is_lost(before: Sequence[Paper], after: Sequence[Paper], path: Path) -> None:
    codes = {paper.code for paper in after}
    if lost := [paper.id for paper in before if paper.code not in codes]:
        message = _(
            "{path} holds papers that this would change or drop ({ids}), and they could no longer be marked. "
            "Choose another --output, or add --force."
        )
        raise InputError(message.format(path=path, ids=first_few(lost, 5)))


def _notes(plan: Plan, exam: ProblemSet, documents: dict[str, bytes]) -> Iterator[str]:
    papers = exam.papers
    if responses.NAME not in documents:
        message = _("{old} has been changed, so it is kept. The new blank sheet is {new}.")
        yield message.format(old=responses.NAME, new="responses-blank.csv")
    if alike := len(papers) - len({repr([problem.given for problem in paper.problems]) for paper in papers}):
        yield _("Papers that repeat another's problems: {count}. Add a problem to each.").format(count=alike)
    for name in plan.formats:
        yield from formats.notes_on(name, exam, documents)
    published = plan.earlier.practice.problems if plan.earlier and (plan.folder / "practice.html").exists() else []
    if len(apart_from(published, exam.problems)) < len(published):
        yield _("The earlier practice.html held questions that are on papers. Withdraw any copy of it.")
