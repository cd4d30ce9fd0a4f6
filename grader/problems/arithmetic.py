"""A calculator for typed answers and for carry-forward formulas. It knows floats alone, so nothing can run long.

The practice page has the same grammar in `formats/templates/reading.js`.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping

from grader.language import _

_MAX_DEPTH = 30
_TOKEN = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?|@[a-z][0-9]*|log10|log2|[a-z]+|\S")
_CONSTANTS = {"e": math.e, "pi": math.pi}


def _ln(x: float) -> float:  # math.log would take a second argument for a base.
    return math.log(x)


def _step(x: float) -> float:
    return float(x > 1e-9)


_FUNCTIONS: dict[str, Callable[..., float]] = {
    "sqrt": math.sqrt,
    "ln": _ln,
    "log": _ln,  # It is natural, as is usual in machine learning.
    "log2": math.log2,
    "log10": math.log10,
    "exp": math.exp,
    "abs": abs,
}
_FOR_FORMULAS: dict[str, Callable[..., float]] = {
    "max": lambda *values: max(values),
    "argmax": lambda *values: values.index(max(values)),
    "pick": lambda index, *values: values[int(index)],
    "step": _step,
}


class Unreadable(ValueError):
    """The message is a question for whoever typed the answer."""


def evaluate(text: str, variables: Mapping[str, float] | None = None) -> float:
    """A function's arguments are separated by semicolons, since a comma may be a decimal mark."""
    parser = _Parser(text, variables)
    try:
        value = parser.sum()
        parser.expect("")
    except Unreadable:
        raise
    except (ArithmeticError, ValueError, TypeError, IndexError):
        value = math.nan
    if not math.isfinite(value):
        raise Unreadable(_("That has no finite value. Which number do you mean?"))
    return value


class _Parser:
    def __init__(self, text: str, variables: Mapping[str, float] | None) -> None:
        self._tokens: list[str] = ["", *reversed(_TOKEN.findall(text))]
        self._names = {**_CONSTANTS, **(variables or {})}
        self._functions = _FUNCTIONS if variables is None else _FUNCTIONS | _FOR_FORMULAS
        self._depth = 0

    @property
    def _next(self) -> str:
        return self._tokens[-1]

    def _take(self, *wanted: str) -> str:
        return self._tokens.pop() if self._next in wanted else ""

    def expect(self, token: str) -> None:
        if self._next != token:
            raise self._confusion()
        self._tokens.pop()

    def _confusion(self) -> Unreadable:
        if not self._next:
            return Unreadable(_("That stops short. Is a number or a bracket missing?"))
        return Unreadable(_("I cannot read “{piece}” there. Which number do you mean?").format(piece=self._next))

    def sum(self) -> float:
        value = self._product()
        while sign := self._take("+", "-"):
            value += self._product() * (1 if sign == "+" else -1)
        return value

    def _product(self) -> float:
        value, operator = self._signed(), ""
        while True:
            if self._next == "(" or self._next in self._functions or self._next in self._names:
                if operator == "/":  # 1/2 sqrt 2 could mean two things.
                    raise Unreadable(_("How much of that is under the line? Please add brackets."))
                value *= self._signed()
            elif operator := self._take("*", "/"):
                value = value * self._signed() if operator == "*" else value / self._signed()
            else:
                return value

    def _signed(self) -> float:
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise Unreadable(_("That is nested too deeply. Can you give it as one number?"))
        if sign := self._take("+", "-"):
            value = self._signed() * (1 if sign == "+" else -1)
        else:
            value = self._atom()
            if self._take("^"):
                value = math.pow(value, self._signed())
            if self._take("%"):
                value /= 100
        self._depth -= 1
        return value

    def _atom(self) -> float:
        if self._take("("):
            value = self.sum()
            self.expect(")")
            return value
        if self._next in self._names:
            return self._names[self._tokens.pop()]
        if self._next in self._functions:
            return self._call(self._tokens.pop())
        if re.match(r"\.?[0-9]", self._next):
            return float(self._tokens.pop())
        raise self._confusion()

    def _call(self, name: str) -> float:
        if self._take("("):
            arguments = [self.sum()]
            while self._take(";"):
                arguments.append(self.sum())
            self.expect(")")
        else:
            arguments = [self._signed()]
            if self._next == "/" and name != "sqrt":  # √2/2 has one common reading, and ln 10/2 has two.
                raise Unreadable(_("How much of that is inside {function}? Please add brackets.").format(function=name))
        return float(self._functions[name](*arguments))
