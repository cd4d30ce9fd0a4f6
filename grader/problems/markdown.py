"""Reads the Markdown of an instructor's questions and instructions. HTML in it is text like any other."""

from __future__ import annotations

import functools
import re
import unicodedata
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.tree import SyntaxTreeNode

FORMULAS = ("math_inline", "math_inline_double", "math_block")
_SURELY_A_FORMULA = re.compile(r"\$([\\^_A-Za-z](?:[^$\\]|\\.)*)(?<!\s)\$", re.S)
_SURELY_MONEY = re.compile(r"\$\d(?=[^$]*[^\W\d]{2})[^$\\=^_+]*\s\$")  # Words follow it, and no TeX.
_TEX_BRACKETS = re.compile(
    r"(?<!`)(`{1,9})(?!`).+?\1|\$\$.+?\$\$|\\\((?P<inline>[^$]{1,3000}?)\\\)|\\\[(?P<displayed>[^$]{1,3000}?)\\\]|\\.",
    re.S,
)


def new_parser() -> MarkdownIt:
    from markdown_it import MarkdownIt  # Only a set with Markdown in it waits for these.
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False, "xhtmlOut": False}).enable(["table", "strikethrough"])
    parser.inline.ruler.at("emphasis", _emphasis)
    # A dollar sign that touches a digit on its outer side is money, as in "$5 or $10".
    parser.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
    parser.inline.ruler.before("math_inline", "sure_dollars", _sure_dollars)
    return parser


def with_dollars(text: str) -> str:
    """Moodle, Canvas and LaTeX put a formula between brackets with backslashes, which Markdown would just drop."""

    def replaced(match: re.Match[str]) -> str:
        if match["inline"]:
            return f"${match['inline'].strip()}$"
        return f"$${match['displayed']}$$" if match["displayed"] else match[0]

    return _TEX_BRACKETS.sub(replaced, text)


def _sure_dollars(state: StateInline, silent: bool) -> bool:
    r"""The rule on digits alone would misread both 32$\times$32 and "$5 for each $x$"."""
    if formula := _SURELY_A_FORMULA.match(state.src, state.pos, state.posMax):
        if not silent:
            state.push("math_inline", "math", 0).content = formula[1]
        state.pos = formula.end()
        return True
    if _SURELY_MONEY.match(state.src, state.pos, state.posMax):
        state.pending += "" if silent else "$"
        state.pos += 1
        return True
    return False


def _emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space beyond stars that touch punctuation, as in **注意：**请, but Chinese has no spaces."""
    from markdown_it.rules_inline import emphasis

    start, known = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start], state.src[state.pos : state.pos + 1]
    if state.src[start] == "*" and any(unicodedata.east_asian_width(side) in ("W", "F") for side in before + after):
        for star in state.delimiters[known:]:
            star.open, star.close = bool(after.strip()), bool(before.strip())
    return True


_parser = functools.cache(new_parser)


@functools.cache
def tree(text: str, is_inline: bool = False) -> SyntaxTreeNode:
    """An option is inline, so that "> 3" is no quotation and "1." is no list."""
    from markdown_it.tree import SyntaxTreeNode

    return SyntaxTreeNode(_parser().parseInline(text) if is_inline else _parser().parse(text))


def nodes(text: str, *types: str, is_inline: bool = False) -> Iterator[SyntaxTreeNode]:
    return (node for node in tree(text, is_inline).walk() if node.type in types)
