"""Fills in the templates of papers, keys and feedback, and writes the papers as HTML and Markdown."""

from __future__ import annotations

import base64
import functools
import hashlib
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from grader.authoring.problems.figures import Figure
from grader.authoring.problems.notation import convert
from grader.authoring.problems.parts import LETTERS, DataTable, Part
from grader.language import _, ngettext
from grader.problems.formats import fragments, mathml, own_texts, pictures
from grader.problems.model import Paper, ProblemSet
from grader.reports import templating
from grader.text import printable

TEMPLATES = Path(__file__).parent / "templates"


class Script(NamedTuple):
    text: Markup
    hash: str  # A page's policy lets this script run, and no other.


@functools.cache
def script(*files: str) -> Script:
    text = "".join((TEMPLATES / file).read_text("utf-8") for file in files)
    return Script(Markup(text), base64.b64encode(hashlib.sha256(text.encode()).digest()).decode())


def new_environment(is_html: bool) -> jinja2.Environment:
    jinja = templating.environment(TEMPLATES, is_html)
    jinja.tests["table"] = lambda block: isinstance(block, DataTable)
    jinja.tests["figure"] = lambda block: isinstance(block, Figure)
    jinja.globals.update(LETTERS=LETTERS, points=points, paper_name=paper_name)
    return jinja


def points(count: float) -> str:
    return ngettext("{count} point", "{count} points", 1 if count == 1 else 2).format(count=f"{round(count, 2):g}")


def paper_name(paper: Paper) -> str:
    code = _("Paper {code}").format(code=paper.code)
    return _("Version {number}").format(number=paper.version) + f" · {code}" if paper.version else code


@functools.cache
def html_environment() -> jinja2.Environment:
    jinja = new_environment(is_html=True)
    jinja.filters.update(text=lambda text: Markup(mathml.to_html(text)), words=printable)
    jinja.globals.update(html=fragments)
    return jinja


def fill(template: str, **values: object) -> bytes:
    return html_environment().get_template(template).render(**values).encode()


def page(template: str, exam: ProblemSet, **values: object) -> bytes:
    """Fills in a page that may show the set's pictures."""
    filled = html_environment().get_template(template).render(exam=exam, **values)
    return own_texts.with_pictures(filled, exam.pictures).encode()


def html(exam: ProblemSet, papers: Iterable[Paper], with_solutions: bool) -> bytes:
    return page("papers.html", exam, papers=papers, solved=with_solutions, script=script("pages.js"))


def html_answers(exam: ProblemSet) -> bytes:
    return page("answers.html", exam)


def _markdown_words(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|#$~&!@]|:(?=//)|(?<=www)\.", r"\\\g<0>", printable(text).replace("\n", " "))


def _markdown(text: str, part: Part | None = None) -> str:
    if part and part.is_markdown:
        return own_texts.to_markdown(text, is_inline=True)
    # Markdown has no break points inside a formula, and two dollar signs in a row mean something else.
    whole = convert(text, _markdown_words, lambda tex: f"${tex}$").replace("$${}", " ")
    return (
        whole.replace(r"\,", r"\thinspace ").replace(r"\|", r"\Vert ").replace(r" \\ ", r" \cr ").replace(" $ ", " $")
    )


@functools.cache
def _markdown_environment() -> jinja2.Environment:
    jinja = new_environment(is_html=False)
    jinja.filters.update(
        text=_markdown, words=_markdown_words, prose=own_texts.to_markdown, picture=pictures.svg_base64
    )
    return jinja


def markdown(exam: ProblemSet, papers: Iterable[Paper], with_solutions: bool) -> bytes:
    template = _markdown_environment().get_template("papers.md")
    return template.render(exam=exam, papers=papers, solved=with_solutions).encode()


def markdown_answers(exam: ProblemSet) -> bytes:
    return _markdown_environment().get_template("answers.md").render(exam=exam).encode()
