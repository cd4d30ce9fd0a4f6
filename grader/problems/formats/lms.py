"""What Moodle and Canvas imports share: a problem as HTML with TeX, and XML made from it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from html import escape
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from grader.authoring.problems.figures import Figure
from grader.authoring.problems.notation import num
from grader.authoring.problems.parts import Block, DataTable, Part
from grader.language import _
from grader.problems.formats import own_texts
from grader.problems.formats.mathml import with_tex
from grader.problems.formats.pictures import svg_file
from grader.problems.model import Problem
from grader.storage.disk import checksum
from grader.text import printable

Attach = Callable[[str, bytes], str]  # It stores a picture under a name, and gives its address.


class Html(str):
    """A block that is HTML already."""


def prose(markdown: str) -> Html:
    return Html(own_texts.to_html(markdown, keeps_tex=True))


def paragraphs(part: Part, *texts: str) -> list[Block]:
    """Gives a part's prompt or steps as blocks."""
    return [prose(text) if part.is_markdown else text for text in texts]


def line(part: Part, text: str) -> Block:
    return Html(f"<p>{own_texts.to_html(text, is_inline=True, keeps_tex=True)}</p>") if part.is_markdown else text


def html(blocks: Iterable[Block], attach: Attach, pictures: Mapping[str, bytes]) -> str:
    written = "".join(_block(block, attach) for block in blocks)
    return own_texts.with_addresses(written, lambda name: attach(name.partition("/")[2], pictures[name]))


def _block(block: Block, attach: Attach) -> str:
    if isinstance(block, Html):
        return block
    if isinstance(block, Figure):
        data = svg_file(block)
        return f'<p><img src="{attach(checksum(data)[:16] + ".svg", data)}" alt="{escape(block.description)}"></p>'
    if isinstance(block, DataTable):
        rows = [_row("th", block.header), *(_row("td", row) for row in block.rows)]
        return f'<table style="text-align: right">{"".join(rows)}</table>'
    return f"<p>{with_tex(block)}</p>"


def _row(tag: str, cells: Iterable[str]) -> str:
    return "<tr>" + "".join(f'<{tag} style="padding: 2px 10px">{with_tex(cell)}</{tag}>' for cell in cells) + "</tr>"


def statement(problem: Problem) -> list[Block]:
    builds_on = any(part.follows for part in problem.parts)
    warning = _("Keep more digits than you type: each answer is marked by itself, against the unrounded working.")
    is_rounded = any(part.precision and part.precision.round(v) != v for part in problem.parts for v in part.answer)
    return [*problem.statement, warning] if builds_on and is_rounded else list(problem.statement)


def solution(part: Part) -> list[Block]:
    """It names no letter, since the platform may letter or order the options in its own way."""
    answer = line(part, _("Answer: {answer}").format(answer=part.answer_without_letter))
    return [*paragraphs(part, *part.steps), *([part.figure] if part.figure else []), answer]


def decimal(value: float) -> str:
    return num(value).replace(r"\,", "")


def node(tag: str, *children: Element | str, **attributes: str) -> Element:
    element = Element(tag, {name: printable(value) for name, value in attributes.items()})
    for child in children:
        if isinstance(child, str):
            element.text = printable(child)
        else:
            element.append(child)
    return element


def document(root: Element) -> bytes:
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="UTF-8", xml_declaration=True))
