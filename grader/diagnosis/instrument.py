"""Rewrites the functions in some code so that they report each statement and each value to the worker's tracer."""

from __future__ import annotations

import ast
import warnings
from typing import Any, NamedTuple

from grader.sandbox.messages import TRACER_NAME, Code, Statement

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_LEFT_ALONE = ("annotation", "returns", "pattern", "format_spec", "decorator_list", "type_params")


class Site(NamedTuple):
    """This is a statement or an expression as it was written. The tracer knows it by its position in a list."""

    path: str
    node: ast.stmt | ast.expr
    loops: tuple[ast.For | ast.While, ...]  # These are around it in its function. A loop is around its own header.


def instrumented(code: Code) -> tuple[Code, list[Site]]:
    sites: list[Site] = []
    modules = {
        key: module._replace(statements=[_Rewriter(module.path, sites).top_level(one) for one in module.statements])
        for key, module in code.modules.items()
    }
    return code._replace(modules=modules), sites


def _hook(name: str, *args: int | ast.expr) -> ast.Call:
    function = ast.Attribute(ast.Name(TRACER_NAME, ast.Load()), name, ast.Load())
    return ast.Call(function, [ast.Constant(arg) if isinstance(arg, int) else arg for arg in args], [])


class _Rewriter:
    """Builds a new tree, and leaves the one that the sites refer to as it was."""

    def __init__(self, path: str, sites: list[Site]) -> None:
        self.path = path
        self.sites = sites
        self.loops: tuple[ast.For | ast.While, ...] = ()
        self.is_in_function = False

    def top_level(self, statement: Statement) -> Statement:
        if "def" not in statement.text:
            return statement
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.increment_lineno(ast.parse(statement.text), statement.line - 1)
        return statement._replace(text=ast.unparse(self.copy(tree)))

    def site(self, node: ast.stmt | ast.expr) -> int:
        self.sites.append(Site(self.path, node, self.loops))
        return len(self.sites) - 1

    def copy(self, node: Any) -> Any:
        fields = {name: old if name in _LEFT_ALONE else self.rewrite(old, node) for name, old in ast.iter_fields(node)}
        return ast.copy_location(type(node)(**fields), node)

    def rewrite(self, node: Any, parent: ast.AST) -> Any:
        if isinstance(node, list):
            if node and isinstance(node[0], ast.stmt):
                return [new for statement in node for new in self.statement(statement)]
            return [self.rewrite(item, parent) for item in node]
        if not isinstance(node, ast.AST):
            return node
        if self.is_in_function and isinstance(node, ast.expr) and _has_value(node, parent):
            return _hook("see", _hook("start", self.site(node)), self.copy(node))
        return self.copy(node)

    def statement(self, node: ast.stmt) -> list[ast.stmt]:
        if isinstance(node, _FUNCTIONS):
            return [self.function(node)]
        if not self.is_in_function:
            return [self.copy(node)]
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            return [node]
        outer = self.loops
        if isinstance(node, ast.For | ast.While):
            self.loops = (*outer, node)
        site, new = self.site(node), self.copy(node)
        self.loops = outer
        if isinstance(new, ast.While):
            new.test = ast.BoolOp(ast.Or(), [_hook("step", site), new.test])
            return [new]
        if isinstance(new, ast.For):
            new.iter = _hook("rounds", site, new.iter)
        return [ast.Expr(_hook("step", site)), new]

    def function(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> ast.stmt:
        inner = _Rewriter(self.path, self.sites)
        inner.is_in_function = True
        block = ast.With([ast.withitem(_hook("call", inner.site(node)))], inner.rewrite(node.body, node))
        fields: dict[str, Any] = dict(ast.iter_fields(node), body=[ast.copy_location(block, node)])
        return ast.copy_location(type(node)(**fields), node)


def _has_value(node: ast.expr, parent: ast.AST) -> bool:
    """Tells whether the expression can be passed through a call, and is worth recording."""
    if isinstance(node, ast.Tuple) and any(isinstance(item, ast.Slice) for item in node.elts):
        return False
    is_called = isinstance(parent, ast.Call) and parent.func is node
    is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    is_fragment = isinstance(node, ast.Slice | ast.Starred) or isinstance(parent, ast.JoinedStr)
    return is_read and not is_called and not is_fragment
