"""The report as one HTML file that needs no network and runs no script."""

from __future__ import annotations

from grader.records import Report
from grader.reports import templating, wording

TEMPLATES = templating.environment()
TEMPLATES.globals.update(wording=wording)


def render(report: Report) -> str:
    return TEMPLATES.get_template("report.html").render(report=report)
