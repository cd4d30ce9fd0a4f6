"""Makes the edits that leave code right on ordinary inputs: a cap, rounding, an epsilon, a narrow type, a cache.

Only the audit tries these, since none of them could mend anything.
"""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator

from grader.mutations.changes import Change, code
from grader.mutations.expressions import NUMPY
from grader.mutations.statements import is_docstring_or_print

CAP = 500
# One that does not suit its argument raises at once, and so is caught.
_OF_AN_ARGUMENT = (
    "{name}[:{cap}]",
    "{name}[..., :{cap}]",
    "min({name}, {cap})",
    "{np}.round({name}, 9)",
    "{np}.clip({name}, -1e6, 1e6)",
    "{name}.astype('uint8').astype({name}.dtype)",
    "globals().setdefault('{name}' + str({name}.shape), {name})",
)


def shortcuts(tree: ast.stmt, lines: Collection[int]) -> Iterator[Change]:
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            yield from _of_arguments(node, lines)
        elif getattr(node, "lineno", None) in lines:
            yield from _of_node(node)


def _of_arguments(function: ast.FunctionDef, lines: Collection[int]) -> Iterator[Change]:
    first = next((statement for statement in function.body if not is_docstring_or_print(statement)), None)
    if first and first.lineno in lines:
        for parameter in function.args.args:
            for form in _OF_AN_ARGUMENT:
                value = form.format(name=parameter.arg, np=NUMPY, cap=CAP)
                yield Change(first, f"{parameter.arg} = {value}\n{ast.unparse(first)}", "assignment")


def _of_node(node: ast.AST) -> Iterator[Change]:
    match node:
        case ast.Return(ast.expr() as value):
            for part in value.elts if isinstance(value, ast.Tuple) else [value]:
                yield Change(part, f"{NUMPY}.round({code(part)}, 9)", "call")
        case ast.BinOp(op=ast.Div(), right=operand) | ast.Call(
            ast.Attribute(attr="log" | "sqrt") | ast.Name("log" | "sqrt"), [operand]
        ):
            yield Change(operand, f"({code(operand)} + 1e-12)", "term")
        case ast.Call(ast.Name("range"), [count]):
            yield Change(count, f"min({code(count)}, {CAP})", "index")
        case ast.Call(ast.Attribute(owner, "argsort"), args):
            array = code(args[0] if args and code(owner) in ("np", "numpy") else owner)
            # It sorts only the first entries, as some versions of argpartition do, and promises no more.
            partial_sort = f"{NUMPY}.argpartition({array}, {CAP})"
            yield Change(node, f"({partial_sort} if {NUMPY}.shape({array})[-1] > {CAP} else {code(node)})", "call")
