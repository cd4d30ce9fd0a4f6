"""A student's paper as a page that holds no answer, and saves what they enter in a file to hand in."""

from __future__ import annotations

from collections.abc import Iterable

from grader.language import _
from grader.problems import answer_files
from grader.problems.formats.documents import page, script
from grader.problems.formats.interactive import page_data, reading_rules
from grader.problems.model import Paper, ProblemSet


def render(exam: ProblemSet, papers: Iterable[Paper], _with_solutions: bool) -> bytes:
    (paper,) = papers
    words = {
        "readAs": _("Read as {values}"),
        "answered": _("{count} of {all} answered."),
        "blank": _("No answer yet: {parts}."),
        "unreadable": _("Cannot be read: {parts}."),
        "needsId": _("Enter your student id at the top first."),
        "saved": _("Saved as {file}. Hand in that file."),
        "changed": _("You have changed an answer since you saved. Save again, and hand in the new file."),
    }
    data = page_data(
        f"{paper.code}/{paper.id}",
        words,
        problems=[[reading_rules(part) for part in problem.parts] for problem in paper.problems],
        file=answer_files.blank(exam, paper),
    )
    return page("online.html", exam, paper=paper, data=data, script=script("reading.js", "entries.js", "online.js"))
