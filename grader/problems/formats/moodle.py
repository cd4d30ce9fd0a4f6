"""Moodle XML: a category for each problem, holding its variants."""

from __future__ import annotations

import base64
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from xml.etree.ElementTree import Element

from grader.authoring.problems.parts import Block, Part
from grader.language import _
from grader.problems.formats import lms
from grader.problems.formats.documents import points
from grader.problems.formats.lms import decimal, node
from grader.problems.formats.mathml import with_tex
from grader.problems.formats.plain import to_plain
from grader.problems.model import Paper, Problem, ProblemSet

_Pictures = Mapping[str, bytes]


def render(exam: ProblemSet, sheets: Iterable[Paper], _with_solutions: bool) -> bytes:
    quiz = node("quiz")
    if exam.instructions:
        name = f"00 {_('Instructions')}"
        text = _rich("questiontext", [lms.prose(exam.instructions)], exam.pictures)
        quiz.extend(
            [_category(exam, name), node("question", node("name", node("text", name)), text, type="description")]
        )
    for number, variants in enumerate(zip(*(paper.problems for paper in sheets), strict=True), 1):
        name = f"{number:02} {variants[0].kind}"
        # A random question is worth what the quiz says, so the teacher has to see the points while adding it.
        quiz.append(_category(exam, f"{name} ({points(variants[0].points)})" if variants[0].given_points else name))
        quiz.extend(_question(f"{name} v{i:03}", problem, exam.pictures) for i, problem in enumerate(variants, 1))
    return lms.document(quiz)


def _category(exam: ProblemSet, name: str) -> Element:
    # In a category's path, a slash that belongs to a name is doubled.
    path = f"$course$/top/{escape(exam.title.strip('/ '), quote=False).replace('/', '//')}/{name}"
    return node("question", node("category", node("text", path)), type="category")


def notes(_exam: ProblemSet, _document: bytes) -> Iterator[str]:
    yield _("In the Moodle quiz's review options, untick all but “After the quiz is closed”, or it shows the key.")


def _verbatim(html: str) -> str:
    """Keeps text from Moodle's filters, which draw (h) as a heart and the (y) of f(y) as a thumb."""
    return f'<span class="nolink">{html}</span>'


def _rich(tag: str, blocks: Iterable[Block], pictures: _Pictures, ending: str = "", **attributes: str) -> Element:
    files: dict[str, Element] = {}

    def attach(name: str, data: bytes) -> str:
        files[name] = node("file", base64.b64encode(data).decode(), name=name, path="/", encoding="base64")
        return f"@@PLUGINFILE@@/{name}"

    html = lms.html(blocks, attach, pictures)
    html = re.sub(r"(?s)(<(p|th|td|li|h\d)\b[^>]*>)(.*?)(</\2>)", lambda m: m[1] + _verbatim(m[3]) + m[4], html)
    return node(tag, node("text", html + ending), *files.values(), format="html", **attributes)


def _question(name: str, problem: Problem, pictures: _Pictures) -> Element:
    heading = node("name", node("text", name))
    first, *others = problem.parts
    if others or not (first.options or (first.is_markdown and len(first.answer) == 1)):
        return _cloze(heading, problem, pictures)
    asked = [*problem.statement, *lms.paragraphs(first, first.prompt)]
    if first.options or not first.precision:
        kind, answers = "multichoice", [node("single", "true"), *_choices(first, pictures)]
        # The versions of an own question are shuffled already, unless the instructor wants its order kept.
        answers.insert(1, node("shuffleanswers", "false" if first.is_markdown else "true"))
    else:
        value, tolerance = first.answer[0], first.precision.tolerance(first.answer[0])
        right = node("answer", node("text", decimal(value)), node("tolerance", decimal(tolerance)), fraction="100")
        kind, answers, asked = "numerical", [right], [*asked, f"({first.instruction})"]
    return node(
        "question",
        heading,
        _rich("questiontext", asked, pictures),
        _rich("generalfeedback", lms.solution(first), pictures),
        node("defaultgrade", decimal(problem.points)),
        *answers,
        type=kind,
    )


def _cloze(heading: Element, problem: Problem, pictures: _Pictures) -> Element:
    # Weights are whole numbers, and every part is worth the same however many gaps it has.
    weight = math.lcm(*(len(part.answer) for part in problem.parts))
    if problem.points % (weight * len(problem.parts)) == 0:
        weight = int(problem.points) // len(problem.parts)
    asked = [*lms.statement(problem), *(lms.prose(part.prompt) for part in problem.parts if part.is_markdown)]
    questions = "".join(f"<p>{_prompt(label, part)}<br>{_gaps(part, weight)}</p>" for label, part in problem.labelled)
    solutions = [block for label, part in problem.labelled for block in (f"({label})", *lms.solution(part))]
    text, feedback = _rich("questiontext", asked, pictures, questions), _rich("generalfeedback", solutions, pictures)
    return node("question", heading, text, feedback, type="cloze")


def _prompt(label: str, part: Part) -> str:
    prompt = "" if part.is_markdown else f"({label}) {with_tex(part.prompt)} "
    return _verbatim(f"{prompt}<i>({escape(part.instruction)})</i>")


def _choices(part: Part, pictures: _Pictures) -> Iterator[Element]:
    for option in part.options:
        slip, fraction = part.slip((option.value,)), "100" if (option.value,) == part.answer else "0"
        answer = _rich("answer", [lms.line(part, option.text)], pictures, fraction=fraction)
        answer.append(_rich("feedback", [slip.message] if slip else [], pictures))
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
