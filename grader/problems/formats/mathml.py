"""Texts as HTML, with their mathematics as MathML, which browsers typeset with no script and no network."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from html import escape
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element

from grader.authoring.problems.notation import convert, links
from grader.text import printable

_NUMBER = re.compile(r"(-?[0-9]+(?:\.[0-9]+|(?:\\,[0-9]{3})*))")
_PLACEHOLDER = re.compile("(<mn>0</mn>)")


@functools.lru_cache(maxsize=2**12)
def words(text: str) -> str:
    return escape(printable(text))


@functools.lru_cache(maxsize=2**14)
def to_html(text: str) -> str:
    return convert(text, words, _mathml)


def step_to_html(text: str) -> str:
    """A long equation breaks before a sign of equality, sooner than inside a sum."""
    first, *others = map(to_html, links(text))
    return first + "".join(f'<span class="link">{link}</span>' for link in others)


def _mathml(tex: str) -> str:
    """Converting is slow, and a class's papers differ only in their numbers. So each shape is converted once."""
    parts = _NUMBER.split(tex)
    shape = _shape("0".join(parts[::2]))
    if len(shape) != len(parts):  # A number is part of a word, as in \text{layer 2}.
        return markup(tex)
    filled = list(shape)
    filled[1::2] = map(_shown, parts[1::2])
    return "".join(filled)


@functools.lru_cache(maxsize=2**14)
def _shown(number: str) -> str:
    return "<mn>" + number.replace("-", "−").replace(r"\,", "\u202f") + "</mn>"


@functools.cache
def _shape(tex: str) -> Sequence[str]:
    """Every second piece is the place of a number."""
    return _PLACEHOLDER.split(markup(tex))


def markup(tex: str) -> str:
    # A prime is raised already, and as a superscript it would float above the line.
    html = _converted(tex.replace("'", "′"))
    # Brackets stretch only with a maths font, which not every machine has. The style sheet draws a matrix's.
    html = html.replace("<mtable", '<mtable class="plain"')
    html = re.sub('<mo>&#x000(?:5B|28);</mo><mtable class="plain"', "<mtable", html)
    html = re.sub("</mtable><mo>&#x000(?:5D|29);</mo>", "</mtable>", html)
    html = re.sub(r"^<math[^>]*>", '<math lang="en">', html)  # A Chinese font must not supply symbols.
    html = html.replace('<mo stretchy="false">&#x0007C;</mo>', "<mi>|</mi>")
    html = html.replace("<mo>max</mo>", "<mi>max</mi>")
    html = re.sub(r'<mo fence="false" stretchy="false">&#x02016;</mo>', "<mtext>‖</mtext>", html)
    return re.sub(r"(<mi>(?:ln|log|exp|sin|cos|tanh)</mi>)(?!<mo)", r'\1<mspace width="0.17em"/>', html)


def _converted(tex: str) -> str:
    """The converter's own output would let \\text{<b>} through as a tag, and \\href as a link."""
    tex = re.sub(r"\\arg(?![A-Za-z])", r"\\operatorname{arg}\\,", tex)  # The converter lacks it.
    root = convert_to_element(re.sub(r"(\\(?:begin|end))\{aligned\}", r"\1{align*}", tex))
    for element in root.iter():
        for name in ("href", "style", "class"):
            element.attrib.pop(name, None)
    return re.sub("&amp;(#x[0-9A-Fa-f]+;)", r"&\1", ElementTree.tostring(root, encoding="unicode"))


def can_show(tex: str) -> bool:
    bare = re.sub(r"\\.", "", tex)
    try:
        # The converter shows a command that it does not know by its name, and forgives a brace that is left open.
        return bare.count("{") == bare.count("}") and not re.search(r">\\[A-Za-z]+<", markup(tex))
    except Exception:  # It has many kinds of error, with no common base.
        return False


def with_tex(text: str) -> str:
    """Keeps the TeX, since Moodle and Canvas typeset it themselves."""
    return convert(text, words, lambda tex: rf"\({escape(tex)}\)")
