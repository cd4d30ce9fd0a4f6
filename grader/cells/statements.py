"""Cuts cells into statements, and compiles those of a test for the worker that runs it."""

from __future__ import annotations

import ast
import builtins
import functools
import marshal
import re
import warnings
from collections.abc import Sequence
from typing import NamedTuple

from grader.sandbox.cell_messages import SEEN, TYPE_OF
from grader.source_notebooks.magics_in_tests import unrun_check
from grader.source_notebooks.model import Test
from grader.submissions.magics import cell_as_python
from grader.submissions.source import Cell, Source
from grader.submissions.statements import DEFINITIONS, TopLevel, root_name, statements_in
from grader.submissions.syntax import SyntaxIssue, syntax_error

_NOTEBOOK = Source("", [Cell(1, "")])
_FILE = "<test>"
_WRITES_FILE = re.compile(r"\s*%%(?:write)?file +(-a +|--append +)?(\S+).*\n")
_CHANGES_IN_PLACE = re.compile("append|extend|insert|add|update|pop|remove|sort|fit")
_UNREMARKABLE = {"np", "pd", "math", *vars(builtins)}
_RESULTS_OF_SUITES = ("wasSuccessful", "failures", "errors", "failed")
_HIDES_VALUE = re.compile(r";\s*(#.*\s*)*\Z")


class ParsedCell(NamedTuple):
    statements: Sequence[TopLevel]
    issue: SyntaxIssue | None  # As in Jupyter, none of a cell runs if it does not parse.


@functools.lru_cache(maxsize=1024)  # A class's notebooks have most of their cells in common.
def parsed(text: str) -> ParsedCell:
    if file := _WRITES_FILE.match(text):
        content = text[file.end() :] + "\n"
        text = f"with open({file[2]!r}, {'a' if file[1] else 'w'!r}) as _: _.write({content!r})"
        text += "\n__import__('importlib').invalidate_caches()"
    code = cell_as_python(text + "\n")
    issue = syntax_error(code)
    return ParsedCell([] if issue else list(statements_in(_NOTEBOOK, code, 1)), issue)


def changed_by(statements: Sequence[TopLevel]) -> frozenset[str]:
    """Returns the names that they bind, or whose values they seem to change in place."""
    names = {name for statement in statements for name in statement.binds}
    for node in (node for one in statements if not isinstance(one.node, DEFINITIONS) for node in one.nodes):
        match node:
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                names.add(root_name(node))
            case ast.Expr(ast.Call(ast.Attribute(owner, method))) if _CHANGES_IN_PLACE.fullmatch(method):
                names.add(root_name(owner))
    return frozenset(names)


class CompiledStatement(NamedTuple):
    line: int
    code: bytes
    binds: frozenset[str]
    is_hidden: bool


def text_of(test: Test, is_public: bool) -> str:
    """Its lines keep their numbers."""
    lines = enumerate(test.text.split("\n"), start=1)
    return "\n".join("" if is_public and number in test.hidden_lines else line for number, line in lines)


def judges_suites(test: Test) -> bool:
    """Tells whether it reads the result of unittest or doctest, and decides by that. It may want a suite to fail."""
    nodes = [node for one in parsed(test.text).statements for node in one.nodes]
    decides = test.judging == "doctest" or any(isinstance(node, ast.Assert | ast.Raise) for node in nodes)
    return decides and any(isinstance(node, ast.Attribute) and node.attr in _RESULTS_OF_SUITES for node in nodes)


@functools.lru_cache(maxsize=1024)
def compiled(test: Test, is_public: bool) -> list[CompiledStatement]:
    text = text_of(test, is_public)
    statements, issue = parsed(text)
    functions = [one for one in statements if isinstance(one.node, ast.FunctionDef)]
    if test.judging == "function" and functions:  # Its last value is the function, which the worker then calls.
        last = functions[-1]
        name = parsed("\n" * (last.line - 1) + min(last.binds)).statements
        statements = [*statements[: statements.index(last) + 1], *name]
    if issue := issue or unrun_check(test):  # The rest is run first, since later tests may need what it binds.
        message = issue.message.removeprefix("SyntaxError: ")
        statements = [*statements, *parsed("\n" * (issue.line - 1) + f"raise SyntaxError({message!r})").statements]
    result = []
    for statement in statements:
        gives_value = statement is statements[-1] and isinstance(statement.node, ast.Expr)
        mode = "single" if test.judging == "doctest" else "eval" if gives_value else "exec"
        code = _compile(statement, "exec" if mode == "eval" and _HIDES_VALUE.search(text) else mode)
        lines = range(statement.line, statement.line + statement.text.count("\n") + 1)
        is_hidden = not is_public and not test.hidden_lines.isdisjoint(lines)
        result.append(CompiledStatement(statement.line, code, statement.binds, is_hidden))
    return result


def _compile(statement: TopLevel, mode: str) -> bytes:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = ast.parse(statement.text + "\n", mode=mode)
        tree = ast.fix_missing_locations(_Watching().visit(ast.increment_lineno(tree, statement.line - 1)))
        return marshal.dumps(compile(tree, _FILE, mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True))


class _Watching(ast.NodeTransformer):
    """Sends each operand and argument through SEEN, and turns `type(x)` into TYPE_OF."""

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        node.left, *node.comparators = map(self._seen, [node.left, *node.comparators])
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        is_type = isinstance(node.func, ast.Name) and node.func.id == "type" and len(node.args) == 1
        node.func = ast.copy_location(ast.Name(TYPE_OF, ast.Load()), node.func) if is_type else self.visit(node.func)
        node.args, node.keywords = list(map(self._seen, node.args)), list(map(self.visit, node.keywords))
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        node.left, node.right = self._seen(node.left), self._seen(node.right)
        return node

    def _seen(self, node: ast.expr) -> ast.expr:
        is_watched = isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Call)
        is_literal = _UNREMARKABLE.issuperset(part.id for part in ast.walk(node) if isinstance(part, ast.Name))
        text = ast.unparse(node) if is_watched and not is_literal else ""
        inner: ast.expr = self.visit(node)
        if not is_watched:
            return inner
        arguments = [inner, ast.Constant(text), ast.Constant(node.lineno)]
        return ast.copy_location(ast.Call(ast.Name(SEEN, ast.Load()), arguments, []), node)
