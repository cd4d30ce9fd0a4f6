"""Sets a paper for each student, and writes the set into a folder."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from grader.errors import InputError
from grader.language import _, current_language, listed
from grader.problems import record, rerun, responses
from grader.problems.formats import files, pdf
from grader.problems.model import Paper, ProblemSet
from grader.problems.papers import apart_from, draw_paper, draw_practice
from grader.problems.plan import Plan
from grader.storage import outputs
from grader.storage.roster import identity

_BEYOND_TEX = re.compile("[\u0530-\u1dff\ua000-\ud7ff]")  # as Hebrew, Arabic, Indian scripts, Thai and Korean


def steps_of(plan: Plan) -> int:
    return len(plan.students) * (1 + sum(len(files.names(name)) for name in plan.formats if name != "practice"))


def write_set(plan: Plan, path: Path, force: bool, advance: Callable[[], None]) -> tuple[list[str], list[str]]:
    """Returns the names of the files, and notes for the instructor."""

    def track(papers: Sequence[Paper]) -> Iterator[Paper]:
        for paper in papers:
            yield paper
            advance()

    if "pdf" in plan.formats:
        pdf.find_browser()
    folder = outputs.Folder(path, "problemset", outputs.if_edited(force))
    earlier = record.in_folder(path)
    printed = rerun.printed_papers(earlier, plan) if earlier else {}
    practice, papers = draw_practice(plan.seed, plan.slots), []
    for student in plan.students:
        kept = printed.get(identity(student.id))
        papers.append(rerun.reissue(kept, student) if kept else draw_paper(student, plan.seed, plan.slots, practice))
        advance()
    if earlier and not force:
        _check_none_is_lost(earlier.papers, papers, path)
    # The papers of a version 1 record were drawn without regard to the practice page.
    unshared = apart_from(practice, [problem for paper in papers for problem in paper.problems])
    settings = rerun.to_remember(plan, path)
    exam = ProblemSet(
        plan.title, plan.seed, plan.has_roster, papers, Paper("", "", "", unshared), current_language(), settings
    )

    sheet = "responses-blank.csv" if folder.holds_work(responses.NAME) else responses.NAME
    documents = {record.NAME: record.dump(exam), sheet: responses.blank_sheet(papers)}
    for name in plan.formats:
        documents |= files.of_set(name, exam, track)
    notes = list(_notes(exam, documents))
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
        raise InputError(message.format(path=path, ids=listed(lost[:5]) + "…" * (len(lost) > 5)))


def _notes(exam: ProblemSet, documents: Mapping[str, bytes]) -> Iterator[str]:
    papers = exam.papers
    if responses.NAME not in documents:
        message = _("{old} has been changed, so it is kept. The new blank sheet is {new}.")
        yield message.format(old=responses.NAME, new="responses-blank.csv")
    if alike := len(papers) - len({repr([problem.given for problem in paper.problems]) for paper in papers}):
        yield _("Papers that repeat another's problems: {count}. Add a problem to each.").format(count=alike)
    if "practice.html" in documents and (left_out := len(papers[0].problems) - len(exam.practice.problems)):
        yield _("Problems left off the practice page, since the papers need them: {count}.").format(count=left_out)
    if "moodle.xml" in documents:
        yield _("In the Moodle quiz's review options, untick all but “After the quiz is closed”, or it shows the key.")
    if documents.get("papers.tex", b"").startswith(b"% !TEX"):
        yield _("Some text is beyond pdflatex, so compile the LaTeX with xelatex.")
    if "papers.tex" in documents and (ids := [paper.id for paper in papers if _BEYOND_TEX.search(paper.name)]):
        message = _("LaTeX may leave out the names of {ids}, for want of a font. HTML and PDF have them.")
        yield message.format(ids=listed(ids))
