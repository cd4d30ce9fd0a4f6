"""Sets a paper for each student, and writes the set into a folder."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from grader.errors import InputError
from grader.language import _, current_language, listed
from grader.problems import formats, record, rerun, responses
from grader.problems.model import Paper, ProblemSet
from grader.problems.papers import apart_from, draw_paper, draw_practice
from grader.problems.plan import Plan
from grader.storage import outputs
from grader.storage.roster import identity


def steps_of(plan: Plan) -> int:
    chosen = [formats.FORMATS[name] for name in plan.formats]
    return len(plan.students) * (1 + sum(len(format.files) for format in chosen if not format.shows_practice))


def write_set(plan: Plan, path: Path, force: bool, advance: Callable[[], None]) -> tuple[list[str], list[str]]:
    """Returns the names of the files, and notes for the instructor."""

    def track(papers: Sequence[Paper]) -> Iterator[Paper]:
        for paper in papers:
            yield paper
            advance()

    for name in plan.formats:
        formats.check(name)
    folder = outputs.Folder(path, "problemset", outputs.if_edited(force))
    earlier = record.in_folder(path)
    printed = rerun.printed_papers(earlier, plan) if earlier else {}
    bank, papers = plan.bank, []
    practice = draw_practice(bank, plan.seed, plan.slots)
    seen = [*practice, *(p for slot in set(plan.slots) for p in bank.handed_out(slot.kind, slot.difficulty))]
    for student in plan.students:
        if kept := printed.get(identity(student.id)):
            papers.append(replace(kept, id=student.id, name=student.name))
        else:
            papers.append(draw_paper(bank, student, plan.seed, plan.slots, seen))
        advance()
    for draws in zip(*(paper.problems for paper in papers), strict=True):
        bank.check_same_parts(draws)
    if earlier and not force:
        _check_none_is_lost(earlier.papers, papers, path)
    # The papers of a version 1 record were drawn without regard to the practice page.
    unshared = Paper("", "", "", apart_from(practice, [problem for paper in papers for problem in paper.problems]))
    settings = rerun.to_remember(plan, path)
    exam = ProblemSet(
        plan.title, plan.seed, plan.has_roster, papers, unshared, current_language(), settings, plan.slots
    )

    sheet = "responses-blank.csv" if folder.holds_work(responses.NAME) else responses.NAME
    documents = {record.NAME: record.dump(exam), sheet: responses.blank_sheet(papers)}
    for name in plan.formats:
        documents |= formats.of_set(name, exam, track)
    notes = list(_notes(plan, exam, documents))
    published = rerun.practice_problems(earlier) if earlier and (path / "practice.html").exists() else []
    if len(apart_from(published, exam.problems)) < len(published):
        notes.append(_("The earlier practice.html held questions that are on papers. Withdraw any copy of it."))
    folder.write(documents, tidy=True)
    return list(documents), notes


def _check_none_is_lost(before: Sequence[Paper], after: Sequence[Paper], path: Path) -> None:
    codes = {paper.code for paper in after}
    if lost := [paper.id for paper in before if paper.code not in codes]:
        message = _(
            "{path} holds papers that this would change or drop ({ids}), and they could no longer be marked. "
            "Choose another --output, or add --force."
        )
        raise InputError(message.format(path=path, ids=listed([*lost[:5], "…"] if len(lost) > 5 else lost)))


def _notes(plan: Plan, exam: ProblemSet, documents: dict[str, bytes]) -> Iterator[str]:
    papers = exam.papers
    if responses.NAME not in documents:
        message = _("{old} has been changed, so it is kept. The new blank sheet is {new}.")
        yield message.format(old=responses.NAME, new="responses-blank.csv")
    if alike := len(papers) - len({repr([problem.given for problem in paper.problems]) for paper in papers}):
        yield _("Papers that repeat another's problems: {count}. Add a problem to each.").format(count=alike)
    for name in plan.formats:
        yield from formats.notes_on(name, exam, documents)
