"""A page that checks its own answers, by the rules in `templates/marking.js`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from grader.authoring.problems.parts import Part
from grader.language import _
from grader.problems.formats import mathml
from grader.problems.formats.documents import page, script
from grader.problems.formats.interactive import page_data, reading_rules
from grader.problems.marking import may_want_percentage, remarks, status_words
from grader.problems.model import Paper, ProblemSet
from grader.storage.disk import checksum


def render(exam: ProblemSet, papers: Iterable[Paper], _with_solutions: bool) -> bytes:
    (paper,) = papers
    questions = [(p.kind, p.given, [part.options for part in p.parts]) for p in paper.problems]
    words = {str(status): text for status, text in status_words().items()}
    is_weighted = any(problem.given_points for problem in paper.problems)
    score = _("{score} of {max_score} points") if is_weighted else _("{score} of {max_score} right")
    data = page_data(
        checksum(repr(questions).encode()),
        words | {"score": score},
        problems=[[marking_rules(part) for part in problem.parts] for problem in paper.problems],
        points=[problem.points for problem in paper.problems],
        remarks={name: mathml.words(text) for name, text in remarks().items()},
    )
    code = script("reading.js", "marking.js", "entries.js", "practice.js")
    return page("practice.html", exam, paper=paper, data=data, script=code)


def marking_rules(part: Part) -> dict[str, Any]:
    return reading_rules(part) | {
        "values": part.answer,
        "margin": part.precision and part.precision.margin,
        "mayWantPercentage": may_want_percentage(part),
        "rounding": part.rounding,
        "slips": [vars(slip) | {"message": mathml.to_html(slip.message)} for slip in part.slips],
        "follows": part.follows,
        "options": list(map(vars, part.options)),
    }


def notes(exam: ProblemSet, _document: bytes) -> Iterator[str]:
    if left_out := len(exam.papers[0].problems) - len(exam.practice.problems):
        yield _("Problems left off the practice page, since the papers need them: {count}.").format(count=left_out)
