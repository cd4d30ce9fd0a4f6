"""Holds what a wording goes by: the expression that raised, its operands, and the stub's names for their lengths."""

from __future__ import annotations

import ast
import itertools
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from grader.authoring import Course
from grader.diagnosis.operands import Operand, called_name, code_of, inputs_of, operand_at, origin_of_length
from grader.diagnosis.trace import Step, Trace
from grader.grading.student_function import StudentFunction
from grader.language import _, listed
from grader.records import Suspect

_MAX_DESCRIBED = 4


class Misfit(NamedTuple):
    """This is a crash put into words."""

    sentences: Sequence[str]
    origin: Operand | None = None  # This made the odd value.
    is_origin_wrong: bool = False  # No right code makes such a value for this use.
    suspects: Sequence[Suspect] = ()  # These are other lines that bear on it.
    drill: str = ""  # This teaches what the operands show, where the kind of crash alone does not tell.


class Crash:
    def __init__(self, course: Course, student: StudentFunction, trace: Trace, step: Step, twin: Crash | None) -> None:
        """The `twin` is the same crash on the input that the report shows, whose axes are too short to tell apart."""
        self.course, self.program, self.trace, self.step = course, student.program, trace, step
        self.node: ast.AST = step.failed or step.node
        self.twin = twin if twin and span_of(twin.node) == span_of(self.node) else None
        self.message = trace.answer.outcome.raised.message if trace.answer.outcome.raised else ""
        self.inputs = list(inputs_of(step, self.node))
        self.lengths = dict(trace.sizes)
        for name, arg in zip(student.exercise.takes, trace.answer.case.args, strict=True):
            if type(arg) is int:
                self.lengths.setdefault(name, arg)

    def at(self, node: ast.AST) -> Operand | None:
        return operand_at(self.step, node)

    def latest_value_of(self, other: ast.AST) -> Operand | None:
        """Return the value here of an expression from another trace."""
        for step in [self.step, *reversed(self.trace.steps)]:
            for node in (*dict(step.seen), getattr(step.node, "target", step.node)):
                if span_of(node) == span_of(other):
                    return operand_at(step, node)
        return None

    @property
    def callee(self) -> str:
        return code_of(self.node.func) if isinstance(self.node, ast.Call) else ""

    @property
    def called(self) -> str:
        return called_name(self.node)

    @property
    def arguments(self) -> list[Operand]:
        """These are a call's positional arguments."""
        return list(filter(None, map(self.at, self.node.args))) if isinstance(self.node, ast.Call) else []

    @property
    def leaves(self) -> list[Operand]:
        """These are the inputs, with the items of each list or tuple that is written out in its place."""
        return self._opened(self.inputs)

    @property
    def latest(self) -> Operand | None:
        """This is the last value that was worked out before the crash."""
        return Operand(self.step, *self.step.seen[-1]) if self.step.seen else None

    @property
    def target(self) -> ast.expr | None:
        """This is the left side, if it was an assignment itself that raised."""
        match self.node:
            case ast.Assign([target, *_]) | ast.AugAssign(target):
                return target
        return None

    def indexing(self) -> tuple[Operand, list[ast.expr]] | None:
        """Return what was being indexed, and the index for each axis."""
        node = self.target or self.node
        if isinstance(node, ast.Subscript) and (container := self.at(node.value)):
            return container, node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        return None

    def _opened(self, operands: Iterable[Operand]) -> list[Operand]:
        opened = []
        for one in operands:
            is_written_out = isinstance(one.node, ast.List | ast.Tuple)
            opened += self._opened(inputs_of(self.step, one.node)) if is_written_out else [one]
        return opened

    def length_name(self, length: int, shown: int | None) -> str:
        """A name must fit both runs, so that a length is not taken for an axis that it equals by chance."""
        if self.twin is None or shown is None:
            return self.trace.axis_name(length)
        if length == shown == 1:
            return "1"
        sizes = {name: (size, self.twin.lengths.get(name, -1)) for name, size in self.lengths.items()}
        axes = {name: sizes[name] for name in self.trace.sizes}
        derived = {f"{a}*{b}": (x * y, u * v) for (a, (x, u)), (b, (y, v)) in itertools.combinations(axes.items(), 2)}
        if length != shown:
            derived |= {f"{name} + 1": (size + 1, other + 1) for name, (size, other) in axes.items()}
        for candidates in (axes, sizes, derived):
            if names := [name for name, pair in candidates.items() if pair == (length, shown)]:
                return names[0] if len(names) == 1 else str(shown)
        return str(shown)

    def axis_names(self, shape: Sequence[int], shown: Sequence[int] | None) -> list[str]:
        pairs = itertools.zip_longest(shape, shown if shown and len(shown) == len(shape) else ())
        return [self.length_name(*pair) for pair in pairs]

    def axes(self, operand: Operand) -> list[str]:
        twin = self.twin.latest_value_of(operand.node) if self.twin else None
        names = self.axis_names(_extent(operand), _extent(twin) if twin else None)
        lengths = (twin if twin and len(twin.shape) == len(operand.shape) else operand).shape
        for axis, length in enumerate(lengths):
            # A length that is worked out from the data, as a count of labels is, equals an axis only by chance.
            if (made := origin_of_length(self.trace, operand, axis)) and re.search(
                r"\b(set|unique|max)\(", ast.unparse(made.node)
            ):
                names[axis] = str(length)
        return names

    def describe(self, *operands: Operand) -> str:
        """Write a sentence such as "`scores` is (N, C) and `k` is an integer."."""
        named = [one for one in operands if not (isinstance(one.node, ast.Constant) and one.number_kind)] or operands
        clauses = [_("`{code}` is {what}").format(code=one.code, what=self.what(one)) for one in named]
        *others, last = list(dict.fromkeys(clauses))[:_MAX_DESCRIBED]
        if others:
            return _("{clauses} and {clause}.").format(clauses=listed(others), clause=last)
        return _("{clause}.").format(clause=last)

    def what(self, operand: Operand) -> str:
        kind, axes = operand.value.type, self.axes(operand)
        if operand.shape:
            return written(axes)
        if axes:
            sequences = {"list": _("a list of length {length}"), "tuple": _("a tuple of length {length}")}
            return sequences[kind].format(length=axes[0])
        if operand.value.shape == ():
            numbers = {"b": _("a truth value"), "i": _("a single integer"), "f": _("a single float")}
            return numbers.get(operand.number_kind, _("a single number"))
        if is_function(operand):
            return _("a function")
        words = {"NoneType": "None", "str": _("a string"), "dict": _("a dict"), "range": _("a range")}
        return words.get(kind) or _("of type {type}").format(type=kind)


def span_of(node: ast.AST) -> tuple[object, ...]:
    """Each trace has a tree of its own, so the same code is known by where it stands."""
    return type(node), *(getattr(node, name, None) for name in node._attributes)


def written(axes: Sequence[str]) -> str:
    return f"({axes[0]},)" if len(axes) == 1 else f"({', '.join(axes)})"


def is_function(operand: Operand) -> bool:
    return any(word in operand.value.type.lower() for word in ("function", "method", "ufunc"))


def _extent(operand: Operand) -> tuple[int, ...]:
    data = operand.value.data
    return (len(data),) if operand.value.type in ("list", "tuple") and isinstance(data, list | tuple) else operand.shape
