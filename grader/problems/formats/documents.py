"""Fills in the templates of papers, keys and feedback: HTML, Markdown and LaTeX."""

from __future__ import annotations

import base64
import functools
import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import jinja2
from markupsafe import Markup
from rich.cells import cell_len

from grader.authoring.problems.figures import GLYPHS, Figure
from grader.authoring.problems.notation import convert
from grader.authoring.problems.parts import LETTERS, DataTable
from grader.language import _, listed, ngettext
from grader.problems.formats import mathml, pictures
from grader.problems.marking import status_words
from grader.problems.model import Paper, ProblemSet
from grader.reports import templating
from grader.text import printable

TEMPLATES = Path(__file__).parent / "templates"
_TEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*`"}  # \\, \item and ligatures would take these up.
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", '"': r"\textquotedbl{}", "\n": " "}
    | {GLYPHS["disc"]: r"$\bullet$", GLYPHS["square"]: r"$\blacksquare$", GLYPHS["triangle"]: r"$\blacktriangle$"}
)
_PHONE_CHARACTERS = 30
_UNSEEN = re.compile(r"[${}_^]|(?<=\\)[a-zA-Z]+")
_BEYOND_PDFLATEX = re.compile("[\u0180-\u1fff]")
_BEYOND_TEX = re.compile("[\u0530-\u1dff\ua000-\ud7ff]")  # These include Hebrew, Arabic, Thai and Korean.
_CHINESE = re.compile("[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]")


class Script(NamedTuple):
    text: Markup
    hash: str  # A page's policy lets this script run, and no other.


@functools.cache
def script(*files: str) -> Script:
    text = "".join((TEMPLATES / file).read_text("utf-8") for file in files)
    return Script(Markup(text), base64.b64encode(hashlib.sha256(text.encode()).digest()).decode())


def _narrow_tables(table: DataTable) -> list[DataTable]:
    """Cuts a table into pieces that each fit a phone and repeat its first column. One that fits has no pieces."""
    columns = list(zip(table.header, *table.rows, strict=True))
    # A heading may wrap, so its longest word counts.
    words = ([*_UNSEEN.sub("", heading).split(), *(_UNSEEN.sub("", c) for c in cells)] for heading, *cells in columns)
    first, *widths = (min(max(map(cell_len, own), default=0), 12) + 1 for own in words)
    if first + sum(widths) <= _PHONE_CHARACTERS:
        return []
    pieces, used = [[columns[0]]], first
    for column, width in zip(columns[1:], widths, strict=True):
        if used + width > _PHONE_CHARACTERS and len(pieces[-1]) > 1:
            pieces, used = [*pieces, [columns[0]]], first
        pieces[-1].append(column)
        used += width
    return [DataTable(header, rows) for header, *rows in (zip(*piece, strict=True) for piece in pieces)]


def _tex_words(text: str) -> str:
    return printable(text).translate(_TEX_ESCAPES)


def _markdown_words(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|#$~&!@]|:(?=//)|(?<=www)\.", r"\\\g<0>", printable(text).replace("\n", " "))


def _markdown(text: str) -> str:
    # Markdown has no break points inside a formula, and two dollar signs in a row mean something else.
    whole = convert(text, _markdown_words, lambda tex: f"${tex}$").replace("$${}", " ")
    return (
        whole.replace(r"\,", r"\thinspace ").replace(r"\|", r"\Vert ").replace(r" \\ ", r" \cr ").replace(" $ ", " $")
    )


def _tex(text: str) -> str:
    return convert(text, _tex_words, _tex_maths).replace("$${}", r"$\allowbreak${}")


def _tex_maths(tex: str) -> str:
    # TeX would shrink a fraction in a line of text, and space a sign after a bar as a subtraction.
    return "$" + tex.replace(r"\frac", r"\dfrac").replace("|-", "|{-}") + "$"


@functools.cache
def _environment(syntax: str) -> jinja2.Environment:
    jinja = templating.environment(TEMPLATES, is_html=syntax == "html")
    if syntax == "tex":  # Braces and percent signs are taken there.
        jinja = jinja.overlay("<%", "%>", "<<", ">>", "<#", "#>")
    filters: dict[str, dict[str, Callable[..., str]]] = {
        "html": {
            "text": lambda text: Markup(mathml.to_html(text)),
            "step": lambda text: Markup(mathml.step_to_html(text)),
            "words": printable,
            "picture": lambda figure: Markup(pictures.svg(figure)),
        },
        "md": {"text": _markdown, "words": _markdown_words, "picture": pictures.svg_base64},
        "tex": {"text": _tex, "words": _tex_words, "picture": pictures.tikz},
    }
    jinja.filters.update(filters[syntax])
    jinja.tests["table"] = lambda block: isinstance(block, DataTable)
    jinja.tests["figure"] = lambda block: isinstance(block, Figure)
    jinja.globals.update(LETTERS=LETTERS, points=_points, status_words=status_words, narrow_tables=_narrow_tables)
    return jinja


def _points(count: int) -> str:
    return ngettext("{count} point", "{count} points", count).format(count=count)


def fill(template: str, **values: object) -> bytes:
    return _environment(template.rpartition(".")[2]).get_template(template).render(**values).encode()


def html(title: str, papers: Iterable[Paper], with_solutions: bool) -> bytes:
    return fill("papers.html", title=title, papers=papers, solved=with_solutions)


def markdown(title: str, papers: Iterable[Paper], with_solutions: bool) -> bytes:
    return fill("papers.md", title=title, papers=papers, solved=with_solutions)


def latex(title: str, papers: Iterable[Paper], with_solutions: bool) -> bytes:
    body = fill("papers.tex", title=title, papers=papers, solved=with_solutions)
    chinese, other_scripts = (bool(script.search(body.decode())) for script in (_CHINESE, _BEYOND_PDFLATEX))
    engine = b"% !TEX program = xelatex\n" if chinese or other_scripts else b""
    return engine + fill("preamble.tex", chinese=chinese, other_scripts=other_scripts) + body


def latex_notes(exam: ProblemSet, document: bytes) -> Iterator[str]:
    if document.startswith(b"% !TEX"):
        yield _("Some text is beyond pdflatex, so compile the LaTeX with xelatex.")
    if ids := [paper.id for paper in exam.papers if _BEYOND_TEX.search(paper.name)]:
        message = _("LaTeX may leave out the names of {ids}, for want of a font. HTML and PDF have them.")
        yield message.format(ids=listed(ids))
