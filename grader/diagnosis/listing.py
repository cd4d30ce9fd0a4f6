"""Lists the student's code, with the shapes and values that each line made when it was watched."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from grader.diagnosis.evidence import Evidence
from grader.diagnosis.findings import Finding
from grader.diagnosis.trace import Step, Trace, Value
from grader.records import ListedLine, ShownValue
from grader.submissions.source import Source
from grader.values.show import brief

_MAX_LINES = 150
_MAX_NAMES = 12
_MAX_ROUNDS = 6
_MAX_SIDE = 7
_WIDTH = 200
_DIGITS = 3


def listing(evidence: Evidence) -> Iterator[Finding]:
    program = evidence.public.program
    trace = evidence.trace if evidence.find_lines else None
    functions: dict[tuple[str, int], ast.stmt] = {}
    if program.definition:
        functions[program.path, program.definition.lineno] = program.definition
    steps_at = defaultdict(list)
    for step in trace.steps if trace else []:
        functions.setdefault((step.path, step.call.line), step.call.node)
        steps_at[step.path, step.line].append(step)
    sources = {file.source.path: file.source for file in program.files.values()}
    lines = {}
    for (path, _first), function in functions.items():
        for number, indent in _lines_of_code(function, sources[path]):
            steps = steps_at[path, number]
            values = list(_values(steps, trace))[:_MAX_NAMES] if trace else []
            times = sum(step.node is steps[0].node for step in steps)
            lines[path, number] = ListedLine(sources[path].place(number), indent, values, times)
    yield Finding(listing=list(lines.values())[:_MAX_LINES])


def _lines_of_code(function: ast.stmt, source: Source) -> Iterator[tuple[int, int]]:
    """Yield the number and the indent of each line, but for the docstring, comments and blank lines."""
    docstring = range(0)
    match getattr(function, "body", []):
        case [ast.Expr(ast.Constant(str())) as first, *_rest] if first.lineno > function.lineno:
            docstring = range(first.lineno, (first.end_lineno or 0) + 1)
    texts = source.text.split("\n")[function.lineno - 1 : function.end_lineno]
    for number, text in enumerate(texts, start=function.lineno):
        code = text.lstrip()
        if code and not code.startswith("#") and number not in docstring:
            yield number, max(0, len(text.expandtabs(4)) - len(code.expandtabs(4)) - function.col_offset)


def _values(steps: Sequence[Step], trace: Trace) -> Iterator[ShownValue]:
    """A number is shown as it was in each of the first rounds, and anything else as it was in the last."""
    history = defaultdict(list)
    for step in steps:
        for name, value in _made_by(step).items():
            history[name].append(value)
    for name, values in history.items():
        last = values[-1]
        if all(value.shape == () or isinstance(value.data, int | float) for value in values):
            texts = [brief(value.data, _WIDTH) for value in values[:_MAX_ROUNDS]]
            if len(values) > _MAX_ROUNDS:
                texts[-2:] = ["…", brief(last.data, _WIDTH)]
            yield ShownValue(name, "", ", ".join(texts))
        else:
            yield ShownValue(name, trace.shape_name(last.shape) if last.shape else "", _written(last.data))
    if steps and steps[0].index == 0 and trace.sizes:
        yield ShownValue("", ", ".join(f"{axis} = {length}" for axis, length in trace.sizes.items()), "")


def _written(data: Any) -> str:
    """Write a small matrix in rows and columns, and anything else on one line."""
    is_matrix = isinstance(data, np.ndarray) and data.ndim == 2 and data.size and len(data) > 1
    if not is_matrix or max(data.shape) > _MAX_SIDE:
        return brief(data, _WIDTH, _DIGITS)
    columns = [[brief(entry, _WIDTH, _DIGITS) for entry in column] for column in data.T]
    padded = [[entry.rjust(max(map(len, column))) for entry in column] for column in columns]
    return "\n".join(f"[{' '.join(row)}]" for row in zip(*padded, strict=True))


def _made_by(step: Step) -> dict[str, Value]:
    made = {**step.changed, **step.bound}
    match step.node:
        case ast.Return(ast.expr() as result) if value := step.value_of(result):
            made["return"] = value
        case ast.If(test) | ast.While(test) if value := step.value_of(test):
            made["if" if isinstance(step.node, ast.If) else "while"] = value
    return made
