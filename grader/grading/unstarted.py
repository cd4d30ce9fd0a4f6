"""Tells code that nobody has worked on from code that is wrong."""

from __future__ import annotations

import ast
import math

import numpy as np

from grader.authoring import Exercise
from grader.grading.forms import answer_of, as_function
from grader.grading.hidden_run import HiddenRun
from grader.grading.parts import has_all, own_result
from grader.grading.student_function import CaseResult
from grader.submissions.program import Program
from grader.values.nesting import entries


def is_untouched(hidden_run: HiddenRun, program: Program) -> bool:
    exercise, answers = hidden_run.exercise, hidden_run.answers
    if hidden_run.status == "error" and not hidden_run.score and isinstance(program.definition, ast.ClassDef):
        return program.is_stub  # A driver raises when it looks for what an empty method should have stored.
    if hidden_run.status not in ("todo", "failed"):
        return False
    if program.computes_nothing:
        return hidden_run.status == "todo" or all(_is_blank(exercise, answer) for answer in answers)
    if not answers or (program.definition and _has_lost_work(program.definition)):
        return False
    skeletons = [as_function(exercise, form) for form in exercise.skeletons]
    return any(
        all(_same(exercise, answer_of(exercise, skeleton, a.case), a) for a in answers) for skeleton in skeletons
    )


def _has_lost_work(definition: ast.AST) -> bool:
    """Tells whether it does arithmetic that starter code never has: into an array of zeros, or for nothing."""
    nodes = list(ast.walk(definition))
    read = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    fills = [node for node in nodes if isinstance(node, ast.Assign) and "zeros" in ast.unparse(node.value)]
    zeros = {ast.unparse(fill.targets[0]): fill.lineno for fill in reversed(fills)}
    for node in nodes:
        match node:
            case ast.Expr(ast.BinOp() | ast.Compare()):
                return True
            case ast.Assign([ast.Name(name)], ast.BinOp()) if (
                node.lineno >= zeros.get(name, math.inf) or name not in read
            ):
                return True
            case ast.AugAssign(ast.Name(name) | ast.Subscript(ast.Name(name))) if name in zeros:
                return True
    return False


def _is_blank(exercise: Exercise, answer: CaseResult) -> bool:
    result = own_result(exercise, answer.outcome.value)
    return all(_is_nothing(value) for _path, value in entries(result)) and not answer.outcome.changed


def _is_nothing(value: object) -> bool:
    return not np.any(value) if isinstance(value, np.ndarray) else not value


def _same(exercise: Exercise, skeleton: CaseResult, answer: CaseResult) -> bool:
    return not (skeleton.outcome.raised or answer.outcome.raised) and has_all(exercise, answer.parts, skeleton.parts)
