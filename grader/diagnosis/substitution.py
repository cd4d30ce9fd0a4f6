"""Finds the first value that spoils the result, by putting a step of the solution in its place.

If the result is then right, all the code that follows is right, on that input at least. So the fault is on that line,
or on one that leads to it. This needs no edit that mends the line, and so works for a formula that is wholly wrong.
"""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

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


_found: WeakKeyDictionary[Matching, dict[frozenset[str], Substitution | None]] = WeakKeyDictionary()


def first_substitution(student: StudentFunction, matching: Matching, parts: Collection[str]) -> Substitution | None:
    """The `student` has the code that was traced. The search for the line and the detectors all ask for this."""
    known = _found.setdefault(matching, {})
    if (key := frozenset(parts)) not in known:
        known[key] = _search(student, matching, parts)
    return known[key]


def _search(student: StudentFunction, matching: Matching, parts: Collection[str]) -> Substitution | None:
    trace, flow = matching.trace, matching.flow
    if student.exercise.observe:
        return None
    room = _BUDGET / trace.cost
    # A value that matches a step may still be the wrong one of them, so those that feed a departure are tried too.
    sources = {
        source
        for one in matching.departures(parts)
        for source in flow.sources(one.step.node)
        if len(flow.runs[source][0].rounds) == len(one.step.rounds)
    }
    path = [
        one for one in matching.path_to(parts) if not matching.is_lent(one) and not matching.only_hands_over(one, parts)
    ]
    doubtful = [
        one for one in path if one in sources or one not in matching.cleared or matching.unknown_outputs(one, parts)
    ]
    # A length that is worked out comes first. It is cheap to try, and matching says nothing of it.
    lengths = [one for one in path if _works_out_a_length(one, matching)]
    in_order = sorted({*lengths, *doubtful}, key=lambda one: (one not in lengths, flow.end_of(flow.runs[one][-1])))
    for statement in in_order:
        steps = flow.runs[statement]
        for theirs in (one for one in matching.outputs[statement] if statement in lengths or not one.is_length):
            tries = [Substitution(steps[-1], theirs, *pair) for pair in _candidates(theirs, len(steps), matching)]
            if not (tries := tries[:_MAX_CANDIDATES]):
                continue
            if (room := room - len(tries)) < 0:
                return None
            if found := _first_to_mend(student, matching, parts, tries):
                return found
    return None


def _works_out_a_length(statement: ast.stmt, matching: Matching) -> bool:
    has_arithmetic = isinstance(statement, ast.Assign) and any(
        isinstance(one, ast.BinOp) for one in ast.walk(statement)
    )
    is_once = has_arithmetic and not matching.flow.runs[statement][0].rounds
    return is_once and any(one.is_length for one in matching.outputs[statement])


def _candidates(theirs: Quantity, runs: int, matching: Matching) -> Iterator[tuple[Quantity, Array]]:
    """Yields each step that has as many numbers. Those of a loop's rounds count together."""
    shapes = {value.shape for value in theirs.values}
    if not theirs.is_variable or len(theirs.values) != runs or not theirs.numbers.any():
        return
    if len(shapes) > 1 or None in shapes:
        return
    twins = matching.solution.by_fingerprint[theirs.fingerprint] if matching.twin(theirs) else []
    if any(twin.is_variable and twin.name == theirs.name for twin in twins):
        return  # It is the solution's own, even in name. Another number could only make up for a later fault.
    own = np.reshape(theirs.numbers, (runs, *(shapes.pop() or ())))
    seen = {(own.shape, own.round(9).tobytes())}
    if theirs.is_length:
        lengths = {int(right.numbers[0]): right for right in matching.solution.lengths}
        yield from ((right, np.full(runs, length)) for length, right in lengths.items() if length not in theirs.counts)
        return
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
