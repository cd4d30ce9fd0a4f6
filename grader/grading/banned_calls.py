"""Finds the library functions that `Avoids` bans. The source says where one may be, and a run says whether it is."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from grader.authoring import Avoids
from grader.grading.cases import PUBLIC_SEED, cases_for
from grader.grading.student_function import StudentFunction
from grader.grading.thresholds import gives_cause, thresholds
from grader.records import SourceLocation
from grader.sandbox.messages import LOOKUP_HOOK, Call, Code, Lookup
from grader.submissions.program import Program
from grader.submissions.statements import TopLevel


class _Site(NamedTuple):
    name: str
    statement: TopLevel
    node: ast.expr  # For "@", this is the operand on the right.


def banned_uses(rule: Avoids, student: StudentFunction) -> Iterator[tuple[str, SourceLocation]]:
    program = student.program
    their_own = {name for statement in program.running if not statement.is_import for name in statement.binds}
    aliases = [node for statement in program.running for node in statement.nodes if isinstance(node, ast.alias)]
    imported = {alias.asname or alias.name: alias.name for alias in aliases if alias.name in rule.names}
    if (name := imported.get(program.name)) and name not in their_own:
        yield from ((name, one.source.place(one.line)) for one in program.bindings if one.is_import)
    sites = [site for one in program.running for site in _sites(one, rule.names, imported, their_own)]
    lookups = _lookups(student._replace(code=_marked_code(program, sites))) if sites else set()
    numbered = dict(enumerate(sites))  # A worker may claim any number.
    for number, is_library, is_loading in sorted(lookups):
        site = numbered.get(number)
        if site and (is_library or site.name == "@") and (not is_loading or _is_kept(site, program)):
            yield site.name, site.statement.source.place(site.node.lineno)


def _is_kept(site: _Site, program: Program) -> bool:
    """While the file loads, `times = np.dot` counts if the graded function needs it, and a self-test does not."""
    functions = [node for node in site.statement.nodes if isinstance(node, ast.FunctionDef)]
    is_in_function = any(site.node in ast.walk(part) for function in functions for part in function.body)
    return site.statement in program.needed and not is_in_function


def _sites(
    statement: TopLevel, banned: Collection[str], imported: Mapping[str, str], their_own: set[str]
) -> list[_Site]:
    names: dict[ast.expr, str] = {}
    for node in reversed(statement.nodes):  # "@" then has the last word on its operand.
        match node:
            case ast.BinOp(op=ast.MatMult(), right=operand) | ast.AugAssign(op=ast.MatMult(), value=operand):
                names[operand] = "@"
            case ast.Attribute(_, name, ast.Load()) | ast.Call(ast.Name("getattr"), [_, ast.Constant(str(name)), *_]):
                names[node] = name
            case ast.Name(name, ast.Load()) if name in imported:
                names[node] = imported[name]
            case ast.Call(ast.Name(name)) if name in banned and name in statement.uses - their_own:
                names[node.func] = name
    types = {part for node in statement.nodes if (tree := _type_in(node)) for part in ast.walk(tree)}
    found = [_Site(name, statement, node) for node, name in names.items() if name in banned and node not in types]
    return sorted(found, key=lambda site: site.node.lineno)


def _type_in(node: ast.AST) -> ast.AST | None:
    """A class such as np.matrix does no work where it is only named as a type."""
    match node:
        case ast.Call(ast.Name("isinstance"), [_, types]):
            return types
    return getattr(node, "annotation", None) or getattr(node, "returns", None) or getattr(node, "pattern", None)


def _marked_code(program: Program, sites: Sequence[_Site]) -> Code:
    numbers = {site.node: number for number, site in enumerate(sites)}
    texts = {one: ast.unparse(_marked(one.node, numbers)) for one in {site.statement for site in sites}}
    modules = {}
    for path, module in program.code.modules.items():
        pairs = zip(program.statements[path], module.statements, strict=True)
        modules[path] = module._replace(statements=[run._replace(text=texts.get(one, run.text)) for one, run in pairs])
    return program.code._replace(modules=modules)


def _marked(node: Any, numbers: Mapping[ast.expr, int]) -> Any:
    """Returns a copy in which the value at each site passes through the worker's hook."""
    if isinstance(node, list):
        return [_marked(item, numbers) for item in node]
    if not isinstance(node, ast.AST):
        return node
    copy: Any = type(node)(**{field: _marked(value, numbers) for field, value in ast.iter_fields(node)})
    if isinstance(node, ast.expr) and node in numbers:
        copy = ast.Call(ast.Name(LOOKUP_HOOK), [ast.Constant(numbers[node]), copy], [])
    return ast.copy_location(copy, node)


def _lookups(student: StudentFunction) -> set[Lookup]:
    run = student.run([Call(case.args, "lookups") for case in cases_for(student.exercise, PUBLIC_SEED).all])
    seen = [outcome.watched for outcome in run.outcomes]
    if gives_cause(student.program, student.exercise):
        from grader.grading import probes  # Plain code never needs them.

        seen += [watched for _case, watched in probes.watched(student, thresholds(student.program), "lookups")]
    return {lookup for watched in seen for lookup in watched.lookups}
