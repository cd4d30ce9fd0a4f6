"""A problem is a statement and some parts, which a Draft makes. All texts are in the notation of `notation.py`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

from grader.authoring.problems import notation
from grader.authoring.problems.figures import Figure
from grader.authoring.problems.precision import WHOLE, Precision
from grader.language import _

Values = tuple[float, ...]
LABELS, LETTERS = ascii_lowercase, ascii_uppercase  # Parts have labels, and options have letters.


class DataTable(NamedTuple):
    """A table of texts in a problem's statement."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]


Block = str | DataTable | Figure


@dataclass(frozen=True)
class Slip:
    """What a known mistake turns the answer into."""

    id: str
    values: Values
    message: str


@dataclass(frozen=True)
class Option:
    text: str
    value: float  # This is the number that it shows, or else its index.


@dataclass(frozen=True)
class Part:
    """One question, which is right or wrong as a whole. It can be answered from the problem's statement alone."""

    prompt: str
    answer: Values
    precision: Precision | None  # This is None where the answer is a word.
    steps: Sequence[str]
    slips: Sequence[Slip] = ()
    # For each value, a formula in earlier answers: @a is part (a), and @b2 the second value of part (b).
    follows: Sequence[str] = ()
    options: Sequence[Option] = ()
    columns: int = 0  # Only a matrix has columns.
    figure: Figure | None = None  # This belongs to the solution.
    is_markdown: bool = False  # The texts of a question from a set's file are Markdown, in place of our notation.
    room: int | None = None  # A paper leaves this many lines to work in.

    def matches(self, given: Values, values: Values) -> bool:
        return all(map((self.precision or WHOLE).accepts, given, values))

    def place(self, values: Values) -> int:
        """Gives the index of the option that holds this answer, or -1 if none does."""
        return next((i for i, option in enumerate(self.options) if self.matches((option.value,), values)), -1)

    def letter(self, values: Values) -> str:
        return LETTERS[self.place(values)]

    def slip(self, given: Values) -> Slip | None:
        return next((slip for slip in self.slips if self.matches(given, slip.values)), None)

    def with_order(self, order: Sequence[int]) -> Part:
        """Lists the options, which have to be words with no slips, in the order of these indices."""
        options = [Option(self.options[old].text, float(new)) for new, old in enumerate(order)]
        return replace(self, options=options, answer=(float(order.index(self.place(self.answer))),))

    @property
    def solution(self) -> list[Block]:
        return [*self.steps, self.figure] if self.figure else list(self.steps)

    @property
    def rounding(self) -> str:
        return self.precision.instruction() if self.precision else ""

    @property
    def instruction(self) -> str:
        if self.options or not self.precision:
            return _("choose one")
        if len(self.answer) == 1:
            return self.rounding
        words = (
            _("{count} values, row by row; each: {rounding}") if self.columns else _("{count} values; each: {rounding}")
        )
        return words.format(count=len(self.answer), rounding=self.rounding)

    @property
    def answer_text(self) -> str:
        if self.options:
            return _("{letter}: {option}").format(letter=self.letter(self.answer), option=self.answer_without_letter)
        return self.answer_without_letter

    @property
    def short_answer(self) -> str:
        return self.letter(self.answer) if self.options else self.answer_without_letter

    @property
    def answer_without_letter(self) -> str:
        if self.options or not self.precision:
            return self.options[self.place(self.answer)].text
        shown = [notation.rounded(value, self.precision) for value in self.answer]
        if self.columns:
            rows = [shown[i : i + self.columns] for i in range(0, len(shown), self.columns)]
            return f"${notation.mat(rows, str)}$"
        return f"${notation.vec(shown, str) if len(shown) > 1 else shown[0]}$"
