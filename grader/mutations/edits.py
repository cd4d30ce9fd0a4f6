"""Writes out each small edit of one top-level statement."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from grader.mutations import expressions, statements
from grader.mutations.changes import Change, Kind, Scope

Changes = Callable[[ast.stmt, Collection[int]], Iterator[Change]]

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_MAX_NODES = 1500  # No exercise's function has a third as many, and the work grows with the square of the number.


class Edit(NamedTuple):
    text: str  # This is the whole statement, edited.
    line: int  # The statement's first line is 1.
    kind: Kind
    rank: int
    was: str
    now: str


def slips(tree: ast.stmt, lines: Collection[int]) -> Iterator[Change]:
    """Yields the changes that a slip of the pen could have made, or that could undo one."""

    def ran(node: ast.stmt | ast.expr) -> bool:
        return any(line in lines for line in range(node.lineno, (node.end_lineno or 0) + 1))

    members = tree.body if isinstance(tree, ast.ClassDef) else [tree]
    if isinstance(tree, ast.Assign):
        yield from expressions.within(tree.value, Scope([], [], []))
    for function in (member for member in members if isinstance(member, _FUNCTIONS)):
        nodes = list(ast.walk(function))
        if not ran(function) or len(nodes) > _MAX_NODES:
            continue
        scope = Scope.of(nodes)
        for statement in (node for node in nodes[1:] if isinstance(node, ast.stmt) and ran(node)):
            if not statements.is_docstring_or_print(statement):
                yield from statements.of_one(statement, scope)
                for child in ast.iter_child_nodes(statement):
                    if isinstance(child, ast.expr):
                        yield from expressions.within(child, scope)
        yield from (move for move in statements.moves(function) if move.line in lines)


def edits_of(text: str, lines: Collection[int], changes: Changes = slips) -> Iterator[Edit]:
    """Edit the given lines of one top-level statement."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = ast.parse(text).body[0]
    source = text.encode()  # Columns count bytes.
    starts = [0]
    for line in source.split(b"\n"):
        starts.append(starts[-1] + len(line) + 1)
    for change in changes(tree, lines):
        node = change.node
        begin = starts[node.lineno - 1] + node.col_offset
        end = starts[(node.end_lineno or 0) - 1] + (node.end_col_offset or 0)
        indent = source[starts[node.lineno - 1] : begin].decode()
        new = change.text.replace("\n", "\n" + indent)
        edited = (source[:begin] + new.encode() + source[end:]).decode()
        yield Edit(edited, change.line or node.lineno, change.kind, change.rank, source[begin:end].decode(), new)
