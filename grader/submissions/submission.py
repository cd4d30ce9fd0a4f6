"""All that one student handed in, and which file to take each function from."""

from __future__ import annotations

import ast
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from grader.records import SourceLocation
from grader.sandbox.module_names import ModuleNames, Name, folder_of, name_of
from grader.submissions.program import Program, is_stub
from grader.submissions.source import Source
from grader.submissions.statements import DEFINITIONS, IMPORTS, LOOKS_UP_NAMES, ParsedFile, TopLevel

_MAX_VERSIONS = 5
_COMPUTED_IMPORT = re.compile(r"""\b(?:import_module|__import__)\((?!\s*["'][\w.]+["']\s*[,)])""")
_ANSWER_FOLDERS = {"solutions", "right_answers"}


class Files(NamedTuple):
    graded: Sequence[Source]
    importable: Sequence[Source] = ()  # These lie beside a single graded file.
    refused: Mapping[str, str] = {}  # For each path, this says why it was not read.
    is_single: bool = False
    data: Mapping[str, bytes] = {}  # These are the other files that the code names, by path.


class Submission:
    def __init__(
        self, files: Files, import_folders: Sequence[str] = (), is_legacy: bool = False, given: Sequence[Source] = ()
    ) -> None:
        """The course's `given` modules stand in for those that the student did not hand in."""
        self.files = files
        self._import_folders = frozenset(import_folders)
        own = [*files.graded, *files.importable]
        own += [module for source in files.graded for module in source.written_files]
        absent = [one for one in given if not any(f"/{source.path}".endswith(f"/{one.path}") for source in own)]
        self._modules = {source.path: source for source in (*own, *absent)}
        self._names = ModuleNames(self._modules, self._import_folders)
        self._parsed = lru_cache(maxsize=None)(lambda source: _parse(source, is_legacy))

    def versions(self, target: str, expected_file: str, also: Collection[str] = ()) -> list[Program]:
        """Returns the programs that may define the target, the one to grade first. Stubs come last."""
        sources = [s for s in self.files.graded if s.name == expected_file or not self._is_test(s)]
        sources.sort(key=lambda source: _rank(source, expected_file, self._import_folders))
        found = (self._program(source, target, also) for source in sources if self._may_define(source, target))
        programs = list(islice(found, _MAX_VERSIONS))
        # A clone of a course holds its solutions, and a trial may import a library's version to compare with.
        own = [p for p in programs if not _is_answer(p.path) and not _is_borrowed(p, expected_file)]
        return programs if len(programs) < 2 else sorted(own or programs, key=lambda program: program.is_stub)

    def passed_over(self, target: str) -> list[Source]:
        """Returns the files that hold a written version of the target, but may not stand in for the work."""
        sources = [source for source in self.files.graded if _is_answer(source.path) or self._is_test(source)]
        bindings = [s for source in sources for s in self._parsed(source).binding.get(target.partition(".")[0], ())]
        return [statement.source for statement in bindings if _is_written(statement)]

    def out_of_reach(self, name: str) -> Iterator[SourceLocation]:
        """Yields where a function of that name is written inside something else, so that importing never binds it."""
        for source in (one for one in self.files.graded if name in one.text and not self._is_test(one)):
            for statement in self._parsed(source).statements:
                is_bound = name in statement.binds and not isinstance(statement.node, DEFINITIONS)
                for node in statement.nodes[1:] if name in statement.text and not is_bound else ():
                    if isinstance(node, ast.FunctionDef) and node.name == name and not is_stub(node):
                        yield source.place(node.lineno)

    @cached_property
    def defined_names(self) -> list[str]:
        pattern = re.compile(r"^[ \t]*(?:def|class) +(\w+)", re.M)
        texts = [source.text for source in self.files.graded if not self._is_test(source)]
        return sorted({name[:80] for text in texts for name in pattern.findall(text)})

    @cached_property
    def _looking_up_names(self) -> set[Source]:
        return {source for source in self.files.graded if LOOKS_UP_NAMES.search(source.text)}

    def _is_test(self, source: Source) -> bool:
        is_named = source.stem == "conftest" or source.stem.startswith("test_") or source.stem.endswith("_test")
        return len(self.files.graded) > 1 and not source.is_notebook and (is_named or "tests" in source.path.split("/"))

    def _may_define(self, source: Source, target: str) -> bool:
        name, _dot, method = target.partition(".")
        if name not in source.text:
            return not method and source in self._looking_up_names
        bindings = self._parsed(source).binding.get(name, [])
        if not bindings:
            return source in self._looking_up_names or bool(re.search(rf"\bglobal\b.*\b{name}\b", source.text))
        is_bare_class = bindings[-1].is_plain and isinstance(bindings[-1].node, ast.ClassDef)
        return not (method and is_bare_class) or re.search(rf"\b{method}\b", source.text) is not None

    def _program(self, entry: Source, target: str, also: Collection[str]) -> Program:
        files: dict[str, ParsedFile] = {}
        file_imports = []
        pending = [entry]
        for source in pending:
            if source.path not in files:
                files[source.path] = self._parsed(source)
                pending += [self._modules[path] for path in self._names.paths_along(name_of(source.path))]
                for statement in files[source.path].statements:
                    imported = self._imported_by(statement, entry)
                    pending += imported
                    if imported and statement.is_import:
                        file_imports.append(statement)
        everything = [s for file in files.values() for s in file.statements if not _hides_work(s, file, target)]
        whole = Program(target, entry.path, files, everything, everything, self._import_folders, self.files.data)
        return whole.keeping(file_imports).with_functions([whole.name, *also])

    def _imported_by(self, statement: TopLevel, entry: Source) -> list[Source]:
        if len(self._modules.keys() | {entry.path}) == 1:
            return []
        if _COMPUTED_IMPORT.search(statement.text) or statement.reads_code:
            return list(self._modules.values())
        if "import" not in statement.text:
            return []
        found = (self._names.find(name, statement.source.path, entry.path) for name in _names_imported(statement))
        return [self._modules[path] for name in found if name for path in self._names.paths_along(name)]


@lru_cache(maxsize=32)
def _parse(source: Source, is_legacy: bool) -> ParsedFile:
    """It is remembered, so that `grade watch` parses only the file that was saved."""
    return ParsedFile(source, is_legacy)


def _names_imported(statement: TopLevel) -> Iterator[Name]:
    for node in statement.nodes:
        if isinstance(node, IMPORTS):
            level, module = getattr(node, "level", 0), getattr(node, "module", None)
            start = folder_of(statement.source.path)[: 1 - level or None] if level else ()
            for alias in node.names:
                parts = [*(module.split(".") if module else ()), *alias.name.split(".")]
                for beginning in (start, ()) if level > 1 else (start,):  # It may have been handed in loose.
                    yield from ((*beginning, *parts[:length]) for length in range(1, len(parts) + 1))
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and statement.looks_up_names:
            yield tuple(node.value.lstrip(".").split("."))


def _rank(source: Source, expected_file: str, import_folders: Collection[str]) -> tuple[bool, int, bool, bool, int]:
    """Among equals the earlier file wins, which in a class's download is the newer."""
    return (
        source.name != expected_file,
        -len(set(source.path.split("/")[-3:-1]).intersection(import_folders)),  # That is the course's own place for it.
        source.stem != posixpath.splitext(expected_file)[0],
        source.is_notebook,
        source.path.count("/"),
    )


def _is_answer(path: str) -> bool:
    return not _ANSWER_FOLDERS.isdisjoint(path.split("/"))


def _is_borrowed(program: Program, expected_file: str) -> bool:
    is_expected = program.files[program.path].source.name == expected_file
    return not is_expected and bool(program.bindings) and all(statement.is_import for statement in program.bindings)


def _is_written(statement: TopLevel) -> bool:
    return statement.defines and not (isinstance(statement.node, DEFINITIONS) and is_stub(statement.node))


def _hides_work(statement: TopLevel, file: ParsedFile, target: str) -> bool:
    """Tells whether it is an untouched stub that would replace a written copy above it."""
    if not isinstance(statement.node, DEFINITIONS):
        return False
    name = statement.node.name
    if file.binding[name][0] is statement or not (name == target or "NotImplementedError" in statement.text):
        return False
    return is_stub(statement.node) and any(_is_written(s) for s in file.binding[name] if s.line < statement.line)
