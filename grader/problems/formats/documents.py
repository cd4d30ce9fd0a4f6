"""Papers, keys and feedback from templates: HTML, Markdown and LaTeX."""

from __future__ import annotations

import base64
import functools
import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, Literal

import jinja2
from markupsafe import Markup

from grader.language import _, ngettext
from grader.problems import answers, record
from grader.problems.figures import GLYPHS, Figure
from grader.problems.formats import mathml, pictures
from grader.problems.marking import status_words
from grader.problems.model import LETTERS, Paper, Table
from grader.problems.notation import convert
from grader.reports import templating
from grader.text import printable

Syntax = Literal["html", "md", "tex"]
_TEMPLATES = Path(__file__).parent / "templates"
_TEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*`"}  # which \\, \item and ligatures would take up
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", '"': r"\textquotedbl{}", "\n": " "}
    | {GLYPHS["disc"]: r"$\bullet$", GLYPHS["square"]: r"$\blacksquare$", GLYPHS["triangle"]: r"$\blacktriangle$"}
)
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
def _environment(syntax: Syntax) -> jinja2.Environment:
    environment = templating.environment(_TEMPLATES, is_html=syntax == "html")
    if syntax == "tex":  # where braces and percent signs are taken
        environment = environment.overlay("<%", "%>", "<<", ">>", "<#", "#>")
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
    environment.filters.update(filters[syntax])
    environment.tests["table"] = lambda block: isinstance(block, Table)
    environment.tests["figure"] = lambda block: isinstance(block, Figure)
    environment.globals.update(LETTERS=LETTERS, points=_points, status_words=status_words)
    return environment


def _points(count: int) -> str:
    return ngettext("{count} point", "{count} points", count).format(count=count)


def papers(syntax: Syntax, title: str, sheets: Iterable[Paper], with_solutions: bool) -> str:
    """A paper with no code is a problem on its own, and gets no heading for a name."""
    template = _environment(syntax).get_template(f"papers.{syntax}")
    document = template.render(title=title, papers=sheets, solved=with_solutions)
    return "".join(_tex_preamble(document)) + document if syntax == "tex" else document


def _tex_preamble(body: str) -> Iterator[str]:
    has_chinese = bool(_CHINESE.search(body))
    has_other_scripts = bool(re.search("[\u0180-\u1fff]", body))
    if has_chinese or has_other_scripts:
        yield "% !TEX program = xelatex\n"
    yield _environment("tex").get_template("preamble.tex").render(chinese=has_chinese, other_scripts=has_other_scripts)


def practice_page(title: str, paper: Paper) -> str:
    script = (_TEMPLATES / "marking.js").read_text("utf-8") + (_TEMPLATES / "practice.js").read_text("utf-8")
    problems = [[record.marking_rules(part, mathml.to_html) for part in problem.parts] for problem in paper.problems]
    words = {
        **{str(status): text for status, text in status_words().items()},
        "review": _("I cannot read that, or it could mean two things. Can you write it as 5.27, 79/15 or ln(10)?"),
        "count": _("{count} values are wanted here. Can you separate them with semicolons, as in 1.5; -2?"),
        "trivial": _("This follows from your earlier answer, but that left no work to do here."),
        "score": _("{score} of {max_score} right"),
    }
    return (
        _environment("html")
        .get_template("practice.html")
        .render(
            title=title,
            paper=paper,
            data={"problems": problems, "words": words, "symbols": answers.SYMBOLS, "maxLength": answers.MAX_LENGTH},
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )


def feedback_page(**context: Any) -> str:
    return _environment("html").get_template("feedback.html").render(**context)
