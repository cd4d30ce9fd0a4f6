"""Finds stores that do more or less than they seem to."""

import ast
from collections.abc import Iterator

import numpy as np

from grader.diagnosis.facts.fact import ITSELF, Fact, first_runs
from grader.diagnosis.operands import Operand, code_of, number_kind, origin_of
from grader.diagnosis.trace import Step, Trace, variable_name
from grader.language import _


def two_names(trace: Trace) -> Iterator[Fact]:
    """Find a change in place that reaches a second variable, which shares the array."""
    told = set()
    for step in trace.steps:
        name = _changed_in_place(step)
        after = step.changed.get(name) or step.bound.get(name)
        others = [
            other for other, value in step.changed.items() if after and value.memory == after.memory and other != name
        ]
        if not others or not after or not after.memory:
            continue
        sharing = [one for one in first_runs(trace) if one.call is step.call and _shares(one, after.memory)]
        if not sharing or sharing[0].node in told:
            continue
        told.add(sharing[0].node)
        message = _(
            "`{name}` and `{other}` hold the same numbers in memory, and neither is a copy. So `{code}` changes both."
        )
        words = message.format(name=name, other=others[0], code=code_of(step.node))
        copies = {one.node: _copying(one.node) for one in sharing if isinstance(one.node, ast.Assign)}
        yield Fact("two_names", _("Two names for one array"), words, sharing[0], [copies])


def _changed_in_place(step: Step) -> str:
    """Return the variable that the statement itself changes in place."""
    target: ast.AST | None = None
    match step.node:
        case (
            ast.AugAssign(target) | ast.Assign([ast.Subscript() as target]) | ast.Expr(ast.Call(ast.Attribute(target)))
        ):
            while isinstance(target, ast.Subscript):
                target = target.value
    return (target and variable_name(target)) or ""


def _shares(step: Step, memory: int) -> bool:
    """Tell whether an assignment gives a second name to that memory."""
    bound = [value for value in step.bound.values() if value.memory == memory]
    is_old = any(value.memory == memory for name, value in step.before.items() if name not in step.bound)
    return isinstance(step.node, ast.Assign) and len(bound) + is_old > 1


def _copying(node: ast.Assign) -> str:
    names = [part for target in node.targets for part in getattr(target, "elts", [target])]
    lines = [f"{name} = __import__('copy').deepcopy({name})" for name in filter(None, map(variable_name, names))]
    return "\n".join([ITSELF, *lines])


def lost_store(trace: Trace) -> Iterator[Fact]:
    """Find a store into what an array of indices has picked out, which is a copy."""
    for step in first_runs(trace):
        match getattr(step.node, "targets", [getattr(step.node, "target", None)]):
            case [ast.Subscript(ast.Subscript() as part)]:
                picked, whole = step.value_of(part), step.value_of(part.value)
                if picked and whole and picked.shape and whole.shape and picked.memory != whole.memory:
                    words = _("`{code}` makes a copy, so what is stored in it never reaches `{name}`.")
                    words = words.format(code=code_of(part), name=code_of(part.value))
                    yield Fact("lost_store", _("A store goes into a copy"), words, step, is_proven=True)


def rounding_store(trace: Trace) -> Iterator[Fact]:
    told = set()
    for step in trace.steps:
        if not isinstance(step.node, ast.Assign | ast.AugAssign) or not (name := _changed_in_place(step)):
            continue
        array, stored = step.before.get(name), step.value_of(step.node.value)
        if not array or not stored or not isinstance(array.data, np.ndarray) or name in told:
            continue
        kind = number_kind(array.data)
        if kind not in ("b", "i") or not number_kind(stored.data) or not _is_spoilt(stored.data, array.data.dtype):
            continue
        told.add(name)
        if kind == "b":
            message = _("`{name}` holds truth values, so `{code}` turns every number but 0 into True.")
        elif number_kind(stored.data) == "f":
            message = _("`{name}` holds integers, so `{code}` cuts off the fractions of what it stores.")
        else:
            message = _("`{name}` holds integers of a small range, so `{code}` wraps around what it stores.")
        variable = next((node for node, value in step.seen if value is array), None)
        made = origin_of(trace, Operand(step, variable, array)).step if variable else step
        remedy = {step.node: f"{name} = {name}.astype(float, copy=False)\n{ITSELF}"}
        words = message.format(name=name, code=code_of(step.node))
        yield Fact("rounding_store", _("An array rounds what is stored in it"), words, made, [remedy], True)


def _is_spoilt(data: object, dtype: np.dtype) -> bool:
    try:
        with np.errstate(all="ignore"):
            return bool((np.asarray(data).astype(dtype) != np.asarray(data)).any())
    except (ValueError, OverflowError):  # It is a ragged list, or an integer too long for NumPy.
        return False
