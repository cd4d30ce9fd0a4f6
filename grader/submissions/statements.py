"""A file as a list of top-level statements, with the names that each one binds, alters and uses."""

from __future__ import annotations

import ast
import symtable
import warnings
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from grader.submissions.repair import SyntaxIssue, repaired
from grader.submissions.source import Source

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
_SCOPES = (*DEFINITIONS, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
STAR = "*"


class TopLevel:
    def __init__(self, node: ast.stmt, line: int, text: str) -> None:
        self.node = node
        self.line = line
        self.text = text
        self.own_nodes = list(_outside_scopes(node))
        self.binds = frozenset(name for part in self.own_nodes for name in _bound_by(part))

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, IMPORTS)

    @property
    def defines(self) -> bool:
        return any(isinstance(part, DEFINITIONS) for part in self.own_nodes)

    @property
    def is_main_block(self) -> bool:
        return isinstance(self.node, ast.If) and self.text.startswith(("if __name__ ==", "if __name__=="))

    @cached_property
    def uses(self) -> frozenset[str]:
        """The global names that it reads, now or when a function in it is called."""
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
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.node))

    def calls(self, name: str) -> bool:
        """Whether running the statement itself calls that name."""
        parts = self.own_nodes if self.defines else self.nodes
        is_lambda = isinstance(getattr(self.node, "value", None), ast.Lambda)
        return not is_lambda and any(isinstance(part, ast.Call) and _root(part.func) == name for part in parts)

    def altered(self) -> Iterator[tuple[str, bool]]:
        """Names whose value it may change in place, and whether by assignment rather than by a method."""
        for part in self.own_nodes:
            if isinstance(part, ast.Attribute | ast.Subscript) and isinstance(part.ctx, ast.Store):
                yield _root(part), True
            elif isinstance(part, ast.Expr) and isinstance(call := part.value, ast.Call):
                if isinstance(call.func, ast.Attribute):
                    yield _root(call.func), False
                elif _root(call.func) == "setattr" and call.args:
                    yield _root(call.args[0]), True


class ParsedFile:
    def __init__(self, source: Source, is_legacy: bool = False) -> None:
        self.source = source
        self.is_legacy = is_legacy
        self.statements: list[TopLevel] = []
        self.unreadable: list[SyntaxIssue] = []
        for cell, first_line in zip(source.cells, source.first_lines, strict=False):
            text, loose = repaired(cell.text, first_line, is_legacy)
            self.unreadable += loose
            self.statements += _statements(text, first_line)
        self.binding: dict[str, list[TopLevel]] = defaultdict(list)
        for statement in self.statements:
            for name in statement.binds if not statement.is_main_block else ():
                self.binding[name].append(statement)

    @cached_property
    def altering(self) -> dict[str, list[TopLevel]]:
        found = defaultdict(list)
        imported = {name for statement in self.statements if statement.is_import for name in statement.binds}
        for statement in self.statements:
            for name, by_assignment in statement.altered() if not statement.is_main_block else ():
                if by_assignment or name not in imported:  # np.int = int matters, plt.show() does not
                    found[name].append(statement)
        return found


def _statements(text: str, first_line: int) -> Iterator[TopLevel]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = ast.parse(text)
    if first_line > 1:
        ast.increment_lineno(tree, first_line - 1)
    lines = text.encode().split(b"\n")  # columns count bytes
    for node in tree.body:
        if isinstance(node, IMPORTS):
            # One name at a time, so that a missing package does not take its neighbours with it.
            for alias in node.names:
                single = type(node)(**{**dict(ast.iter_fields(node)), "names": [alias]})
                yield TopLevel(ast.copy_location(single, node), node.lineno, ast.unparse(single))
            continue
        start = min([node.lineno, *(part.lineno for part in getattr(node, "decorator_list", ()))])
        span = lines[start - first_line : (node.end_lineno or start) - first_line + 1]
        if len(span) == 1:
            span = [span[0][node.col_offset : node.end_col_offset]]
        else:
            span = [span[0][node.col_offset :], *span[1:-1], span[-1][: node.end_col_offset]]
        yield TopLevel(node, start, b"\n".join(span).decode())


def _outside_scopes(node: ast.AST) -> Iterator[ast.AST]:
    pending = [node]
    while pending:
        yield (part := pending.pop())
        if not isinstance(part, _SCOPES):
            pending += ast.iter_child_nodes(part)


def _bound_by(node: ast.AST) -> Iterator[str]:
    if isinstance(node, DEFINITIONS):
        yield node.name
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]


def _root(node: ast.AST) -> str:
    """The name that `a.b[0].c` starts with."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
