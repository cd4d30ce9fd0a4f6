"""Writes out each small edit of one top-level statement."""

from __future__ import annotations

import ast
import functools
import warnings
from collections.abc import Callable, Collection, Iterator
from itertools import islice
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
    subject: str  # This piece of the code is blamed.
    columns: tuple[int, int]  # What it replaces starts and ends at these.


@functools.lru_cache(maxsize=8)
def _parsed(text: str) -> ast.stmt:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(text).body[0]


@functools.lru_cache(maxsize=8)
def _contents(function: ast.stmt) -> tuple[list[ast.AST], Scope]:
    nodes = list(islice(ast.walk(function), _MAX_NODES + 1))
    return nodes, Scope.of(nodes)


def slips(tree: ast.stmt, lines: Collection[int]) -> Iterator[Change]:
    """Yields the changes that a slip of the pen could have made, or that could undo one."""

    def ran(node: ast.stmt, is_whole: bool = False) -> bool:
        last = node.lineno if hasattr(node, "body") and not is_whole else node.end_lineno or 0
        return any(line in lines for line in range(node.lineno, last + 1))

    members = tree.body if isinstance(tree, ast.ClassDef) else [tree]
    if isinstance(tree, ast.Assign):
        yield from expressions.within(tree.value, Scope([], [], []))
    for function in (member for member in members if isinstance(member, _FUNCTIONS)):
        if not ran(function, is_whole=True):
            continue
        nodes, scope = _contents(function)
        if len(nodes) > _MAX_NODES:
            continue
        for statement in (node for node in nodes[1:] if isinstance(node, ast.stmt) and ran(node)):
            if not statements.is_docstring_or_print(statement):
                yield from statements.of_one(statement, scope)
                for child in ast.iter_child_nodes(statement):
                    if isinstance(child, ast.expr):
                        yield from expressions.within(child, scope)
        yield from statements.moves(function, lines)


def edits_of(text: str, lines: Collection[int], changes: Changes = slips) -> Iterator[Edit]:
    """Edit the given lines of one top-level statement."""
    tree = _parsed(text)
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
        was = source[begin:end].decode()
        gap = "\n" * (was.count("\n") - new.count("\n"))  # The lines below keep their numbers.
        padded = f"({new}{gap})" if gap and isinstance(node, ast.expr) else new + gap
        edited = (source[:begin] + padded.encode() + source[end:]).decode()
        blamed, columns = change.line or node.lineno, (node.col_offset, node.end_col_offset or 0)
        yield Edit(edited, blamed, change.kind, change.rank, was, new, change.subject or was, columns)
