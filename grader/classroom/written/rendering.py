"""Writes a written answer as HTML. Its Markdown and mathematics are rendered, and any HTML, link or address is text."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING

from markupsafe import Markup

from grader.language import _
from grader.problems import markdown
from grader.records import AnswerPart, Report
from grader.text import printable

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_MAX_FORMULA = 3000
_LAYOUT = re.compile(
    r"</?(?:div|span|font|center|strong|em|[bipu]|[bh]r|h\d)(?: [^<>=]+=[^<>]*| ?/)?>|<!--.*?-->", re.S
)
_MACRO = re.compile(r"\\(?:(?:re)?new(?:command|environment)|[egx]?def|let|DeclareMathOperator)\b")


def answers(report: Report) -> dict[str, tuple[Markup, Markup]]:
    """Returns the question and the answer of each written exercise, for the student's own page."""
    written = {result.id: result.written for result in report.exercises if result.written}
    return {id: (prompt(one.prompt), parts(one.parts)) for id, one in written.items()}


def prompt(text: str) -> Markup:
    """Instructors often set a question off with a little HTML, which would be clutter as text."""
    return prose(_LAYOUT.sub("", text))


def parts(answer: Iterable[AnswerPart]) -> Markup:
    forms = {
        "code": Markup('<pre class="code">{text}</pre>'),
        "output": Markup('<pre class="output">{text}</pre>'),
        "picture": Markup('<img src="{text}" alt="{picture}">'),
        "notice": Markup('<p class="faint">{text}</p>'),
    }
    return Markup().join(
        prose(text) if kind == "markdown" else forms[kind].format(text=printable(text), picture=_("[picture]"))
        for kind, text in answer
    )


@functools.lru_cache(maxsize=2**12)
def prose(text: str) -> Markup:
    return Markup(_renderer().render(markdown.with_dollars(printable(text))))


@functools.cache
def _renderer() -> MarkdownIt:
    from mdit_py_plugins.amsmath import amsmath_plugin  # Jupyter typesets \begin{align} with no dollars around it.

    renderer = markdown.new_parser().disable(["image", "link", "autolink", "reference"]).use(amsmath_plugin)
    for name in (*markdown.FORMULAS, "amsmath"):
        renderer.add_render_rule(name, _formula)
    return renderer


def _formula(_renderer: object, tokens: Sequence[Token], index: int, *_others: object) -> str:
    """One that cannot be typeset is shown as it was typed. A macro could expand without end."""
    from grader.problems.formats import mathml

    tex = tokens[index].content.strip()
    # Environments that only number their lines are unknown to the converter, or would number them all alike.
    plain = re.sub(r"\\(?:begin|end)\{(?:equation|displaymath)\*?\}|\\nonumber|\\notag|\\label\{[^{}]*\}", "", tex)
    plain = re.sub(r"(\\(?:begin|end))\{(?:align|gather|eqnarray|multline)\*?\}", r"\1{aligned}", plain)
    can_show = len(tex) <= _MAX_FORMULA and not _MACRO.search(tex) and mathml.can_show(plain)
    html = mathml.markup(plain) if can_show else f"<code>{escape(tex)}</code>"
    return html if tokens[index].type == "math_inline" else f'<span class="displayed">{html}</span>'
