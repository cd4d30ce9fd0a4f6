"""Words the crashes in which a function is called wrongly, or something else is called as one."""

import ast
import builtins
import re

from grader.diagnosis.misfits import origins
from grader.diagnosis.misfits.crash import Crash, Misfit
from grader.diagnosis.operands import Operand, code_of, origin_of
from grader.diagnosis.trace import variable_name
from grader.language import _, ngettext
from grader.text import did_you_mean

_TAKE_A_SHAPE = ("zeros", "ones", "empty", "full", "ndindex", "reshape", "standard_normal", "random")
_TAKE_A_LIST = ("concatenate", "stack", "hstack", "vstack", "column_stack", "array", "asarray")
_KEYWORDS = ("axis", "keepdims", "dtype", "replace", "size", "minlength", "reverse", "key", "ord", "shape")


def misread_argument(crash: Crash) -> Misfit | None:
    """NumPy takes a second argument for an option, and its message then speaks of the option."""
    name, arguments = crash.called, crash.arguments
    if len(arguments) < 2 or not crash.callee.startswith(("np.", "numpy.")):
        return None
    first, second = arguments[:2]
    if name in ("zeros", "ones", "empty") and second.number_kind == "i":
        rule = _("`{function}` takes the whole shape as one tuple, so it reads `{second}` as the dtype.")
    elif name in _TAKE_A_LIST and (first.value.shape is not None or name.endswith("array")) and second.number_kind:
        if second.value.shape == () and second.number_kind == "i" and name in ("concatenate", "stack"):
            return None
        rule = _("`{function}` takes all that it joins in one list, so `{second}` is not taken as a part of the data.")
    elif name in origins.REDUCTIONS - {"norm"} and (second.shape or second.number_kind == "f"):
        rule = _("`{function}` works on one array, so it reads `{second}` as the axis.")
        if name in ("max", "min"):
            rule += " " + _("`np.{name}imum` compares entry by entry.")
    else:
        return None
    return Misfit([rule.format(function=crash.callee, second=second.code, name=name)])


def not_a_length(crash: Crash) -> Misfit | None:
    if crash.called in ("range", "arange", "xrange", "rand", "randn", "eye"):
        odd = next((one for one in crash.arguments if one.value.shape != ()), None)
        rule = _("`{function}` takes each length as one integer.")
    elif crash.called in _TAKE_A_SHAPE:
        lengths = crash.inputs[1:] if crash.called == "reshape" else crash.arguments[:1]
        if len(lengths) == 1 and isinstance(lengths[0].node, ast.Tuple):
            lengths = [one for one in map(crash.at, lengths[0].node.elts) if one]
        odd = next((one for one in lengths if one.shape or _is_nested(one, is_alone=len(lengths) == 1)), None)
        rule = _("`{function}` takes a shape, which is a flat row of integers, with no array or tuple inside it.")
    else:
        return None
    if not odd:
        return None
    fact = crash.describe(odd)
    if odd.value.type == "tuple" and _is_nested(odd, is_alone=True):
        fact = _("`{code}` has a tuple inside it.").format(code=odd.code)
    made = origin_of(crash.trace, odd)
    return Misfit([fact, rule.format(function=crash.callee)], made, is_origin_wrong=isinstance(made.node, ast.Tuple))


def _is_nested(operand: Operand, is_alone: bool) -> bool:
    data = operand.value.data
    return isinstance(data, tuple | list) and (not is_alone or any(isinstance(item, tuple | list) for item in data))


def signature(crash: Crash) -> Misfit | None:
    node = crash.node
    if not isinstance(node, ast.Call) or "multiple values" in crash.message:
        return None
    unknown = [
        word.arg
        for word in node.keywords
        if word.arg and (f"'{word.arg}'" in crash.message or "no keyword" in crash.message)
    ]
    if unknown:
        if crash.callee in vars(builtins):
            message = _("`{function}` is Python's own and not NumPy's, and has no option `{name}`.")
        else:
            meant = did_you_mean("axis" if unknown[0] == "dim" else unknown[0], set(_KEYWORDS) - {unknown[0]}, 0.7)
            message = _("`{function}` has no option `{name}`.") + meant
        return Misfit([message.format(function=crash.callee, name=unknown[0])])
    if any(isinstance(one, ast.Starred) for one in node.args):
        return None
    count = len(node.args) + len(node.keywords)
    fact = ngettext(
        "This call gives `{function}` {count} argument.", "This call gives `{function}` {count} arguments.", count
    )
    if missing := re.search(r"missing .*arguments?:? ('.*')", crash.message):
        rule = _("That leaves nothing for {names}.").format(names=missing[1].replace("'", "`"))
    elif isinstance(node.func, ast.Attribute) and variable_name(node.func.value) == "self":
        rule = _("That is not the number that it takes. A method also gets its object, as its first parameter.")
    else:
        rule = _("That is not the number that it takes.")
    return Misfit([fact.format(function=crash.callee, count=count), rule])


def not_callable(crash: Crash) -> Misfit | None:
    if not isinstance(crash.node, ast.Call):
        return None
    function, name = crash.node.func, variable_name(crash.node.func) or ""
    if value := crash.step.before.get(name):
        operand = Operand(crash.step, function, value)
        made = origin_of(crash.trace, operand)
        if name in vars(builtins) or name in crash.program.defined_names():
            rule = _("That variable hides the function of the same name.")
            binding = crash.trace.origin(crash.step, name) or made.step
            return Misfit([crash.describe(operand), rule], made._replace(step=binding), is_origin_wrong=True)
        fact = crash.describe(operand)
    elif isinstance(function, ast.Attribute):
        return Misfit(
            [_("`{code}` is a value and not a method, so it takes no round brackets.").format(code=crash.callee)]
        )
    else:
        fact = _("`{code}` is no function.").format(code=code_of(function))
    return Misfit(
        [fact, _("Round brackets after it mean a call. Indexing takes square ones, and a product takes `*`.")]
    )


def too_large_a_sample(crash: Crash) -> Misfit | None:
    message = _("`{function}` is told to draw without replacement, and is asked for more items than there are.")
    return Misfit([message.format(function=crash.callee)]) if crash.callee else None


def unequal_split(crash: Crash) -> Misfit | None:
    message = _("`{function}` makes only parts of equal length, and here the items do not share out evenly.")
    return Misfit([message.format(function=crash.callee)]) if crash.callee else None


def outside_domain(crash: Crash) -> Misfit | None:
    if len(crash.arguments) != 1:
        return None
    if crash.called == "exp":
        message = _("`{code}` is so large here that its exponential does not fit in a float.")
    elif crash.called == "sqrt":
        message = _("`{code}` is negative here, and has no square root.")
    elif crash.called.startswith("log"):
        message = _("`{code}` is 0 or negative here, and has no logarithm.")
    else:
        return None
    return Misfit([message.format(code=crash.arguments[0].code)], origin_of(crash.trace, crash.arguments[0]))


def any_operands(crash: Crash) -> Misfit | None:
    """Where no other wording fits, the operands still tell more than the exception does."""
    operands = [one for one in crash.leaves if not isinstance(one.node, ast.Constant)]
    if not operands or isinstance(crash.node, ast.Raise | ast.Assert | ast.For):
        return None
    message = _("`{code}` cannot work with what it is given.").format(code=crash.callee or code_of(crash.node))
    made = max(
        (origins.of_shape(crash, one) for one in operands), key=lambda one: (one.step is not crash.step, one.step.index)
    )
    return Misfit([message, crash.describe(*operands), origins.why_shape(made)], made)
