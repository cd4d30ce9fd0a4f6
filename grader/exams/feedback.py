"""The problems of a student's feedback page, with each verdict. Like `fragments`, this is too busy for a template."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from markupsafe import Markup

from grader.authoring.problems.parts import Part
from grader.exams.results import PartResult, Result
from grader.language import _
from grader.problems.formats import fragments
from grader.problems.formats.mathml import to_html, words
from grader.problems.marking import status_words
from grader.problems.model import Problem

_MAX_TYPED = 300


@functools.cache
def short(points: float) -> str:
    return f"{round(points, 2):g}"


def problems(result: Result) -> Markup:
    verdicts = {status: words(text) for status, text in status_words().items()}

    def section(number: int, problem: Problem, own: Sequence[PartResult]) -> str:
        points = f"{short(sum(part.score for part in own))}/{short(sum(part.maximum for part in own))}"
        heading = f'<h2><span>{number}. {words(problem.title)}</span> <small class="faint">{points}</small></h2>'
        heading += str(remarks(result, own[0].name[:-1]))
        parts = "".join(map(item, problem.parts, own))
        return f'<section>{heading}{fragments.statement(problem)}<ol class="parts" type="a">{parts}</ol></section>\n'

    def item(part: Part, answered: PartResult) -> str:
        mark = answered.mark
        typed = f"<code>{words(mark.typed[:_MAX_TYPED])}</code> " if mark.typed else ""
        message = words(mark.message) if mark.status == "review" else to_html(mark.message)
        verdict = f'<p class="verdict {mark.status}">{typed}<b>{verdicts[mark.status]}</b> {message}</p>'
        is_open = any(answered is other for other in result.to_review)
        if mark.status == "review" and not is_open:  # An override has settled it, or it was dropped.
            verdict = f'<p class="verdict">{typed}</p>'
        # An answer that is still to be read gets no solution, which could be passed off as what was meant.
        solution = "" if mark.status == "right" or is_open else fragments.solution(part)
        asked = fragments.question(part), fragments.options(part)
        return "".join(["<li>", *asked, verdict, solution, remarks(result, answered.name), "</li>"])

    sections = zip(result.script.paper.problems, result.problems, strict=True)
    return Markup("".join(section(number, *pair) for number, pair in enumerate(sections, 1)))


def remarks(result: Result, name: str) -> Markup:
    """Says what the instructor did to a part, to a problem, or with no name to the total."""
    said = [step.words for step in result.final.steps if step.row.exercise == name]
    if name in result.scheme.dropped:
        said.append(_("This was dropped, and counts for nobody.") + f" {result.scheme.dropped[name]}")
    return Markup("".join(f'<p class="review">{words(remark)}</p>' for remark in said))
