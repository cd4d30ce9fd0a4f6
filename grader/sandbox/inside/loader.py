"""Imports a student's files one statement at a time, so that a statement that raises costs only itself."""

from __future__ import annotations
import __future__

import ast
import builtins
import contextlib
import functools
import re
import sys
import traceback
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from types import CodeType, FrameType, ModuleType
from typing import Any, NoReturn

from grader.compat import old_calls, old_division, old_indexing, old_names
from grader.sandbox.calling import load_driver
from grader.sandbox.inside import event_loop, pools, stand_ins
from grader.sandbox.inside.lookups import Lookups
from grader.sandbox.inside.own_files import OwnFiles
from grader.sandbox.messages import DISPLAY_PACKAGES, LOOKUP_HOOK, RAISE_SYNTAX_ERROR, Call, Code, Position, Statement
from grader.sandbox.module_names import ROOT, ModuleNames, Name, folder_of, name_of

_MAY_BE_ANNOTATED = re.compile(r"\b(def|class) |^\w+ *:")


@functools.lru_cache(maxsize=512)
def _compiled(path: str, line: int, text: str, rewrites: tuple[Callable[[ast.AST], None], ...], flags: int) -> CodeType:
    # Blank lines are the quick way to the right line numbers, but would make a huge file quadratic.
    source = "\n" * (line - 1) + text if line < 2000 else ast.increment_lineno(ast.parse(text, path), line - 1)
    for rewrite in rewrites:
        source = ast.parse(source, path)
        rewrite(source)
    code: CodeType = compile(source, path, "exec", flags, dont_inherit=True)
    return code


def run_statement(path: str, statement: Statement, code: Code, namespace: dict[str, Any]) -> None:
    """An annotation that names a missing package costs nothing, since the statement is then run without it."""
    if "asyncio" in statement.text:
        event_loop.install()
    if "multiprocessing" in statement.text or "ProcessPool" in statement.text:
        pools.install()
    is_needed = {
        old_indexing.rewrite: code.is_legacy and old_indexing.MAY_APPLY.search(statement.text),
        old_division.rewrite: path in code.old_division,
        old_calls.rewrite: code.has_old_calls,
    }
    rewrites = tuple(filter(is_needed.get, is_needed))
    compiled = functools.partial(_compiled, path, statement.line, statement.text, rewrites)
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT  # A notebook's cell may await.
    if namespace.get("annotations") is __future__.annotations:
        flags |= __future__.annotations.compiler_flag
    try:
        if coroutine := eval(compiled(flags), namespace):
            event_loop.run(coroutine)
    except (NameError, AttributeError, TypeError):
        if not _MAY_BE_ANNOTATED.search(statement.text):
            raise
        exec(compiled(__future__.annotations.compiler_flag), namespace)


def _raise_syntax_error(message: str, line: int) -> NoReturn:
    raise SyntaxError(message, (sys._getframe(1).f_code.co_filename, line, 0, ""))


_EXTRA_BUILTINS = {
    RAISE_SYNTAX_ERROR: _raise_syntax_error,
    old_indexing.HELPER: old_indexing.old_index,
    old_calls.HELPER: old_calls.old_scalar,
    old_division.HELPER: old_division.old_divide,
    "exit": sys.exit,
    "quit": sys.exit,
    "display": print,
    "get_ipython": stand_ins.StandIn(),
}


class Loader:
    """Python's own import machinery does the importing, and this is its first finder until it is closed."""

    def __init__(self, code: Code, call: Call, announce: Callable[[Position], None] | None, scratch: str = "") -> None:
        self.code = code
        self.patch = call.patch
        self.counts_steps = call.watch == "steps"
        self.functions: dict[str, Any] = {}  # These are the last callable values of the entry's names.
        self.failures: dict[str, BaseException] = {}  # This says why a name that should be bound may not be.
        self.raised: list[Position] = []
        self.lookups = Lookups()
        self._announce = announce
        self._open: list[Position] = []
        self._names = ModuleNames(code.modules, code.import_folders)
        self._names.paths[name_of(code.entry)] = code.entry
        self._modules: dict[Name, ModuleType] = {}
        self._registered: set[str] = set()
        self._replacements = load_driver(code.replaced)
        if code.is_legacy:
            old_names.restore()
        self._builtins = vars(builtins) | _EXTRA_BUILTINS | {LOOKUP_HOOK: self.lookups.note}
        self._files = OwnFiles(code, scratch)
        sys.meta_path.insert(0, self)
        for path in self._names.paths_along(name_of(code.entry)):
            module = self._module(name_of(path), ".".join(name_of(path)))
        self.entry = module
        self.functions |= {name: value for name, value in vars(module).items() if callable(value)}
        self._ask_for(code.target)
        self.lookups.is_loading = False

    def close(self) -> None:
        if self in sys.meta_path:
            sys.meta_path.remove(self)
        self._files.close()
        for name in self._registered:
            sys.modules.pop(name, None)

    def target(self, name: str) -> Any:
        """A later `accuracy = accuracy(a, b)` is a trial of the function, and leaves it in place."""
        self._ask_for(name)
        if name not in self.functions:
            raise NameError(f"name {name!r} is not defined", name=name)
        return self.functions[name]

    def _ask_for(self, name: str) -> None:
        """A file may serve a function through its own __getattr__."""
        with contextlib.suppress(BaseException):
            if name not in self.functions and callable(function := getattr(self.entry, name)):
                self.functions[name] = function

    def root_cause(self, error: BaseException) -> BaseException:
        """Returns, for a name that is missing because its statement failed, that failure."""
        if isinstance(error, NameError) and error.name in self.failures:
            return self.failures[error.name]
        return error

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        callers = (frame for frame, _line in traceback.walk_stack(sys._getframe(1)))
        caller = next(frame for frame in callers if "importlib" not in str(frame.f_globals.get("__name__")))
        importer = self.code.entry if name.partition(".")[0] == ROOT else self._student_file(caller)
        if importer is None or (path and not all(map(self._files.holds, path))):
            return None  # That is a library's submodule, or a library's own import.
        parts = tuple(name.split("."))
        found = self._names.find(parts, importer, self.code.entry)
        is_beside = found in self._names.paths and found == (*folder_of(self.code.entry), name)
        if path is None and not is_beside and self._is_library(name):
            return None
        if found or parts[-1] in self.code.import_folders or parts[0] in DISPLAY_PACKAGES:
            return ModuleSpec(name, self, loader_state=found, is_package=True)  # type: ignore[arg-type]
        return None

    def _student_file(self, frame: FrameType) -> str | None:
        """Returns the path of the file that the frame runs, which may have been run by its path."""
        if frame.f_globals.get("__builtins__") is self._builtins or frame.f_globals.get("__package__") == ROOT:
            return frame.f_code.co_filename
        return self._files.path_of(frame.f_code.co_filename)

    def _is_library(self, name: str) -> bool:
        specs = filter(None, (other.find_spec(name, None) for other in sys.meta_path[1:]))
        return not all(map(self._files.holds_module, specs))

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, placeholder: Any) -> None:
        """Python goes on with whatever is then in sys.modules, so a file with two names is still one module."""
        name, found = placeholder.__name__, placeholder.__spec__.loader_state
        if found:
            self._module(found, name)
        else:
            self._register(stand_ins.StandIn() if name.partition(".")[0] in DISPLAY_PACKAGES else placeholder, name)

    def _module(self, name: Name, alias: str) -> ModuleType:
        path, is_new = self._names.paths.get(name), name not in self._modules
        module = self._modules.setdefault(name, self._new_module(name, path))
        self._register(module, ".".join(name), module.__name__, alias)
        if is_new and path:
            for position, statement in enumerate(self.code.modules[path].statements):
                self._execute(statement, (path, position), vars(module))
        for other in self._modules:  # Importing one of these anew would hide a function of the same name.
            if other[:-1] == name and other[-1] in vars(module):
                self._register(self._modules[other], f"{alias}.{other[-1]}")
        return module

    def _register(self, module: Any, *names: str) -> None:
        self._registered.update(names)
        sys.modules.update(dict.fromkeys(names, module))

    def _new_module(self, name: Name, path: str | None) -> ModuleType:
        module = ModuleType("__main__" if path and ".ipynb" in path.lower() else ".".join(name))
        vars(module).update(__builtins__=self._builtins, __path__=[], __getattr__=self._missing)
        if self._files.is_laid_out and (not path or path.endswith("__init__.py")):
            module.__path__ = [self._files.location("/".join(name[1:]) + "/")]
        if path:
            module.__file__ = self._files.location(path)
            module.__package__ = ".".join(folder_of(path))
        return module

    def _execute(self, statement: Statement, position: Position, namespace: dict[str, Any]) -> None:
        if self.patch and (self.patch.module, self.patch.position) == position:
            statement = statement._replace(text=self.patch.text, line=self.patch.line)
        self._open.append(position)
        if self._announce:
            self._announce(position)
        try:
            run_statement(position[0], statement, self.code, namespace)
        except BaseException as error:
            self.raised.append(position)
            self.failures |= dict.fromkeys(statement.binds, self.root_cause(error))
        self._replace_in(namespace)
        self._open.pop()
        if self._announce and self._open:
            self._announce(self._open[-1])
        if position[0] == self.code.entry:
            self.functions |= {name: namespace[name] for name in statement.binds if callable(namespace.get(name))}

    def _replace_in(self, namespace: dict[str, Any]) -> None:
        for target, function in self._replacements.items():
            name, _dot, method = target.partition(".")
            if not method:
                namespace[name] = function
            elif isinstance(namespace.get(name), type):
                setattr(namespace[name], method, function)

    def _missing(self, name: str) -> NoReturn:
        raise self.failures.get(name) or AttributeError(f"that file defines no {name!r}")
