"""The HTML of a problem's statement, questions and solutions, which every page shares.

A class has tens of thousands of these pieces, and as macros of a template they would take most of a command's time.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence

from markupsafe import Markup
from rich.cells import cell_len

from grader.authoring.problems.figures import Figure
from grader.authoring.problems.parts import LETTERS, Block, DataTable, Part
from grader.language import _
from grader.problems.formats import own_texts, pictures
from grader.problems.formats.mathml import step_to_html, to_html, words
from grader.problems.model import Problem

_PHONE_CHARACTERS = 30
_LONG_OPTION = 20
_NOTHING = Markup()
_UNSEEN = re.compile(r"[${}_^]|(?<=\\)[a-zA-Z]+")


def text(source: str, part: Part) -> Markup:
    """Writes one line of a part, such as an option."""
    return Markup(own_texts.to_html(source, is_inline=True) if part.is_markdown else to_html(source))


def prose(source: str) -> Markup:
    return Markup(f'<div class="prose">{own_texts.to_html(source)}</div>')


def statement(problem: Problem) -> Markup:
    return Markup(f'<div class="statement">{"".join(map(_block, problem.statement))}</div>')


def _block(block: Block) -> str:
    if isinstance(block, Figure):
        return pictures.svg(block)
    if isinstance(block, DataTable):
        pieces = _narrow_tables(block)
        return _table(block, "wide" if pieces else "") + "".join(_table(piece, "narrow") for piece in pieces)
    return f"<p>{to_html(block)}</p>"


def _table(table: DataTable, style: str) -> str:
    rows = [_row("th", table.header), *(_row("td", row) for row in table.rows)]
    return f'<div class="scroll {style}"><table>{"".join(rows)}</table></div>'


def _row(tag: str, cells: Sequence[str]) -> str:
    return f"<tr><{tag}>" + f"</{tag}><{tag}>".join(map(to_html, cells)) + f"</{tag}></tr>"


def _narrow_tables(table: DataTable) -> list[DataTable]:
    """Cuts a table into pieces that each fit a phone and repeat its first column. One that fits has no pieces."""
    columns = list(zip(table.header, *table.rows, strict=True))
    first, *widths = map(_width, columns)
    if first + sum(widths) <= _PHONE_CHARACTERS:
        return []
    pieces, used = [[columns[0]]], first
    for column, width in zip(columns[1:], widths, strict=True):
        if used + width > _PHONE_CHARACTERS and len(pieces[-1]) > 1:
            pieces, used = [*pieces, [columns[0]]], first
        pieces[-1].append(column)
        used += width
    return [DataTable(header, rows) for header, *rows in (zip(*piece, strict=True) for piece in pieces)]


def _width(column: Sequence[str]) -> int:
    """A heading may wrap, so its longest word counts. So may a cell, if it is long."""
    return min(max(map(_length, (*column[0].split(), *column[1:])), default=0), 12) + 1


@functools.lru_cache(maxsize=2**12)
def _length(cell: str) -> int:
    return cell_len(_UNSEEN.sub("", cell))


def question(part: Part) -> Markup:
    return _question(part.prompt, _(" ({aside})").format(aside=part.instruction), part.is_markdown)


@functools.lru_cache(maxsize=2**12)
def _question(prompt: str, instruction: str, is_markdown: bool) -> Markup:
    aside = f'<span class="faint">{words(instruction)}</span>'
    if not is_markdown:
        return Markup(f"<p>{to_html(prompt)}{aside}</p>")
    asked = own_texts.to_html(prompt)
    ending = f"{aside}</p>" if asked.endswith("</p>") else f"<p>{aside}</p>"
    return Markup(f'<div class="prose">{asked.removesuffix("</p>")}{ending}</div>')


def options(part: Part) -> Markup:
    if not part.options:
        return _NOTHING
    style = " long" if any(len(option.text) > _LONG_OPTION for option in part.options) else ""
    items = (
        f"<li><b>{a}</b> <span>{text(o.text, part)}</span></li>" for a, o in zip(LETTERS, part.options, strict=False)
    )
    return Markup(f'<ul class="options{style}">{"".join(items)}</ul>')


def room_to_work(part: Part) -> Markup:
    """It ends with a box for the answer, or with a grid of them for a vector or a matrix."""
    columns = part.columns or len(part.answer)
    row = f"<tr>{'<td></td>' * columns}</tr>"
    style = "letter" if part.options else "grid" if len(part.answer) > 1 else "number"
    boxes = f'<table class="boxes {style}">{row * (len(part.answer) // columns)}</table>'
    label = f'<span class="faint">{words(_("Answer"))}</span>'
    return Markup(f'<div class="room" style="--lines: {part.room or 0}">{label}{boxes}</div>')


def solution(part: Part) -> Markup:
    steps = (prose(step) if part.is_markdown else f'<p class="step">{step_to_html(step)}</p>' for step in part.steps)
    figure = pictures.svg(part.figure) if part.figure else ""
    answer = text(_("Answer: {answer}").format(answer=part.answer_text), part)
    return Markup(f'<div class="solution">{"".join(steps)}{figure}<p class="answer">{answer}</p></div>')
