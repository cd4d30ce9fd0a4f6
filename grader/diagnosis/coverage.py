"""Finds the lines that run when the code fails, and seldom when it passes."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Sequence

from grader.diagnosis.examples import MAX_STEPS
from grader.diagnosis.trace import Trace
from grader.grading.student_function import CaseResult, StudentFunction
from grader.sandbox.messages import Call
from grader.values.plain import size_of

_MAX_CASES = 16
_MAX_NUMBERS = 200


def lines_of_failure(student: StudentFunction, answers: Sequence[CaseResult], trace: Trace) -> set[tuple[str, int]]:
    passing = [one.case for one in answers if not one.flaws and size_of(one.case.args) <= _MAX_NUMBERS]
    passing = passing[:: len(passing) // _MAX_CASES + 1]
    if not passing or not any(step.caller or isinstance(step.node, ast.If) for step in trace.steps):
        return set()
    outcomes = student.run([Call(case.args, "lines", max_steps=MAX_STEPS) for case in passing]).outcomes
    runs = Counter((count.path, count.line) for outcome in outcomes for count in outcome.watched.lines)
    return {(step.path, step.line) for step in trace.steps if 3 * runs[step.path, step.line] < len(outcomes)}
