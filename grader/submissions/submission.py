"""All that one student handed in, and which file to take each function from."""

from __future__ import annotations

import ast
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from itertools import islice
from typing import NamedTuple

from grader.submissions.program import Program
from grader.submissions.source import Source
from grader.submissions.statements import ParsedFile, TopLevel

_MAX_VERSIONS = 5
_ANSWER_FOLDERS = {"solutions", "right_answers"}


class Files(NamedTuple):
    graded: Sequence[Source]
    importable: Sequence[Source] = ()  # beside a single graded file
    refused: Mapping[str, str] = {}  # path: why it was not read
    is_single: bool = False


class Submission:
    def __init__(
        self, files: Files, packages: Sequence[str] = (), is_legacy: bool = False, given: Sequence[Source] = ()
    ) -> None:
        """The course's `given` modules stand in for those that the student did not hand in."""
        self.files = files
        self._is_legacy = is_legacy
        self._packages = frozenset(packages)
        self._parsed: dict[str, ParsedFile] = {}
        self._modules = [source for source in (*files.graded, *files.importable) if source.name.endswith(".py")]
        self._given = given
        folders = {part for source in (*self._modules, *given) for part in source.path.split("/")[:-1]}
        self._folders = frozenset(folders | set(packages)) - {"numpy"}

    def parsed(self, source: Source) -> ParsedFile:
        if source.path not in self._parsed:
            self._parsed[source.path] = _parse(source, self._is_legacy)
        return self._parsed[source.path]

    def versions(self, target: str, expected_file: str) -> list[Program]:
        """The one to grade, and then those in other files that are written otherwise."""
        programs = list(islice(self._definitions(target, expected_file), _MAX_VERSIONS))
        if len(programs) < 2:
            return programs
        # A clone of a course holds its solutions, which must not stand in for a stub.
        own = [programs[0], *(other for other in programs[1:] if not _ANSWER_FOLDERS & set(other.path.split("/")))]
        first, *others = [program for program in own if not program.is_stub] or own[:1]
        if first.definition is None:  # an import, perhaps of one of the others
            return [first]
        return [first, *(o for o in others if o.definition and ast.dump(o.definition) != ast.dump(first.definition))]

    def _definitions(self, target: str, expected_file: str) -> Iterator[Program]:
        name = target.partition(".")[0]
        candidates = [source for source in self.files.graded if name in source.text]
        for source in sorted(candidates, key=lambda source: _rank(source, expected_file, self._packages)):
            file = self.parsed(source)
            may_import = source.name == expected_file
            if any(_can_define(statement, target, may_import) for statement in file.binding.get(name, ())):
                yield self._program(file, target)

    @cached_property
    def defined_names(self) -> list[str]:
        pattern = re.compile(r"^[ \t]*(?:def|class) +(\w+)", re.M)
        return sorted({name[:80] for source in self.files.graded for name in pattern.findall(source.text)})

    def _program(self, entry: ParsedFile, target: str) -> Program:
        def find_module(name: str) -> ParsedFile | None:
            is_it = partial(_is_module, name)
            matches = list(filter(is_it, self._modules)) or list(filter(is_it, self._given))
            folder = posixpath.dirname(entry.source.path)
            matches.sort(
                key=lambda source: (source.stem != name, posixpath.dirname(source.path) != folder, source.path)
            )
            return self.parsed(matches[0]) if matches else None

        return Program(entry, target, find_module, self._folders)


@lru_cache(maxsize=32)
def _parse(source: Source, is_legacy: bool) -> ParsedFile:
    """Remembered, so that `grade watch` parses only the file that was saved."""
    return ParsedFile(source, is_legacy)


def _is_module(name: str, source: Source) -> bool:
    return name != "numpy" and (source.stem == name or f"/{source.path}".endswith(f"/{name}/__init__.py"))


def _rank(source: Source, expected_file: str, packages: frozenset[str]) -> tuple[bool, int, bool, bool, int]:
    """Among equals the earlier file wins, which in a class's download is the newer."""
    return (
        source.name != expected_file,
        -len(packages.intersection(source.path.split("/")[-3:-1])),  # the course's own place for it
        source.stem != posixpath.splitext(expected_file)[0],
        not source.name.endswith(".py"),
        source.path.count("/"),
    )


def _can_define(statement: TopLevel, target: str, may_import: bool) -> bool:
    method = target.partition(".")[2]
    node = statement.node
    if method and isinstance(node, ast.ClassDef):
        inherits = any(getattr(base, "id", "") != "object" for base in node.bases)
        return inherits or re.search(rf"\b{method}\b", statement.text) is not None
    if statement.is_import:
        return may_import
    value = getattr(node, "value", None)
    if isinstance(value, ast.Call):  # a partial or a factory of their own, but not `accuracy = np.mean(...)`
        return (
            ast.unparse(value.func).partition(".")[0] not in ("np", "numpy", "float") or "vectorize" in statement.text
        )
    return statement.defines or isinstance(value, ast.Lambda | ast.Name | ast.Attribute)
