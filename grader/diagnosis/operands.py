"""Follows a value of a trace back to the expression that made it."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from grader.diagnosis.trace import Step, Trace, Value, variable_name

SIZED_BY_HAND = ("zeros", "ones", "empty", "full")
_CODE_WIDTH = 48
_MAX_LINKS = 50


class Operand(NamedTuple):
    """An operand is the value that one expression had in one step."""

    step: Step
    node: ast.AST
    value: Value

    @property
    def code(self) -> str:
        return code_of(self.node)

    @property
    def shape(self) -> tuple[int, ...]:
        """It is () for whatever is no array."""
        return self.value.shape or ()

    @property
    def is_none(self) -> bool:
        return self.value.type == "NoneType"

    @property
    def number_kind(self) -> str:
        return number_kind(self.value.data)


def code_of(node: ast.AST) -> str:
    text = ast.unparse(node).partition("\n")[0]
    return text if len(text) <= _CODE_WIDTH else text[: _CODE_WIDTH - 3] + "..."


def called_name(node: ast.AST) -> str:
    """Return "sum" for `sum(x)`, `np.sum(x)` and `x.sum()`, and nothing for what is no call."""
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name
    return ""


def number_kind(data: object) -> str:
    """Return "b", "i" or "f" for booleans, integers or floats, alone or in a list or an array, and else nothing."""
    if isinstance(data, np.ndarray):
        return "i" if data.dtype.kind == "u" else str(data.dtype.kind)
    if isinstance(data, list | tuple):
        kinds = set(map(number_kind, data))
        return "" if "" in kinds else next((kind for kind in "fib" if kind in kinds), "")
    return {bool: "b", int: "i", float: "f"}.get(type(data), "")


def operand_at(step: Step, node: ast.AST) -> Operand | None:
    value = step.value_of(node)
    if value is None and node is getattr(step.node, "target", None):
        value = step.before.get(variable_name(node) or "")  # It is the left side of `x += 1`.
    return Operand(step, node, value) if value else None


def inputs_of(step: Step, node: ast.AST) -> Iterator[Operand]:
    """Yield the values that an expression or a statement works on. A method's object is the first."""
    for child in ast.iter_child_nodes(node):
        if operand := operand_at(step, child):
            if operand.value.type != "module":
                yield operand
        elif not isinstance(child, ast.stmt):
            yield from inputs_of(step, child)


def origin_of(trace: Trace, operand: Operand, passes_on: Callable[[Operand, Operand], bool] | None = None) -> Operand:
    """Follow a value back through variables and calls, and through each result that `passes_on` one of its inputs."""
    made = _maker(trace, operand) or operand
    for _link in range(_MAX_LINKS):
        inputs = (one for one in inputs_of(made.step, made.node) if passes_on and passes_on(made, one))
        earlier = next(filter(None, (_maker(trace, one) for one in inputs)), None)
        if earlier is None:
            break
        made = earlier
    return made


def origin_of_length(trace: Trace, array: Operand, axis: int) -> Operand | None:
    """For an array that was made with a given shape, return where the length of that axis comes from."""
    made = origin_of(trace, array)
    if called_name(made.node) not in SIZED_BY_HAND or not isinstance(made.node, ast.Call) or not made.node.args:
        return None
    lengths = getattr(made.node.args[0], "elts", made.node.args[:1])
    length = operand_at(made.step, lengths[axis]) if axis < len(lengths) else None
    return origin_of(trace, length) if length else made


def _maker(trace: Trace, operand: Operand) -> Operand | None:
    """Return the expression that first gave this value, or None if it came from outside, as an argument does."""
    if operand.value.identity:
        named = trace.origin(operand.step, variable_name(operand.node) or "")
        is_renamed = named and named is not named.call and variable_name(operand.node) in named.bound
        return _first_sighting(trace, operand.value.identity) or (_bound(trace, operand) if is_renamed else None)
    start = operand.step
    for _link in range(_MAX_LINKS):
        earlier = _bound(trace, operand) if variable_name(operand.node) else _returned(trace, operand)
        if earlier is None:
            break
        operand = earlier
    return None if isinstance(operand.node, ast.Name) and operand.step is start else operand


def _first_sighting(trace: Trace, identity: int) -> Operand | None:
    """An object is followed by its identity, and so through containers and attributes too."""
    for step in trace.steps:
        if step is step.call and not step.caller and any(one.identity == identity for one in step.bound.values()):
            break
        for made in (Operand(step, node, value) for node, value in step.seen if value.identity == identity):
            if not isinstance(made.node, ast.Name) and not _returned(trace, made):
                return made
    return None


def _returned(trace: Trace, call: Operand) -> Operand | None:
    """For a call of one of the student's functions, return the expression that it returned."""
    for step in reversed(trace.steps[call.step.index :]):
        is_return = isinstance(step.node, ast.Return) and step.caller is call.step
        if is_return and step.function == called_name(call.node) and step.seen and step.seen[-1][1] is call.value:
            return Operand(step, *step.seen[-1])
    return None


def _bound(trace: Trace, variable: Operand) -> Operand | None:
    name = variable_name(variable.node) or ""
    for loop in ast.walk(variable.step.node):
        if isinstance(loop, ast.comprehension) and name in map(variable_name, ast.walk(loop.target)):
            return Operand(variable.step, loop, variable.value)
    step = trace.origin(variable.step, name)
    if step is None:
        return None
    if step is step.call:  # It is a parameter, or an attribute that an earlier call has set.
        attribute = name.partition(".")[2]
        for other in reversed(trace.steps[: step.index]):
            if attribute and other is not other.call and other.bound.get(name) is variable.value:
                return _assigned(other, name, variable.value)
        arguments = reversed(step.caller.seen if step.caller else [])
        return next((Operand(step.caller or step, *seen) for seen in arguments if seen[1] is variable.value), None)
    return _assigned(step, name, variable.value)


def _assigned(step: Step, name: str, value: Value) -> Operand:
    match step.node:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
            by_name = dict(zip(map(variable_name, targets), values, strict=True))
            return Operand(step, by_name.get(name, step.node), value)
        case ast.Assign([ast.Name() | ast.Attribute(), *_], node):
            return Operand(step, node, value)
    return Operand(step, step.node, value)
