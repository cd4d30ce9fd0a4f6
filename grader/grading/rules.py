"""Checks on how a result was reached: without loops, in little memory, without a library's help."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence

from grader.authoring import Avoids, NoLoops, PeakMemory
from grader.grading.cases import fixed_inputs
from grader.records import SourceLocation
from grader.sandbox.messages import Call, CallResult
from grader.submissions.program import Program

# The large input is at least 25 longer on every axis, so a loop over any of them adds more steps than this.
_EXTRA_STEPS = 20
_CERTAINLY_A_LOOP = 20_000


def calls_for(rule: object) -> list[Call]:
    if isinstance(rule, NoLoops):
        small, large = fixed_inputs(rule.cases)
        # The first call only warms up: NumPy imports parts of itself on first use.
        return [Call(small), Call(small, "steps"), Call(large, "steps", max_steps=_CERTAINLY_A_LOOP)]
    if isinstance(rule, PeakMemory):
        return [Call(args, "memory") for args in fixed_inputs(rule.cases)]
    return []


def has_loop(outcomes: Sequence[CallResult]) -> bool | None:
    """None if the calls did not get far enough to tell."""
    _warm_up, small, large = outcomes
    if small.raised or small.watched.steps is None or large.watched.steps is None:
        return None
    if large.watched.steps - small.watched.steps > _EXTRA_STEPS:
        return True
    return None if large.raised else False


def exceeds_memory(rule: PeakMemory, outcomes: Sequence[CallResult]) -> bool | None:
    peaks = [outcome.watched.peak_bytes for outcome in outcomes if outcome.watched.peak_bytes is not None]
    if len(peaks) < len(outcomes) or any(outcome.raised for outcome in outcomes):
        return None
    return any(peak > rule.limit(*args) for peak, args in zip(peaks, fixed_inputs(rule.cases), strict=True))


def forbidden_uses(rule: Avoids, program: Program) -> Iterator[tuple[str, SourceLocation]]:
    names = set(rule.names)
    their_own = program.defined_names()
    for module, statement in program.each_statement():
        source = program.files[module].source
        for node in _reachable(statement.node, program.target.partition(".")[2]):
            match node:
                case ast.BinOp(op=ast.MatMult()) | ast.AugAssign(op=ast.MatMult()) if "@" in names:
                    yield "@", source.place(node.lineno)
                case ast.Attribute(attr=name) if name in names:
                    if getattr(node.value, "id", "") not in program.files:
                        yield name, source.place(node.lineno)
                case ast.alias(name=name) if name in names and name not in their_own:
                    yield name, source.place(statement.line)
                case ast.Call(func=ast.Name(id=name)) if name in names and name in statement.uses - their_own:
                    yield name, source.place(node.lineno)


def _reachable(statement: ast.stmt, method: str) -> list[ast.AST]:
    """Of a class with that method, only the method and those that it mentions."""
    methods = {part.name: part for part in getattr(statement, "body", ()) if isinstance(part, ast.FunctionDef)}
    nodes = list(ast.walk(methods.pop(method) if method in methods else statement))
    for node in nodes if method else ():
        if isinstance(node, ast.Attribute) and node.attr in methods:
            nodes += ast.walk(methods.pop(node.attr))
    return nodes
