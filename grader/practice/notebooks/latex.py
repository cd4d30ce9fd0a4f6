r"""Turns a formula in the stubs' plain notation into LaTeX.

`e[i] = sum over j of A[i, j]^2` becomes `e_{i} = \sum_{j} {A_{i, j}}^{2}`.
A sum reaches to the next + or -, as on paper.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from grader.language import _

_MAX_CHARACTERS = 300
_TOKEN = re.compile(r"(\s*)(\d+(?:\.\d+)?(?:e-?\d+)?|\w+|\.\.\.|\.T\b|\*\*|[!<>]=|\S)")
_NUMBER = re.compile(r"\d+(?:\.\d+)?(?:e-?\d+)?")
_RELATIONS = {"=": "=", "!=": r"\ne", "<": r"\lt", ">": r"\gt", "<=": r"\le", ">=": r"\ge", "‖": r"\parallel"}
_PRODUCTS = {"*": r"\cdot", "·": r"\cdot", "@": r"\,"}
_OVER_INDEX = {"∑": r"\sum", "⌀": r"\operatorname*{mean}"}  # `_with_signs` puts these in place of the words.
_GREEK = ("alpha", "beta", "gamma", "delta", "epsilon", "eta", "theta", "lambda", "mu", "rho", "sigma", "pi")


class _Part(NamedTuple):
    tex: str
    inside: str = ""  # This is the same without its outer brackets, if it has some.

    @property
    def bare(self) -> str:
        return self.inside or self.tex


class _NoFormula(Exception):
    pass


def latex_of(text: str) -> str | None:
    """Returns None for what is not a formula, such as prose or a call of NumPy."""
    if len(text) > _MAX_CHARACTERS or not ("=" in text or "..." in text):
        return None
    parser = _Parser(_with_signs(text.strip()))
    try:
        formula = parser.items()
        parser.expect("")
    except (_NoFormula, RecursionError):
        return None
    return formula


def _with_signs(text: str) -> str:
    phrases = {
        "∑": ("sum over {index} of", _("sum over {index} of")),
        "⌀": ("mean over {index} of", _("mean over {index} of")),
    }
    for sign, wordings in phrases.items():
        for before, _index, after in (wording.partition("{index}") for wording in wordings):
            text = re.sub(rf"\b(?:the )?{re.escape(before)}([^:：]+?){re.escape(after)}", rf"{sign}{{\1}} ", text)
    return re.sub(r"\b(?:the )?sum of\b", "∑{}", text).replace(" . ", " · ").replace(" || ", " ‖ ")


def _name(name: str) -> str:
    stem, _underscore, index = name.partition("_")
    if len(stem) == 1 and stem.isascii() and index and "_" not in index:
        return f"{stem}_{{{_name(index)}}}"
    if name in _GREEK:
        return f"\\{name}"
    if name.isascii() and (len(name) == 1 or name.isdigit()) and name != "_":
        return name
    # Renderers disagree about an underscore inside \text.
    return r"\_".join(rf"\text{{{part}}}" for part in name.split("_"))


class _Parser:
    """Each method reads one level of the grammar, from the loosest to the tightest."""

    def __init__(self, text: str) -> None:
        self._tokens: list[tuple[str, bool]] = [(token, bool(space)) for space, token in _TOKEN.findall(text)] + [
            ("", True)
        ]
        self._at = 0
        self._is_between_bars = False

    @property
    def _next(self) -> str:
        return self._tokens[self._at][0]

    @property
    def _is_spaced(self) -> bool:
        return self._tokens[self._at][1]

    def _take(self, *choices: str) -> str:
        token = self._next if self._next in choices else ""
        self._at += bool(token)
        return token

    def expect(self, token: str) -> None:
        if self._next != token:
            raise _NoFormula
        self._take(token)

    def items(self) -> str:
        items = [self._relation()]
        while self._take(",", "，"):
            items.append(self._relation())
        return r",\, ".join(items)

    def _relation(self) -> str:
        tex = self._sum()
        while sign := self._take(*_RELATIONS):
            tex += f" {_RELATIONS[sign]} {self._sum()}"
        return tex

    def _sum(self) -> str:
        tex = self._product().tex
        while sign := self._take("+", "-"):
            tex += f" {sign} {self._product().tex}"
        return tex

    def _product(self) -> _Part:
        if self._take("-"):
            return _Part("-" + self._product().tex)
        left = self._factor()
        while sign := self._take("/", *_PRODUCTS):
            right = self._factor()
            if sign == "/":
                left = _Part(rf"\frac{{{left.bare}}}{{{right.bare}}}")
            else:
                left = _Part(f"{left.tex} {_PRODUCTS[sign]} {right.tex}")
        return left

    def _factor(self) -> _Part:
        if sign := self._take(*_OVER_INDEX):
            self.expect("{")
            index = "" if self._next == "}" else self.items()
            self.expect("}")
            term = self._product().tex
            return _Part(f"{_OVER_INDEX[sign]}_{{{index}}} " + (rf"\left({term}\right)" if term[0] == "-" else term))
        phrase = self._power()  # Words side by side, as in "data loss", belong together.
        while re.match(r"[\w(]", self._next) or (self._next == "|" and not self._is_between_bars):
            phrase = _Part(phrase.tex + (r"\ " if self._is_spaced else " ") + self._power().tex)
        return phrase

    def _power(self) -> _Part:
        base = self._indexed()
        if self._take("^", "**"):
            return _Part(f"{{{base.tex}}}^{{{self._take('-')}{self._power().bare}}}")
        return base

    def _indexed(self) -> _Part:
        word, part = self._next, self._atom()
        while not self._is_spaced and (sign := self._take("(", "[", ".T")):
            if sign == ".T":
                part = _Part(rf"{{{part.tex}}}^\top")
            elif sign == "[":
                index, has_index = self._until("]"), re.search(r"_\{|\^", part.tex)
                part = _Part(f"{part.tex}[{index}]" if has_index else f"{part.tex}_{{{index}}}")
            elif word == "sqrt":
                part = _Part(rf"\sqrt{{{self._until(')')}}}")
            else:
                part = _Part(rf"{part.tex}\mathopen{{}}\left({self._until(')')}\right)")
        return part

    def _until(self, closing: str) -> str:
        outer, self._is_between_bars = self._is_between_bars, closing == "|"
        tex = self.items()
        self.expect(closing)
        self._is_between_bars = outer
        return tex

    def _atom(self) -> _Part:
        if self._take("("):
            inside = self._until(")")
            return _Part(rf"\left({inside}\right)", inside)
        if self._take("|"):
            return _Part(rf"\left|{self._until('|')}\right|")
        if sign := self._take("...", ":"):
            return _Part(":" if sign == ":" else r"\cdots")
        if not re.match(r"\w", self._next):
            raise _NoFormula
        token = self._take(self._next)
        if _NUMBER.fullmatch(token):
            return _Part(re.sub(r"e(.+)", r" \\times 10^{\1}", token))
        return _Part(_name(token))
