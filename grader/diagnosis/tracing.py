"""Traces a call in a worker, and builds the trace from a reply that the code may have forged."""

from __future__ import annotations

import ast
import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from grader.diagnosis.instrument import Site, instrumented
from grader.diagnosis.trace import Round, Step, Trace, Value, variable_name
from grader.grading.axes import Axes
from grader.grading.student_function import CaseResult, StudentFunction
from grader.sandbox import limits
from grader.sandbox.messages import Call, Code, TraceEvent
from grader.submissions.program import Program

_NAME_CHARACTERS = 80


def trace_of(student: StudentFunction, answer: CaseResult) -> Trace | None:
    """Makes the call of `answer` again, and records it. Returns None if that fails or ends differently."""
    try:
        code, sites = instrumented(student.code) if student.code else _instrumented(student.program)
    except (SyntaxError, RecursionError, ValueError):
        return None
    brief = student._replace(seconds=min(student.seconds, limits.TRACE_SECONDS), code=code)
    for outcome in brief.run([Call(answer.case.args, "trace")]).outcomes:
        try:
            events, names, values, is_complete = outcome.watched.trace
            steps = _Builder(student.program, sites).build(events, names, values)
        except (ValueError, TypeError, LookupError):
            return None
        if steps and (is_complete is not True or bool(outcome.raised) == bool(answer.outcome.raised)):
            return Trace(answer, steps, is_complete is True, Axes(student.exercise).sizes(answer.case.args))
    return None


@functools.lru_cache(maxsize=64)
def _instrumented(program: Program) -> tuple[Code, list[Site]]:
    """Two traces of one program thus share their nodes, and a class's students share the course's own answers."""
    return instrumented(program.code)


class _Builder:
    """Whatever does not fit raises ValueError, TypeError or LookupError."""

    def __init__(self, program: Program, sites: Sequence[Site]) -> None:
        self.place = functools.cache(program.place)
        self.targets = functools.cache(_targets)
        self.sites = sites
        self.steps: list[Step] = []
        self.latest: dict[Step, Step] = {}  # This has the latest step of each call.
        self.updates: dict[Step, dict[str, Value]] = {}

    def build(self, events: Any, names: Any, rows: Any) -> list[Step]:
        if not isinstance(events, np.ndarray) or len(events) > 2 * limits.TRACE_EVENTS:
            raise ValueError
        names, values = [_text(name) for name in names], [_value(row) for row in rows]
        for kind, step, subject, detail in events.tolist():
            if kind == TraceEvent.STEP:
                self.begin(step, self.sites[subject], detail)
            elif kind == TraceEvent.SEEN:
                self.steps[step].seen.append((_checked(self.sites[subject].node, ast.expr), values[detail]))
            elif kind == TraceEvent.SET:
                self.updates[self.steps[step]][names[subject]] = values[detail]
            else:
                self.steps[step].failed = self.sites[subject].node if subject >= 0 else self.steps[step].node
        self.fill_in_variables()
        return self.steps

    def begin(self, first: int, site: Site, caller: int) -> None:
        node, index = _checked(site.node, ast.stmt), len(self.steps)
        previous = None if first == index else self.latest[self.steps[first]]
        numbers = dict(previous.rounds) if previous else {}
        rounds = tuple(Round(loop, numbers[loop] + (loop is node) if loop in numbers else 0) for loop in site.loops)
        place = self.place(site.path, node.lineno)
        step = Step(index, site.path, node, place, self.steps[caller] if caller >= 0 else None, rounds)
        step.call = previous.call if previous else step
        if index > limits.TRACE_STEPS or step.depth > limits.TRACE_DEPTH:
            raise ValueError
        self.steps.append(step)
        self.latest[step.call] = step
        self.updates[step] = {}

    def fill_in_variables(self) -> None:
        variables: dict[Step, dict[str, Value]] = {}
        for step, updates in self.updates.items():
            step.before = before = variables.get(step.call, {})
            variables[step.call] = after = before | updates if updates else before
            if len(after) > limits.TRACE_VALUE_ENTRIES:
                raise ValueError
            assigned = () if step.failed else self.targets(step.node)
            step.bound = {name: after[name] for name in assigned if name in after}
            for name, value in updates.items():
                is_same_object = name in before and value.identity and value.identity == before[name].identity
                if name not in step.bound:
                    (step.changed if is_same_object else step.bound)[name] = value


def _targets(node: ast.stmt) -> list[str]:
    """Lists what the statement assigns. The tracer tells only of changes, and a variable may get the value it had."""
    pending = list(getattr(node, "targets", None) or [getattr(node, "target", node)])
    for target in pending:
        pending += getattr(target, "elts", ())
    return [name for target in pending if (name := variable_name(target))]


def _value(row: Any) -> Value:
    data, kind, shape, identity, memory = row
    if isinstance(data, np.ndarray | int | float | complex):
        shape = np.shape(data)
    elif shape is not None:
        shape = tuple(_checked(length, int) for length in shape[:32])
    return Value(data, _text(kind), shape, _checked(identity, int), _checked(memory, int))


def _text(text: Any) -> str:
    return str(_checked(text, str)[:_NAME_CHARACTERS].encode(errors="replace").decode())


def _checked(value: Any, kind: type) -> Any:
    if not isinstance(value, kind):
        raise TypeError
    return value
