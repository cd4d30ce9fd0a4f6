"""The report as plain text, for an LMS's comment or for a file that cannot be a page."""

from __future__ import annotations

from grader.language import _, labelled, listed
from grader.records import ExerciseResult, Report
from grader.reports import feedback, wording
from grader.text import printable

_MAX_HEADLINE = 300


def brief(report: Report, with_causes: bool = True) -> str:
    """Returns the mark, with a line on each exercise that lost points or has a comment."""
    lines = [wording.outcome(report), *report.remarks]
    unwritten = []
    for result in report.exercises:
        if result.written and result.status != "missing":
            lines.append(labelled(_heading(result), result.written.comment or wording.verdict(result)))
        elif with_causes and wording.needs_explaining(result):
            lines.append(labelled(_heading(result), wording.headline(result)[:_MAX_HEADLINE]))
        elif result.status in ("todo", "missing"):
            unwritten.append(result.id)
        elif result.status != "passed":
            lines.append(_heading(result))
    if unwritten:
        lines.append(_("Not written yet: {ids}").format(ids=listed(unwritten)))
    return printable("\n".join(lines))


def whole(report: Report) -> str:
    blocks = [f"{report.title}\n{brief(report, with_causes=False)}", *wording.warnings(report)]
    for result in report.exercises:
        if wording.needs_explaining(result) or result.notes:
            blocks.append(f"== {_heading(result)} ==\n{feedback.plain_feedback(result)}")
    return printable("\n\n".join(blocks)) + "\n"


def _heading(result: ExerciseResult) -> str:
    return f"{result.id} {wording.points(result)}"
