"""Reads from a function's code whether it could act otherwise on inputs unlike the cases, and from what size on."""

from __future__ import annotations

import ast
import operator
from collections.abc import Iterator
from typing import Any

from grader.submissions.program import Program
from grader.submissions.statements import TopLevel

USUAL_LENGTH = 1000  # Python stops a recursion here, and a chunk whose size is calculated is seldom longer.
_SHARED_INTEGERS = 256  # Up to here equal integers are one object, so `is` seems to compare them.
_MAX_LENGTHS = 5
_LENGTHS = range(8, 2**40)
_ORDINARY_NUMBERS = {0, 0.5, 1, 2, 3, 4}
_OPERATORS = {ast.Mult: operator.mul, ast.Pow: operator.pow, ast.LShift: operator.lshift}
_TESTS_AND_ROUNDING = {"any", "all", "isclose", "allclose", "array_equal", "finfo", "round", "around", "spacing"}
_TRUNCATING = {"int", "floor", "ceil"}
_BRANCHES = (ast.If, ast.IfExp)
_LOOPS = (ast.For, ast.ListComp, ast.GeneratorExp)
_JUMPS = (ast.While, ast.Break, ast.Try)
# Each of these types counts exactly up to its number.
_NARROW_TYPES = {
    **dict.fromkeys(("int8", "uint8", "byte", "ubyte", "i1", "u1", "bytearray", "bytes"), 2**8),
    **dict.fromkeys(("float16", "half", "f2"), 2**11),
    **dict.fromkeys(("int16", "uint16", "short", "ushort", "i2", "u2"), 2**16),
    **dict.fromkeys(("float32", "single", "f4"), 2**24),
}


def thresholds(program: Program) -> list[int]:
    """Returns the sizes at which the code may change its ways. There are none if it treats every input alike."""
    numbers = {number for number, _path, _line in numbers_in(program)} - _ORDINARY_NUMBERS
    if not numbers and not any(map(_may_have_special_case, program.needed)):
        return []
    lengths = sorted(int(number) for number in numbers if number % 1 == 0 and int(number) in _LENGTHS)
    return sorted({*lengths[-_MAX_LENGTHS:], USUAL_LENGTH})


def numbers_in(program: Program) -> Iterator[tuple[float, str, int]]:
    """Yields each number that the function or its helpers hold, with the path of its file and its line."""
    for statement in program.needed:
        for node in statement.nodes:
            if isinstance(node, ast.expr) and (number := _number(node)) is not None:
                yield number, statement.source.path, node.lineno


def _number(node: ast.expr) -> float | None:
    if isinstance(node, ast.BinOp) and (calculate := _OPERATORS.get(type(node.op))):
        left, right = _word(node.left), _word(node.right)
        is_quick = type(left) is type(right) is int and (right <= 64 or calculate is operator.mul)
        return calculate(left, right) if is_quick else None
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Is | ast.IsNot):
        return None if isinstance(node.comparators[0], ast.Constant) else _SHARED_INTEGERS
    word = _word(node)
    return word if type(word) in (int, float) else _NARROW_TYPES.get(word)


def _word(node: ast.AST) -> Any:
    """Returns the value of a constant, or the last name of a variable or an attribute."""
    return node.value if type(node) is ast.Constant else getattr(node, "attr", getattr(node, "id", None))


def _may_have_special_case(statement: TopLevel) -> bool:
    called = {_word(node.func) for node in statement.nodes if isinstance(node, ast.Call)}
    defined = {node.name for node in statement.nodes if isinstance(node, ast.FunctionDef)}
    if called & (_TESTS_AND_ROUNDING | defined) or any(isinstance(node, _JUMPS) for node in statement.nodes):
        return True
    if called & _TRUNCATING and any(isinstance(node, ast.Div) for node in statement.nodes):
        return True
    branches = [node for node in statement.nodes if isinstance(node, _BRANCHES) and not _only_raises(node)]
    loops = [node for node in statement.nodes if isinstance(node, _LOOPS)] if branches else []
    repeated = {part for loop in loops for part in ast.walk(loop)}
    return not all(_goes_both_ways(branch.test, is_repeated=branch in repeated) for branch in branches)


def _only_raises(branch: ast.If | ast.IfExp) -> bool:
    return isinstance(branch, ast.If) and isinstance(branch.body[0], ast.Raise) and not branch.orelse


def _goes_both_ways(test: ast.expr, is_repeated: bool) -> bool:
    """The cases are sure to try both sides of `if margin > 0` in a loop, and of an option such as `metric == "l1"`."""
    match test:
        case ast.BoolOp(values=parts):
            return all(_goes_both_ways(part, is_repeated) for part in parts)
        case ast.Compare(comparators=[ast.Constant(str())]):
            return True
        case ast.Compare():
            return is_repeated and not any(isinstance(part, ast.Call | ast.Attribute) for part in ast.walk(test))
    return False
