"""Lets a notebook import from the one beside it, as in `from distances import l2_distances`, as grading does."""

from __future__ import annotations

import contextlib
import functools
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.errors import InputError
from grader.submissions.reading import read
from grader.submissions.short_cut import Dependencies
from grader.submissions.statements import ParsedFile


class NotebookFinder:
    """It comes last among Python's finders, so a notebook never hides a module."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        notebook = self._folder / f"{name}.ipynb"
        if path is not None or not notebook.is_file():
            return None
        return ModuleSpec(name, self)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _NotebookModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        module.__file__ = str(self._folder / f"{module.__name__}.ipynb")


class _NotebookModule(ModuleType):
    """A name is read from the saved notebook when it is asked for, and only the statements that it needs are run.

    So the other notebook's experiments stay out, and running an import again brings in what was saved since.
    """

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name != "__all__":
            raise AttributeError(name)
        try:
            file = _parsed(path := Path(str(self.__file__)), path.stat().st_mtime_ns)
        except (InputError, OSError) as error:
            raise AttributeError(str(error)) from None
        if name == "__all__":
            return [name for name, (*_, last) in file.binding.items() if last.is_plain and name not in ("*", "grader")]
        needed = Dependencies(file.statements).related(file.binding.get(name) or file.binding.get("*", []), [name])
        namespace: dict[str, Any] = {"__name__": self.__name__, "__file__": self.__file__}
        function = None
        for statement in filter(needed.__contains__, file.statements):
            place = file.source.place(statement.line)
            with contextlib.suppress(Exception):  # As in grading, a statement that fails costs only itself.
                exec(
                    compile("\n" * (place.line - 1) + statement.text, f"{place.file}[{place.cell}]", "exec"), namespace
                )
            if callable(namespace.get(name)):
                function = namespace[name]  # A later `accuracy = accuracy(a, b)` is only a trial.
        if name not in namespace:
            raise AttributeError(name)
        return function or namespace[name]


@functools.lru_cache(maxsize=16)
def _parsed(path: Path, saved_at: int) -> ParsedFile:
    return ParsedFile(read(path).graded[0])


def allow_imports_from(folder: Path) -> None:
    sys.meta_path[:] = [finder for finder in sys.meta_path if not isinstance(finder, NotebookFinder)]
    sys.meta_path.append(NotebookFinder(folder))
