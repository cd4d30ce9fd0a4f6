"""One graded function, with the files that it can reach and those of their statements that are run."""

from __future__ import annotations

import ast
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from grader.records import SourceLocation
from grader.sandbox.messages import Code, Module, Statement
from grader.submissions.short_cut import Dependencies, mentions
from grader.submissions.statements import DEFINITIONS, ParsedFile, TopLevel
from grader.submissions.submitted_files import file_names_in

_SCAFFOLDING = {"zeros", "zeros_like", "empty", "empty_like", "len", "range", "xrange", "NotImplementedError"}


@dataclass(frozen=True, eq=False)
class Program:
    target: str  # This is a name, or Class.method.
    path: str
    files: Mapping[str, ParsedFile]  # They are listed by path.
    everything: Sequence[TopLevel]  # These are the statements that importing the file may run.
    running: Sequence[TopLevel]
    import_folders: frozenset[str]
    data: Mapping[str, bytes]  # These are the submission's files that hold no code, by path.
    load_seconds: float = 0.0
    replaced: Mapping[str, str] = field(default_factory=dict)  # The course's functions stand in for these names.
    has_old_division: bool = False
    has_old_calls: bool = False

    @property
    def name(self) -> str:
        return self.target.partition(".")[0]

    @cached_property
    def statements(self) -> dict[str, list[TopLevel]]:
        return {path: [s for s in self.running if s.source.path == path] for path in self.files}

    @cached_property
    def code(self) -> Code:
        modules = {
            path: Module(path, [Statement(s.line, self._as_run(s), s.binds) for s in statements])
            for path, statements in self.statements.items()
        }
        is_legacy = self.files[self.path].is_legacy
        code = Code(modules, self.path, self.name, self.import_folders, is_legacy, self.load_seconds, self._own_files)
        old_division = frozenset(filter(self._floors, self.files))
        return code._replace(replaced=self.replaced, old_division=old_division, has_old_calls=self.has_old_calls)

    @cached_property
    def _own_files(self) -> dict[str, bytes]:
        """Most code reads none of its own files, and is spared the writing of them."""
        data = self._data_named_in(self.running)
        if not data and not any(statement.reads_code for statement in self.running):
            return {}
        return {path: file.source.text.encode() for path, file in self.files.items()} | data

    def _data_named_in(self, statements: Sequence[TopLevel]) -> dict[str, bytes]:
        names = file_names_in("\n".join(statement.text for statement in statements)) if self.data else ()
        return {path: content for path, content in self.data.items() if posixpath.basename(path) in names}

    def _as_run(self, statement: TopLevel) -> str:
        """Files that are handed in loose have no package above them, so `from ..layers` means the nearest layers."""
        if self.import_folders and statement.is_import:
            return re.sub(r"^from \.{2,}(?=\w)", "from ", statement.text)
        return statement.text

    def _floors(self, path: str) -> bool:
        """`from __future__ import division` gave a Python 2 file today's meaning of `/`."""
        return self.has_old_division and not any(s.is_import for s in self.files[path].binding.get("division", ()))

    def replacing(self, sources: Mapping[str, str]) -> Program:
        return replace(self, replaced={**self.replaced, **sources}) if sources else self

    def keeping(self, statements: Collection[TopLevel]) -> Program:
        return replace(self, running=[statement for statement in self.everything if statement in statements])

    def with_functions(self, names: Collection[str]) -> Program:
        """Adds the short cut to those functions of the same file."""
        start = [s for s in self.everything if s.source.path == self.path and not s.binds.isdisjoint(names)]
        return self.keeping({*self.running, *Dependencies(self.everything).related(start, names)}) if names else self

    @cached_property
    def bindings(self) -> list[TopLevel]:
        return [statement for statement in self.statements[self.path] if self.name in statement.binds]

    @cached_property
    def needed(self) -> set[TopLevel]:
        """These are the statements that the target names, directly or not."""
        return Dependencies(self.running).needed(self.bindings)

    @cached_property
    def definition(self) -> ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | None:
        """This is the `def` or `class` of the target, unless it was made some other way."""
        # A later `f = wrap(f)` or `f = f(x)` builds on the definition, and does not replace it.
        nodes = [s.node for s in self.bindings if isinstance(s.node, DEFINITIONS) or self.name not in s.uses]
        node: ast.AST | None = nodes[-1] if nodes else None
        method = self.target.partition(".")[2]
        if method and isinstance(node, ast.ClassDef):
            node = next((part for part in reversed(node.body) if getattr(part, "name", "") == method), None)
        return node if isinstance(node, DEFINITIONS) else None

    @property
    def place_of_definition(self) -> SourceLocation | None:
        lines = [self.definition.lineno] if self.definition else [statement.line for statement in self.bindings]
        return self.place(self.path, lines[-1]) if lines else None

    @property
    def computes_nothing(self) -> bool:
        return self.definition is not None and not any(map(computes, _body(self.definition)))

    @property
    def is_stub(self) -> bool:
        return self.definition is not None and is_stub(self.definition)

    def helper(self, name: str) -> Program:
        """Returns the program of another function that this one depends on."""
        statement = next(s for s in self.running if s in self.needed and name in s.binds and not s.is_import)
        return replace(self, target=name, path=statement.source.path)

    def defined_names(self) -> set[str]:
        return {name for statement in self.needed if not statement.is_import for name in statement.binds}

    def mentioned_names(self) -> set[str]:
        return {name for statement in self.needed for name in mentions(statement)}

    def place(self, path: str, line: int) -> SourceLocation | None:
        """Returns None for a path that is not the student's, which a worker may well claim."""
        return self.files[path].source.place(line) if path in self.files else None

    def texts(self, is_whole: bool) -> list[str]:
        """Returns what a mark rests on. A statement that is not plain always counts, since it may mend a failure."""
        running = set(self.running)
        is_whole = is_whole or bool(self._own_files)
        texts = [s.text for s in self.everything if is_whole or s in running or not s.is_plain]
        return [*texts, *map(repr, self._data_named_in(self.everything).values())]


def is_stub(definition: ast.AST) -> bool:
    if any(map(computes, _body(definition))):
        return False
    return any(isinstance(node, ast.Raise | ast.Pass) for node in _body(definition))


def _body(definition: ast.AST) -> Iterator[ast.AST]:
    return (node for statement in getattr(definition, "body", ()) for node in ast.walk(statement))


def computes(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return getattr(node.func, "attr", getattr(node.func, "id", "")) not in _SCAFFOLDING
    return isinstance(node, ast.BinOp | ast.AugAssign | ast.Compare)
