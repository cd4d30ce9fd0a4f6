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

from grader.installation import is_library
from grader.language import _
from grader.values.codec import NotPlain, to_json

Namespace = Mapping[str, Any]


class BadDriver(Exception):
    """The driver cannot run in a worker. The message tells its author why."""


@functools.cache
def driver_source(driver: object) -> DriverSource:
    """The text is written once, before any call can leave something in a constant that the driver uses."""
    try:
        return DriverSource(driver)
    except NotPlain as error:
        message = _("it uses a {type}, which is no plain value, function or class. Make that inside the driver.")
        raise BadDriver(message.format(type=error)) from None
    except (RecursionError, SyntaxError, ValueError) as error:
        raise BadDriver(f"{type(error).__name__}: {error}") from None


class DriverSource:
    def __init__(self, driver: object) -> None:
        self.modules: set[str] = set()  # The text imports these.
        self.contents: list[Any] = []  # The text spells these functions and values out.
        self._statements: list[str] = []
        self._globals: dict[str, Any] = {}
        self._copied: set[str] = set()
        self._bind("_driver_", driver, getattr(getattr(driver, "func", driver), "__globals__", {}))
        self.text = "\n".join(self._statements)

    def _bind(self, name: str, value: Any, home: Namespace, attributes: frozenset[str] = frozenset()) -> None:
        """Adds the statements that give a global name its value. `home` holds the globals of the code that uses it."""
        if name in self._globals and not isinstance(value, ModuleType):
            if self._globals[name] is not value:
                raise BadDriver(_("it uses two things that are called {name}. Rename one.").format(name=name))
            return
        self._globals[name] = value
        if (expression := self._expression(value, home, attributes)) != name:
            self._statements.append(f"{name} = {expression}")

    def _expression(self, value: Any, home: Namespace, attributes: frozenset[str] = frozenset()) -> str:
        """`attributes` are those that the code mentions, which matters if the value is a module."""
        if value is None or type(value) in (bool, int, str):
            return repr(value)
        if isinstance(value, ModuleType):
            return self._module(value, attributes)
        if callable(value) and _is_importable(value):
            return self._import(_module_of(value), value.__name__)
        self.contents.append(value)
        try:
            return self._spelled_out(value, home)
        except NotPlain:
            return self._made_as_in_its_file(value, home)

    def _spelled_out(self, value: Any, home: Namespace) -> str:
        if isinstance(inspect.unwrap(value), FunctionType):
            return self._function(value)
        write = functools.partial(self._expression, home=home)
        if isinstance(value, functools.partial):
            arguments = f"{write(value.func)}, *{write(value.args)}, **{write(value.keywords)}"
            return f"{self._import('functools', 'partial')}({arguments})"
        if type(value) in (tuple, list):
            items = "".join(f"{write(item)}, " for item in value)
            return f"[{items}]" if isinstance(value, list) else f"({items})"
        if type(value) is dict:
            return "{" + ", ".join(f"{write(key)}: {write(item)}" for key, item in value.items()) + "}"
        return f"_constant_({json.dumps(to_json(value))!r})"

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
        self.contents.append(function)
        maker, home = f"_make_{len(self.contents)}_", function.__globals__
        node = copy.copy(_definition(function))
        node.args = self._with_defaults(node.args, function)
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        closed = {name: cell.cell_contents for name, cell in cells.items() if cell.cell_contents is not value}
        outer: Any = ast.parse(f"def {maker}({', '.join(closed)}): pass").body[0]
        if isinstance(node, ast.Lambda):
            outer.body = [ast.Return(node)]
        else:
            if value is function:
                node.decorator_list = []
            outer.body = [node, ast.Return(ast.Name(node.name))]
        attributes = self._add(outer, home)
        return f"{maker}({', '.join(self._expression(item, home, attributes) for item in closed.values())})"

    def _with_defaults(self, parameters: ast.arguments, function: FunctionType) -> ast.arguments:
        """Puts in the values that the defaults have, since the names in their source may be gone."""

        def default(value: Any) -> ast.expr:
            return ast.parse(self._expression(value, function.__globals__), mode="eval").body

        parameters, named = copy.copy(parameters), function.__kwdefaults__ or {}
        parameters.defaults = list(map(default, function.__defaults__ or ()))
        parameters.kw_defaults = [
            default(named[one.arg]) if one.arg in named else None for one in parameters.kwonlyargs
        ]
        return parameters

    def _made_as_in_its_file(self, value: Any, home: Namespace) -> str:
        """Copies the statement that makes what is neither plain nor a function, such as a class or a pattern."""
        if inspect.isclass(value) and value.__module__ != home.get("__name__") and value.__module__ in sys.modules:
            home = vars(sys.modules[value.__module__])
        for name in (name for name in home if home[name] is value):
            makers = [node for node in _parsed(home.get("__file__", "")).body if name in _names_bound(node)]
            if len(makers) == 1:
                if name not in self._copied:
                    self._copied.add(name)
                    self._add(makers[0], home)
                return name
        raise NotPlain(type(value).__name__)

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
