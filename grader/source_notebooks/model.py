"""What a source notebook holds, whichever tool it was written for."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from grader.language import _, ngettext

# How a test is judged:
# - "cell", as in nbgrader: it fails if it raises or writes to stderr, and a last value may be its partial credit;
# - "doctest", as in Otter: what its statements print and show must be the text `expected`;
# - "function", as in Otter: it is one `def`, which is called with the student's globals and must not raise.
Judging = Literal["cell", "doctest", "function"]

# A locked cell is put back as the instructor wrote it, and a plain one runs as the student left it.
Role = Literal["plain", "locked", "answer", "test"]


@dataclass(frozen=True)
class Test:
    __test__ = False  # pytest would take it for a class of tests.

    question: str
    cell: int
    text: str  # with its hidden lines
    points: float
    judging: Judging = "cell"
    hidden_lines: frozenset[int] = frozenset()  # They count from 1 in `text`, and include the delimiters.
    expected: str = ""
    success_message: str = ""
    failure_message: str = ""

    @property
    def public_text(self) -> str:
        lines = enumerate(self.text.split("\n"), start=1)
        return "\n".join(line for number, line in lines if number not in self.hidden_lines)

    @property
    def is_hidden(self) -> bool:
        """Tells whether students see none of it."""
        return bool(self.hidden_lines) and not self.public_text.strip()


@dataclass(frozen=True)
class Question:
    id: str
    cell: int  # the one that declares it
    points: float
    tests: tuple[Test, ...] = ()
    is_manual: bool = False
    all_or_nothing: bool = False
    statement: str = ""  # in Markdown
    mark_scheme: str = ""  # This is the instructor's own written answer or scheme, which no student may see.

    @property
    def title(self) -> str:
        points = ngettext("{count} point", "{count} points", 1 if self.points == 1 else 2).format(
            count=f"{self.points:g}"
        )
        return _("{points}, marked by hand").format(points=points) if self.is_manual else points


@dataclass(frozen=True)
class SourceCell:
    number: int  # among the source's cells from 1, or in a script that of its first line
    kind: str  # code, markdown or raw
    role: Role
    text: str  # as the instructor runs it, with every line where it is in the source
    student_text: str | None  # None if students do not get the cell
    question: str | None = None  # the one that it states, answers or tests
    tests: tuple[Test, ...] = ()  # They run here, in place of the text.
    id: str | None = None  # Jupyter's
    grade_id: str | None = None  # nbgrader's
    metadata: Mapping[str, Any] = field(default_factory=dict)
    attachments: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Seed:
    """Before each code cell, Otter sets this variable to the value, or with no variable seeds `random` and NumPy."""

    value: int
    variable: str | None = None


@dataclass(frozen=True)
class Assignment:
    path: Path
    tool: Literal["nbgrader", "otter"]
    cells: tuple[SourceCell, ...]
    questions: tuple[Question, ...]
    seed: Seed | None = None
    files: Mapping[str, Path] = field(default_factory=dict)  # data and helper modules, by their relative POSIX path
    private_files: frozenset[str] = frozenset()  # those of `files` that a handout leaves out
    solution_files: frozenset[str] = frozenset()  # those of `private_files` that are part of the solution
    student_files: frozenset[str] = frozenset()  # what students write beside the notebook, and hand in with it
    settings_files: tuple[Path, ...] = ()  # the tool's own, which were read
    warnings: tuple[str, ...] = ()  # Each is for the instructor, and names its cell.
    has_solution: bool = True  # What a handout holds has none, and no hidden tests.

    def place(self, cell: int) -> str:
        return place_in(self.path, cell)


class Malformed(Exception):
    def __init__(self, cell: int, message: str) -> None:
        super().__init__(message)
        self.cell = cell


def is_script(path: Path) -> bool:
    return path.suffix.lower() == ".py"


def place_in(path: Path, cell: int) -> str:
    message = _("{file}, from line {number}") if is_script(path) else _("{file}, cell {number}")
    return message.format(file=path.name, number=cell)
