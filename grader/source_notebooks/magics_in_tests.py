"""Keeps a test from passing for everyone because its check is under a magic, or in another program."""

from __future__ import annotations

import ast
import re

from grader.source_notebooks.model import Test
from grader.submissions.magics import cell_as_python, skipping_magic
from grader.submissions.syntax import SyntaxIssue, syntax_error

_MEASURES = re.compile(r"^([ \t]*)%(?:timeit|prun|memit) +(?:-[nrplsTD] *\S+ +|-\w+ +)*(.+)", re.M)
_RUNS_FILE = re.compile(r"""^([ \t]*)%run +(?:-i +)?["']?([\w./-]+\.py)["']? *$""", re.M)
_MAGIC = re.compile(r"^[ \t]*(?:\w[\w, ]*= *)?([%!][\w./-]+)", re.M)
# These tell of a failure only by what they return.
_RUNS_ELSEWHERE = re.compile(r"get_ipython\(\)|os\.system\(|i?pytest\.(?:main|run)\(")


def with_magics_run(text: str) -> str:
    """A statement that a magic would measure is run once, and so is a script. Every line keeps its number."""
    if not syntax_error(text):
        return text
    return _MEASURES.sub(_measured, _RUNS_FILE.sub(r"\1exec(open('\2', 'rb').read())", text))


def _measured(line: re.Match[str]) -> str:
    """The value of an expression is put away, or it would be taken for partial credit."""
    indent, statement = line.groups()
    return indent + (statement if syntax_error(f"[{statement}\n]") else f"_ = {statement}")


def unrun_check(test: Test) -> SyntaxIssue | None:
    """Names what is not run here, if the test needs its result or has nothing else that could fail."""
    text = test.text
    if magic := skipping_magic(text):
        return SyntaxIssue(1, f"%%{magic} is not supported")
    found = (_MAGIC.search(text) if syntax_error(text) else None) or _RUNS_ELSEWHERE.search(text)
    code = cell_as_python(text + "\n")
    if not found or syntax_error(code):
        return None
    statements = ast.parse(code).body
    if test.judging == "function":
        statements = [inner for one in statements if isinstance(one, ast.FunctionDef) for inner in one.body]
    results = (node.value for one in statements for node in ast.walk(one) if isinstance(node, ast.Assign))
    needs_result = any(ast.unparse(result).startswith("get_ipython()") for result in results)
    if not needs_result and any(map(_can_fail, statements)):
        return None
    line = text.count("\n", 0, found.start()) + 1
    return SyntaxIssue(line, f"{found[found.lastindex or 0].strip('(')} is not supported as a check")


def _can_fail(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Import() | ast.ImportFrom() | ast.FunctionDef() | ast.ClassDef():
            return False
        case ast.Expr(ast.Call(ast.Name("print"), shown)):
            return not all(isinstance(value, ast.Constant) for value in shown)
        case ast.Expr(value) | ast.Assign(value=value):
            return not isinstance(value, ast.Constant) and not _RUNS_ELSEWHERE.match(ast.unparse(value))
        case ast.If(body=body, orelse=others):
            return any(map(_can_fail, body + others))
    return True
