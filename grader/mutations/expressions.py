"""Changes the parts of one expression."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence

from grader.mutations.changes import ADDS, Change, Kind, Scope, code

NUMPY = '__import__("numpy")'  # This works whatever the student calls it.
SIGNS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Pow: "**",
    ast.MatMult: "@",
    ast.BitXor: "^",
    ast.Mod: "%",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
}
CONFUSED_SIGNS = {
    "+": "- *",
    "-": "+ /",
    "*": "/ + ** @",
    "/": "* // -",
    "//": "/",
    "**": "*",
    "@": "*",
    "^": "**",
    "%": "//",
    "<": "<= > !=",
    "<=": "< >=",
    ">": ">= < !=",
    ">=": "> <=",
    "==": "!=",
    "!=": "==",
}
_CONFUSED_CALLS = [
    group.split()
    for group in (
        "sum mean max",
        "max min argmax",
        "min argmin argmax",
        "maximum minimum max",
        "sort argsort",
        "sqrt square abs",
        "exp log",
        "log log2 log10",
        "zeros ones empty",
        "zeros_like ones_like empty_like copy",
        "dot multiply outer",
        "floor ceil round",
        "hstack vstack",
        "tile repeat",
        "append extend",
        "any all",
        "rand randn",
        "random standard_normal",
    )
]
_REDUCTIONS = ("sum", "mean", "max", "min", "amax", "amin", "argmax", "argmin", "norm", "argsort", "sort")


def within(root: ast.expr, scope: Scope) -> Iterator[Change]:
    nodes = list(ast.walk(root))
    # The function that is called, the name that is assigned and the parts of an f-string stay as they are.
    fixed: set[ast.AST] = {part.func for part in nodes if isinstance(part, ast.Call)}
    fixed |= {part for part in nodes if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)}
    fixed |= {part for text in nodes if isinstance(text, ast.JoinedStr) for part in ast.walk(text)}
    for node in nodes:
        if isinstance(node, ast.expr) and node not in fixed:
            yield from _of_node(node, scope)


def _of_node(node: ast.expr, scope: Scope) -> Iterator[Change]:
    match node:
        case ast.BinOp():
            yield from _arithmetic(node, scope)
        case ast.Compare(left, [op], [right]) if type(op) in SIGNS:
            for sign in CONFUSED_SIGNS[SIGNS[type(op)]].split():
                yield Change(node, f"({code(left)} {sign} {code(right)})", "operator")
        case ast.BoolOp(op, values):
            yield Change(node, (" or " if isinstance(op, ast.And) else " and ").join(map(code, values)), "operator")
        case ast.UnaryOp(_, operand):
            yield Change(node, code(operand), "operator")
        case ast.Constant(bool(truth)):
            yield Change(node, str(not truth), "constant")
        case ast.Constant(int(number) | float(number)):
            for other in dict.fromkeys((number + 1, number - 1, 0, 1, 2, -number, 2 * number, 0.5)):
                if other != number:
                    yield Change(node, f"({other})", "constant")
        case ast.Name() | ast.Attribute(ast.Name("self")) if code(node) in scope.names:
            yield from _variable(node, scope)
        case ast.Attribute(value, "T"):
            yield Change(node, code(value), "axis")
        case ast.Subscript():
            yield from _subscript(node, scope)
        case ast.Call():
            yield from _call(node)
        case ast.Tuple([first, second], ast.Load()) if not any(isinstance(part, ast.Slice) for part in node.elts):
            yield Change(node, f"({code(second)}, {code(first)})", "axis")


def _arithmetic(node: ast.BinOp, scope: Scope) -> Iterator[Change]:
    if type(node.op) not in SIGNS:
        return
    left, sign, right = code(node.left), SIGNS[type(node.op)], code(node.right)
    for other in CONFUSED_SIGNS[sign].split():
        yield Change(node, f"({left} {other} {right})", "operator")
    if sign in "-/@":
        yield Change(node, f"({right} {sign} {left})", "operator")
    yield Change(node, left, "term")
    yield Change(node, right, "term")
    if isinstance(inner := node.left, ast.BinOp) and type(inner.op) in SIGNS:
        regrouped = f"({code(inner.left)} {SIGNS[type(inner.op)]} ({code(inner.right)} {sign} {right}))"
        yield Change(node, regrouped, "bracket")
        yield Change(
            node, f"(({code(inner.left)} {sign} {right}) {SIGNS[type(inner.op)]} {code(inner.right)})", "bracket"
        )
    if isinstance(inner := node.right, ast.BinOp) and type(inner.op) in SIGNS:
        regrouped = f"(({left} {sign} {code(inner.left)}) {SIGNS[type(inner.op)]} {code(inner.right)})"
        yield Change(node, regrouped, "bracket")
    if isinstance(call := node.left, ast.Call) and call.args:
        first, *rest = _arguments(call)
        yield Change(node, _called(call, [f"{first} {sign} {right}", *rest]), "bracket")
    for operand in (node.left, node.right):
        if isinstance(operand, ast.Call | ast.Subscript | ast.Name):
            yield Change(operand, f"{code(operand)}[:, None]", "axis", ADDS)
        if sign in "+-":
            yield from completions(operand, scope)


def completions(node: ast.expr, scope: Scope) -> Iterator[Change]:
    """Add to the value something that may have been left out."""
    if isinstance(node, ast.Constant | ast.Tuple | ast.List | ast.Lambda | ast.Dict):
        return
    value = code(node)
    for form in ("-{}", "{} + 1", "{} - 1", "2 * {}", "{} / 2", "{} ** 2"):
        yield Change(node, f"({form.format(value)})", "term", ADDS)
    for factor in scope.factors:
        yield Change(node, f"({value} / {factor})", "term", ADDS)
        yield Change(node, f"({value} * {factor})", "term", ADDS)
    for function in ("sqrt", "abs", "sum", "log", "exp"):
        yield Change(node, f"{NUMPY}.{function}({value})", "call", ADDS)


def _variable(node: ast.expr, scope: Scope) -> Iterator[Change]:
    name = code(node)
    for other in scope.names:
        if other != name:
            yield Change(node, other, "index" if name in scope.counters else "variable")
    if name in scope.counters:
        for other in scope.names:
            if other.rpartition(".")[2].startswith(("y", "label")):
                yield Change(node, f"{other}[{name}]", "index", ADDS)
    elif name not in scope.factors:
        yield Change(node, f"{name}.T", "axis", ADDS)
        for counter in scope.counters:
            yield Change(node, f"{name}[{counter}]", "index", ADDS)


def _subscript(node: ast.Subscript, scope: Scope) -> Iterator[Change]:
    base = code(node.value)
    indices = list(node.slice.elts) if isinstance(node.slice, ast.Tuple) else [node.slice]
    texts = [code(index) for index in indices]

    def indexed(new: Sequence[str]) -> Change:
        return Change(node, f"{base}[{', '.join(new)}]", "index")

    yield Change(node, base, "index")
    if len(texts) == 1 and not base.endswith("shape"):
        yield from (indexed(new) for other in (":", *scope.counters) for new in ([other, *texts], [*texts, other]))
    elif len(texts) == 2:
        yield from map(indexed, (texts[::-1], texts[:1], texts[1:]))
        yield indexed([f"{NUMPY}.arange(len({base}))", texts[1]])
    for position, index in enumerate(indices):
        if isinstance(index, ast.Slice):
            options = list(_slices(index, scope))
        else:
            options = [f"{texts[position]} {by} 1" for by in "+-"]
        if isinstance(index, ast.Constant) and "shape" not in base:
            options += scope.counters
        yield from (indexed([*texts[:position], option, *texts[position + 1 :]]) for option in options)


def _slices(node: ast.Slice, scope: Scope) -> Iterator[str]:
    lower, upper, step = code(node.lower), code(node.upper), code(node.step)
    if step:
        yield f"{lower}:{upper}"
        return
    if not lower and not upper:
        yield from scope.counters
        return
    yield from (f"{upper}:{lower}", f":{upper}", f"{lower}:")
    for by in ("+ 1", "- 1"):
        moved_lower, moved_upper = f"{lower or 0} {by}", upper and f"{upper} {by}"
        yield from (f"{moved_lower}:{upper}", f"{lower}:{moved_upper}", f"{moved_lower}:{moved_upper}")
    if isinstance(node.lower, ast.UnaryOp) and not upper:
        yield f":{code(node.lower.operand)}"


def _arguments(call: ast.Call) -> list[str]:
    return [*map(code, call.args), *map(ast.unparse, call.keywords)]


def _called(call: ast.Call, arguments: Sequence[str]) -> str:
    return f"{code(call.func)}({', '.join(arguments)})"


def _call(node: ast.Call) -> Iterator[Change]:
    arguments = _arguments(node)
    owner = f"{code(node.func.value)}." if isinstance(node.func, ast.Attribute) else ""
    name = code(node.func).removeprefix(owner)
    for other in dict.fromkeys(other for group in _CONFUSED_CALLS if name in group for other in group):
        if other != name:
            yield Change(node, f"{owner or NUMPY + '.'}{other}({', '.join(arguments)})", "call")
    if owner and not owner.startswith(("np.", "numpy.", "math.")):
        yield Change(node, owner[:-1], "call")
    elif node.args:
        yield Change(node, arguments[0], "call")
    if len(node.args) >= 2:
        yield Change(node, _called(node, [arguments[1], arguments[0], *arguments[2:]]), "call")
    if len(arguments) > 1 or node.keywords:
        kind: Kind = "axis" if name in _REDUCTIONS else "call"
        for position in range(len(arguments)):
            yield Change(node, _called(node, arguments[:position] + arguments[position + 1 :]), kind)
    if name in _REDUCTIONS:
        given = {keyword.arg for keyword in node.keywords}
        extras = [] if "axis" in given else ["axis=0", "axis=1", "axis=-1"]
        if "keepdims" not in given:
            extras += ["keepdims=True", *(f"{axis}, keepdims=True" for axis in extras)]
        for extra in extras:
            yield Change(node, _called(node, [*arguments, extra]), "axis")
    if name == "range" and node.args:
        last = min(len(node.args), 2) - 1
        for by in ("+ 1", "- 1"):
            yield Change(
                node, _called(node, [*arguments[:last], f"{arguments[last]} {by}", *arguments[last + 1 :]]), "index"
            )
    match node.args:
        case [ast.BinOp(left, op, right), *_] if type(op) in SIGNS:
            yield Change(
                node, f"({_called(node, [code(left), *arguments[1:]])} {SIGNS[type(op)]} {code(right)})", "bracket"
            )
        case [ast.Call(args=[innermost, *_]) as inner, *_]:
            swapped = _called(inner, [_called(node, [code(innermost), *arguments[1:]]), *_arguments(inner)[1:]])
            yield Change(node, swapped, "bracket")
