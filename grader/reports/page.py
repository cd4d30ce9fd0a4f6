"""The report as one HTML file that needs no network and runs no script."""

from __future__ import annotations

import functools
from typing import Any

import jinja2
from markupsafe import Markup

from grader.language import _
from grader.records import Report
from grader.reports import wording
from grader.text import printable


@functools.cache
def environment() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("grader.reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_printable,
    )
    templates.globals.update(_=_, wording=wording)
    return templates


def _printable(value: Any) -> Any:
    return value if isinstance(value, Markup) else printable(str(value))


def render(report: Report) -> str:
    return environment().get_template("report.html").render(report=report)
