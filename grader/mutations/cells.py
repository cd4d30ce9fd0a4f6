"""Edits a notebook's cell, whose code need not be in a function."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from grader.mutations.edits import Edit, edits_of
from grader.submissions.statements import DEFINITIONS, TopLevel

_INDENT = "    "


def edits_of_cell(statements: Sequence[TopLevel], lines: Collection[int]) -> Iterator[Edit]:
    """Each has the text of the whole cell, and a line of the cell as it was."""
    for start, run in groupby(enumerate(statements), key=lambda pair: pair[0] if _stands_alone(pair[1]) else -1):
        positions, own = zip(*run, strict=True)
        before, after = statements[: positions[0]], statements[positions[-1] + 1 :]
        text = "\n".join(one.text for one in own)
        numbers = [one.line + offset for one in own for offset in range(one.text.count("\n") + 1)]
        is_loose = start < 0
        if is_loose:
            text, numbers = _as_function(text, own), [0, *numbers]
        for edit in edits_of(text, {at for at, number in enumerate(numbers, start=1) if number in lines}):
            edited = _body_of(edit.text) if is_loose else edit.text
            whole = "\n".join([*(one.text for one in before), edited, *(one.text for one in after)])
            if not (is_loose and edit.now.startswith("return ")):
                yield edit._replace(text=whole, line=numbers[edit.line - 1])


def _stands_alone(statement: TopLevel) -> bool:
    return statement.is_import or isinstance(statement.node, DEFINITIONS)


def _as_function(text: str, statements: Sequence[TopLevel]) -> str:
    """Its parameters are the variables that it reads, which an edit may put in each other's places."""
    nodes = [node for statement in statements for node in statement.nodes]
    called = {getattr(node.func, "value", node.func) for node in nodes if isinstance(node, ast.Call)}
    names = {node.id for node in nodes if isinstance(node, ast.Name) and node not in called}
    return f"def cell({', '.join(sorted(names))}):\n" + "\n".join(_INDENT + line for line in text.split("\n"))


def _body_of(function: str) -> str:
    return "\n".join(line.removeprefix(_INDENT) for line in function.split("\n")[1:])
