"""Changes whole statements, and where they stand."""

from __future__ import annotations

import ast
import copy
from collections.abc import Iterator
from itertools import permutations

from grader.mutations.changes import ADDS, Change, Scope, code
from grader.mutations.expressions import CONFUSED_SIGNS, SIGNS, completions

_BLOCKS = (ast.For, ast.While, ast.If)


def is_docstring_or_print(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Constant() | ast.Call(ast.Name("print"))):
            return True
    return False


def of_one(statement: ast.stmt, scope: Scope) -> Iterator[Change]:
    match statement:
        case ast.Assign([target], value):
            yield from _assignments(statement, target, "=", ["+=", "-="], value, scope)
        case ast.AugAssign(target, op, value) if type(op) in SIGNS:
            sign = SIGNS[type(op)]
            others = ["=", *(f"{other}=" for other in CONFUSED_SIGNS[sign].split()[:2])]
            yield from _assignments(statement, target, f"{sign}=", others, value, scope)
            # In place, it also changes whatever shares the array, and keeps an integer array's type.
            yield Change(statement, f"{ast.unparse(target)} = {code(target)} {sign} {code(value)}", "assignment")
        case ast.Expr(value):  # A result is worked out and then dropped.
            for name in dict.fromkeys(node.id for node in ast.walk(value) if isinstance(node, ast.Name)):
                if name in scope.names:
                    yield Change(statement, f"{name} = {code(value)}", "assignment")
            yield Change(statement, f"return {code(value)}", "term")
        case ast.Return(ast.expr() as value):
            for part in value.elts if isinstance(value, ast.Tuple) else [value]:
                yield from completions(part, scope)
        case ast.Break() | ast.Continue():
            yield Change(statement, "continue" if isinstance(statement, ast.Break) else "break", "loop")
        case ast.If(test):
            yield Change(test, "True", "term")
            yield Change(test, f"not {code(test)}", "operator")
    if isinstance(statement, ast.Assign | ast.AugAssign | ast.Expr | ast.Break | ast.Continue | ast.Raise | ast.Return):
        yield Change(statement, "pass", "term")


def _assignments(
    statement: ast.stmt, target: ast.expr, sign: str, others: list[str], value: ast.expr, scope: Scope
) -> Iterator[Change]:
    left, right = ast.unparse(target), code(value)
    for other in others:
        yield Change(statement, f"{left} {other} {right}", "assignment")
    if isinstance(target, ast.Name):
        for name in scope.names:
            if name != left and name not in scope.counters:
                yield Change(statement, f"{name} {sign} {right}", "variable")
        pairs = map(", ".join, permutations(scope.counters[:3], 2))
        for index in (*scope.counters, *(f":, {counter}" for counter in scope.counters), *pairs):
            yield Change(statement, f"{left}[{index}] {sign} {right}", "index")
    elif isinstance(target, ast.Tuple) and len(target.elts) == 2:
        yield Change(statement, f"{code(target.elts[1])}, {code(target.elts[0])} {sign} {right}", "variable")
    if isinstance(value, ast.Name | ast.Subscript):
        yield Change(value, f"{right}.copy()", "assignment", ADDS)
    yield from completions(value, scope)


def moves(function: ast.FunctionDef | ast.AsyncFunctionDef) -> Iterator[Change]:
    """Each is made in the function's own tree, written out, and undone."""
    holders = [node for node in ast.walk(function) if isinstance(node, (*_BLOCKS, ast.FunctionDef))]
    for body in [block for node in holders for block in (node.body, getattr(node, "orelse", []))]:
        original = body[:]
        for rearranged, blamed in _rearrangements(original):
            body[:] = rearranged
            bare = copy.copy(function)
            bare.decorator_list = []  # They stand above the text that is replaced.
            text = ast.unparse(bare)
            body[:] = original
            yield Change(function, text, "indentation", line=blamed.lineno)


def _rearrangements(body: list[ast.stmt]) -> Iterator[tuple[list[ast.stmt], ast.stmt]]:
    for position, statement in enumerate(body):
        before, after = body[:position], body[position + 1 :]
        if after and not is_docstring_or_print(statement) and _share_a_target(statement, after[0]):
            yield [*before, after[0], statement, *after[1:]], statement
        if not isinstance(statement, _BLOCKS):
            continue
        inner = statement.body
        for count in range(1, min(len(inner), 4)):  # Its last lines belong after it.
            yield [*before, _with_body(statement, inner[:-count]), *inner[-count:], *after], inner[-count]
        for place, line in enumerate(inner[:4]):  # A line of it belongs before it.
            if len(inner) > 1:
                yield [*before, line, _with_body(statement, inner[:place] + inner[place + 1 :]), *after], line
        for count in range(1, min(len(after), 3) + 1):  # The lines after it belong in it.
            yield [*before, _with_body(statement, inner + after[:count]), *after[count:]], after[0]
        for place in range(max(position - 4, 0), position):  # A line before it belongs in it.
            if isinstance(line := before[place], ast.Assign):
                yield [*before[:place], *before[place + 1 :], _with_body(statement, [line, *inner]), *after], line


def _with_body(block: ast.For | ast.While | ast.If, body: list[ast.stmt]) -> ast.stmt:
    changed = copy.copy(block)
    changed.body = body
    return changed


def _share_a_target(first: ast.stmt, second: ast.stmt) -> bool:
    """Tell whether their order can matter: one assigns to something that the other mentions."""

    def names(node: ast.AST) -> set[str]:
        return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}

    def assigned(node: ast.stmt) -> set[str]:
        targets = getattr(node, "targets", [node.target] if isinstance(node, ast.AugAssign) else [])
        return {name for target in targets for name in names(target)}

    return bool(assigned(first) & names(second) or assigned(second) & names(first))
