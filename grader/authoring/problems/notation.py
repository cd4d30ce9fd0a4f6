"""These write mathematics. A text is plain but for TeX between dollar signs, and every format starts from that."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from grader.authoring.problems.precision import Precision, clean

ABOUT = r"\approx "
_PIECE = re.compile(r"\$([^$]+)\$|((?:\\[\\$]|[^$])+)")
_ESCAPED = re.compile(r"\\([\\$])")
_LINK = re.compile(r"(?<=\$)(?=\$\{\}(?:=|\\approx))")


def literal(words: str) -> str:
    """Makes someone's own words safe to put in a text."""
    return re.sub(r"[\\$]", r"\\\g<0>", words)


def pieces(text: str) -> Iterator[tuple[str, bool]]:
    """Yields each stretch of a text, and whether it is TeX."""
    for tex, words in _PIECE.findall(text):
        yield (tex, True) if tex else (_ESCAPED.sub(r"\1", words) if "\\" in words else words, False)


def is_well_formed(text: str) -> bool:
    """Tells whether each dollar sign is escaped or has a partner."""
    return not _PIECE.sub("", text)


def convert(text: str, words: Callable[[str], str], maths: Callable[[str], str]) -> str:
    return "".join([maths(piece) if is_tex else words(piece) for piece, is_tex in pieces(text)])


@functools.lru_cache(maxsize=2**13)
def num(value: float) -> str:
    """Writes every digit. A sign touches its number and a subtraction does not, which the formats rely on."""
    value = clean(value)
    if value.is_integer():
        return f"{int(value):,}".replace(",", r"\,") if abs(value) >= 10_000 else str(int(value))
    return repr(value) if abs(value) >= 1e-4 else f"{value:.12f}".rstrip("0")


def operand(value: float) -> str:
    """Writes a number as it stands after an operator: in brackets if it is negative."""
    return f"({num(value)})" if clean(value) < 0 else num(value)


def sum_of(values: Iterable[float]) -> str:
    return " + ".join(map(num, values)).replace("+ -", "- ")


def sum_of_products(left: Iterable[float], right: Iterable[float]) -> str:
    return " + ".join(rf"{operand(a)} \cdot {operand(b)}" for a, b in zip(left, right, strict=True))


def sum_of_squares(values: Iterable[float]) -> str:
    return " + ".join(f"{operand(value)}^2" for value in values)


def polynomial(*terms: tuple[float, str]) -> str:
    """Writes a sum from (coefficient, symbol) pairs, with no zero terms and no coefficients of 1."""
    written = [(num(c)[:-1] if abs(c) == 1 and symbol else num(c)) + symbol for c, symbol in terms if c]
    return " + ".join(written).replace("+ -", "- ")


def frac(top: object, bottom: object) -> str:
    return rf"\frac{{{top}}}{{{bottom}}}"


def root(inside: str) -> str:
    return rf"\sqrt{{{inside}}}"


def derivative(top: str, bottom: str) -> str:
    return rf"\partial {top} / \partial {bottom}"


def vec(values: Iterable[Any], show: Callable[[Any], str] = num) -> str:
    return "(" + ", ".join(map(show, values)) + ")"


def mat(rows: Iterable[Iterable[Any]], show: Callable[[Any], str] = num) -> str:
    return r"\begin{bmatrix}" + r" \\ ".join(" & ".join(map(show, row)) for row in rows) + r"\end{bmatrix}"


def rounded(value: float, precision: Precision) -> str:
    return re.sub(r"e(-\d+)", r" \\times 10^{\1}", precision.text(value))


def final_value(value: float, precision: Precision) -> str:
    """Writes the last link of an equation: exact where the precision allows, and otherwise marked as rounded."""
    return num(value) if precision.round(value) == clean(value) else ABOUT + rounded(value, precision)


def about_if_rounded(tex: str, shown: Iterable[float], exact: Iterable[float]) -> str:
    """Marks a link of an equation as approximate if the numbers that it shows are rounded."""
    return tex if list(map(num, shown)) == list(map(num, exact)) else ABOUT + tex


def equation(first: str, *links: str | list[str]) -> str:
    """Writes a chain of equal things, which may break between links. A list is a sum that may break between terms."""
    chain, last = [first], first
    for link in links:
        head, *rest = [link] if isinstance(link, str) else link
        if rest or head != last:
            chain += ["{}" + head if head.startswith(ABOUT) else "{}= " + head, *("{}+ " + more for more in rest)]
        last = "" if rest else head
    return "".join(f"${piece}$" for piece in chain)


def links(text: str) -> list[str]:
    """Cuts a text before each link of a chain."""
    return _LINK.split(text)


def definitions(**values: str) -> str:
    """Writes a line such as "x = 1,   y = 2"."""
    return ",   ".join(f"${name} = {value}$" for name, value in values.items())
