"""Puts the failure of a public test into words."""

from __future__ import annotations

import ast
import textwrap
from collections.abc import Iterator

from grader.cells.outcomes import Outcome, TestTrial, shown_lines
from grader.cells.statements import parsed, text_of
from grader.language import _
from grader.source_notebooks.model import Test

_MAX_CHARACTERS, _MAX_LINES, _MAX_VALUE = 600, 8, 120


def describe_failure(test: Test, trial: TestTrial, outcome: Outcome, shows_values: bool) -> Iterator[str]:
    """The outcome must come from a run in which no hidden line had run."""
    if not outcome.raised and test.judging == "cell":
        if outcome.stderr and not trial.ignores_stderr:
            message = _("A test fails if anything is written to stderr while it runs: {text}")
            yield message.format(text=clipped(outcome.stderr))
        else:
            yield _("The test gives {credit} of its {points:g} points.").format(credit=outcome.last, points=test.points)
        return
    text = text_of(test, is_public=True)
    code = _code_at(text, outcome.line) if outcome.raised else text  # Any line may have shown the wrong output.
    yield _("This test fails: {code}").format(code=_block(code.strip().split("\n")))
    if not outcome.raised:
        shown, expected = (_block(shown_lines(text)) for text in (outcome.stdout, test.expected))
        yield _("It should show: {text}").format(text=expected)
        yield _("It shows: {text}").format(text=shown)
    elif outcome.raised.message != "AssertionError":
        yield clipped(outcome.raised.message)
        shows_values &= "\n" not in outcome.raised.message.strip()  # NumPy's long messages have the values.
    for expression, value in outcome.seen if shows_values else ():
        value = " ".join(value.split())
        yield f"{expression} = {value if len(value) <= _MAX_VALUE else value[:_MAX_VALUE] + '...'}"


def _code_at(text: str, line: int) -> str:
    """Returns the innermost statement at the line that says what is tested."""
    nodes = (node for one in parsed(text).statements for node in one.nodes if isinstance(node, ast.stmt))
    spans = [(node.lineno, node.end_lineno or 0) for node in nodes if not _only_fails(node)]
    first, last = max((span for span in spans if span[0] <= line <= span[1]), default=(1, None))
    return textwrap.dedent("\n".join(text.split("\n")[first - 1 : last]))


def _only_fails(node: ast.stmt) -> bool:
    return isinstance(node, ast.Raise) or (isinstance(node, ast.Assert) and isinstance(node.test, ast.Constant))


def _block(lines: list[str]) -> str:
    text = clipped("\n".join(lines))
    return f"\n{text}" if len(lines) > 1 else text or _("nothing")


def clipped(text: str) -> str:
    lines = [line for line in text.split("\n") if line.strip()]
    start = "\n".join(lines[:_MAX_LINES])[:_MAX_CHARACTERS]
    return start if start == "\n".join(lines) else start + "..."
