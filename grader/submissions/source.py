"""The text of one file or notebook, and the way back from a line of it to what the student sees."""

from __future__ import annotations

import bisect
import io
import posixpath
import tokenize
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from grader.errors import InputError
from grader.language import _
from grader.records import SourceLocation

MAX_CODE_BYTES = 2**20


class Cell(NamedTuple):
    number: int | None  # counted from 1 over all of a notebook's cells; None for a plain file
    text: str  # ends with a newline


class Source:
    """Lines are numbered through all of the cells, as if they were one file."""

    def __init__(self, path: str, cells: Sequence[Cell], shown: Sequence[Cell] | None = None) -> None:
        self.path = path
        self.cells = cells
        self.shown = shown or cells  # with the lines that are not Python still in
        self.name = posixpath.basename(path).removesuffix(".txt").removesuffix(".json")
        self.stem = posixpath.splitext(self.name)[0]
        self.is_notebook = not cells or cells[0].number is not None
        self.text_cells: Sequence[Cell] = ()  # These are a notebook's Markdown and raw cells.
        self.saved_cells: Sequence[Any] = ()  # These are all of a notebook's cells, as its JSON has them.
        self.written_files: Sequence[Source] = ()  # A notebook makes these with %%writefile.
        self.text = "".join(cell.text for cell in cells)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Source) and (self.path, self.shown) == (other.path, other.shown)

    def __hash__(self) -> int:
        return hash((self.path, self.text))

    @property
    def module_path(self) -> str:
        """A chapter's notebook stands for the chapter's file. Any other notebook stands for none, and gives ""."""
        if not self.is_notebook:
            return self.path
        return posixpath.join(posixpath.dirname(self.path), f"{self.stem}.py") if "grader.start(" in self.text else ""

    @cached_property
    def first_lines(self) -> list[int]:
        firsts = [1]
        for cell in self.cells[:-1]:
            firsts.append(firsts[-1] + cell.text.count("\n"))
        return firsts

    @cached_property
    def _lines(self) -> list[str]:
        return "".join(cell.text for cell in self.shown).split("\n")

    def indent(self, line: int) -> int:
        text = self._lines[line - 1].expandtabs(4)
        return len(text) - len(text.lstrip())

    def place(self, line: int) -> SourceLocation:
        line = min(max(line, 1), len(self._lines))
        index = bisect.bisect_right(self.first_lines, line) - 1
        cell = self.cells[index].number if self.cells else None
        return SourceLocation(self.path, line - self.first_lines[index] + 1, cell, self._lines[line - 1].strip()[:200])


def with_plain_newlines(text: str) -> str:
    return io.StringIO(text, newline=None).read().removesuffix("\n") + "\n"


def from_python(path: str, data: bytes) -> Source:
    if b"\0" in data:
        raise InputError(_("{file} is not plain text, or was saved as UTF-16. Save it as UTF-8.").format(file=path))
    try:
        # Stray bytes are replaced, not refused: they are a comment that an editor saved in a local code page.
        head = io.BytesIO(data[:4096].decode(errors="replace").encode())
        text = data.decode(tokenize.detect_encoding(head.readline)[0], errors="replace")
    except (SyntaxError, LookupError, UnicodeError) as error:
        message = _("{file} declares an encoding that Python cannot use ({error}). Save it as UTF-8.")
        raise InputError(message.format(file=path, error=error)) from error
    cell = Cell(None, with_plain_newlines(text))
    if not any(sign in cell.text.replace("!=", "") for sign in ("%", "!", "?", "get_ipython", "pylab")):
        return Source(path, [cell])
    from grader.submissions.magics import without_magics  # Its patterns take a while to compile.

    return Source(path, [Cell(None, without_magics(cell.text))], shown=[cell])
