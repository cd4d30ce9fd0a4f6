"""Reads from a function's code whether it could act otherwise on inputs unlike the cases, and from what size on."""

from __future__ import annotations

import ast
import operator
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

from grader.authoring import Exercise
from grader.submissions.program import Program
from grader.submissions.statements import TopLevel

USUAL_LENGTH = 1000  # Python stops a recursion here, and a chunk whose size is calculated is seldom longer.
_SHARED_INTEGERS = 256  # Up to here equal integers are one object, so `is` seems to compare them.
_MAX_LENGTHS = 5
_LARGEST = 2**24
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


def gives_cause(program: Program, exercise: Exercise) -> bool:
    """Tells whether it may treat some of the exercise's probes in a way of their own."""
    if not (check := exercise.probed_check):
        return False
    if not check.probes_values:
        return bool(thresholds(program))
    numbers: Counter[float | None] = Counter(number for number, _path, _line in numbers_in(program))
    numbers -= Counter(map(_number, _defaults(program.definition, exercise.takes)))  # These are the stub's.
    return not _ORDINARY_NUMBERS.issuperset(numbers) or any(map(_may_have_special_case, program.needed))


def thresholds(program: Program) -> list[int]:
    """Returns the sizes at which the code may change its ways."""
    whole = {int(number) for number, _path, _line in numbers_in(program) if number % 1 == 0 and 4 < number < _LARGEST}
    if not whole and not any(map(_is_recursive, program.needed)):
        return []
    return sorted({*sorted(whole)[-_MAX_LENGTHS:], USUAL_LENGTH})


def _defaults(function: ast.AST | None, parameters: Collection[str]) -> list[ast.expr]:
    if not isinstance(function, ast.FunctionDef):
        return []
    pairs = zip(reversed(function.args.args), reversed(function.args.defaults), strict=False)
    return [default for parameter, default in pairs if parameter.arg in parameters]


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
    called = _called(statement)
    if called & _TESTS_AND_ROUNDING or _is_recursive(statement) or any(isinstance(n, _JUMPS) for n in statement.nodes):
        return True
    if called & _TRUNCATING and any(isinstance(node, ast.Div) for node in statement.nodes):
        return True
    branches = [node for node in statement.nodes if isinstance(node, _BRANCHES) and not _only_raises(node)]
    loops = [node for node in statement.nodes if isinstance(node, _LOOPS)] if branches else []
    repeated = {part for loop in loops for part in ast.walk(loop)}
    return not all(_goes_both_ways(branch.test, is_repeated=branch in repeated) for branch in branches)


def _called(statement: TopLevel) -> set[Any]:
    return {_word(node.func) for node in statement.nodes if isinstance(node, ast.Call)}


def _is_recursive(statement: TopLevel) -> bool:
    return not _called(statement).isdisjoint(node.name for node in statement.nodes if isinstance(node, ast.FunctionDef))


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
