"""This detector points at the line on which a named mistake is usually written, by the mistake's own patterns."""

from __future__ import annotations

import re
from collections.abc import Iterator

from grader.diagnosis.evidence import Evidence
from grader.diagnosis.findings import Finding
from grader.language import _
from grader.records import Suspect
from grader.submissions.program import Program

_NOT_CODE = re.compile(r"""("{3}|'{3}).*?\1|#[^\n]*""", re.S)
_MAX_LINE = 200  # The patterns are not written for longer ones, and could be slow there.


def usual_lines(evidence: Evidence) -> Iterator[Finding]:
    mistakes = evidence.combination.mistakes if evidence.combination and evidence.find_lines else ()
    program = evidence.public.program
    for mistake in mistakes:
        found = (n for pattern in mistake.lines for n, code in _lines_of(program) if re.search(pattern, code))
        if (number := next(found, None)) and (place := program.place(program.path, number)):
            yield Finding(kind=mistake.id, suspects=[Suspect(place, _("this mistake is usually made here"))])


def _lines_of(program: Program) -> Iterator[tuple[int, str]]:
    """Yields the numbered lines of the graded function's body, without comments and docstrings."""
    definition = program.definition
    if definition is None:
        return
    for statement in program.bindings:
        code = _NOT_CODE.sub(lambda match: "\n" * match[0].count("\n"), statement.text)
        for number, line in enumerate(code.split("\n"), start=statement.line):
            if definition.body[0].lineno <= number <= (definition.end_lineno or 0):
                yield number, line[:_MAX_LINE]
