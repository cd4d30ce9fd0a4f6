"""The vocabulary of edits."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import Literal, NamedTuple

Kind = Literal[
    "operator", "constant", "axis", "index", "variable", "bracket", "assignment", "call", "indentation", "loop", "term"
]

# Something missing can often be made up for on any of several lines, so an edit of what is there says more.
ALTERS, ADDS = 0, 1


class Change(NamedTuple):
    node: ast.expr | ast.stmt
    text: str  # to stand in its place
    kind: Kind
    rank: int = ALTERS
    line: int = 0  # the line to blame, if not the node's first


class Scope(NamedTuple):
    names: Sequence[str]
    counters: Sequence[str]  # loop variables
    factors: Sequence[str]  # expressions that look like a count or a rate

    @staticmethod
    def of(nodes: Sequence[ast.AST]) -> Scope:
        parameters = [node.arg for node in nodes if isinstance(node, ast.arg) and node.arg != "self"]
        assigned = [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
        fields = [ast.unparse(n) for n in nodes if isinstance(n, ast.Attribute) and _is_data_of_self(n, nodes)]
        loops = [node.target for node in nodes if isinstance(node, ast.For | ast.comprehension)]
        counters = [node.id for target in loops for node in ast.walk(target) if isinstance(node, ast.Name)]
        counts = [
            name.id
            for node in nodes
            if isinstance(node, ast.Assign) and any(word in ast.unparse(node.value) for word in ("shape", "len("))
            if "zeros" not in ast.unparse(node.value)
            for name in ast.walk(node.targets[0])
            if isinstance(name, ast.Name)
        ]
        rates = [name for name in parameters if name.islower() and (len(name) > 1 or name in "hkn")]
        factors = [*counts, *rates, *(f"len({name})" for name in parameters[:2] if not counts)]
        return Scope(*(list(dict.fromkeys(names)) for names in ([*parameters, *assigned, *fields], counters, factors)))


def _is_data_of_self(node: ast.Attribute, nodes: Sequence[ast.AST]) -> bool:
    is_called = any(isinstance(other, ast.Call) and other.func is node for other in nodes)
    return getattr(node.value, "id", "") == "self" and not is_called


def code(node: ast.AST | None) -> str:
    """Safe to put anywhere in a larger expression."""
    if node is None:
        return ""
    is_whole = isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Call | ast.Slice | ast.Starred)
    return ast.unparse(node) if is_whole else f"({ast.unparse(node)})"
