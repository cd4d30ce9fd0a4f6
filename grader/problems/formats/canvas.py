"""Canvas QTI 1.2. A numerical question there takes one number, so each part is a group of its own variants."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable
from xml.etree.ElementTree import Element

from grader.authoring.problems.parts import Block, Part
from grader.errors import InputError
from grader.language import _
from grader.problems.formats import lms
from grader.problems.formats.lms import decimal, node
from grader.problems.model import Paper, Problem, ProblemSet
from grader.storage.zipping import zipped

_ToHtml = Callable[[Iterable[Block]], str]


def render(exam: ProblemSet, sheets: Iterable[Paper], _with_solutions: bool) -> bytes:
    title, papers = exam.title, list(sheets)
    # Canvas replaces a quiz that has the same identifier, so another set needs another.
    quiz = "q" + hashlib.sha256(repr((title, [(p.code, p.points) for p in papers])).encode()).hexdigest()[:16]
    images: dict[str, bytes] = {}

    def attach(name: str, data: bytes) -> str:
        images[f"images/{name}"] = data
        return f"%24IMS-CC-FILEBASE%24/images/{name}"

    def html(blocks: Iterable[Block]) -> str:
        return lms.html(blocks, attach, exam.pictures)

    groups = []
    for number, variants in enumerate(zip(*(paper.problems for paper in papers), strict=True), 1):
        for index, (label, _part) in enumerate(variants[0].labelled):
            ident, name = f"{quiz}_{number}{label}", f"{number}{label} {variants[0].kind}"
            points = node("selection_extension", node("points_per_item", _part_points(variants[0])))
            draw_one = node("selection_ordering", node("selection", node("selection_number", "1"), points))
            items = (_item(f"{ident}_{v}", name, p, p.parts[index], v, html) for v, p in enumerate(variants))
            groups.append(node("section", draw_one, *items, ident=ident, title=name))
    assessment = node("assessment", node("section", *groups, ident="root_section"), ident=quiz, title=title)
    settings = _settings(
        quiz, title, html([lms.prose(exam.instructions)] if exam.instructions else []), papers[0].points
    )
    members = {
        "imsmanifest.xml": _manifest(quiz, list(images)),
        f"{quiz}/{quiz}.xml": node("questestinterop", assessment, xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2"),
        f"{quiz}/assessment_meta.xml": settings,
    }
    return zipped({name: lms.document(root) for name, root in members.items()} | images)


def _part_points(problem: Problem) -> str:
    return f"{problem.points / len(problem.parts):.6g}"


def _manifest(quiz: str, images: list[str]) -> Element:
    settings = f"{quiz}/assessment_meta.xml"
    resources = [
        node(
            "resource",
            node("file", href=f"{quiz}/{quiz}.xml"),
            node("dependency", identifierref=f"{quiz}m"),
            identifier=quiz,
            type="imsqti_xmlv1p2",
        ),
        node(
            "resource",
            node("file", href=settings),
            identifier=f"{quiz}m",
            type="associatedcontent/imscc_xmlv1p1/learning-application-resource",
            href=settings,
        ),
        *(
            node("resource", node("file", href=name), identifier=f"{quiz}i{i}", type="webcontent", href=name)
            for i, name in enumerate(images)
        ),
    ]
    return node(
        "manifest",
        node("metadata", node("schema", "IMS Content"), node("schemaversion", "1.1.3")),
        node("organizations"),
        node("resources", *resources),
        identifier=f"{quiz}_manifest",
        xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1",
    )


def _settings(quiz: str, title: str, description: str, points: float) -> Element:
    settings = {
        "title": title,
        "description": description,
        "quiz_type": "assignment",
        "points_possible": str(points),
        "shuffle_answers": "false",
        # By default Canvas shows the key, and our worked solutions, to each student as they submit.
        "show_correct_answers": "false",
        "hide_results": "always",
        "allowed_attempts": "1",
        "scoring_policy": "keep_highest",
    }
    children = (node(tag, value) for tag, value in settings.items())
    return node("quiz", *children, identifier=quiz, xmlns="http://canvas.instructure.com/xsd/cccv1p0")


def _material(html: str) -> Element:
    return node("material", node("mattext", html, texttype="text/html"))


def _feedback_if(test: Element, ident: str) -> Element:
    link = node("displayfeedback", feedbacktype="Response", linkrefid=ident)
    return node("respcondition", node("conditionvar", test), link, **{"continue": "Yes"})


def _compare(tag: str, value: str) -> Element:
    return node(tag, value, respident="response1")


def _item(ident: str, name: str, problem: Problem, part: Part, variant: int, html: _ToHtml) -> Element:
    question = [*lms.statement(problem), *lms.paragraphs(part, part.prompt)]
    feedback = {"general_fb": html(lms.solution(part))}
    conditions = [_feedback_if(node("other"), "general_fb")]
    if part.options or not part.precision:
        kind, labels = "multiple_choice_question", []
        for i, option in enumerate(part.options):
            label = f"{ident}_{i}"
            labels.append(node("response_label", _material(html([lms.line(part, option.text)])), ident=label))
            if (option.value,) == part.answer:
                right = _compare("varequal", label)
            elif slip := part.slip((option.value,)):
                feedback[f"{label}_fb"] = html([slip.message])
                conditions.append(_feedback_if(_compare("varequal", label), f"{label}_fb"))
        response = node("response_lid", node("render_choice", *labels), ident="response1", rcardinality="Single")
    else:
        # No known wrong value is listed, since Canvas would import each as a right answer.
        telling = [i for i, value in enumerate(part.answer) if value] or [0]  # A 0 hides a wrong factor.
        kind, entry = "numerical_question", telling[variant % len(telling)]
        question.append(_which_entry(part, entry))
        value, tolerance = part.answer[entry], part.precision.tolerance(part.answer[entry])
        if 0 < abs(value) < 1e-4:
            raise InputError(_("Canvas takes an answer below 0.0001 for 0, so it cannot mark this problem."))
        bounds = _compare("vargte", decimal(value - tolerance)), _compare("varlte", decimal(value + tolerance))
        right = node("or", _compare("varequal", decimal(value)), node("and", *bounds))
        blank = node("render_fib", node("response_label", ident="answer1"), fibtype="Decimal")
        response = node("response_str", blank, ident="response1", rcardinality="Single")
    score = node("setvar", "100", varname="SCORE", action="Set")
    conditions.append(node("respcondition", node("conditionvar", right), score, **{"continue": "No"}))
    fields = (
        node("qtimetadatafield", node("fieldlabel", label), node("fieldentry", entry))
        for label, entry in (("question_type", kind), ("points_possible", _part_points(problem)))
    )
    outcomes = node("outcomes", node("decvar", varname="SCORE", vartype="Decimal", minvalue="0", maxvalue="100"))
    return node(
        "item",
        node("itemmetadata", node("qtimetadata", *fields)),
        node("presentation", _material(html(question)), response),
        node("resprocessing", outcomes, *conditions),
        *(node("itemfeedback", node("flow_mat", _material(text)), ident=key) for key, text in feedback.items()),
        ident=ident,
        title=f"{name} v{variant + 1:03}",
    )


def _which_entry(part: Part, entry: int) -> str:
    assert part.precision
    rounding = part.precision.instruction()
    if part.columns:
        row, column = divmod(entry, part.columns)
        words = _("Give only the value in row {row} and column {column} ({rounding}).")
        return words.format(row=row + 1, column=column + 1, rounding=rounding)
    if len(part.answer) > 1:
        words = _("Give only value {number} of the {count} ({rounding}).")
        return words.format(number=entry + 1, count=len(part.answer), rounding=rounding)
    return f"({rounding})"
