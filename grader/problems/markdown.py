"""Reads the Markdown of an instructor's questions and instructions. HTML in it is text like any other."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

FORMULAS = ("math_inline", "math_inline_double", "math_block")


def new_parser() -> MarkdownIt:
    from markdown_it import MarkdownIt  # Only a set with Markdown in it waits for these.
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False, "xhtmlOut": False}).enable(["table", "strikethrough"])
    # A dollar sign that touches a digit on its outer side is money, as in "$5 or $10".
    return parser.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)


_parser = functools.cache(new_parser)


@functools.cache
def tree(text: str, is_inline: bool = False) -> SyntaxTreeNode:
    """An option is inline, so that "> 3" is no quotation and "1." is no list."""
    from markdown_it.tree import SyntaxTreeNode

    return SyntaxTreeNode(_parser().parseInline(text) if is_inline else _parser().parse(text))


def nodes(text: str, *types: str, is_inline: bool = False) -> Iterator[SyntaxTreeNode]:
    return (node for node in tree(text, is_inline).walk() if node.type in types)
