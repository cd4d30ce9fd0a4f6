"""Papers, keys and feedback from templates: HTML, Markdown and LaTeX."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, Literal

import jinja2
from markupsafe import Markup

from grader.authoring.problems.figures import GLYPHS, Figure
from grader.authoring.problems.notation import convert
from grader.authoring.problems.parts import LETTERS, DataTable
from grader.language import _, listed, ngettext
from grader.problems.formats import mathml, pictures
from grader.problems.marking import status_words
from grader.problems.model import Paper, ProblemSet
from grader.reports import templating
from grader.text import printable

Syntax = Literal["html", "md", "tex"]
TEMPLATES = Path(__file__).parent / "templates"
_TEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*`"}  # \\, \item and ligatures would take these up.
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", '"': r"\textquotedbl{}", "\n": " "}
    | {GLYPHS["disc"]: r"$\bullet$", GLYPHS["square"]: r"$\blacksquare$", GLYPHS["triangle"]: r"$\blacktriangle$"}
)
_BEYOND_TEX = re.compile("[\u0530-\u1dff\ua000-\ud7ff]")  # These include Hebrew, Arabic, Thai and Korean.
_CHINESE = re.compile("[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]")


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
def environment(syntax: Syntax) -> jinja2.Environment:
    jinja = templating.environment(TEMPLATES, is_html=syntax == "html")
    if syntax == "tex":  # Braces and percent signs are taken there.
        jinja = jinja.overlay("<%", "%>", "<<", ">>", "<#", "#>")
    filters: dict[Syntax, dict[str, Callable[..., str]]] = {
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
    jinja.globals.update(LETTERS=LETTERS, points=_points, status_words=status_words)
    return jinja


def _points(count: int) -> str:
    return ngettext("{count} point", "{count} points", count).format(count=count)


def html(title: str, papers: Iterable[Paper], with_solutions: bool) -> bytes:
    return _papers("html", title, papers, with_solutions).encode()


def markdown(title: str, papers: Iterable[Paper], with_solutions: bool) -> bytes:
    return _papers("md", title, papers, with_solutions).encode()


def latex(title: str, papers: Iterable[Paper], with_solutions: bool) -> bytes:
    body = _papers("tex", title, papers, with_solutions)
    return "".join([*_tex_preamble(body), body]).encode()


def latex_notes(exam: ProblemSet, document: bytes) -> Iterator[str]:
    if document.startswith(b"% !TEX"):
        yield _("Some text is beyond pdflatex, so compile the LaTeX with xelatex.")
    if ids := [paper.id for paper in exam.papers if _BEYOND_TEX.search(paper.name)]:
        message = _("LaTeX may leave out the names of {ids}, for want of a font. HTML and PDF have them.")
        yield message.format(ids=listed(ids))


def _papers(syntax: Syntax, title: str, papers: Iterable[Paper], with_solutions: bool) -> str:
    """A paper with no code is a problem on its own, and gets no heading for a name."""
    template = environment(syntax).get_template(f"papers.{syntax}")
    return template.render(title=title, papers=papers, solved=with_solutions)


def _tex_preamble(body: str) -> Iterator[str]:
    has_chinese = bool(_CHINESE.search(body))
    has_other_scripts = bool(re.search("[\u0180-\u1fff]", body))
    if has_chinese or has_other_scripts:
        yield "% !TEX program = xelatex\n"
    yield environment("tex").get_template("preamble.tex").render(chinese=has_chinese, other_scripts=has_other_scripts)


def feedback_page(**context: Any) -> str:
    return environment("html").get_template("feedback.html").render(**context)
