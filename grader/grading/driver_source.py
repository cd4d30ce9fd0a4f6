"""Writes a driver as source text that stands alone, for workers and handouts.

The text holds the driver and what it refers to: functions as their source without comments, constants as their values,
and installed modules as imports. Nothing else of the file goes with it, so the reference may be in the same file.
"""

from __future__ import annotations

import ast
import copy
import functools
import inspect
import json
import linecache
import symtable
import sys
from collections.abc import Iterator, Mapping
from types import FunctionType, ModuleType
from typing import Any

from grader.language import _
from grader.libraries import is_library
from grader.values.codec import NotPlain, to_json

Namespace = Mapping[str, Any]


class BadDriver(Exception):
    """The driver cannot run in a worker. The message tells its author why."""


def shipped(driver: Any) -> Any:
    """Returns the text of a driver, or a dict of texts for a dict of drivers. A handout's drivers are text already."""
    if isinstance(driver, Mapping):
        return {part: shipped(one) for part, one in driver.items()}
    return driver if driver is None or isinstance(driver, str) else driver_source(driver).text


@functools.cache
def driver_source(driver: object) -> DriverSource:
    """The text is written once, before any call can leave something in a constant that the driver uses."""
    try:
        return DriverSource(driver)
    except (RecursionError, SyntaxError) as error:
        raise BadDriver(f"{type(error).__name__}: {error}") from None


class DriverSource:
    def __init__(self, driver: object) -> None:
        self.modules: set[str] = set()  # The text imports these.
        self.contents: list[tuple[str, Any]] = []  # The text spells these out. Each has the name that led to it.
        self._statements: list[str] = []
        self._globals: dict[str, Any] = {}
        self._bind("_driver_", driver, {})
        self.text = "\n".join(self._statements)

    def _bind(self, name: str, value: Any, home: Namespace, attributes: frozenset[str] = frozenset()) -> None:
        """Adds the statements that give a global name its value. `home` is where the name was found."""
        if name in self._globals and not isinstance(value, ModuleType):
            if self._globals[name] is not value:
                raise BadDriver(_("it uses two things that are called {name}. Rename one.").format(name=name))
            return
        self._globals[name] = value
        try:
            self._statements.append(f"{name} = {self._expression(name, value, attributes)}")
        except NotPlain:
            self._copy_statement(name, value, home)

    def _expression(self, name: str, value: Any, attributes: frozenset[str] = frozenset()) -> str:
        """`attributes` are those that the code mentions, which matters if the value is a module."""
        if isinstance(value, ModuleType):
            return self._module(value, attributes)
        if isinstance(inspect.unwrap(value), FunctionType) and not _is_importable(value):
            return self._function(value)
        if callable(value) and _is_importable(value):
            return self._import(_module_of(value), value.__name__)
        if isinstance(value, functools.partial):
            function, args, keywords = (self._expression(name, one) for one in (value.func, value.args, value.keywords))
            return f"{self._import('functools', 'partial')}({function}, *{args}, **{keywords})"
        if type(value) in (tuple, list):
            self.contents.append((name, value))
            items = "".join(f"{self._expression(name, item)}, " for item in value)
            return f"[{items}]" if isinstance(value, list) else f"({items})"
        if type(value) is dict:
            self.contents.append((name, value))
            entries = (f"{self._expression(name, key)}: {self._expression(name, item)}" for key, item in value.items())
            return f"{{{', '.join(entries)}}}"
        if value is None or type(value) in (bool, int, str):
            return repr(value)
        text = json.dumps(to_json(value))
        self.contents.append((name, value))
        return f"_constant_({text!r})"

    def _import(self, module: str, name: str = "") -> str:
        """Imports a module, or one of its names, and returns the alias that it gets."""
        alias = "_" + f"{module}.{name}".replace(".", "_")
        self.modules.add(module)
        self._statements.append(f"from {module} import {name} as {alias}" if name else f"import {module} as {alias}")
        return alias

    def _module(self, module: ModuleType, attributes: frozenset[str]) -> str:
        """A worker cannot import the course's own modules, so it gets those of their names that are mentioned."""
        name = module.__name__
        if is_library(name):
            for part in sorted(attributes):
                if f"{name}.{part}" in sys.modules:  # It may be there only because the course imported it.
                    self._module(sys.modules[f"{name}.{part}"], attributes - {part})
            return self._import(name)
        stand_in = "_" + name.replace(".", "_") + "_"
        if stand_in not in self._globals:
            self._globals[stand_in] = module
            self._statements.append(f"{stand_in} = {self._import('types', 'SimpleNamespace')}()")
        for attribute in sorted(attributes & vars(module).keys()):
            self._bind(attribute, vars(module)[attribute], vars(module), attributes - {attribute})
            self._statements.append(f"{stand_in}.{attribute} = {attribute}")
        return stand_in

    def _function(self, value: Any) -> str:
        """Defines it inside a function of its own, whose parameters are the variables that it closes over."""
        function = inspect.unwrap(value)
        self.contents.append((function.__name__, function))
        maker = f"_make_{len(self.contents)}_"
        node = copy.copy(_definition(function))
        node.args = copy.copy(node.args)
        defaults = function.__kwdefaults__ or {}
        node.args.defaults = [self._default(function, default) for default in function.__defaults__ or ()]
        node.args.kw_defaults = [
            self._default(function, defaults[one.arg]) if one.arg in defaults else None for one in node.args.kwonlyargs
        ]
        if isinstance(node, ast.FunctionDef) and value is function:
            node.decorator_list = []
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        closed = {name: cell.cell_contents for name, cell in cells.items() if cell.cell_contents is not value}
        outer: Any = ast.parse(f"def {maker}({', '.join(closed)}): return _").body[0]
        outer.body[0].value = node if isinstance(node, ast.Lambda) else ast.Name(node.name)
        if isinstance(node, ast.FunctionDef):
            outer.body.insert(0, node)
        attributes = self._add(outer, function.__globals__)
        return f"{maker}({', '.join(self._expression(name, item, attributes) for name, item in closed.items())})"

    def _default(self, function: FunctionType, value: Any) -> ast.expr:
        return ast.parse(self._expression(function.__name__, value), mode="eval").body

    def _copy_statement(self, name: str, value: Any, home: Namespace) -> None:
        """What is neither plain nor a function, such as a class or a compiled pattern, is made as its file makes it."""
        if inspect.isclass(value) and value.__module__ != home.get("__name__") and value.__module__ in sys.modules:
            home = vars(sys.modules[value.__module__])
        makers = [node for node in _parsed(home.get("__file__", "")).body if name in _names_bound(node)]
        if len(makers) != 1:
            message = _("it uses {name}, which is not a plain value, a function or a class. Make that in the driver.")
            raise BadDriver(message.format(name=type(value).__name__ if name == "_driver_" else name))
        self.contents.append((name, value))
        self._add(makers[0], home)

    def _add(self, statement: ast.stmt, home: Namespace) -> frozenset[str]:
        """Adds a statement after all that it refers to, and returns the attributes that it mentions."""
        text, attributes = ast.unparse(statement), set()
        for node in ast.walk(statement):
            if isinstance(node, ast.Attribute):
                attributes.add(node.attr)
            elif isinstance(node, ast.Import):
                self.modules.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                self.modules.add("." * node.level + (node.module or ""))
        table = symtable.symtable(f"from __future__ import annotations\n{text}", "<driver>", "exec")
        for name in sorted(set(_globals_read(table)) & home.keys() - {"__name__", "__file__"}):
            self._bind(name, home[name], home, frozenset(attributes))
        self._statements.append(text)
        return frozenset(attributes)


@functools.cache
def _parsed(path: str) -> ast.Module:
    return ast.parse("".join(linecache.getlines(path)))


def _definition(function: FunctionType) -> ast.FunctionDef | ast.Lambda:
    code = function.__code__
    found: dict[str, ast.FunctionDef | ast.Lambda] = {}
    for node in ast.walk(_parsed(code.co_filename)):
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            if code.co_firstlineno == (node.decorator_list[0] if node.decorator_list else node).lineno:
                return node
        elif isinstance(node, ast.Lambda) and (node.lineno, "<lambda>") == (code.co_firstlineno, code.co_name):
            words = {getattr(one, field, None) for one in ast.walk(node) for field in ("id", "attr", "arg")}
            if words.issuperset((*code.co_names, *code.co_varnames[: code.co_argcount])):
                found[ast.dump(node)] = node
    if len(found) != 1:
        message = _("the source of {name} cannot be told. Write it with `def`, in a .py file.")
        raise BadDriver(message.format(name=function.__name__))
    return found.popitem()[1]


def _globals_read(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (one.get_name() for one in table.get_symbols() if one.is_global() and one.is_referenced())
    for child in table.get_children():
        yield from _globals_read(child)


def _names_bound(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.ClassDef):
        return {statement.name}
    targets = getattr(statement, "targets", [statement.target] if isinstance(statement, ast.AnnAssign) else [])
    return {node.id for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)}


def _module_of(value: Any) -> str:
    return getattr(value, "__module__", None) or type(value).__module__  # A ufunc may have none of its own.


def _is_importable(value: Any) -> bool:
    module = _module_of(value)
    return is_library(module) and getattr(sys.modules.get(module), getattr(value, "__name__", ""), None) is value
