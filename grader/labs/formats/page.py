"""Writes a lab as one HTML file that needs no network and runs no script."""

from __future__ import annotations

from pathlib import Path

from markupsafe import Markup

from grader.labs.formats import drawing, wording
from grader.labs.records import LabReport
from grader.reports.templating import environment


def render(report: LabReport) -> str:
    template = environment(Path(__file__).parent / "templates").get_template("lab.html")
    return template.render(
        report=report, wording=wording, colours=drawing.COLOURS, svg=lambda chart: Markup(drawing.svg(chart))
    )
