"""Turns a stub's docstring into Markdown. Its formulas become mathematics, and the rest stays text."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from grader.practice.notebooks.latex import latex_of

_ITEM = re.compile(r" *(?:[-*]|\d+\.) +(?=\S)")
_COLUMN_GAP = re.compile(r"(?<=[^\s=+*/-]) {2,}(?=[^\s=+*/-])|(?<=\w:) (?=\w+\()")
_MARKUP = re.compile(
    r"(?P<kept>`[^`]+`"
    r"|(?<![A-Za-z0-9*)\]])\*\w(?:[\w '-]*\w)?\*(?![A-Za-z0-9*(])"  # emphasis
    r"|\$(?=\S)[^$<`]+(?<=\S)\$(?!\d))"  # An author may write LaTeX.
    r"|(?P<indexed>(?<![A-Za-z0-9_.])[A-Za-z]_[A-Za-z0-9](?![A-Za-z0-9_]))"
    r"|[\\`*~$<&]|\b_+|_+\b|(?<=\])[(:]|^[#>]"
)


class Block(NamedTuple):
    markdown: str
    is_formula: bool = False


def blocks_of(docstring: str) -> Iterator[Block]:
    for paragraph in re.split(r"\n\s*\n", docstring.strip("\n")):
        lines = paragraph.splitlines()
        if paragraph.lstrip().startswith(">>>"):
            yield _code(lines)
            continue
        start = next((number for number, line in enumerate(lines) if _ITEM.match(line)), len(lines))
        for is_indented, run in groupby(lines[:start], lambda line: line.startswith((" ", "\t"))):
            own = list(run)
            yield _displayed(own) if is_indented else Block(prose(" ".join(own)))
        if lines[start:]:
            yield _list(lines[start:])


def prose(text: str) -> str:
    def escaped(match: re.Match[str]) -> str:
        if match["kept"] or match["indexed"]:
            return match["kept"] or f"${match['indexed']}$"
        if match[0] == "$":
            return "<span>&#36;</span>"  # MathJax pairs no dollar signs across a tag.
        return "".join(f"\\{sign}" if sign in "*_" else f"&#{ord(sign)};" for sign in match[0])

    # A line of Chinese goes on with no space.
    return _MARKUP.sub(escaped, re.sub(r"(?<=[，。：；]) ", "", " ".join(text.split())))


def _list(lines: list[str]) -> Block:
    items: list[tuple[str, list[str]]] = []
    for line in lines:
        if bullet := _ITEM.match(line):
            items.append((bullet[0].strip(), [line[bullet.end() :]]))
        else:
            items[-1][1].append(line)
    return Block("\n".join(f"{bullet} {prose(' '.join(words))}" for bullet, words in items))


def _displayed(lines: list[str]) -> Block:
    """Indented lines are mathematics if each holds a formula, perhaps beside others or a remark, and else code."""
    rows = [[(column, latex_of(column)) for column in _COLUMN_GAP.split(line.strip())] for line in lines]
    if not all(any(formula for _column, formula in row) for row in rows):
        return _code(lines)
    if all(len(row) == 1 for row in rows):
        aligned = (str(row[0][1]).replace(" = ", " &= ", 1) for row in rows)
        return Block("$$\n\\begin{aligned}\n" + " \\\\\n".join(aligned) + "\n\\end{aligned}\n$$", is_formula=True)
    shown = ([rf"$\displaystyle {formula}$" if formula else prose(words) for words, formula in row] for row in rows)
    return Block("\n\n".join("&emsp;&emsp;" + " &emsp;&emsp; ".join(row) for row in shown), is_formula=True)


def _code(lines: list[str]) -> Block:
    code = textwrap.dedent("\n".join(lines))
    fence = "```" + max(re.findall("`*", code), key=len)
    return Block(f"{fence}text\n{code}\n{fence}")
