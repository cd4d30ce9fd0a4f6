"""Says in what way a variable is not the solution's, where no detector knows why. It quotes only the student's own."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from grader.diagnosis.findings import Finding
from grader.grading.student_function import CaseResult
from grader.language import _
from grader.records import Suspect
from grader.sandbox.cell_messages import AN_OBJECT
from grader.submissions.program import Program
from grader.values.compare import difference
from grader.values.plain import Table, as_array
from grader.values.show import brief, subscript


def with_words_for_variable(findings: list[Finding], program: Program, answers: Sequence[CaseResult]) -> list[Finding]:
    """Top-level code has no `return` to look for, and no parameters."""
    findings = [one for one in findings if not (misses_return(one) or one.kind.startswith("unread:"))]
    is_explained = any(one.explanation or one.mistake for one in findings)
    return findings if is_explained else [*findings, *_differences(program, answers)]


def misses_return(finding: Finding) -> bool:
    return finding.kind == "fact:no_return" or bool(finding.mistake and finding.mistake.id == "returns_nothing")


def _differences(program: Program, answers: Sequence[CaseResult]) -> Iterator[Finding]:
    for answer in (one for one in answers if not one.outcome.raised):
        part = next(iter(answer.flaws))
        name, theirs, right = part, answer.parts.get(part), answer.case.expected[part]
        if isinstance(theirs, Table) and isinstance(right, Table):
            name, theirs, right = _part_of_table(name, theirs, right)
        if part not in answer.parts or not (found := difference(theirs, right)):
            continue
        kind = "type" if AN_OBJECT in map(str, (theirs, right)) else found.kind
        shape = getattr(as_array(theirs), "shape", None) if not found.path else None
        words = {
            "type": _("`{name}` holds another kind of value than the solution's does."),
            "shape": _("`{name}` has shape {shape}, which the solution's has not.")
            if shape is not None
            else _("`{name}` has more or fewer items than the solution's."),
            "missing": _("`{name}` lacks a key, a column or a member that the solution's has."),
            "extra": _("`{name}` has {item}, which the solution's has not."),
            "finite": _("`{name}` holds nan or inf where the solution's does not."),
            "value": _("`{name}` has the right form, but other values than the solution's, or another order."),
        }[kind]
        place = program.place(program.path, getattr(program.definition, "end_lineno", 0))
        yield Finding(
            explanation=words.format(name=name, shape=shape, item=brief(found.actual)),
            kind=f"differs:{kind}",
            heading=_("A variable is not the solution's"),
            suspects=[Suspect(place, _("`{name}` gets its value here").format(name=program.name))] if place else [],
        )


def _part_of_table(name: str, theirs: Table, right: Table) -> tuple[str, object, object]:
    """Returns the first that differs of its column names, its row labels and its columns."""
    parts: list[tuple[str, object, object]] = [
        (name, frozenset(theirs.columns), frozenset(right.columns)),
        (f"{name}.index", theirs.index, right.index),
        *((name + subscript(key), column, right.columns.get(key)) for key, column in theirs.columns.items()),
    ]
    return next((part for part in parts if difference(*part[1:])), parts[0])
