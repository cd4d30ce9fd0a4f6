"""Reads from a function's code whether it could act otherwise on inputs unlike the cases, and from what size on."""

from __future__ import annotations

import ast
import operator
from collections.abc import Iterator

from grader.submissions.program import Program

_USUAL_LENGTH = 1000  # Python stops a recursion here, and a chunk whose size is calculated is seldom longer.
_MAX_LENGTHS = 5
_SMALL_NUMBERS = (0, 0.5, 1, 2, 3, 4)
_LARGEST = 2**40
_OPERATORS = {ast.Mult: operator.mul, ast.Pow: operator.pow, ast.LShift: operator.lshift}
# Each of these types counts exactly up to its number.
_NARROW_TYPES = {
    **dict.fromkeys(("int8", "uint8", "byte", "ubyte", "i1", "u1", "bytearray", "bytes"), 2**8),
    **dict.fromkeys(("float16", "half", "f2"), 2**11),
    **dict.fromkeys(("int16", "uint16", "short", "ushort", "i2", "u2"), 2**16),
    **dict.fromkeys(("float32", "single", "f4"), 2**24),
}


def thresholds(program: Program) -> list[int]:
    """Returns the sizes at which the code may change its ways. There are none if it treats every input alike."""
    nodes = (node for statement in program.needed for node in statement.nodes)
    numbers = {number for number, _path, _line in numbers_in(program)}.difference(_SMALL_NUMBERS)
    if not numbers and not any(map(_may_be_special_case, nodes)):
        return []
    lengths = sorted(int(number) for number in numbers if 8 <= number <= _LARGEST and number == int(number))
    return sorted({*lengths[-_MAX_LENGTHS:], _USUAL_LENGTH})


def numbers_in(program: Program) -> Iterator[tuple[float, str, int]]:
    """Yields each number that the function or its helpers hold, with the path of its file and its line."""
    for statement in program.needed:
        for node in statement.nodes:
            if isinstance(node, ast.expr):
                yield from ((number, statement.source.path, node.lineno) for number in _numbers(node))


def _numbers(node: ast.AST) -> Iterator[float]:
    match node:
        case ast.Attribute(attr=name) | ast.Name(name) | ast.Constant(str(name)) if name in _NARROW_TYPES:
            yield _NARROW_TYPES[name]
        case ast.Constant(int(number) | float(number)):
            yield number
        case ast.BinOp(ast.Constant(int(a)), op, ast.Constant(int(b))) if type(op) in _OPERATORS:
            if b <= 64 or isinstance(op, ast.Mult):
                yield _OPERATORS[type(op)](a, b)


def _may_be_special_case(node: ast.AST) -> bool:
    """A test of single values, as in `if margin > 0`, goes both ways in the cases. One of a whole array may not."""
    match node:
        case ast.If(body=[ast.Raise()], orelse=[]):
            return False
        case ast.If(test) | ast.IfExp(test):
            return any(isinstance(part, ast.Call | ast.Attribute) for part in ast.walk(test))
        case ast.FunctionDef(name):
            return any(isinstance(part, ast.Call) and getattr(part.func, "id", "") == name for part in ast.walk(node))
        case ast.Attribute(attr="isclose" | "allclose" | "finfo" | "round" | "any" | "all"):
            return True
    return isinstance(node, ast.While | ast.Break | ast.Try)
