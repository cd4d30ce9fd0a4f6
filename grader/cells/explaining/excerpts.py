"""Makes a program of some of a notebook's statements, whose lines still lead back to their cells."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.cells.explaining.dataflow import Action
from grader.records import SourceLocation
from grader.submissions.program import Program
from grader.submissions.source import Cell, Source
from grader.submissions.statements import TopLevel
from grader.submissions.submission import Files, Submission

NOTEBOOK = "<notebook>.ipynb"  # This is the file of every excerpt, and of its places.
NOWHERE = SourceLocation("", 0, None, "")  # This is the place of a line that the student did not write.
_INDENT = "    "
_PREPARE = "from grader.sandbox.inside.notebooks.session import prepare as _prepare_; _prepare_(0)"

_Line = tuple[str, SourceLocation]


class _Excerpt(Source):
    def __init__(self, lines: Sequence[_Line]) -> None:
        super().__init__(NOTEBOOK, [Cell(1, "".join(text + "\n" for text, _place in lines))])
        self._places = tuple(place for _text, place in lines)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Excerpt) and (self.text, self._places) == (other.text, other._places)

    def __hash__(self) -> int:
        return hash(self.text)

    def place(self, line: int) -> SourceLocation:
        return self._places[line - 1] if 1 <= line <= len(self._places) else NOWHERE


def _as_traceable(statement: TopLevel) -> str:
    """Only a `def` is traced, so a lambda with a name becomes one."""
    match statement.node:
        case ast.Assign([ast.Name(name)], ast.Lambda(parameters, body)):
            return f"def {name}({ast.unparse(parameters)}): return {ast.unparse(body)}"
    return statement.text


def places_in(program: Program) -> list[SourceLocation]:
    source = program.files[NOTEBOOK].source
    return [source.place(line) for line in range(1, source.text.count("\n") + 1)]


def identity_of(program: Program) -> list[object]:
    """It is equal for two programs with the same code on the same lines, whatever the numbers of their cells."""
    return [*(file.source.text for file in program.files.values()), *(place.line for place in places_in(program))]


class Excerpts(NamedTuple):
    is_script: bool
    modules: Sequence[Source]  # It may import these.

    def as_written(self, actions: Sequence[Action], target: str) -> Program:
        return self._program([line for action in actions for line in self._lines(action)], target)

    def with_globals(self, actions: Sequence[Action]) -> Program:
        """Its target is a function that returns the names which the actions made."""
        lines = [line for action in actions for line in self._lines(action)]
        return self._program([(_PREPARE, NOWHERE), *lines, ("def _globals_(): return globals()", NOWHERE)], "_globals_")

    def as_function(self, actions: Sequence[Action], parameters: Sequence[str], name: str) -> Program:
        """Top-level code becomes a function of the names that it reads, which returns the variable `name`."""
        imports = [line for action in actions if action.statement.is_import for line in self._lines(action)]
        body = [action for action in actions if not action.statement.is_import]
        lines = [(_INDENT + text, place) for action in body for text, place in self._lines(action)]
        last = next((self.place_of(action) for action in reversed(body) if name in action.writes), NOWHERE)
        header = f"def {name}({', '.join(parameters)}):"
        return self._program([*imports, (header, NOWHERE), *lines, (f"{_INDENT}return {name}", last)], name)

    def place_of(self, action: Action) -> SourceLocation:
        return next(self._lines(action))[1]

    def holds(self, action: Action, place: SourceLocation) -> bool:
        return any(own == place._replace(file=NOTEBOOK) for _text, own in self._lines(action))

    def _program(self, lines: Sequence[_Line], target: str) -> Program:
        submission = Submission(Files([_Excerpt(lines)]), given=self.modules)
        program = submission.versions(target, NOTEBOOK)[0]
        return program.keeping(set(program.everything))

    def _lines(self, action: Action) -> Iterator[_Line]:
        code, typed = action.code, action.code.text.split("\n")
        is_put_back = code.number is None and not (self.is_script and code.first_line)
        for line, text in enumerate(_as_traceable(action.statement).split("\n"), start=action.statement.line):
            place = SourceLocation(NOTEBOOK, code.first_line + line - 1, code.number, typed[line - 1].strip()[:200])
            yield text, NOWHERE if is_put_back else place
