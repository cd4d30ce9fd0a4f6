"""Finds the first value that spoils the result, by putting a step of the solution in its place.

If the result is then right, all the code that follows is right, on that input at least. So the fault is on that line,
or on one that leads to it. This needs no edit that mends the line, and so works for a formula that is wholly wrong.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from grader.diagnosis.facts.fact import ITSELF, patch_of
from grader.diagnosis.matching import Matching
from grader.diagnosis.quantities import Quantity
from grader.diagnosis.trace import Step
from grader.grading.student_function import StudentFunction, judge
from grader.mutations.expressions import NUMPY
from grader.sandbox.messages import Call
from grader.values.plain import Array

_BUDGET = 160  # This is counted as in the search for the line.
_MAX_CANDIDATES = 24
_MAX_NUMBERS = 600
_ROWS = "__rows__"


class Substitution(NamedTuple):
    step: Step
    theirs: Quantity
    right: Quantity
    numbers: Array  # These are the solution's, with a row for each run of the statement.


def first_substitution(student: StudentFunction, matching: Matching, parts: Collection[str]) -> Substitution | None:
    trace, flow = matching.trace, matching.flow
    if student.exercise.observe or trace.crash:
        return None
    room = _BUDGET / trace.cost
    # A value that matches a step may still be the wrong one of them, so those that feed a departure are tried too.
    sources = {source for one in matching.departures(parts) for source in flow.sources(one.step.node)}
    path = [
        one for one in matching.path_to(parts) if not matching.is_lent(one) and not matching.only_hands_over(one, parts)
    ]
    doubtful = [
        one for one in path if one in sources or one not in matching.cleared or matching.unknown_outputs(one, parts)
    ]
    for statement in sorted(doubtful, key=lambda one: flow.end_of(flow.runs[one][-1])):
        steps = flow.runs[statement]
        for theirs in matching.outputs[statement]:
            tries = [Substitution(steps[-1], theirs, *pair) for pair in _candidates(theirs, len(steps), matching)]
            if not (tries := tries[:_MAX_CANDIDATES]):
                continue
            if (room := room - len(tries)) < 0:
                return None
            if found := _first_to_mend(student, matching, parts, tries):
                return found
    return None


def _candidates(theirs: Quantity, runs: int, matching: Matching) -> Iterator[tuple[Quantity, Array]]:
    """Yields each step that has as many numbers. Those of a loop's rounds count together."""
    shapes = {value.shape for value in theirs.values}
    if not theirs.is_variable or len(theirs.values) != runs or not theirs.numbers.any():
        return
    if len(shapes) > 1 or None in shapes:
        return
    own = np.reshape(theirs.numbers, (runs, *(shapes.pop() or ())))
    seen = {(own.shape, own.round(9).tobytes())}
    for right in matching.solution.quantities:
        if len(right.numbers) != own.size or own.size > _MAX_NUMBERS or not np.isfinite(right.numbers).all():
            continue
        layouts = [right.numbers.reshape(own.shape)]
        if right.shape and theirs.shape and right.shape != theirs.shape and len(right.shape) == len(theirs.shape):
            array = right.numbers.reshape(right.shape)
            layouts = [array.T[None], array[None]] if array.T.shape == theirs.shape else [array[None]]
        for numbers in layouts:
            if (key := (numbers.shape, numbers.round(9).tobytes())) not in seen:
                seen.add(key)
                yield right, numbers


def _first_to_mend(
    student: StudentFunction, matching: Matching, parts: Collection[str], tries: list[Substitution]
) -> Substitution | None:
    step, theirs, case = tries[0].step, tries[0].theirs, matching.trace.answer.case
    store = f"{theirs.name} = {NUMPY}.array(next(globals().setdefault('{_ROWS}_', iter({_ROWS}))))[()]"
    patch = patch_of(student.code or student.program.code, step.path, {step.node: f"{ITSELF}\n{store}"})
    calls = []
    for one in tries:
        are_whole = np.asarray(theirs.values[0].data).dtype.kind != "f" and not np.any(one.numbers % 1)
        rows = one.numbers.astype(int if are_whole else float).tolist()
        text = patch.text.replace(f"iter({_ROWS})", f"iter({rows})")
        calls.append(Call(case.args, patch=patch._replace(text=text), max_steps=matching.trace.max_steps))
    for one, outcome in zip(tries, student.run(calls).outcomes, strict=False):
        if not outcome.raised and judge(student.exercise, case, outcome).flaws.keys().isdisjoint(parts):
            return one
    return None
