"""Works out, by names alone, which of a notebook's top-level statements each one builds on."""

from __future__ import annotations

import ast
import functools
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from grader.cells.statements import changed_by
from grader.source_notebooks.alignment import Code
from grader.submissions.statements import TopLevel, root_name

RANDOM_STATE = "<random>"  # The given code that seeds or draws random numbers is taken to read and write this name.
_USES_RANDOM = re.compile(r"\brandom\.(?!default_rng|RandomState)|\bseed\(")
_ONLY_SHOWS = re.compile(r"\b(head|tail|describe|info|\w*plot|hist|show)\b")
_CHANGES_OWNER = re.compile(r"pop|setdefault|append|(partial_)?fit|train|step")
_CHANGES_ARGUMENT = re.compile(r"\b(shuffle|fill_diagonal|copyto|put|at|heap\w+|insort)$")


@dataclass(frozen=True, eq=False)
class Action:
    """This is one top-level statement, in its place in a notebook."""

    statement: TopLevel
    code: Code
    step: int  # of the run; -1 for what no cell holds
    position: int
    sources: Mapping[str, Action]  # For each name that it reads, this made it or changed it last.
    writes: frozenset[str]
    reads_later: frozenset[str]  # A function or an object that it makes reads these when it is called.
    key: int  # Two notebooks' actions with one key do the same to the same values.

    @property
    def is_work(self) -> bool:
        """Tells whether it is in an answer's cell, and more than an import."""
        return _is_answer(self.code) and not self.statement.is_import

    @property
    def is_definition(self) -> bool:
        """Tells whether it only makes a function or a class."""
        node = self.statement.node
        return isinstance(node, ast.FunctionDef | ast.ClassDef) or isinstance(getattr(node, "value", None), ast.Lambda)


class Dataflow:
    def __init__(self, statements: Iterable[tuple[TopLevel, Code, int]]) -> None:
        self.actions: list[Action] = []
        self.latest: dict[str, Action] = {}
        for statement, code, step in statements:
            changed = {name for name in self._changed_by(statement) if self._is_data(name)}
            if not _is_answer(code) and not statement.defines and _USES_RANDOM.search(statement.text):
                changed.add(RANDOM_STATE)
            sources = self.sources_of({*_read_by(statement), *changed})
            holders = [one for one in sources.values() if not isinstance(one.statement.node, ast.FunctionDef)]
            later = statement.uses if statement.defines else frozenset().union(*(one.reads_later for one in holders))
            key = hash((_dumped(statement), frozenset((name, one.key) for name, one in sources.items())))
            action = Action(statement, code, step, len(self.actions), sources, statement.binds | changed, later, key)
            self.actions.append(action)
            self.latest |= dict.fromkeys(action.writes, action)

    def sources_of(self, names: Iterable[str]) -> dict[str, Action]:
        """A function looks its globals up when it is called, so those count too."""
        sources: dict[str, Action] = {}
        pending = ["*", *sorted(names)]  # Any name may come from an import with *.
        for name in pending:
            if name in self.latest and name not in sources:
                sources[name] = self.latest[name]
                pending += sorted(sources[name].reads_later)
        return sources

    def key_of(self, name: str) -> set[int]:
        return {action.key for action in self.sources_of([name]).values()}

    def _is_data(self, name: str) -> bool:
        return name in self.latest and not self.latest[name].statement.is_import

    def _changed_by(self, statement: TopLevel) -> Iterator[str]:
        """It errs towards too many, since a statement that is left out would make right code look wrong."""
        yield from changed_by([statement]) - statement.binds
        for node in () if isinstance(statement.node, ast.FunctionDef | ast.ClassDef) else statement.nodes:
            match node:
                case ast.Call(ast.Attribute(owner, method)) if _CHANGES_OWNER.match(method):
                    yield root_name(owner)
                case ast.Expr(ast.Call(function, args)) if not _ONLY_SHOWS.search(ast.unparse(function)):
                    is_method = isinstance(function, ast.Attribute)
                    if is_method:
                        yield root_name(function)
                    is_own = not is_method and self._is_data(root_name(function))
                    if is_own or _CHANGES_ARGUMENT.search(ast.unparse(function)):
                        yield from (arg.id for arg in args if isinstance(arg, ast.Name))


def needed_for(last: Iterable[Action], known: Iterable[Action] = ()) -> list[Action]:
    """Returns those actions and all that they build on, in order, but for what is `known`."""
    found, pending = set(known), list(last)
    needed = []
    for action in pending:
        if action not in found:
            found.add(action)
            needed.append(action)
            pending += action.sources.values()
    return sorted(needed, key=lambda action: action.position)


@functools.lru_cache(maxsize=2048)
def _dumped(statement: TopLevel) -> str:
    return ast.dump(statement.node)


def _is_answer(code: Code) -> bool:
    return code.origin is not None and code.origin.role == "answer"


def _read_by(statement: TopLevel) -> frozenset[str]:
    """A loop owes nothing to an earlier one that happens to use the same names."""
    if isinstance(statement.node, ast.For | ast.While | ast.With):
        is_read_first = dict(reversed(list(_mentions(statement.node))))
        return frozenset(name for name in statement.uses | statement.binds if is_read_first.get(name))
    keeps_old_values = isinstance(statement.node, ast.If | ast.Try | ast.AugAssign | ast.Delete)
    return statement.uses | statement.binds if keeps_old_values else statement.uses


def _mentions(node: ast.AST) -> Iterator[tuple[str, bool]]:
    """Yields each name in the order of a run, with whether it is read there."""
    match node:
        case ast.Name(name, context):
            yield name, not isinstance(context, ast.Store)
        case ast.AugAssign(ast.Name(name)):
            yield name, True
    children = list(ast.iter_child_nodes(node))
    for child in children[::-1] if isinstance(node, ast.Assign) else children:
        yield from _mentions(child)
