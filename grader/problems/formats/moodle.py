"""Moodle XML: a category for each problem, holding its variants."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator
from html import escape
from xml.etree.ElementTree import Element

from grader.authoring.problems.figures import Figure
from grader.authoring.problems.parts import Block, Part
from grader.language import _
from grader.problems.formats import lms
from grader.problems.formats.lms import decimal, node
from grader.problems.formats.mathml import with_tex
from grader.problems.formats.pictures import svg_base64
from grader.problems.formats.plain import to_plain
from grader.problems.model import Paper, Problem, ProblemSet


def render(title: str, sheets: Iterable[Paper], _with_solutions: bool) -> bytes:
    papers = list(sheets)
    quiz = node("quiz")
    for number, variants in enumerate(zip(*(paper.problems for paper in papers), strict=True), 1):
        name = f"{number:02} {variants[0].kind}"
        # In a category's path, a slash that belongs to a name is doubled.
        path = f"$course$/top/{escape(title.strip('/ '), quote=False).replace('/', '//')}/{name}"
        quiz.append(node("question", node("category", node("text", path)), type="category"))
        quiz.extend(_question(f"{name} v{i:03}", problem) for i, problem in enumerate(variants, 1))
    return lms.document(quiz)


def notes(_exam: ProblemSet, _document: bytes) -> Iterator[str]:
    yield _("In the Moodle quiz's review options, untick all but “After the quiz is closed”, or it shows the key.")


def _verbatim(html: str) -> str:
    """Keeps text from Moodle's filters, which draw (h) as a heart and the (y) of f(y) as a thumb."""
    return f'<span class="nolink">{html}</span>'


def _rich(tag: str, blocks: Iterable[Block], ending: str = "", **attributes: str) -> Element:
    files: list[Element] = []

    def attach(figure: Figure) -> str:
        name = f"figure{len(files) + 1}.svg"
        files.append(node("file", svg_base64(figure), name=name, path="/", encoding="base64"))
        return f"@@PLUGINFILE@@/{name}"

    html = re.sub(
        r"(<(p|th|td)\b[^>]*>)(.*?)(</\2>)", lambda m: m[1] + _verbatim(m[3]) + m[4], lms.html(blocks, attach)
    )
    text = node("text", html + ending)
    return node(tag, text, *files, format="html", **attributes)


def _question(name: str, problem: Problem) -> Element:
    heading = node("name", node("text", name))
    first, *others = problem.parts
    if first.options and not others:
        return node(
            "question",
            heading,
            _rich("questiontext", [*problem.statement, first.prompt]),
            _rich("generalfeedback", lms.solution(first)),
            node("defaultgrade", "1"),
            node("single", "true"),
            node("shuffleanswers", "true"),
            *_choices(first),
            type="multichoice",
        )
    # Weights are whole numbers, and every part is worth the same however many gaps it has.
    weight = math.lcm(*(len(part.answer) for part in problem.parts))
    questions = "".join(f"<p>{_prompt(label, part)}<br>{_gaps(part, weight)}</p>" for label, part in problem.labelled)
    solutions = [block for label, part in problem.labelled for block in (f"({label})", *lms.solution(part))]
    text, feedback = _rich("questiontext", lms.statement(problem), questions), _rich("generalfeedback", solutions)
    return node("question", heading, text, feedback, type="cloze")


def _prompt(label: str, part: Part) -> str:
    return _verbatim(f"({label}) {with_tex(part.prompt)} <i>({escape(part.instruction)})</i>")


def _choices(part: Part) -> Iterator[Element]:
    for option in part.options:
        slip = part.slip((option.value,))
        answer = _rich("answer", [option.text], fraction="100" if (option.value,) == part.answer else "0")
        answer.append(_rich("feedback", [slip.message] if slip else []))
        yield answer


def _in_gap(text: str) -> str:
    """TeX does not survive in a gap, and a tilde cannot be escaped there. Moodle filters each such text by itself."""
    return _verbatim(escape(to_plain(text), quote=False).replace("~", "∼").replace("}", r"\}").replace("#", r"\#"))


def _gaps(part: Part, weight: int) -> str:
    if part.options or not part.precision:
        options = []
        for option in part.options:
            slip = part.slip((option.value,))
            worth = "=" if (option.value,) == part.answer else "%0%"
            options.append(worth + _in_gap(option.text) + (f"#{_in_gap(slip.message)}" if slip else ""))
        return f"{{{weight}:MULTICHOICE_V:{'~'.join(options)}}}"
    gaps = []
    for i, value in enumerate(part.answer):
        tolerance = decimal(part.precision.tolerance(value))
        # The first match decides, so the right value comes first and the catch-all last.
        wrong = {s.values[i]: s.message for s in reversed(part.slips) if not part.precision.accepts(s.values[i], value)}
        known = [f"%0%{decimal(v)}:{tolerance}#{_in_gap(message)}" for v, message in reversed(wrong.items())]
        options = [f"={decimal(value)}:{tolerance}", *known, f"%0%*#{_in_gap(_('Wrong'))}"]
        is_row_end = part.columns and (i + 1) % part.columns == 0
        gaps.append(f"{{{weight // len(part.answer)}:NUMERICAL:{'~'.join(options)}}}" + ("<br>" if is_row_end else " "))
    return "".join(gaps)
