"""A page that checks its own answers, by the rules in `templates/marking.js`."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Iterable, Iterator
from typing import Any

from markupsafe import Markup

from grader.authoring.problems.parts import Part
from grader.language import _
from grader.problems import answers
from grader.problems.formats import mathml
from grader.problems.formats.documents import TEMPLATES, fill
from grader.problems.marking import status_words
from grader.problems.model import Paper, ProblemSet


def render(title: str, papers: Iterable[Paper], _with_solutions: bool) -> bytes:
    (paper,) = papers
    script = (TEMPLATES / "marking.js").read_text("utf-8") + (TEMPLATES / "practice.js").read_text("utf-8")
    problems = [[marking_rules(part) for part in problem.parts] for problem in paper.problems]
    words = {
        **{str(status): text for status, text in status_words().items()},
        "review": _("I cannot read that, or it could mean two things. Can you write it as 5.27, 79/15 or ln(10)?"),
        "count": _("{count} values are wanted here. Can you separate them with semicolons, as in 1.5; -2?"),
        "trivial": _("This follows from your earlier answer, but that left no work to do here."),
        "score": _("{score} of {max_score} right"),
    }
    return fill(
        "practice.html",
        title=title,
        paper=paper,
        data={"problems": problems, "words": words, "symbols": answers.SYMBOLS, "maxLength": answers.MAX_LENGTH},
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def marking_rules(part: Part) -> dict[str, Any]:
    return {
        "values": part.answer,
        "precision": part.precision and vars(part.precision),
        "slips": [vars(slip) | {"message": mathml.to_html(slip.message)} for slip in part.slips],
        "follows": part.follows,
        "options": list(map(vars, part.options)),
    }


def notes(exam: ProblemSet, _document: bytes) -> Iterator[str]:
    if left_out := len(exam.papers[0].problems) - len(exam.practice.problems):
        yield _("Problems left off the practice page, since the papers need them: {count}.").format(count=left_out)
