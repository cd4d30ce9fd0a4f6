"""Runs a student's statements one at a time, so that one that fails costs only the names that it binds."""

from __future__ import annotations
import __future__

import ast
import builtins
import functools
import posixpath
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from types import CodeType, ModuleType
from typing import Any, NoReturn

from grader.compat import old_indexing, old_names
from grader.sandbox.messages import RAISE_SYNTAX_ERROR, Code, Patch, Statement


@functools.lru_cache(maxsize=512)
def _compiled(path: str, line: int, text: str, is_legacy: bool) -> CodeType:
    # Blank lines are the quick way to the right line numbers, but would make a huge file quadratic.
    source = "\n" * (line - 1) + text if line < 2000 else ast.increment_lineno(ast.parse(text, path), line - 1)
    if is_legacy and old_indexing.MAY_APPLY.search(text):
        source = ast.parse(source, path)
        old_indexing.rewrite(source)
    # Annotations stay unevaluated: one that names a missing package should cost nothing.
    code: CodeType = compile(source, path, "exec", __future__.annotations.compiler_flag)
    return code


def _raise_syntax_error(message: str, line: int) -> NoReturn:
    raise SyntaxError(message, (sys._getframe(1).f_code.co_filename, line, 0, ""))


class _Folder:
    """This stands for any folder of the student's. Files are known by name alone, so all layouts import alike."""

    def __init__(self, loader: Loader) -> None:
        self.__loader = loader

    def __getattr__(self, name: str) -> Any:
        if name in self.__loader.code.modules:
            return self.__loader.module(name)
        if name in self.__loader.code.packages:
            return self
        raise AttributeError(name)


class Loader:
    def __init__(self, code: Code, patch: Patch | None) -> None:
        self.code = code
        self.patch = patch
        self.modules: dict[str, ModuleType] = {}
        self.failures: dict[str, BaseException] = {}  # This says why each name that should be bound is not.
        if code.is_legacy:
            old_names.restore()
        self.builtins = vars(builtins) | {
            "__import__": self._import,
            RAISE_SYNTAX_ERROR: _raise_syntax_error,
            old_indexing.HELPER: old_indexing.old_index,
            "exit": sys.exit,
            "quit": sys.exit,
        }

    def target(self, name: str) -> Any:
        namespace = vars(self.module(self.code.entry))
        if name not in namespace:
            raise NameError(f"name {name!r} is not defined", name=name)
        return namespace[name]

    def root_cause(self, error: BaseException) -> BaseException:
        """For a name that is missing because its statement failed, returns that failure."""
        if isinstance(error, NameError) and error.name in self.failures:
            return self.failures[error.name]
        return error

    def module(self, name: str) -> ModuleType:
        if name not in self.modules:
            module = self.modules[name] = ModuleType(f"student_{name}")
            path, statements = self.code.modules[name]
            # The given files are in the current folder, so that is where the graded file seems to be.
            home = posixpath.dirname(self.code.modules[self.code.entry].path) + "/"
            missing = functools.partial(self._missing, name)
            vars(module).update(__builtins__=self.builtins, __file__=path.removeprefix(home), __getattr__=missing)
            sys.modules[module.__name__] = module  # Dataclasses look their module up.
            for position, statement in enumerate(statements):
                if self.patch and (self.patch.module, self.patch.position) == (name, position):
                    statement = statement._replace(text=self.patch.text, line=self.patch.line)
                self._execute(statement, path, vars(module))
        return self.modules[name]

    def _execute(self, statement: Statement, path: str, namespace: dict[str, Any]) -> None:
        try:
            exec(_compiled(path, statement.line, statement.text, self.code.is_legacy), namespace)
        except BaseException as error:
            cause = self.root_cause(error)
            for name in statement.binds:
                self.failures[name] = cause
                if not isinstance(cause, ImportError):  # An earlier import of that name still serves.
                    namespace.pop(name, None)

    def _missing(self, module: str, name: str) -> Any:
        if module in self.code.packages and (name in self.code.modules or name in self.code.packages):
            return getattr(_Folder(self), name)  # The module is a package's __init__.py.
        raise self.failures.get(name) or AttributeError(f"that file defines no {name!r}")

    def _is_students(self, name: str) -> bool:
        if name in sys.stdlib_module_names:
            return False
        # As in Python, an installed package wins over a plain folder of its name.
        return name in self.code.modules or (name in self.code.packages and find_spec(name) is None)

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Sequence[str] = (), level: int = 0
    ) -> Any:
        parts = name.split(".") if name else []
        if level == 0 and not self._is_students(parts[0]):
            return builtins.__import__(name, None, None, fromlist)
        if not all(part in self.code.modules or part in self.code.packages for part in parts):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        folder = _Folder(self)
        return getattr(folder, parts[-1] if fromlist else parts[0]) if parts else folder
