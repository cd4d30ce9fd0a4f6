"""Gives `grade debug` the smallest public call that goes wrong."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from grader.diagnosis.evidence import Evidence
from grader.grading.cases import PUBLIC_SEED, Case, cases_for
from grader.grading.parts import is_within
from grader.grading.student_function import CaseResult, StudentFunction
from grader.sandbox.messages import Call
from grader.values.plain import size_of

_PATIENCE_SECONDS = 1.0
_MAX_STEPS = 20_000


class FailingCall(NamedTuple):
    student: StudentFunction  # It has at most one driver.
    case: Case
    lines: Sequence[tuple[str, int]]  # The call reaches these paths and lines, in this order.


def failing_call(evidence: Evidence) -> FailingCall | None:
    student, failure = evidence.public, evidence.failure or _changing_an_argument(evidence)
    student = student._replace(seconds=min(student.seconds, _PATIENCE_SECONDS))
    case = failure.case if failure else None
    if evidence.hidden_run.stop:
        case = evidence.trace.answer.case if evidence.trace else _smallest_unfinished(student)
    if case is None:
        return None
    if isinstance(drivers := student.exercise.driver, Mapping):
        parts = failure.flaws if failure else case.expected
        name = next((name for part in parts for name in drivers if is_within(part, name)), next(iter(drivers)))
        student = student._replace(exercise=replace(student.exercise, driver=drivers[name]))
        case = case._replace(expected={part: value for part, value in case.expected.items() if is_within(part, name)})
    run = student.run([Call(case.args, "lines", max_steps=_MAX_STEPS)])
    lines = [(count.path, count.line) for outcome in run.outcomes for count in outcome.watched.lines]
    if run.stop and (definition := student.program.definition):  # A worker that is stopped tells no lines.
        lines = [(student.program.path, statement.lineno) for statement in definition.body if not _is_text(statement)]
    return FailingCall(student, case, lines)


def _changing_an_argument(evidence: Evidence) -> CaseResult | None:
    if not any(answer.changed_unasked for answer in evidence.hidden_run.answers):
        return None
    changing = [answer for answer in evidence.public_answers if answer.changed_unasked]
    return min(changing, key=lambda answer: size_of(answer.case.args), default=None)


def _smallest_unfinished(student: StudentFunction) -> Case | None:
    for case in sorted(cases_for(student.exercise, PUBLIC_SEED).all, key=lambda case: size_of(case.args)):
        run = student.run([Call(case.args)])
        if run.stop:
            return case
    return None


def _is_text(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
