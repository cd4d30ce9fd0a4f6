"""Words the crashes in which an index does not fit what it indexes."""

import ast
import re

import numpy as np

from grader.diagnosis.misfits import origins
from grader.diagnosis.misfits.crash import Crash, Misfit, is_function
from grader.diagnosis.operands import Operand, code_of, inputs_of, origin_of, origin_of_length
from grader.language import _, listed, ngettext
from grader.values.show import brief


def not_whole(crash: Crash) -> Misfit | None:
    indexing = crash.indexing()
    if indexing:
        candidates = [one for node in indexing[1] for one in _operands(crash, node)]
        need = _("An index must be an integer.")
    elif "float" not in crash.message:
        return None
    else:
        candidates = sorted(crash.leaves, key=lambda one: not one.shape)[::-1]  # Arrays are more often the data.
        need = _("`{code}` needs integers there.").format(code=crash.callee or code_of(crash.node))
    floats = next((one for one in candidates if one.number_kind == "f"), None)
    if not floats:
        return None
    made = origins.of_floats(crash, floats)
    why = origins.why_floats(made)
    fact = _("`{code}` is a float.") if floats.value.shape == () else _("`{code}` holds floats.")
    return Misfit([fact.format(code=floats.code), need, why], made, is_origin_wrong=bool(why))


def list_as_array(crash: Crash) -> Misfit | None:
    container, indices = crash.indexing() or (None, [])
    if not container or container.value.type not in ("list", "tuple", "range"):
        return None
    operands = [one for node in indices for one in _operands(crash, node)]
    if len(indices) == 1 and not any(one.shape or one.value.type in ("list", "tuple") for one in operands):
        return None
    rule = _("It takes one integer or one slice at a time. Only an array takes several indices at once.")
    return Misfit([crash.describe(container), rule], origin_of(crash.trace, container))


def out_of_range(crash: Crash) -> Misfit | None:
    container, indices = crash.indexing() or (None, [])
    if not container:
        return None
    if isinstance(container.node, ast.Attribute) and container.node.attr == "shape":
        array = crash.at(container.node.value) or container
        made = origins.of_shape(crash, array)
        rule = _("Its shape has no entry {index}: axes are counted from 0.").format(index=code_of(indices[0]))
        return Misfit([crash.describe(array), rule, origins.why_shape(made)], made)
    found = re.search(r"for (?:axis|dimension) (\d+)", crash.message)
    axis, axes = int(found[1]) if found else 0, crash.axes(container)
    if isinstance(container.value.data, list) and not container.value.data:
        fact = _("`{code}` is empty, so it has no positions. A list does not grow when it is indexed.")
        return Misfit([fact.format(code=container.code)], origin_of(crash.trace, container))
    real = [node for node in indices if not ((one := crash.at(node)) and one.is_none)]
    index = crash.at(real[axis]) if axis < min(len(real), len(axes)) else None
    if not index:
        return None
    if len(axes) > 1:
        message = _("Along axis {axis} its length is {length}, counted from 0, and `{index}` falls outside that.")
    else:
        message = _("Its positions are counted from 0 and end before {length}, and `{index}` falls outside them.")
    sentences = [crash.describe(container), message.format(axis=axis, length=axes[axis], index=index.code)]
    made = origin_of(crash.trace, index, lambda made, source: isinstance(made.node, ast.BinOp))
    if isinstance(made.node, ast.For | ast.comprehension):
        loop = _("`{name}` runs over `{items}`.").format(name=code_of(made.node.target), items=code_of(made.node.iter))
        return Misfit([*sentences, loop], made)
    # An array that the code has sized itself is likelier to be too short than the data is to be out of range.
    sized = origin_of_length(crash.trace, container, axis)
    origin = sized or (made if made.step is not crash.step else origin_of(crash.trace, container))
    # Positions that would fit another axis of a table have gone to the wrong one, as in scores[y].
    is_misplaced = len(container.shape) == 2 and len(index.shape) == 1 and not sized
    return Misfit(sentences, origin, drill="pick_per_row" if is_misplaced and _fits(index, container) else "")


def _fits(index: Operand, container: Operand) -> bool:
    return index.number_kind == "i" and bool(np.max(index.value.data) < max(container.shape))


def too_many(crash: Crash) -> Misfit | None:
    container, indices = crash.indexing() or (None, [])
    if not container:
        return None
    made = origins.of_shape(crash, container)
    if is_function(container):
        rule = _("A function is called with round brackets, and cannot be indexed.")
    elif container.shape:
        count = len(container.shape)
        rule = ngettext("It takes {count} index, and no more.", "It takes {count} indices, and no more.", count)
    else:
        rule = _("It has no positions to index.")
    return Misfit([crash.describe(container), rule.format(count=len(container.shape)), origins.why_shape(made)], made)


def mask(crash: Crash) -> Misfit | None:
    container, indices = crash.indexing() or (None, [])
    masks = [one for one in map(crash.at, indices) if one and one.number_kind == "b"]
    if not container or not masks:
        return None
    rule = _("A mask needs one truth value for each position of the axes that it picks from.")
    return Misfit([crash.describe(container, masks[0]), rule], origins.of_shape(crash, masks[0]))


def missing_key(crash: Crash) -> Misfit | None:
    shown = crash.twin or crash
    container, indices = shown.indexing() or (None, [])
    if not container or not isinstance(container.value.data, dict):
        return None
    keys, made = container.value.data, origin_of(shown.trace, container)
    if isinstance(crash.node, ast.AugAssign):
        message = _("`{code}` has no entry for `{key}` yet, so there is nothing to add to the first time.")
    elif keys:
        message = _("`{code}` has no entry for `{key}`. Its keys are {keys}.")
    else:
        message = _("`{code}` is still empty when `{key}` is looked up in it.")
    some = listed([*map(brief, list(keys)[:4]), "..."][: len(keys)])
    return Misfit([message.format(code=container.code, key=code_of(indices[0]), keys=some)], made)


def _operands(crash: Crash, index: ast.expr) -> list[Operand]:
    operand = crash.at(index)
    return [operand] if operand else list(inputs_of(crash.step, index))
