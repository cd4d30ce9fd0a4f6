"""Takes an array of one element for a number, as NumPy did before 2.4, and accepts keywords that it has renamed."""

from __future__ import annotations

import ast
import re
from typing import Any

import numpy as np

HELPER = "__old_scalar__"
ERRORS = re.compile("setting an array element with a sequence|only 0-dimensional arrays|argument '(newshape|dims)'")

_RENAMED = {"reshape": "newshape", "unravel_index": "dims"}  # Both are now called shape.


def old_scalar(value: Any, *container: Any) -> Any:
    """A value that is stored in a list or a dict keeps its axes."""
    is_single = isinstance(value, np.ndarray) and value.size == 1
    return value.flat[0] if is_single and all(isinstance(one, np.ndarray) for one in container) else value


def rewrite(tree: ast.AST) -> None:
    for node in list(ast.walk(tree)):
        match node:
            case ast.Assign([ast.Subscript() as target]) | ast.AugAssign(ast.Subscript() as target):
                if not any(isinstance(part, ast.Call | ast.NamedExpr) for part in ast.walk(target.value)):
                    node.value = _call(node.value, target.value)
            case ast.Call(ast.Name("int" | "float"), [value]):
                node.args = [_call(value)]
            case ast.Call(ast.Attribute(attr=name), keywords=keywords) if name in _RENAMED:
                for keyword in keywords:
                    keyword.arg = "shape" if keyword.arg == _RENAMED[name] else keyword.arg


def _call(value: ast.expr, *container: ast.expr) -> ast.expr:
    call = ast.Call(ast.Name(HELPER, ast.Load()), [value, *container], [])
    return ast.fix_missing_locations(ast.copy_location(call, value))
