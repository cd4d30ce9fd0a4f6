"""Tells code that nobody has worked on from code that is wrong."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from grader.authoring import Exercise
from grader.diagnosis.catalogue import Theory, as_function
from grader.grading.compare import flaw
from grader.grading.subject import Answer
from grader.submissions.program import Program

_SCAFFOLDING = {"zeros", "zeros_like", "empty", "empty_like", "len", "range", "xrange", "NotImplementedError"}


def is_untouched(exercise: Exercise, program: Program, answers: Sequence[Answer]) -> bool:
    if not answers:
        return False
    if computes_nothing(program):
        return all(
            not answer.outcome.raised and not any(part is not None and part.any() for part in answer.parts.values())
            for answer in answers
        )
    skeletons = [Theory((), as_function(exercise, form)) for form in exercise.skeletons]
    return any(all(_same(skeleton.answer(exercise, a.case), a) for a in answers) for skeleton in skeletons)


def computes_nothing(program: Program) -> bool:
    if program.definition is None:
        return False
    for node in (part for statement in program.definition.body for part in ast.walk(statement)):
        if isinstance(node, ast.BinOp | ast.AugAssign | ast.Compare):
            return False
        if isinstance(node, ast.Call) and getattr(node.func, "attr", getattr(node.func, "id", "")) not in _SCAFFOLDING:
            return False
    return True


def _same(skeleton: Answer, answer: Answer) -> bool:
    if skeleton.outcome.raised or answer.outcome.raised:
        return False
    return all(
        answer.parts.get(name) is None if part is None else not flaw(answer.parts.get(name), part)
        for name, part in skeleton.parts.items()
    )
