"""Words the crashes in which shapes do not fit."""

import ast
import itertools
import re
from collections.abc import Sequence

from grader.diagnosis.misfits import origins
from grader.diagnosis.misfits.crash import Crash, Misfit, written
from grader.diagnosis.operands import SIZED_BY_HAND, Operand, called_name, code_of, inputs_of, origin_of
from grader.language import _


def broadcast(crash: Crash) -> Misfit | None:
    arrays = [one for one in crash.leaves if one.shape]
    if isinstance(crash.node, ast.Subscript):
        arrays = arrays[1:]
    clashes = ((a, b, axis) for a, b in itertools.combinations(arrays, 2) if (axis := _clash(a.shape, b.shape)))
    left, right, axis = next(clashes, (None, None, 0))
    if not left or not right or "remapped" in crash.message:  # That is said of a stack of matrix products.
        return None
    message = _("NumPy lines shapes up from the right, so {left} meets {right}. They must be equal, or one must be 1.")
    rule = message.format(left=crash.axes(left)[axis], right=crash.axes(right)[axis])
    made = _odd_one(crash, left, right)
    aim, drill = _likely_aim(crash, left, right)
    return Misfit([crash.describe(left, right), rule, aim, origins.why_shape(made)], made, drill=drill)


def _likely_aim(crash: Crash, left: Operand, right: Operand) -> tuple[str, str]:
    """Returns a sentence, and the drill that teaches it."""
    small, large = sorted((left, right), key=lambda one: len(one.shape))
    if isinstance(crash.node, ast.Subscript):
        return _("Two arrays of indices are paired entry by entry."), "pick_per_row"
    if len(small.shape) == 1 and getattr(small.node, "attr", "") == "T":
        return _("`.T` does nothing to an array with one axis, which still counts as a row."), "scale_and_shift"
    if len(small.shape) == 1 and len(large.shape) == 2 and small.shape[0] == large.shape[0]:
        message = _("`{code}` counts as a row. One number for each row would be a column, {column}.")
        return message.format(code=small.code, column=written([crash.axes(large)[0], "1"])), "normalize_rows"
    if (
        isinstance(getattr(crash.node, "op", None), ast.Mult)
        and len(large.shape) < 3
        and left.shape[-1] == right.shape[0]
    ):
        return _("`*` multiplies entry by entry, and is not the matrix product."), "two_products"
    if len(left.shape) == 2 and left.shape == right.shape[::-1]:
        return _("One has the shape of the other's transpose."), ""
    if (
        len(left.shape) < 3
        and left.shape[1:] == right.shape[1:]
        and called_name(_odd_one(crash, left, right).node) not in origins.FLATTENING
    ):
        words = _("This pairs the first with the first and the second with the second, and not each with each.")
        return words, "pairwise_differences"
    return "", ""


def store(crash: Crash) -> Misfit | None:
    """The trace holds no value for the left side of an assignment, but NumPy's message has its shape."""
    value = crash.at(crash.node.value) if isinstance(crash.node, ast.Assign | ast.AugAssign) else None
    if not value or not crash.target or isinstance(crash.target, ast.Tuple):
        return None
    if re.search("indexing arrays|inhomogeneous|maximum number of dimension", crash.message):
        return None
    if crash.at(crash.target) and "operands could not" in crash.message:
        return None
    room = crash.axis_names(_room(crash), _room(crash.twin) if crash.twin else None)
    if room:
        message = _("`{target}` has shape {shape}, and cannot grow or change shape to take it.")
    else:
        message = _("`{target}` has room for one number only.")
    made = origins.of_shape(crash, value)
    why = origins.why_shape(made) if made.step is not crash.step else ""
    sentences = [crash.describe(value), message.format(target=code_of(crash.target), shape=written(room)), why]
    if indexing := crash.indexing():
        sentences[0] = crash.describe(indexing[0], value)
        if made.step is crash.step:
            made = origin_of(crash.trace, indexing[0])
    return Misfit(sentences, made)


def _room(crash: Crash) -> list[int]:
    shapes = re.findall(r"\(([\d, ]*)\)", crash.message) or [""]
    return [int(length) for length in re.findall(r"\d+", shapes[0 if isinstance(crash.node, ast.AugAssign) else -1])]


def product(crash: Crash) -> Misfit | None:
    if len(crash.inputs) != 2 or None in (one.value.shape for one in crash.inputs):
        return None
    left, right = crash.inputs
    if not left.shape or not right.shape:
        rule = _("A matrix product needs an array on each side, and does not multiply by a single number.")
    elif left.shape[-1] != right.shape[-2:][0]:
        message = _("In a matrix product the inner lengths must be equal, but {left} meets {right}.")
        rule = message.format(left=crash.axes(left)[-1], right=crash.axes(right)[-2:][0])
    else:
        return None
    aim = ""
    if left.code == right.code:
        aim = _("If each entry is to meet itself, that is no matrix product. Otherwise look at which is transposed.")
    elif len(left.shape) == len(right.shape) == 2 and set(left.shape) & set(right.shape):
        aim = _("They share a length on other axes, so look at their order and at which is transposed.")
    elif len(left.shape) == len(right.shape) == 1:
        aim = _("Of two vectors it makes one number, and not a table of every pair's product.")
    made = _odd_one(crash, left, right)
    return Misfit([crash.describe(left, right), rule, aim, origins.why_shape(made)], made)


def joining(crash: Crash) -> Misfit | None:
    listed = [origin_of(crash.trace, one) for one in crash.arguments[:1]]  # The list may be written on another line.
    arrays = [one for made in listed for one in inputs_of(made.step, made.node) if one.shape]
    if crash.called == "append" or not isinstance(listed and listed[0].node, ast.List | ast.Tuple):
        arrays = [one for one in crash.leaves if one.shape]
    if len(arrays) < 2:
        return None
    if "same shape" in crash.message:
        rule = _("`{function}` joins only arrays that have the same shape.")
    elif "same number of dim" in crash.message:
        rule = _("`{function}` joins only arrays that have the same number of axes.")
    else:
        rule = _("`{function}` needs their lengths to be equal on each axis but the one that it joins along.")
    made = _odd_one(crash, *arrays)
    return Misfit([crash.describe(*arrays), rule.format(function=crash.callee), origins.why_shape(made)], made)


def reshaping(crash: Crash) -> Misfit | None:
    def wanted(one: Crash) -> list[int]:
        return [int(n) for n in re.findall(r"-?\d+", one.message.partition(" shape ")[2].replace("newaxis", "-1"))]

    if not crash.inputs or not wanted(crash):
        return None
    array, *lengths = crash.leaves
    shape = written(crash.axis_names(wanted(crash), wanted(crash.twin) if crash.twin else None))
    message = _("A reshape keeps every number, and they cannot be laid out as {shape}.")
    made = [origin_of(crash.trace, one) for one in (*lengths, array)]
    elsewhere = next((one for one in made if one.step is not crash.step), None)
    return Misfit([crash.describe(array), message.format(shape=shape)], elsewhere)


def missing_axis(crash: Crash) -> Misfit | None:
    found = re.search(r"axis (-?\d+) is out of bounds for array of dimension (\d+)", crash.message)
    array = next((one for one in crash.leaves if found and len(one.shape) == int(found[2])), None)
    if not found or not array:
        return None
    made = origins.of_shape(crash, array)
    rule = _("It has no axis {axis}: axes are counted from 0.").format(axis=found[1])
    return Misfit([crash.describe(array), rule, origins.why_shape(made)], made)


def several_for_one(crash: Crash) -> Misfit | None:
    array = next((one for one in crash.arguments or crash.inputs if one.shape), None)
    if not array or crash.target:
        return None
    if crash.callee.startswith("math."):
        rule = _("`{function}` takes one number. Only NumPy's functions work entry by entry.")
    elif crash.called in ("int", "float", "round", "item"):
        rule = _("`{function}` works on one number, and not on an array.")
    else:
        return None
    made = origins.of_shape(crash, array)
    why = origins.why_shape(made)
    return Misfit([crash.describe(array), rule.format(function=crash.callee), why], made, is_origin_wrong=bool(why))


def too_many_axes(crash: Crash) -> Misfit | None:
    array = next((one for one in crash.arguments if len(one.shape) > 1), None)
    if not array:
        return None
    rule = _("`{function}` takes one row at a time, and not a whole table.").format(function=crash.callee)
    return Misfit([crash.describe(array), rule], origins.of_shape(crash, array))


def ragged(crash: Crash) -> Misfit | None:
    if not crash.inputs:
        return None
    message = _("The items of `{code}` differ in length or shape, so they do not make one array.")
    lists = [one for one in crash.inputs if one.value.type in ("list", "tuple")]
    return Misfit([message.format(code=lists[0].code)], origin_of(crash.trace, lists[0])) if lists else None


def _clash(left: Sequence[int], right: Sequence[int]) -> int:
    """Return the last axis that does not broadcast, counted from -1, or else 0."""
    pairs = enumerate(zip(reversed(left), reversed(right), strict=False), 1)
    return next((-axis for axis, (a, b) in pairs if a != b and 1 not in (a, b)), 0)


def _odd_one(crash: Crash, *operands: Operand) -> Operand:
    """Prefer a shape that was made on another line, then one that lost an axis, and then one that was set by hand."""

    def oddness(made: Operand) -> tuple[bool, bool, bool, int]:
        is_set_by_hand = called_name(made.node).removesuffix("_like") in (*SIZED_BY_HAND, "reshape")
        return made.step is not crash.step, bool(origins.why_shape(made)), is_set_by_hand, made.step.index

    return max((origins.of_shape(crash, one) for one in operands), key=oddness)
