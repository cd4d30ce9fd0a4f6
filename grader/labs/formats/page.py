"""A lab as one HTML file that needs no network and runs no script."""

from __future__ import annotations

import jinja2
from markupsafe import Markup

from grader.labs.formats import drawing, wording
from grader.labs.records import LabReport
from grader.reports.page import environment


def render(report: LabReport) -> str:
    folders = [jinja2.PackageLoader(package) for package in ("grader.labs.formats", "grader.reports")]
    template = environment().overlay(loader=jinja2.ChoiceLoader(folders)).get_template("lab.html")
    return template.render(
        report=report, wording=wording, colours=drawing.COLOURS, svg=lambda chart: Markup(drawing.svg(chart))
    )
