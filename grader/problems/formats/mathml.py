"""Texts as HTML, with their mathematics as MathML, which browsers typeset with no script and no network."""

from __future__ import annotations

import functools
import re
from html import escape
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element

from grader.authoring.problems.notation import convert, links
from grader.text import printable

_NUMBER = re.compile(r"(-?[0-9]+(?:\.[0-9]+|(?:\\,[0-9]{3})*))")
_PLACEHOLDER = "<mn>0</mn>"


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
    numbers = (number.replace("-", "−").replace(r"\,", "\u202f") for number in parts[1::2])
    shape = _shape("0".join(parts[::2]))
    if shape.count("<mn>{}</mn>") != len(parts) // 2:  # A number is part of a word, as in \text{layer 2}.
        return _markup(tex)
    return shape.format(*numbers)


@functools.cache
def _shape(tex: str) -> str:
    return _markup(tex).replace("{", "{{").replace("}", "}}").replace(_PLACEHOLDER, "<mn>{}</mn>")


def _markup(tex: str) -> str:
    # Square brackets stretch only with a maths font, which not every machine has. The style sheet draws them.
    # A prime is raised already, and as a superscript it would float above the line.
    element = convert_to_element(tex.replace("bmatrix", "matrix").replace("'", "′"))
    # The converter writes symbols as references. Its own way to restore them would make markup of a \text{<b>} too.
    markup = tostring(element, encoding="unicode").replace("&amp;#x", "&#x")
    markup = re.sub(r"^<math[^>]*>", '<math lang="en">', markup)  # A Chinese font must not supply symbols.
    markup = markup.replace('<mo stretchy="false">&#x0007C;</mo>', "<mi>|</mi>")
    markup = markup.replace("<mo>max</mo>", "<mi>max</mi>")
    markup = re.sub(r'<mo fence="false" stretchy="false">&#x02016;</mo>', "<mtext>‖</mtext>", markup)
    return re.sub(r"(<mi>(?:ln|cos)</mi>)(?!<mo)", r'\1<mspace width="0.17em"/>', markup)


def with_tex(text: str) -> str:
    """Keeps the TeX, since Moodle and Canvas typeset it themselves."""
    return convert(text, words, lambda tex: rf"\({escape(tex)}\)")
