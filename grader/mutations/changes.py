"""Says what a change to a syntax tree is, and which names one may use."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import NamedTuple

# A kind names the slip that the change would mend. diagnosis/slips.py has the words for each.
Kind = str

# Something missing can often be made up for on any of several lines, so an edit of what is there says more.
# The changes that try each variable in turn are many, and come last.
ALTERS, ADDS, RENAMES, ADDS_VARIABLE = range(4)

_OF_COUNTS = ("shape", "len(", "stride")


class Change(NamedTuple):
    node: ast.expr | ast.stmt
    text: str  # This stands in the node's place.
    kind: Kind
    rank: int = ALTERS
    line: int = 0  # This line is blamed, if it is not the node's first.
    subject: str = ""  # This piece of the code is blamed, if it is not the whole node.


class Scope(NamedTuple):
    names: Sequence[str]
    counters: Sequence[str]  # These are the loop variables.
    factors: Sequence[str]  # These expressions look like a count or a rate.
    keys: Sequence[str] = ()  # These strings may be the keys of a dict.

    @staticmethod
    def of(nodes: Sequence[ast.AST]) -> Scope:
        parameters = [node.arg for node in nodes if isinstance(node, ast.arg) and node.arg != "self"]
        assigned = [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
        called = {node.func for node in nodes if isinstance(node, ast.Call)}
        owners = {"self", *parameters, *assigned}
        fields = [ast.unparse(node) for node in nodes if node not in called and _is_field(node, owners)]
        loops = [node.target for node in nodes if isinstance(node, ast.For | ast.comprehension)]
        counters = [node.id for target in loops for node in ast.walk(target) if isinstance(node, ast.Name)]
        counts = [
            name.id
            for node in nodes
            if isinstance(node, ast.Assign) and any(word in ast.unparse(node.value) for word in _OF_COUNTS)
            if "zeros" not in ast.unparse(node.value)
            for name in ast.walk(node.targets[0])
            if isinstance(name, ast.Name)
        ]
        rates = [name for name in parameters if name.islower() and (len(name) > 1 or name in "hkn")]
        factors = counts + rates
        if not counts:
            factors += [f"len({name})" for name in parameters[:2]]
        texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
        keys = [text for text in texts if text.isidentifier()]
        return Scope(*map(_distinct, (parameters + assigned + fields, counters, factors, keys)))


def _distinct(names: list[str]) -> list[str]:
    return list(dict.fromkeys(names))


def _is_field(node: ast.AST, owners: set[str]) -> bool:
    match node:
        case ast.Attribute(ast.Name(owner), name):
            return owner in owners and name not in ("T", "shape", "size", "ndim", "dtype")
    return False


def code(node: ast.AST | None) -> str:
    """Write the node so that it is safe to put anywhere in a larger expression."""
    if node is None:
        return ""
    is_whole = isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Call | ast.Slice | ast.Starred)
    return ast.unparse(node) if is_whole else f"({ast.unparse(node)})"
