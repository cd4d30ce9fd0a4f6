"""Checks on how a result was reached: without loops, in little memory, without a library's help."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence

from grader.authoring import Avoids, NoLoops, PeakMemory
from grader.grading.cases import PUBLIC_SEED, cases_for, fixed_inputs
from grader.grading.student_function import StudentFunction
from grader.grading.thresholds import gives_cause, thresholds
from grader.records import SourceLocation
from grader.sandbox.messages import Call, CallResult, LineCount
from grader.submissions.program import Program
from grader.submissions.statements import TopLevel, root_name

# The large input is at least 25 longer on every axis, so a loop over any of them adds more steps than this.
_EXTRA_STEPS = 20
_CERTAINLY_A_LOOP = 20_000
_FUNCTIONS = (ast.FunctionDef, ast.Lambda)


def calls_for(rule: object) -> list[Call]:
    if isinstance(rule, NoLoops):
        small, large = fixed_inputs(rule.cases)
        # Each first call only warms up: NumPy imports parts of itself on first use, and code may fill a cache.
        return [Call(args, "steps", max_steps=_CERTAINLY_A_LOOP) for args in (small, small, large, large)]
    if isinstance(rule, PeakMemory):
        return [Call(args, "memory") for args in fixed_inputs(rule.cases)]
    return []


def has_loop(outcomes: Sequence[CallResult]) -> bool | None:
    """None if the calls did not get far enough to tell."""
    small, large = outcomes[1::2]
    if small.raised or small.watched.steps is None or large.watched.steps is None:
        return None
    if large.watched.steps - small.watched.steps > _EXTRA_STEPS and looping_line(outcomes):
        return True
    return None if large.raised else False


def looping_line(outcomes: Sequence[CallResult]) -> LineCount | None:
    """Returns the first line that repeats more on the large input. More steps alone may only be a longer branch."""
    small, large = outcomes[1::2]
    on_small = {(path, line): times for path, line, times in small.watched.lines}
    return next((one for one in large.watched.lines if one.times > on_small.get((one.path, one.line), 0)), None)


def exceeds_memory(rule: PeakMemory, outcomes: Sequence[CallResult]) -> bool | None:
    peaks = [outcome.watched.peak_bytes for outcome in outcomes if outcome.watched.peak_bytes is not None]
    if len(peaks) < len(outcomes) or any(outcome.raised for outcome in outcomes):
        return None
    return any(peak > rule.limit(*args) for peak, args in zip(peaks, fixed_inputs(rule.cases), strict=True))


def forbidden_uses(rule: Avoids, student: StudentFunction) -> Iterator[tuple[str, SourceLocation]]:
    """A use within a function counts if its line runs, and one outside if the graded function needs its statement."""
    program = student.program
    uses = list(_uses(set(rule.names), program))
    if not uses:
        return
    run = student.run([Call(case.args, "lines") for case in cases_for(student.exercise, PUBLIC_SEED).all])
    lines_run = {(path, line) for outcome in run.outcomes for path, line, _times in outcome.watched.lines}
    if student.exercise.probed_check and gives_cause(program, student.exercise.takes):
        from grader.grading import probes  # Plain code never needs them.

        probed = probes.lines_run(student, thresholds(program))
        lines_run |= {(one.path, one.line) for _case, lines in probed for one in lines}
    for name, statement, node in uses:
        bodies = [part for one in statement.nodes if isinstance(one, _FUNCTIONS) for part in _body_of(one)]
        is_in_function = any(node in ast.walk(part) for part in bodies)
        if (statement.source.path, node.lineno) in lines_run or (statement in program.needed and not is_in_function):
            yield name, statement.source.place(node.lineno)


def _body_of(function: ast.FunctionDef | ast.Lambda) -> Sequence[ast.AST]:
    return function.body if isinstance(function.body, list) else [function.body]


def _is_own_method(use: ast.Attribute, program: Program) -> bool:
    """A method of theirs may have a library function's name, as long as it does not hand the work on to that."""
    classes = [one.node for one in program.needed if isinstance(one.node, ast.ClassDef)]
    methods = [node for owner in classes for node in owner.body if getattr(node, "name", "") == use.attr]
    is_of_module = any(one.is_import and root_name(use) in one.binds for one in program.running)
    return bool(methods) and not is_of_module and not any(use in ast.walk(method) for method in methods)


def _uses(names: set[str], program: Program) -> Iterator[tuple[str, TopLevel, ast.expr | ast.stmt]]:
    their_own = {name for statement in program.running if not statement.is_import for name in statement.binds}
    their_files = {file.source.stem for file in program.files.values()}
    aliases = [node for statement in program.running for node in statement.nodes if isinstance(node, ast.alias)]
    imported = {alias.asname or alias.name: alias.name for alias in aliases if alias.name in names - their_own}
    for statement in program.running:
        if statement.is_import and statement in program.bindings and program.name in imported:
            yield imported[program.name], statement, statement.node
        for node in statement.nodes:
            match node:
                case ast.BinOp(op=ast.MatMult()) | ast.AugAssign(op=ast.MatMult()) if "@" in names:
                    yield "@", statement, node
                case ast.Attribute(owner, name) if name in names and getattr(owner, "id", "") not in their_files:
                    if not _is_own_method(node, program):
                        yield name, statement, node
                case ast.Call(ast.Name("getattr"), [_, ast.Constant(str(name)), *_]) if name in names:
                    yield name, statement, node
                case ast.Name(name, ast.Load()) if name in imported:
                    yield imported[name], statement, node
                case ast.Call(ast.Name(name)) if name in names and name in statement.uses - their_own:
                    yield name, statement, node
