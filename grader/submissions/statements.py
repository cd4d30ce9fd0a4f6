"""A file as a list of top-level statements, with the names that each one binds and uses."""

from __future__ import annotations

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from functools import cached_property

from grader.submissions.source import Source
from grader.submissions.syntax import SyntaxIssue, syntax_error

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
LOOKS_UP_NAMES = re.compile(
    r"\b(?:globals|locals|vars|eval|exec|import_module|__import__)\(|\bsys\.modules\b"
    r"|\.(?:f_globals|f_locals|__globals__)\b|^(?:def )?__getattr__\b",
    re.M,
)
_READS_CODE = re.compile(
    r"""\.py["']|\b(?:importlib|runpy|pkgutil|pydoc|getsource|findsource|linecache)|\bopen\(__file__|__file__\)\.(?:read|open)"""
)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_SCOPES = (*DEFINITIONS, ast.Lambda, *_COMPREHENSIONS)


class TopLevel:
    def __init__(self, source: Source, node: ast.stmt, line: int, text: str) -> None:
        self.source = source
        self.node = node
        self.line = line
        self.text = text
        self.binds = frozenset(name for part in _outside_scopes(node) for name in _bound_by(part))
        self.is_plain = _is_plain(node)  # A plain statement binds its names, and can do nothing else.
        is_main_block = (
            isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'" and not node.orelse
        )
        if is_main_block and not source.is_notebook:
            self.binds, self.is_plain = frozenset(), True  # An import never enters it.

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, IMPORTS)

    @property
    def defines(self) -> bool:
        return any(isinstance(part, (*DEFINITIONS, ast.Lambda)) for part in _outside_scopes(self.node))

    @cached_property
    def uses(self) -> frozenset[str]:
        """These are the global names that it reads, now or when a function in it is called."""
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tables = [symtable.symtable(self.text, "<student>", "exec")]
        names = {symbol.get_name() for symbol in tables[0].get_symbols() if symbol.is_referenced()}
        for table in tables:
            tables += table.get_children()
        for table in tables[1:]:
            names.update(symbol.get_name() for symbol in table.get_symbols() if symbol.is_global())
        return frozenset(names)

    @cached_property
    def looks_up_names(self) -> bool:
        return LOOKS_UP_NAMES.search(self.text) is not None

    @cached_property
    def reads_code(self) -> bool:
        return _READS_CODE.search(self.text) is not None

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.node))


class ParsedFile:
    def __init__(self, source: Source, is_legacy: bool = False) -> None:
        self.source = source
        self.is_legacy = is_legacy
        self.statements: list[TopLevel] = []
        self.unreadable: list[SyntaxIssue] = []
        for cell, first_line in zip(source.cells, source.first_lines, strict=False):
            text = cell.text
            if is_legacy or syntax_error(text):
                from grader.submissions.repair import repaired  # Code that parses is graded sooner without it.

                text, loose = repaired(text, first_line, is_legacy)
                self.unreadable += loose
            self.statements += statements_in(source, text, first_line)
        self.binding: dict[str, list[TopLevel]] = {}
        for statement in self.statements:
            for name in statement.binds:
                self.binding.setdefault(name, []).append(statement)


def statements_in(source: Source, text: str, first_line: int) -> Iterator[TopLevel]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = ast.parse(text)
    if first_line > 1:
        ast.increment_lineno(tree, first_line - 1)
    lines = text.encode().split(b"\n")  # Columns count bytes.
    for node in tree.body:
        if _asks_for_feedback(node):
            continue
        if isinstance(node, IMPORTS):
            # Each name gets its own statement, so that a missing package does not take its neighbours with it.
            for alias in node.names:
                single = type(node)(**{**dict(ast.iter_fields(node)), "names": [alias]})
                yield TopLevel(source, ast.copy_location(single, node), node.lineno, ast.unparse(single))
            continue
        start = min([node.lineno, *(part.lineno for part in getattr(node, "decorator_list", ()))])
        span = lines[start - first_line : (node.end_lineno or start) - first_line + 1]
        span[-1] = span[-1][: node.end_col_offset]
        yield TopLevel(source, node, start, b"\n".join(span)[node.col_offset :].decode())


def _asks_for_feedback(node: ast.stmt) -> bool:
    """A call such as `grader.check(f)` is no part of the work."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("grader"), "check" | "hint" | "start"))):
            return True
    return False


def root_name(node: ast.AST) -> str:
    """Returns the name that `a.b[0].c()` starts with."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _is_plain(node: ast.AST) -> bool:
    match node:
        case ast.Import() | ast.ImportFrom() | ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.FunctionDef(decorator_list=[], args=ast.arguments(defaults=defaults, kw_defaults=more)):
            return not any(map(_has_call, filter(None, defaults + more)))
        case ast.Assign([ast.Name()], value):
            return isinstance(value, ast.Lambda) or not _has_call(value)
        case ast.ClassDef(decorator_list=[], keywords=[], bases=[] | [ast.Name("object")]):
            return all(map(_is_plain, node.body))
    return False


def _has_call(node: ast.AST) -> bool:
    return any(isinstance(part, ast.Call) for part in ast.walk(node))


def _outside_scopes(node: ast.AST) -> Iterator[ast.AST]:
    pending = [node]
    while pending:
        yield (part := pending.pop())
        if not isinstance(part, _SCOPES):
            pending += ast.iter_child_nodes(part)


def _bound_by(node: ast.AST) -> Iterator[str]:
    if isinstance(node, DEFINITIONS):
        yield node.name
    elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
        yield node.id
    elif isinstance(node, ast.MatchAs | ast.MatchStar) and node.name:
        yield node.name
    elif isinstance(node, _COMPREHENSIONS):
        yield from (part.target.id for part in ast.walk(node) if isinstance(part, ast.NamedExpr))
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]
