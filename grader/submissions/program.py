"""Picks out the statements that one function needs, in its own file and in those that it imports."""

from __future__ import annotations

import ast
import sys
from collections.abc import Callable, Collection, Iterator
from functools import cached_property

from grader.records import SourceLocation
from grader.sandbox.messages import Code, Module, Statement
from grader.submissions.statements import DEFINITIONS, IMPORTS, STAR, ParsedFile, TopLevel

FindModule = Callable[[str], ParsedFile | None]

_REACHES_ANY_NAME = frozenset({"globals", "eval", "exec", "vars"})
_SCAFFOLDING = {"zeros", "zeros_like", "empty", "empty_like", "len", "range", "xrange", "NotImplementedError"}


class Program:
    """One graded function and all that it depends on. `target` is a name, or Class.method."""

    def __init__(
        self,
        entry: ParsedFile,
        target: str,
        find_module: FindModule,
        folders: frozenset[str],
        also: Collection[str] = (),
    ) -> None:
        self.target = target
        self.name = target.partition(".")[0]
        self.entry = entry.source.stem
        self.path = entry.source.path
        self.files = {self.entry: entry}
        self._folders = folders
        self._find_module = find_module
        chosen = self._closure([self.name, *also])
        self.statements = {
            module: [statement for statement in file.statements if statement in chosen]
            for module, file in self.files.items()
        }

    @cached_property
    def code(self) -> Code:
        modules = {
            module: Module(self.files[module].source.path, [Statement(s.line, s.text, s.binds) for s in statements])
            for module, statements in self.statements.items()
        }
        return Code(modules, self._folders, self.entry, self.name, self.files[self.entry].is_legacy)

    @cached_property
    def definition(self) -> ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | None:
        """The `def` or `class` of the target, unless it was made some other way."""
        statements = [s for s in self.statements[self.entry] if self.name in s.binds]
        node: ast.AST | None = statements[-1].node if statements else None
        method = self.target.partition(".")[2]
        if method and isinstance(node, ast.ClassDef):
            node = next((part for part in reversed(node.body) if getattr(part, "name", "") == method), None)
        return node if isinstance(node, DEFINITIONS) else None

    @property
    def place_of_definition(self) -> SourceLocation | None:
        return self.place(self.path, self.definition.lineno) if self.definition else None

    @property
    def computes_nothing(self) -> bool:
        return self.definition is not None and not any(map(_computes, self._body()))

    @property
    def is_stub(self) -> bool:
        return self.computes_nothing and any(isinstance(node, ast.Raise | ast.Pass) for node in self._body())

    def _body(self) -> Iterator[ast.AST]:
        return (node for statement in getattr(self.definition, "body", ()) for node in ast.walk(statement))

    def helper(self, name: str) -> Program:
        """The program of another function that this one depends on."""
        module = next(module for module, s in self.each_statement() if name in s.binds and not s.is_import)
        return Program(self.files[module], name, self._find_module, self._folders)

    def with_functions(self, names: Collection[str]) -> Program:
        """Adds other functions of the same file, which a driver calls."""
        return Program(self.files[self.entry], self.target, self._find_module, self._folders, names) if names else self

    def defined_names(self) -> set[str]:
        return {name for _module, s in self.each_statement() if not s.is_import for name in s.binds}

    def each_statement(self) -> Iterator[tuple[str, TopLevel]]:
        return ((module, s) for module, statements in self.statements.items() for s in statements)

    def place(self, path: str, line: int) -> SourceLocation | None:
        """None for a path that is not the student's, which a worker may well claim."""
        sources = (file.source for file in self.files.values())
        return next((source.place(line) for source in sources if source.path == path), None)

    def _closure(self, names: Collection[str]) -> set[TopLevel]:
        chosen: set[TopLevel] = set()
        asked: set[tuple[str, str]] = set()
        pending = [(self.entry, name) for name in names]
        mentioned: set[str] = set()  # any of these may be what one file wants from another
        imported: set[str] = set()
        while pending:
            module, name = pending.pop()
            if (module, name) in asked:
                continue
            asked.add((module, name))
            for statement in self._providers(module, name):
                if statement in chosen:
                    continue
                chosen.add(statement)
                pending += [(module, used) for used in (*statement.uses, STAR)]
                if statement.uses & _REACHES_ANY_NAME:
                    file = self.files[module]
                    pending += [(module, name) for s in file.statements if _is_inert(s) for name in s.binds]
                new_modules = set(self._students_imports(statement)) - imported
                imported |= new_modules
                # Until one of their own files is imported, which most never do, the names are not needed.
                sources = chosen if new_modules else [statement] if imported else []
                new_names = {name for source in sources for name in _identifiers(source)} - mentioned
                mentioned |= new_names
                pending += [(other, name) for other in imported for name in new_names]
                pending += [(other, name) for other in new_modules for name in mentioned]
        return chosen

    def _providers(self, module: str, name: str) -> Iterator[TopLevel]:
        file = self.files[module]
        binding = file.binding.get(name, [])
        is_function = any(isinstance(statement.node, DEFINITIONS) for statement in binding)
        for statement in (*binding, *file.altering.get(name, ())):
            if statement.is_import or statement.defines:
                yield statement
            # `accuracy = accuracy(a, b)` is a trial of the function, not a new version of it.
            elif statement.calls(self.name) or (is_function and name in statement.binds and not _wraps(statement)):
                continue
            else:
                yield statement
        if is_function or name in ("", STAR):
            return
        # A decorator of the file's own may put functions into this table.
        for statement in file.statements if binding and not binding[0].is_import else ():
            decorators = getattr(statement.node, "decorator_list", ())
            if any(getattr(part, "id", "") in file.binding for node in decorators for part in ast.walk(node)):
                yield statement

    def _students_imports(self, statement: TopLevel) -> Iterator[str]:
        for node in statement.nodes if "import" in statement.text else ():
            if not isinstance(node, IMPORTS):
                continue
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) and node.module else ""
            is_relative = isinstance(node, ast.ImportFrom) and node.level > 0
            for alias in node.names:
                parts = (prefix + alias.name).split(".")
                if parts[0] in sys.stdlib_module_names and not is_relative:
                    continue
                for part in parts:
                    if file := self.files.get(part) or self._find_module(part):
                        self.files[part] = file
                        yield part
                    if part not in self._folders:
                        break


def _computes(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return getattr(node.func, "attr", getattr(node.func, "id", "")) not in _SCAFFOLDING
    return isinstance(node, ast.BinOp | ast.AugAssign | ast.Compare)


def _is_inert(statement: TopLevel) -> bool:
    """Whether it can be run without running the student's trials."""
    return statement.is_import or statement.defines or not any(isinstance(n, ast.Call) for n in statement.nodes)


def _wraps(statement: TopLevel) -> bool:
    """Whether an assignment to a function's name gives another function."""
    value = getattr(statement.node, "value", None)
    if isinstance(value, ast.Call):
        return any(getattr(argument, "id", "") in statement.binds for argument in value.args)
    return isinstance(value, ast.Lambda | ast.Name)


def _identifiers(statement: TopLevel) -> Iterator[str]:
    yield from statement.uses
    for node in statement.nodes:
        if isinstance(node, ast.Attribute):
            yield node.attr
        elif isinstance(node, ast.alias):
            yield node.name
