"""Changes the parts of one expression."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, permutations

from grader.mutations.changes import ADDS, ADDS_VARIABLE, ALTERS, RENAMES, Change, Kind, Scope, code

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
        "sum cumsum prod",
        "std var",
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
        "greater greater_equal less less_equal",
        "rand randn",
        "random standard_normal",
    )
]
_MODULES = ("np", "numpy", "math", "torch")
_REDUCTIONS = ("sum", "mean", "max", "min", "amax", "amin", "argmax", "argmin", "norm", "argsort", "sort")
_ALONG_AN_AXIS = (*_REDUCTIONS, "std", "var", "cumsum", "append", "concatenate", "stack", "delete", "repeat")
_MISSING_STEPS = {
    "sign": ["-{}"],
    "off_by_one": ["{} + 1", "{} - 1"],
    "missing_factor": ["2 * {}", "{} / 2"],
    "missing_square": ["{} ** 2"],
    "missing_clip": [NUMPY + ".maximum({}, 0)"],
    **{f"missing_{name}": [f"{NUMPY}.{name}({{}})"] for name in ("sqrt", "abs", "sum", "mean", "log", "exp")},
}


def within(root: ast.expr, scope: Scope) -> Iterator[Change]:
    nodes = list(ast.walk(root))
    # The function that is called, the name that is assigned and the parts of an f-string stay as they are.
    fixed: set[ast.AST] = {part.func for part in nodes if isinstance(part, ast.Call)}
    fixed |= {part for part in nodes if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)}
    fixed |= {part for text in nodes if isinstance(text, ast.JoinedStr) for part in ast.walk(text)}
    roles = dict(role for node in nodes for role in _roles(node))
    for node in nodes:
        if isinstance(node, ast.expr) and node not in fixed:
            for change in _of_node(node, scope):
                if node in roles and change.kind in ("constant", "sign"):
                    change = change._replace(kind=roles[node][0], subject=ast.unparse(roles[node][1]))
                yield change


def _roles(node: ast.AST) -> Iterator[tuple[ast.AST, tuple[Kind, ast.expr]]]:
    """Yield the parts in which a wrong number is better told as a wrong axis, length, index or range."""
    match node:
        case ast.Call(ast.Name("range"), bounds):
            yield from ((part, ("range", node)) for bound in bounds for part in ast.walk(bound))
        case ast.Call(function, args, keywords):
            axes = [keyword.value for keyword in keywords if keyword.arg == "axis"]
            axes += args[-1:] if getattr(function, "attr", "") in _REDUCTIONS else []
            yield from ((axis, ("axis", node)) for axis in axes if isinstance(axis, ast.Constant | ast.UnaryOp))
        case ast.Subscript(value, index):
            kind = "length" if getattr(value, "attr", "") == "shape" else "index"
            yield from ((part, (kind, node)) for part in ast.walk(index))


def _of_node(node: ast.expr, scope: Scope) -> Iterator[Change]:
    match node:
        case ast.BinOp():
            yield from _arithmetic(node, scope)
        case ast.Compare(left, [op], [right]) if type(op) in SIGNS:
            for sign in CONFUSED_SIGNS[SIGNS[type(op)]].split():
                is_boundary = sign[0] == SIGNS[type(op)][0]
                yield Change(node, f"({code(left)} {sign} {code(right)})", "boundary" if is_boundary else "comparison")
        case ast.BoolOp(op, values):
            yield Change(node, (" or " if isinstance(op, ast.And) else " and ").join(map(code, values)), "condition")
            yield from (Change(node, code(value), "condition") for value in values)
        case ast.UnaryOp(op, operand):
            yield Change(node, code(operand), "sign" if isinstance(op, ast.USub) else "condition")
        case ast.Constant(bool(truth)):
            yield Change(node, str(not truth), "constant")
        case ast.Constant(int(number) | float(number)):
            for other in dict.fromkeys((number + 1, number - 1, 0, 1, 2, -number, 2 * number, 0.5)):
                if other != number:
                    yield Change(node, f"({other})", "constant")
            if number >= 100:  # It may stand for a bound that nothing reaches.
                yield Change(node, "float('inf')", "constant")
            if number:
                yield from (Change(node, factor, "fixed_number", ADDS) for factor in scope.factors)
        case ast.Constant(str(text)) if text.isidentifier():
            others = dict.fromkeys([*scope.keys, text.lower()])
            yield from (Change(node, repr(other), "key") for other in others if other != text)
        case ast.Name() | ast.Attribute(ast.Name()) if code(node) in scope.names:
            yield from _variable(node, scope)
        case ast.Attribute(value, "T"):
            yield Change(node, code(value), "transposed")
        case ast.Attribute(value, "size"):
            yield Change(node, f"len({code(value)})", "length")
        case ast.Subscript():
            yield from _subscript(node, scope)
        case ast.Call():
            yield from _call(node, scope)
        case ast.Tuple(items, ast.Load()) | ast.List(items, ast.Load()):
            if len(items) <= 4 and not any(isinstance(item, ast.Slice) for item in items):
                brackets = "({})" if isinstance(node, ast.Tuple) else "[{}]"
                yield from (Change(node, brackets.format(", ".join(new)), "order") for new in _swaps(map(code, items)))
            if items and all(isinstance(item, ast.Constant) and type(item.value) is int for item in items):
                axes = {code(item).strip("()") for item in items}
                yield from (
                    Change(node, f"({', '.join(sorted(axes ^ {one}))},)", "axes") for one in "01234" if axes != {one}
                )
        case ast.Tuple(items, ast.Store()) if len(items) <= 8:
            yield from (Change(node, f"({', '.join(new)})", "unpacking") for new in _swaps(map(code, items)))


def _swaps(items: Iterable[str]) -> Iterator[list[str]]:
    texts = list(items)
    for first, second in combinations(range(len(texts)), 2):
        swapped = texts[:]
        swapped[first], swapped[second] = texts[second], texts[first]
        yield swapped


def _arithmetic(node: ast.BinOp, scope: Scope) -> Iterator[Change]:
    if type(node.op) not in SIGNS:
        return
    left, sign, right = code(node.left), SIGNS[type(node.op)], code(node.right)
    for other in CONFUSED_SIGNS[sign].split():
        yield Change(node, f"({left} {other} {right})", operator_slip(sign, other))
    if sign == "*" and isinstance(node.left, ast.List) and len(node.left.elts) == 1:
        yield Change(node, f"[{code(node.left.elts[0])} for _ in range({right})]", "repeated")
    if sign in "-/@":
        yield Change(node, f"({right} {sign} {left})", "order")
    yield Change(node, left, "extra_term", subject=f"{sign} {_quoted(node.right)}")
    yield Change(node, right, "extra_term", subject=f"{_quoted(node.left)} {sign}")
    if isinstance(inner := node.left, ast.BinOp) and type(inner.op) in SIGNS:
        regrouped = f"({code(inner.left)} {SIGNS[type(inner.op)]} ({code(inner.right)} {sign} {right}))"
        yield Change(node, regrouped, "bracket")
        yield Change(
            node, f"(({code(inner.left)} {sign} {right}) {SIGNS[type(inner.op)]} {code(inner.right)})", "bracket"
        )
    if isinstance(inner := node.right, ast.BinOp) and type(inner.op) in SIGNS:
        regrouped = f"(({left} {sign} {code(inner.left)}) {SIGNS[type(inner.op)]} {code(inner.right)})"
        yield Change(node, regrouped, "bracket")
    if isinstance(call := node.left, ast.Call):
        for operand, rebuilt in _operands(call):
            yield Change(node, rebuilt(f"({code(operand)} {sign} {right})"), "bracket")
    if isinstance(first := node.left, ast.Call) and isinstance(second := node.right, ast.Call):
        for (a, rebuilt), (b, _rebuilt) in zip(_operands(first), _operands(second), strict=False):
            yield Change(node, rebuilt(f"({code(a)} {sign} {code(b)})"), "bracket", ADDS)
    for operand in (node.left, node.right):
        if isinstance(operand, ast.Call | ast.Subscript | ast.Name):
            yield Change(operand, f"{code(operand)}[:, None]", "broadcast", ADDS)
        if sign in "+-":
            yield from completions(operand, scope)


def _quoted(node: ast.expr) -> str:
    return ast.unparse(node) if isinstance(node, ast.Constant) else code(node)


def operator_slip(sign: str, other: str) -> Kind:
    return {"+-": "sign", "-+": "sign", "///": "division", "*@": "product", "@*": "product"}.get(
        sign + other, "operator"
    )


def completions(node: ast.expr, scope: Scope) -> Iterator[Change]:
    """Add to the value something that may have been left out."""
    if isinstance(node, ast.Constant | ast.Tuple | ast.List | ast.Lambda | ast.Dict):
        return
    value = code(node)
    for kind, forms in _MISSING_STEPS.items():
        yield from (Change(node, f"({form.format(value)})", kind, ADDS) for form in forms)
    for factor in (one for one in scope.factors if one != value):
        # To undo what is there is to take it out, which is another edit.
        if not value.endswith(f" * {factor})"):
            yield Change(node, f"({value} / {factor})", "missing_division", ADDS)
        if not value.endswith(f" / {factor})"):
            yield Change(node, f"({value} * {factor})", "missing_factor", ADDS)


def with_variables(node: ast.expr, scope: Scope) -> Iterator[Change]:
    """Add to the whole value of a statement a variable that may have been left out."""
    if isinstance(node, ast.Constant | ast.Tuple | ast.List | ast.Lambda | ast.Dict):
        return
    value = code(node)
    for name in scope.names:
        yield Change(node, f"({value} + {name})", "missing_term", ADDS_VARIABLE)
        yield Change(node, f"({value} - {name})", "missing_term", ADDS_VARIABLE)
        yield Change(node, f"({value} * {name})", "missing_factor", ADDS_VARIABLE)
        yield Change(node, f"{name}[{value}]", "missing_lookup", ADDS_VARIABLE)


def _variable(node: ast.expr, scope: Scope) -> Iterator[Change]:
    name = code(node)
    for other in scope.names:
        if other != name:
            are_counters = name in scope.counters and other in scope.counters
            yield Change(node, other, "variable", ALTERS if are_counters else RENAMES)
    if name in scope.counters:
        yield from (Change(node, f"({name} * {one})", "missing_factor", ADDS) for one in scope.factors)
        for other in scope.names:
            if other.rpartition(".")[2].startswith(("y", "label")):
                yield Change(node, f"{other}[{name}]", "missing_lookup", ADDS)
    elif name not in scope.factors:
        yield Change(node, f"{name}.T", "transposed", ADDS)
        for counter in scope.counters:
            yield Change(node, f"{name}[{counter}]", "missing_index", ADDS)


def _subscript(node: ast.Subscript, scope: Scope) -> Iterator[Change]:
    base = code(node.value)
    indices = list(node.slice.elts) if isinstance(node.slice, ast.Tuple) else [node.slice]
    texts = [code(index) for index in indices]

    def indexed(new: Sequence[str]) -> Change:
        return Change(node, f"{base}[{', '.join(new)}]", "length" if base.endswith("shape") else "index")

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
    if isinstance(node.upper, ast.UnaryOp):  # -0 is the start.
        yield f"{lower}:{upper} or None"
    for by in ("+ 1", "- 1"):
        moved_lower, moved_upper = f"{lower or 0} {by}", upper and f"{upper} {by}"
        yield from (f"{moved_lower}:{upper}", f"{lower}:{moved_upper}", f"{moved_lower}:{moved_upper}")
    if isinstance(node.lower, ast.UnaryOp) and not upper:
        yield f":{code(node.lower.operand)}"


def _arguments(call: ast.Call) -> list[str]:
    return [*map(code, call.args), *map(ast.unparse, call.keywords)]


def _called(call: ast.Call, arguments: Sequence[str]) -> str:
    return f"{code(call.func)}({', '.join(arguments)})"


def _call(node: ast.Call, scope: Scope) -> Iterator[Change]:
    arguments = _arguments(node)
    owner = f"{code(node.func.value)}." if isinstance(node.func, ast.Attribute) else ""
    name = code(node.func).removeprefix(owner)
    for other in dict.fromkeys(other for group in _CONFUSED_CALLS if name in group for other in group):
        if other != name:
            yield Change(node, f"{owner or NUMPY + '.'}{other}({', '.join(arguments)})", "function", subject=name)
    if name in ("sum", "max", "min") and not owner:
        yield Change(node, f"{NUMPY}.{name}({', '.join(arguments)})", "function", subject=name)
    for operand, rebuilt in _operands(node):
        yield Change(node, code(operand), "extra_call", subject=name)
        if name == "reshape":
            yield Change(node, f"{code(operand)}.T", "reshaped")
        if isinstance(operand, ast.BinOp) and type(operand.op) in SIGNS:
            yield Change(
                node, f"({rebuilt(code(operand.left))} {SIGNS[type(operand.op)]} {code(operand.right)})", "bracket"
            )
        elif isinstance(operand, ast.Call):
            yield from (Change(node, outer(rebuilt(code(inner))), "bracket") for inner, outer in _operands(operand))
        if name in _REDUCTIONS:
            yield from completions(operand, Scope([], [], []))
        if name == "sqrt":
            yield from (
                Change(operand, f"({code(operand)} + {one})", "missing_term", ADDS)
                for one in scope.names
                if "eps" in one
            )
    if name == "transpose" and node.args:
        yield from _transpositions(node)
    for swapped in _swaps(arguments[: min(len(node.args), 5)]) if name != "transpose" else ():
        yield Change(node, _called(node, [*swapped, *arguments[len(swapped) :]]), "order")
    if len(arguments) > 1 or node.keywords:
        for position, argument in enumerate(arguments):
            fewer = _called(node, arguments[:position] + arguments[position + 1 :])
            yield Change(node, fewer, "extra_argument", subject=argument)
    given = {keyword.arg for keyword in node.keywords}
    axes = ["axis=0", "axis=1", "axis=-1"] if name in _ALONG_AN_AXIS and "axis" not in given else []
    for axis in axes:
        yield Change(node, _called(node, [*arguments, axis]), "missing_axis")
    if name in _REDUCTIONS and "keepdims" not in given:
        for axis in ("", *(f"{axis}, " for axis in axes)):
            kept = _called(node, [*arguments, axis + "keepdims=True"])
            yield Change(node, kept, "missing_axis" if axis else "broadcast")
    if name == "range" and node.args:
        last = min(len(node.args), 2) - 1
        for by in ("+ 1", "- 1"):
            yield Change(
                node, _called(node, [*arguments[:last], f"{arguments[last]} {by}", *arguments[last + 1 :]]), "range"
            )
        if len(arguments) == 1:
            yield Change(node, f"range(1, {arguments[0]} + 1)", "range")


def _transpositions(call: ast.Call) -> Iterator[Change]:
    """The axes may be given as a tuple, or one by one."""
    is_tuple = isinstance(call.args[-1], ast.Tuple | ast.List)
    count = len(getattr(call.args[-1], "elts", call.args))
    for order in permutations(range(count)) if 2 < count <= 4 else ():
        yield Change(call, _called(call, [*(_arguments(call)[:-1] if is_tuple else ()), str(order)]), "axes_order")


def _operands(call: ast.Call) -> Iterator[tuple[ast.expr, Callable[[str], str]]]:
    """Yield what the call works on, with a function that writes the same call on something else."""
    arguments = _arguments(call)
    if isinstance(method := call.func, ast.Attribute) and code(method.value).split(".")[0] not in _MODULES:
        yield method.value, lambda new: f"{new}.{method.attr}({', '.join(arguments)})"
        return
    for position, operand in enumerate(call.args):
        if not isinstance(operand, ast.Constant):
            yield operand, lambda new: _called(call, [*arguments[:position], new, *arguments[position + 1 :]])  # noqa: B023
            return
