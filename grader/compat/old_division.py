"""Reads `7 / 2` as 3, as Python 2 did where both sides are integers."""

from __future__ import annotations

import ast
from typing import Any

import numpy as np

HELPER = "__old_divide__"


def old_divide(left: Any, right: Any, in_place: bool = False) -> Any:
    floors = _is_integer(left) and _is_integer(right)
    if not in_place:
        return left // right if floors else left / right
    if floors:
        left //= right
    else:
        left /= right
    return left


def _is_integer(value: Any) -> bool:
    return isinstance(value, int) or (isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biu")


def rewrite(tree: ast.AST) -> None:
    ast.fix_missing_locations(_Rewriter().visit(tree))


class _Rewriter(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        return _call(node, node.left, node.right) if isinstance(node.op, ast.Div) else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        self.generic_visit(node)
        if not isinstance(node.op, ast.Div) or not isinstance(node.target, ast.Name):
            return node
        quotient = _call(node, ast.Name(node.target.id, ast.Load()), node.value, ast.Constant(True))
        return ast.copy_location(ast.Assign([node.target], quotient), node)


def _call(place: ast.AST, *args: ast.expr) -> ast.Call:
    return ast.copy_location(ast.Call(ast.Name(HELPER, ast.Load()), list(args), []), place)
