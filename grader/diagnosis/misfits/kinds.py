"""Words the crashes in which a value is of the wrong kind for its use."""

import ast
import re

from grader.diagnosis.misfits import origins
from grader.diagnosis.misfits.crash import Crash, Misfit, is_function
from grader.diagnosis.operands import Operand, called_name, code_of, inputs_of, origin_of
from grader.language import _, ngettext

_LISTS = ("list", "tuple", "range")


def none(crash: Crash) -> Misfit | None:
    """None is right as an index or a keyword's value, so one that is written out is never the odd one."""
    operands = crash.leaves if "None" in crash.message else crash.leaves[:1]
    candidates = [one for one in operands if one.is_none and not isinstance(one.node, ast.Constant)]
    if not candidates:
        return None
    made = origin_of(crash.trace, candidates[0])
    sentences = [crash.describe(candidates[0]), origins.why_none(crash, made)]
    own_steps = (step for step in reversed(crash.trace.steps) if step.caller is made.step)
    if last := next((step for step in own_steps if step.function == called_name(made.node)), None):
        made = made._replace(step=last)
    return Misfit(sentences, made, is_origin_wrong=True)


def uncalled(crash: Crash) -> Misfit | None:
    functions = [one for one in crash.inputs if is_function(one) and one.value.type in crash.message]
    if not functions or crash.indexing() and isinstance(functions[0].node, ast.Attribute):
        return None
    made = origin_of(crash.trace, functions[0])
    message = _("`{code}` is a function that was never called, and not its result. A call needs round brackets.")
    return Misfit([message.format(code=functions[0].code)], made, is_origin_wrong=True)


def truth(crash: Crash) -> Misfit | None:
    node = crash.node
    arrays = [one for one in crash.inputs if one.shape]
    array = crash.latest if not isinstance(node, ast.Call | ast.Compare) else next(iter(arrays), None)
    if array and isinstance(array.node, ast.BoolOp):  # Its value is that of its last part.
        array = list(inputs_of(crash.step, array.node))[-1]
    if crash.called in ("max", "min", "sorted") and array and isinstance(getattr(node, "func", None), ast.Name):
        rule = _("Python's own `{name}` compares whole items, and cannot say which of two arrays is larger.")
        if len(crash.arguments) > 1:
            rule += " " + _("`np.{name}imum` compares entry by entry.")
    elif not array or not array.shape:
        return None
    elif isinstance(node, ast.BoolOp | ast.UnaryOp):
        rule = _("`and`, `or` and `not` need one truth value. `&`, `|` and `~` work entry by entry.")
    elif isinstance(node, ast.Compare):
        rule = _("A chain of comparisons, or `in`, needs one truth value, and an array gives one for each entry.")
    elif isinstance(node, ast.Call):
        return None
    else:
        rule = _("A condition needs one truth value, but `{code}` has one for each entry.")
    compared = [one for one in inputs_of(crash.step, array.node) if one.shape]
    whole = compared if isinstance(array.node, ast.Compare) and compared else [array]
    made = origins.of_shape(crash, whole[0])
    return Misfit(
        [crash.describe(*whole), rule.format(name=crash.called, code=array.code), origins.why_shape(made)], made
    )


def casting(crash: Crash) -> Misfit | None:
    indexing = crash.indexing()
    array = indexing[0] if indexing else crash.target and crash.at(crash.target)
    if not array or array.number_kind not in ("i", "b"):
        return None
    fact = _("`{code}` holds integers.") if array.number_kind == "i" else _("`{code}` holds truth values.")
    rule = _("An update in place keeps an array's type, so the result does not fit back into it.")
    made = origin_of(crash.trace, array)
    message = _("It got that type from `{code}`.") if made.node is not array.node else ""
    return Misfit([fact.format(code=array.code), rule, message.format(code=made.code)], made, is_origin_wrong=True)


def operator(crash: Crash) -> Misfit | None:
    sign, inputs = getattr(crash.node, "op", None), crash.inputs
    if not inputs or not (sign or isinstance(crash.node, ast.Compare)):
        return None
    if isinstance(sign, ast.BitXor):
        return Misfit(
            [_("`^` is no power in Python. It is the exclusive or of integers' bits, and `**` is the power.")]
        )
    if isinstance(sign, ast.BitAnd | ast.BitOr | ast.Invert) and any(one.number_kind == "f" for one in inputs):
        rule = _("`&`, `|` and `~` work on truth values, and bind more tightly than a comparison does.")
        return Misfit([_("`{code}` is applied to floats.").format(code=code_of(crash.node)), rule])
    odd = next((one for one in inputs if one.value.shape is None), None)
    if odd and odd.value.type in _LISTS:
        rule = _("Only an array does arithmetic and comparisons entry by entry.")
    elif odd:
        rule = _("This operator is not defined between values of those kinds.")
    elif truths := [one for one in inputs if one.number_kind == "b"]:
        fact = _("`{code}` holds truth values, which NumPy does not subtract or negate as it does numbers.")
        return Misfit([fact.format(code=truths[0].code)], origin_of(crash.trace, truths[0]))
    else:
        return None
    return Misfit([crash.describe(*inputs), rule], origin_of(crash.trace, odd))


def unordered(crash: Crash) -> Misfit | None:
    found = re.search(r"instances of '(\w+)' and '(\w+)'", crash.message)
    if not found or not crash.callee:
        return None
    message = _("`{function}` has to compare an item of type {left} with one of type {right}, and those have no order.")
    return Misfit([message.format(function=crash.callee, left=found[1], right=found[2])])


def unpacking(crash: Crash) -> Misfit | None:
    loops = [node for node in (crash.node, *getattr(crash.node, "generators", ())) if hasattr(node, "iter")]
    loop = next((one for one in loops if isinstance(one, ast.For | ast.comprehension) and _names(one.target)), None)
    count = _names(loop.target if loop else crash.target)
    value = _looped_over(crash, loop) if loop else crash.latest
    if not value or not count:
        return None
    made = origin_of(crash.trace, value)
    if not loop:
        fact = crash.describe(value)
        rule = ngettext("That does not split into {count} name.", "That does not split into {count} names.", count)
    elif any(isinstance(one.value.data, dict) for one in (value, *_sorted_from(value))):
        fact = _("Looping over a dict gives its keys alone, without their values.")
        rule = _("An item of `{code}` therefore does not split into {count} names.")
    else:
        fact = crash.describe(value)
        rule = _("The loop splits each of its items into {count} names, and an item does not have that many parts.")
    if isinstance(value.node, ast.Attribute) and value.node.attr == "shape" and (array := crash.at(value.node.value)):
        fact, made = crash.describe(array, value), origins.of_shape(crash, array)
    is_returned = isinstance(made.step.node, ast.Return)
    return Misfit([fact, rule.format(count=count, code=value.code)], made, is_origin_wrong=is_returned)


def _names(target: ast.AST | None) -> int:
    return len(target.elts) if isinstance(target, ast.Tuple | ast.List) else 0


def _looped_over(crash: Crash, loop: ast.For | ast.comprehension) -> Operand | None:
    """A loop works out its items in its first round only."""
    steps = (step for step in reversed(crash.trace.steps[: crash.step.index + 1]) if step.call is crash.step.call)
    return next((Operand(step, loop.iter, value) for step in steps if (value := step.value_of(loop.iter))), None)


def _sorted_from(items: Operand) -> list[Operand]:
    is_reordered = called_name(items.node) in ("sorted", "list", "reversed")
    return list(inputs_of(items.step, items.node)) if is_reordered else []


def no_items(crash: Crash) -> Misfit | None:
    found = re.search(r"'(?:\w+\.)?(\w+)'", crash.message)
    kind = found[1] if found else "ndarray"
    odd = next((one for one in crash.inputs if one.value.type == kind and not one.shape), None)
    if not odd:
        return None
    made = origins.of_shape(crash, odd)
    rule = _("It has no items to go through or to count.")
    if isinstance(crash.node, ast.For) and odd.number_kind == "i":
        rule = _("A loop goes through items, such as those of a `range`, and a number has none.")
    return Misfit([crash.describe(odd), rule, origins.why_shape(made)], made)


def unchangeable(crash: Crash) -> Misfit | None:
    odd = next((one for one in crash.inputs if f"'{one.value.type}'" in crash.message), None)
    if not odd or odd.value.type not in ("tuple", "range", "str"):
        return None
    rule = _("Its items cannot be changed or reordered in place, as those of a list or an array can.")
    return Misfit([crash.describe(odd), rule], origin_of(crash.trace, odd), is_origin_wrong=True)


def unhashable(crash: Crash) -> Misfit | None:
    odd = next((one for one in reversed(crash.leaves) if one.value.type in crash.message), None)
    if not odd:
        return None
    rule = _("A dict's key or a set's member must be something that cannot change, such as a single number.")
    return Misfit([crash.describe(odd), rule], origins.of_shape(crash, odd))


def zero(crash: Crash) -> Misfit | None:
    if not crash.inputs or not isinstance(crash.node, ast.BinOp | ast.AugAssign):
        return None
    divisor = crash.inputs[-1]
    if divisor.value.shape != () or divisor.value.data != 0:
        return None
    message = _("It divides by `{code}`, which is 0 on this input.")
    return Misfit([message.format(code=divisor.code)], origin_of(crash.trace, divisor))


def empty(crash: Crash) -> Misfit | None:
    odd = next((one for one in crash.inputs if 0 in one.shape or crash.axes(one) == ["0"]), None)
    if not odd or not crash.callee:
        return None
    made = origin_of(crash.trace, odd, lambda made, source: 0 in source.shape)
    message = _("`{code}` is empty, so `{function}` has nothing to work on.")
    return Misfit([message.format(code=odd.code, function=crash.callee)], made)
