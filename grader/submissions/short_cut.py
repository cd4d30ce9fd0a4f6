"""Finds the statements that share a name with a function, so that the rest of its files can be left out at first.

It goes by names alone, and errs towards too many. What it misses is found when the whole file is run.
"""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache

from grader.submissions.statements import DEFINITIONS, TopLevel, root_name


class Dependencies:
    def __init__(self, statements: Sequence[TopLevel]) -> None:
        self._statements = statements
        self._binding = _index(statements, lambda statement: statement.binds)
        self._is_one_file = len({statement.source.path for statement in statements}) < 2

    def needed(self, start: Iterable[TopLevel]) -> set[TopLevel]:
        """Returns those statements, the ones that bind the names that they use, and so on."""
        found = set(start)
        pending = list(found)
        while pending:
            statement = pending.pop()
            path, binding = statement.source.path, self._binding
            others = {s for name in (*statement.uses, "*") for s in binding[name] if s.source.path == path}
            if not self._is_one_file:
                others |= {s for name in mentions(statement) for s in binding[name] if s.source.path != path}
            if statement.looks_up_names:
                others |= {s for s in self._statements if s.is_plain}
            pending += others - found
            found |= others
        return found

    def related(self, start: Iterable[TopLevel], names: Collection[str]) -> set[TopLevel]:
        """Adds to what is needed whatever may change it or those names, such as a call that fills a table."""
        found = self.needed(start)
        if all(statement.is_plain for statement in self._statements):
            return found
        mentioning = _index(self._statements, mentions)
        used = {*names, *(name for statement in found for name in mentions(statement))}
        pending = [s for s in self._statements if s.looks_up_names or used.intersection(_assigns(s))]
        pending += [s for name in _variables(found) for s in mentioning.pop(name, ()) if s not in found]
        while pending:
            statement = pending.pop()
            if statement.is_plain:  # It does nothing by itself, but what calls it may.
                changed = set(statement.binds)
            else:
                changed = set(_variables(more := self.needed([statement]) - found)) | statement.binds
                found |= more
            pending += [s for name in changed for s in mentioning.pop(name, ()) if s not in found]
        return found


def _index(statements: Sequence[TopLevel], names: Callable[[TopLevel], Iterable[str]]) -> dict[str, list[TopLevel]]:
    index = defaultdict(list)
    for statement in statements:
        for name in names(statement):
            index[name].append(statement)
    return index


@lru_cache(maxsize=512)
def mentions(statement: TopLevel) -> frozenset[str]:
    """An attribute or an imported name may be a global name of another file."""
    attributes = {node.attr for node in statement.nodes if isinstance(node, ast.Attribute)}
    return statement.uses | attributes | {node.name for node in statement.nodes if isinstance(node, ast.alias)}


def _variables(statements: Iterable[TopLevel]) -> Iterator[str]:
    """Yields the names that hold data, which any statement that mentions them could change in place."""
    for statement in statements:
        body = statement.node.body if isinstance(statement.node, ast.ClassDef) else [statement.node]
        if not all(isinstance(node, (*DEFINITIONS, ast.Import, ast.ImportFrom, ast.Expr, ast.Pass)) for node in body):
            yield from statement.binds


def _assigns(statement: TopLevel) -> Iterator[str]:
    """Yields the global names that it binds from within a function, or whose attributes it sets."""
    for node in statement.nodes:
        match node:
            case ast.Global(names):
                yield from names
            case ast.Attribute(owner, ctx=ast.Store()) | ast.Call(ast.Name("setattr"), [owner, *_]):
                yield from statement.uses & {root_name(owner)}
