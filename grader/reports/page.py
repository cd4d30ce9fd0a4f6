"""The report as one HTML file that needs no network and runs no script."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup

from grader.records import Report
from grader.reports import feedback, layout, templating, wording


class CodeFile(NamedTuple):
    title: str  # This is its path, with the cell if it is part of a notebook.
    text: str


TEMPLATES = templating.environment()
TEMPLATES.globals.update(feedback=feedback, layout=layout, wording=wording)


def render(
    report: Report, files: Sequence[CodeFile] = (), written: Mapping[str, tuple[Markup, Markup]] | None = None
) -> str:
    """The page ends with the whole of `files`. `written` has the HTML of each written question and its answer."""
    return TEMPLATES.get_template("report.html").render(report=report, files=files, written=written or {})
