"""Says what a trace holds: each statement that ran, with the values that it read, made and stored."""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from grader.grading.student_function import CaseResult
from grader.records import SourceLocation
from grader.values.compare import is_unchanged

_STEPS_FOR_ONE = 150


@dataclass(frozen=True, eq=False)
class Value:
    """This is one state of one object."""

    data: Any  # It is a plain copy, or Opaque if the object is no data or is too large.
    type: str
    shape: tuple[int, ...] | None  # A number has (), and a list has None.
    identity: int  # Two names for one object share it. It is 0 for numbers, strings and None.
    memory: int  # An array shares it with its views.


class Round(NamedTuple):
    loop: ast.For | ast.While
    number: int  # The first is 0.


@dataclass(eq=False, repr=False)
class Step:
    """This is one run of one statement. A `def` is a step when it is called, and a loop's header in each round."""

    index: int
    path: str
    node: ast.stmt
    place: SourceLocation | None
    caller: Step | None
    rounds: tuple[Round, ...]  # These are the loops around it in its own call, outermost first.
    call: Step = field(init=False)  # This is the step of its function's `def`, which binds the parameters.
    before: Mapping[str, Value] = field(default_factory=dict)  # An object's attributes are there too, as "self.W".
    bound: dict[str, Value] = field(default_factory=dict)
    changed: dict[str, Value] = field(default_factory=dict)  # It altered these in place, and did not assign them.
    seen: list[tuple[ast.expr, Value]] = field(default_factory=list)  # They are in the order in which they finished.
    failed: ast.expr | ast.stmt | None = None  # This is the innermost part of it that raised.

    @property
    def line(self) -> int:
        return self.node.lineno

    @property
    def function(self) -> str:
        return getattr(self.call.node, "name", "")

    @property
    def depth(self) -> int:
        return self.caller.depth + 1 if self.caller else 0

    @cached_property
    def read(self) -> set[str]:
        nodes = [node for node, _value in self.seen]
        if isinstance(self.node, ast.AugAssign):
            nodes.append(self.node.target)
        nodes += [node.func for node in nodes if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)]
        return {name for node in nodes if (name := variable_name(node))}

    @cached_property
    def stored(self) -> dict[str, Value]:
        """This is all that it bound or changed. Of a dict that it changed, each new entry counts, as "grads['W']"."""
        stored = self.bound | self.changed
        for name, value in self.changed.items():
            old, new = self.before[name].data, value.data
            if isinstance(old, dict) and isinstance(new, dict) and all(isinstance(key, str) for key in new):
                del stored[name]
                for key in (key for key in new if key not in old or not is_unchanged(old[key], new[key])):
                    shape = np.shape(new[key]) if isinstance(new[key], np.ndarray | int | float) else None
                    stored[f"{name}[{key!r}]"] = Value(new[key], type(new[key]).__name__, shape, 0, 0)
        return stored

    @cached_property
    def entries_read(self) -> set[str]:
        """These are the entries of dicts that it looked up by a string, named as in `stored`."""
        lookups = [(node.value, node.slice) for node, _value in self.seen if isinstance(node, ast.Subscript)]
        if isinstance(self.node, ast.AugAssign) and isinstance(self.node.target, ast.Subscript):
            lookups.append((self.node.target.value, self.node.target.slice))
        keys = {node: value.data for node, value in self.seen if isinstance(value.data, str)}
        return {f"{variable_name(owner)}[{keys[key]!r}]" for owner, key in lookups if key in keys}

    def value_of(self, node: ast.AST) -> Value | None:
        return next((value for seen, value in reversed(self.seen) if seen is node), None)


def variable_name(node: ast.AST) -> str | None:
    """Returns "x" or "self.x" for an expression that is only that."""
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(ast.Name(owner), name):
            return f"{owner}.{name}"
    return None


@dataclass(frozen=True, eq=False)
class Trace:
    answer: CaseResult  # This is the same call, made without tracing.
    steps: Sequence[Step]  # They are in the order in which they began.
    is_complete: bool  # It is False if the run was ended at a cap.
    sizes: Mapping[str, int]  # These are the lengths of the axes that the exercise names.

    @property
    def cost(self) -> float:
        """This is what it costs to try other code on the same input. It is 1 for code that takes no time."""
        return 1 + len(self.steps) / _STEPS_FOR_ONE

    @property
    def max_steps(self) -> int:
        """Other code that runs this long is taken to be endless. The floor is for code that crashes early."""
        return 8 * max(len(self.steps), 1000)

    @property
    def crash(self) -> Step | None:
        """This is the innermost step of the exception that ended the call."""
        if not self.answer.outcome.raised:
            return None
        crash = None
        for step in self.steps:
            if step.failed and step.caller is crash:
                crash = step
        return crash

    def shape_name(self, shape: Sequence[int]) -> str:
        """Writes (3, 5) as (N, C). A length that is 1, or is not that of exactly one axis, stays a number."""
        names = [self.axis_name(length) for length in shape]
        return f"({names[0]},)" if len(names) == 1 else f"({', '.join(names)})"

    def axis_name(self, length: int) -> str:
        axes = [axis for axis, size in self.sizes.items() if size == length]
        return axes[0] if len(axes) == 1 and length != 1 else str(length)

    def origin(self, step: Step, name: str) -> Step | None:
        """Returns the last earlier step of the same call that bound or changed the variable."""
        earlier = (other for other in reversed(self.steps[: step.index]) if other.call is step.call)
        return next((other for other in earlier if name in other.bound or name in other.changed), None)
