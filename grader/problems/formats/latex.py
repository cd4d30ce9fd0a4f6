"""Papers and keys as LaTeX."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import jinja2

from grader.authoring.problems.figures import GLYPHS
from grader.authoring.problems.notation import convert
from grader.authoring.problems.parts import Part
from grader.language import _, listed
from grader.problems import markdown
from grader.problems.formats import documents, pictures
from grader.problems.model import Paper, ProblemSet
from grader.text import printable

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*`"}  # \\, \item and ligatures would take these up.
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", '"': r"\textquotedbl{}", "\n": " "}
    | {GLYPHS["disc"]: r"$\bullet$", GLYPHS["square"]: r"$\blacksquare$", GLYPHS["triangle"]: r"$\blacktriangle$"}
)
_BEYOND_PDFLATEX = re.compile("[\u0180-\u1fff\u2070-\u209f\u2100-\u2bff]")
_BEYOND_TEX = re.compile("[\u0530-\u1dff\ua000-\ud7ff]")  # These include Hebrew, Arabic, Thai and Korean.
_CHINESE = re.compile("[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]")
# Each kind of Markdown node has what goes before and after its children.
_AROUND = {
    "paragraph": ("", "\\par\n"),
    "heading": (r"\textbf{", "}\\par\n"),
    "strong": (r"\textbf{", "}"),
    "em": (r"\emph{", "}"),
    "s": (r"\struck{", "}"),
    "blockquote": (r"\begin{quote}", "\\end{quote}\n"),
    "bullet_list": (r"\begin{itemize}", "\\end{itemize}\n"),
    "ordered_list": (r"\begin{list}{\arabic{enumiv}.}{\usecounter{enumiv}}", "\\end{list}\n"),
    "list_item": (r"\item ", ""),
    "thead": ("", r"\hline "),
    "softbreak": (" ", ""),
    "hardbreak": (r"\leavevmode\newline ", ""),
    "hr": ("\\hrulefill\\par\n", ""),
}


def _words(text: str) -> str:
    return printable(text).translate(_ESCAPES)


def _text(text: str, part: Part | None = None) -> str:
    if part and part.is_markdown:
        return _node(markdown.tree(text, is_inline=True))
    return convert(text, _words, _maths).replace("$${}", r"$\allowbreak${}")


def _maths(tex: str) -> str:
    # TeX would shrink a fraction in a line of text, and space a sign after a bar as a subtraction.
    return "$" + tex.replace(r"\frac", r"\dfrac").replace("|-", "|{-}") + "$"


@functools.cache
def _prose(text: str) -> str:
    return _node(markdown.tree(text))


def _node(node: SyntaxTreeNode) -> str:
    inside = "".join(map(_node, node.children))
    match node.type:
        case "text":
            return _words(node.content)
        case "code_inline":
            return rf"\texttt{{{_words(node.content)}}}"
        case "fence" | "code_block":
            lines = (_words(line.expandtabs(4)).replace(" ", "\\ ") for line in node.content.splitlines())
            return r"{\ttfamily " + "\\newline\n".join(rf"\mbox{{}}{line}" for line in lines) + "\\par}\n"
        case "math_inline" | "math_inline_double" | "math_block":
            tex = re.sub(r"(?<!\\)[%#]", r"\\\g<0>", " ".join(node.content.split()))
            tex = re.sub(r"(\\(?:begin|end))\{align\*?\}", r"\1{aligned}", tex)
            return f"${tex}$" if node.type == "math_inline" else f"\\[{tex}\\]\n"
        case "image":
            name = str(node.attrs["src"])
            command = r"\includesvg[inkscapelatex=false]" if name.endswith(".svg") else r"\includegraphics"
            return rf"\fitted{{{command}{{{name}}}}}"
        case "link":
            address = _words(str(node.attrs["href"]))
            return inside if inside == address else rf"{inside} (\texttt{{{address}}})"
        case "table":
            return (
                rf"\begin{{tabular}}{{{'l' * len(node.children[0].children[0].children)}}}{inside}\end{{tabular}}\par "
            )
        case "tr":
            return " & ".join(map(_node, node.children)) + " \\\\\n"
    before, after = _AROUND.get(node.type, ("", ""))
    return before + inside + after


@functools.cache
def _environment() -> jinja2.Environment:
    # Braces and percent signs are taken in TeX.
    jinja = documents.new_environment(is_html=False).overlay("<%", "%>", "<<", ">>", "<#", "#>")
    jinja.filters.update(text=_text, words=_words, prose=_prose, picture=pictures.tikz)
    return jinja


def _document(template: str, **values: object) -> bytes:
    body = _environment().get_template(template).render(**values)
    chinese, other_scripts = (bool(script.search(body)) for script in (_CHINESE, _BEYOND_PDFLATEX))
    needs = {"chinese": chinese, "other_scripts": other_scripts, "svg": r"\includesvg" in body}
    engine = "% !TEX program = xelatex\n" if chinese or other_scripts else ""
    return (engine + _environment().get_template("preamble.tex").render(**needs) + body).encode()


def render(exam: ProblemSet, papers: Iterable[Paper], with_solutions: bool) -> bytes:
    return _document("papers.tex", exam=exam, papers=papers, solved=with_solutions)


def answers(exam: ProblemSet) -> bytes:
    return _document("answers.tex", exam=exam)


def notes(exam: ProblemSet, document: bytes) -> Iterator[str]:
    if document.startswith(b"% !TEX"):
        yield _("Some text is beyond pdflatex, so compile the LaTeX with xelatex.")
    if any(name.endswith(".svg") for name in exam.pictures):
        yield _("LaTeX shows an SVG picture only with Inkscape and --shell-escape. A PNG needs neither.")
    if ids := [paper.id for paper in exam.papers if _BEYOND_TEX.search(paper.name)]:
        message = _("LaTeX may leave out the names of {ids}, for want of a font. HTML and PDF have them.")
        yield message.format(ids=listed(ids))
