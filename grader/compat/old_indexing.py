"""Reads `scores[[rows, y]]` as `scores[rows, y]`, as NumPy did before 1.23."""

from __future__ import annotations

import ast
import re
from typing import Any

import numpy as np

HELPER = "__old_index__"
MAY_APPLY = re.compile(r"[\[=]\s*\[")  # This spares most code a walk of its tree.


def old_index(index: Any) -> Any:
    holds_sequences = isinstance(index, list) and not all(map(np.isscalar, index))
    return tuple(index) if holds_sequences else index


def rewrite(tree: ast.AST) -> None:
    """Changes only where a list is written out, in place or under a name, so that other indexing stays as quick."""
    nodes = list(ast.walk(tree))
    assignments = (node for node in nodes if isinstance(node, ast.Assign) and _is_list(node.value))
    names = {target.id for node in assignments for target in node.targets if isinstance(target, ast.Name)}
    for node in nodes:
        if isinstance(node, ast.Subscript) and (_is_list(node.slice) or getattr(node.slice, "id", "") in names):
            call = ast.Call(ast.Name(HELPER, ast.Load()), [node.slice], [])
            node.slice = ast.fix_missing_locations(ast.copy_location(call, node.slice))


def _is_list(node: ast.expr) -> bool:
    # X[[rows]] keeps today's meaning, since working code may count on the axis that it adds.
    return isinstance(node, ast.List) and len(node.elts) > 1
