"""Changes whole statements, and where they stand."""

from __future__ import annotations

import ast
import copy
import functools
from collections.abc import Collection, Iterator
from itertools import permutations

from grader.mutations.changes import ADDS, ADDS_VARIABLE, Change, Kind, Scope, code
from grader.mutations.expressions import CONFUSED_SIGNS, SIGNS, completions, operator_slip, with_variables

_BLOCKS = (ast.For, ast.While, ast.If)
_OF_THE_TARGET = ("overwrites", "accumulates")
MOVES = ("too_early", "inside", "outside")


def is_docstring_or_print(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Constant() | ast.Call(ast.Name("print"))):
            return True
    return False


def of_one(statement: ast.stmt, scope: Scope) -> Iterator[Change]:
    match statement:
        case ast.Assign([target], value):
            yield from _assignments(statement, target, "=", {"+=": "overwrites", "-=": "overwrites"}, value, scope)
        case ast.AugAssign(target, op, value) if type(op) in SIGNS:
            sign = SIGNS[type(op)]
            others = {"=": "accumulates"} | {
                f"{new}=": operator_slip(sign, new) for new in CONFUSED_SIGNS[sign].split()[:2]
            }
            yield from _assignments(statement, target, f"{sign}=", others, value, scope)
            # In place, it also changes whatever shares the array, and keeps an integer array's type.
            yield Change(statement, f"{ast.unparse(target)} = {code(target)} {sign} {code(value)}", "in_place")
        case ast.Expr(value):  # A result is worked out and then dropped.
            for name in dict.fromkeys(node.id for node in ast.walk(value) if isinstance(node, ast.Name)):
                if name in scope.names:
                    yield Change(statement, f"{name} = {code(value)}", "discarded")
            if isinstance(value, ast.Compare):
                yield Change(statement, f"{code(value.left)} = {code(value.comparators[0])}", "discarded")
            yield Change(statement, f"return {code(value)}", "discarded")
        case ast.Return(ast.expr() as value):
            for part in value.elts if isinstance(value, ast.Tuple) else [value]:
                yield from completions(part, scope)
                yield from with_variables(part, scope)
        case ast.Break() | ast.Continue():
            yield Change(statement, "continue" if isinstance(statement, ast.Break) else "break", "jump")
        case ast.If(test):
            yield Change(test, "True", "condition", ADDS)
            yield Change(test, f"not {code(test)}", "condition")
        case ast.For(iter=items):
            yield Change(items, f"list({code(items)})[::-1]", "direction")
    if isinstance(statement, ast.Assign | ast.AugAssign | ast.Expr | ast.Break | ast.Continue | ast.Raise | ast.Return):
        yield Change(statement, "pass", "extra_statement")


def _assignments(
    statement: ast.stmt, target: ast.expr, sign: str, others: dict[str, Kind], value: ast.expr, scope: Scope
) -> Iterator[Change]:
    left, right = ast.unparse(target), code(value)
    for other, kind in others.items():
        yield Change(statement, f"{left} {other} {right}", kind, subject=left if kind in _OF_THE_TARGET else "")
    if isinstance(target, ast.Name):
        for name in scope.names:
            if name != left and name not in scope.counters:
                yield Change(statement, f"{name} {sign} {right}", "target", ADDS_VARIABLE, subject=left)
        pairs = map(", ".join, permutations(scope.counters[:3], 2))
        for index in (*scope.counters, *(f":, {counter}" for counter in scope.counters), *pairs):
            yield Change(statement, f"{left}[{index}] {sign} {right}", "missing_index", ADDS, subject=left)
    if isinstance(value, ast.Name | ast.Subscript):
        yield Change(value, f"{right}.copy()", "shared")
    if sign == "=" and isinstance(value, ast.Call | ast.Compare):
        yield Change(value, f"({right} * 1.0)", "number_type", ADDS, subject=left)
    if sign == "=" and isinstance(value, ast.Constant | ast.UnaryOp):
        yield from (Change(value, f"float('{end}')", "start", subject=left) for end in ("inf", "-inf"))
    yield from completions(value, scope)
    yield from with_variables(value, scope)


def moves(function: ast.FunctionDef | ast.AsyncFunctionDef, lines: Collection[int]) -> Iterator[Change]:
    """Each is made in the function's own tree, written out, and undone."""
    holders = [node for node in ast.walk(function) if isinstance(node, (*_BLOCKS, ast.FunctionDef))]
    for body in [block for node in holders for block in (node.body, getattr(node, "orelse", []))]:
        original = body[:]
        for rearranged, blamed, kind, other in _rearrangements(original):
            if blamed.lineno not in lines:
                continue
            body[:] = rearranged
            bare = copy.copy(function)
            bare.decorator_list = []  # They stand above the text that is replaced.
            text = ast.unparse(bare)
            body[:] = original
            yield Change(
                function, text, kind, line=blamed.lineno, subject=ast.unparse(other).partition("\n")[0].rstrip(":")
            )


def _rearrangements(body: list[ast.stmt]) -> Iterator[tuple[list[ast.stmt], ast.stmt, Kind, ast.stmt]]:
    """Yield each new body, with the statement that moved, the kind of slip, and the statement that it passed."""
    for position, statement in enumerate(body):
        before, after = body[:position], body[position + 1 :]
        for count, other in enumerate(after[:3], start=1):
            if not is_docstring_or_print(statement) and _share_a_target(statement, other):
                yield [*before, *after[:count], statement, *after[count:]], statement, "too_early", other
        if not isinstance(statement, _BLOCKS):
            continue
        inner = statement.body
        for count in range(1, min(len(inner), 4)):  # Its last lines belong after it.
            yield (
                [*before, _with_body(statement, inner[:-count]), *inner[-count:], *after],
                inner[-count],
                "inside",
                statement,
            )
        for place, line in enumerate(inner[:4]):  # A line of it belongs before it.
            if len(inner) > 1:
                yield (
                    [*before, line, _with_body(statement, inner[:place] + inner[place + 1 :]), *after],
                    line,
                    "inside",
                    statement,
                )
        for count in range(1, min(len(after), 3) + 1):  # The lines after it belong in it.
            yield (
                [*before, _with_body(statement, inner + after[:count]), *after[count:]],
                after[0],
                "outside",
                statement,
            )
        for place in range(max(position - 4, 0), position):  # A line before it belongs in it.
            if isinstance(line := before[place], ast.Assign):
                yield (
                    [*before[:place], *before[place + 1 :], _with_body(statement, [line, *inner]), *after],
                    line,
                    "outside",
                    statement,
                )


def _with_body(block: ast.For | ast.While | ast.If, body: list[ast.stmt]) -> ast.stmt:
    changed = copy.copy(block)
    changed.body = body
    return changed


def _share_a_target(first: ast.stmt, second: ast.stmt) -> bool:
    """Tell whether their order can matter: one assigns to something that the other mentions."""
    return bool(_assigned(first) & _names(second) or _assigned(second) & _names(first))


@functools.lru_cache(maxsize=1024)
def _names(node: ast.AST) -> frozenset[str]:
    return frozenset(part.id for part in ast.walk(node) if isinstance(part, ast.Name))


def _assigned(node: ast.stmt) -> set[str]:
    targets = getattr(node, "targets", [node.target] if isinstance(node, ast.AugAssign) else [])
    return {name for target in targets for name in _names(target)}
