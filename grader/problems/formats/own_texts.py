"""Writes an instructor's Markdown as HTML, or as Markdown that holds no HTML."""

from __future__ import annotations

import base64
import functools
import re
from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING

from grader.problems import markdown, picture_files
from grader.problems.formats import mathml
from grader.text import printable

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

PICTURE = re.compile(rf'<img src="({picture_files.NAME})"')
_MEDIA_TYPES = {"png": "image/png", "jpg": "image/jpeg", "svg": "image/svg+xml"}
_NO_PICTURE = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'/%3E"
_MAX_REPEATED_BYTES = 20 * 2**20
# Each < is escaped, unless it is in code, in a formula or escaped already, or opens a link.
_ANGLE = re.compile(r"(`+).+?\1|\$\$.+?\$\$|(?<!\d)\$[^$]+\$(?!\d)|\\.|<https?://[^\s<>]+>|(?P<bare><)", re.S)


@functools.cache
def to_html(text: str, is_inline: bool = False, keeps_tex: bool = False) -> str:
    """Moodle and Canvas typeset TeX themselves. A picture's address is its name, until the document is whole."""
    renderer = _renderer(keeps_tex)
    return str((renderer.renderInline if is_inline else renderer.render)(printable(text))).strip()


@functools.cache
def _renderer(keeps_tex: bool) -> MarkdownIt:
    def formula(_renderer: object, tokens: Sequence[Token], index: int, *_others: object) -> str:
        tex, is_displayed = tokens[index].content.strip(), tokens[index].type != "math_inline"
        delimited = f"$${tex}$$" if is_displayed else rf"\({tex}\)"
        html = escape(delimited) if keeps_tex else mathml.markup(tex)
        if tokens[index].type == "math_block":
            return f'<p class="displayed">{html}</p>'
        return f'<span class="displayed">{html}</span>' if is_displayed else html

    renderer = markdown.new_parser()
    for name in markdown.FORMULAS:
        renderer.add_render_rule(name, formula)
    return renderer


def with_addresses(html: str, address_of: Callable[[str], str]) -> str:
    return PICTURE.sub(lambda match: f'<img src="{address_of(match[1])}"', html)


def with_pictures(page: str, pictures: Mapping[str, bytes]) -> str:
    """Puts the pictures into the page. Where hundreds of papers would each repeat one, a style holds it once."""
    if not pictures:
        return page
    names = PICTURE.findall(page)
    addresses = {
        name: f"data:{_MEDIA_TYPES[name[-3:]]};base64,{base64.b64encode(pictures[name]).decode()}"
        for name in dict.fromkeys(names)
    }
    if sum(len(addresses[name]) for name in names) <= _MAX_REPEATED_BYTES:
        return with_addresses(page, addresses.__getitem__)
    rules = "".join(f'img[src$="#{name}"] {{ content: url({address}); }}\n' for name, address in addresses.items())
    return with_addresses(page, lambda name: f"{_NO_PICTURE}#{name}").replace("</style>", f"{rules}</style>", 1)


@functools.cache
def to_markdown(text: str, is_inline: bool = False) -> str:
    def escaped(source: str) -> str:
        return _ANGLE.sub(lambda match: r"\<" if match["bare"] else match[0], source)

    if is_inline:
        return escaped(printable(text).replace("\n", " "))
    lines = re.split("(?<=\n)", printable(text))
    verbatim = [node.map for node in markdown.nodes(text, "fence", "code_block", "math_block") if node.map]
    written, done = "", 0
    for start, end in verbatim:
        written, done = written + escaped("".join(lines[done:start])) + "".join(lines[start:end]), end
    return written + escaped("".join(lines[done:]))
