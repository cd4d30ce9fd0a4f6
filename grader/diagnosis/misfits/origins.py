"""Says why an expression gives the kind of value that it does."""

import ast

from grader.diagnosis.misfits.crash import Crash
from grader.diagnosis.operands import Operand, called_name, code_of, inputs_of, operand_at, origin_of
from grader.language import _

REDUCTIONS = {
    "sum",
    "mean",
    "max",
    "min",
    "amax",
    "amin",
    "argmax",
    "argmin",
    "norm",
    "prod",
    "std",
    "var",
    "any",
    "all",
}
FLATTENING = ("delete", "append")
_ENTRYWISE = {"exp", "log", "sqrt", "abs", "square", "maximum", "minimum", "where", "clip", "copy", "astype", "sign"}
_KEEPS_FLOATS = {"floor", "ceil", "round", "array", "asarray", "reshape", "ravel", "flatten", "copy"}
_IN_PLACE = {"append", "extend", "insert", "remove", "sort", "reverse", "shuffle", "fill", "resize", "update", "add"}


def of_shape(crash: Crash, operand: Operand) -> Operand:
    def keeps_shape(made: Operand, source: Operand) -> bool:
        is_arithmetic = isinstance(made.node, ast.UnaryOp | ast.Compare) or (
            isinstance(made.node, ast.BinOp) and not isinstance(made.node.op, ast.MatMult)
        )
        return made.shape == source.shape and (is_arithmetic or called_name(made.node) in _ENTRYWISE)

    return origin_of(crash.trace, operand, keeps_shape)


def of_slice(crash: Crash, part: Operand) -> Operand | None:
    """A slice has its shape from its bounds and from the array that it is cut from. Return what made that array."""
    if not isinstance(part.node, ast.Subscript) or not any(isinstance(one, ast.Slice) for one in ast.walk(part.node)):
        return None
    whole = operand_at(part.step, part.node.value)
    made = of_shape(crash, whole) if whole else None
    return made if made and made.step is not part.step else None


def why_shape(made: Operand) -> str:
    """This is said only where the call lost an axis."""
    name, inputs = called_name(made.node), list(inputs_of(made.step, made.node))
    if not isinstance(made.node, ast.Call) or not inputs or len(inputs[0].shape) <= len(made.shape):
        return ""
    if name in FLATTENING and len(inputs) < 3:
        message = _("`{code}` flattens the array, since it is given no axis.")
    elif name == "sum" and isinstance(made.node.func, ast.Name) and made.shape:
        message = _("`{code}` is Python's own `sum`, which adds along the first axis only.")
    elif name in REDUCTIONS and made.shape:
        message = _("`{code}` drops the axis that it works along.")
    elif name in REDUCTIONS:
        message = _("`{code}` makes one number of the whole array.")
    else:
        return ""
    return message.format(code=made.code)


def of_floats(crash: Crash, operand: Operand) -> Operand:
    def keeps_floats(made: Operand, source: Operand) -> bool:
        is_arithmetic = isinstance(made.node, ast.BinOp | ast.AugAssign) and not _divides(made.node)
        hands_on = isinstance(made.node, ast.Subscript | ast.Tuple | ast.For | ast.comprehension)
        return source.number_kind == "f" and (is_arithmetic or hands_on or called_name(made.node) in _KEEPS_FLOATS)

    return origin_of(crash.trace, operand, keeps_floats)


def why_floats(made: Operand) -> str:
    name = called_name(made.node)
    if _divides(made.node):
        message = _("`{code}` makes it so: `/` always gives a float, even where nothing is left over.")
    elif name in ("zeros", "ones", "empty", "linspace") and "dtype" not in ast.unparse(made.node):
        message = _("`{code}` makes floats unless it is given a dtype, and turns what is stored in it into floats.")
    elif name in ("min", "max", "amin", "amax", "sort", "sorted", "partition"):
        message = _("`{code}` gives the values themselves, and not their positions.")
    elif name in ("zeros_like", "ones_like", "empty_like", "full_like"):
        message = _("`{code}` takes its type from the array that it is given.")
    else:
        return ""
    return message.format(code=made.code)


def why_none(crash: Crash, made: Operand) -> str:
    name, node = called_name(made.node), made.node
    theirs = [step for step in crash.trace.steps if step.caller is made.step and step.function == name]
    if isinstance(node, ast.Constant):
        return _("The code itself sets it to None, and nothing has replaced that.")
    if not isinstance(node, ast.Call):
        return ""
    if theirs:
        return _("`{function}` ends without returning a value, and so gives None.").format(function=name)
    if name in _IN_PLACE:
        return _("`{function}` changes its object in place, and returns None.").format(function=code_of(node.func))
    return _("`{code}` returns None.").format(code=made.code)


def _divides(node: ast.AST) -> bool:
    return isinstance(getattr(node, "op", None), ast.Div)
