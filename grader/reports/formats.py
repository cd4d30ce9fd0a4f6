"""The formats of a grading report. To add one, write its module in this package and give it a row here."""

from __future__ import annotations

from typing import NamedTuple


class ReportFormat(NamedTuple):
    """A function is named as `module:function` within this package, so that only the one in use is imported."""

    render: str  # It takes a Report, and returns the document.
    render_fault: str = ""  # It takes the reason why there is no report, and returns a document that says so.
    write_extras: str = ""  # It takes the Report and the path of --output or None, and writes any other files.
    counts_missing: bool = True  # If not, the report on a single file has only the exercises that it defines.
    is_for_ci: bool = False  # Nobody is there to read an error, so work that cannot be read gets a report too.
    is_platform: bool = False  # Its marks count, and it takes any exit code but 0 for a failure of its own.


FORMATS = {
    "text": ReportFormat("terminal:render", counts_missing=False),
    "json": ReportFormat("as_json:render"),
    "html": ReportFormat("page:render", counts_missing=False),
    "junit": ReportFormat("ci.junit:render", "ci.junit:fault", is_for_ci=True),
    "github": ReportFormat("ci.github:render", "ci.github:fault", "ci.github:add_step_summary", is_for_ci=True),
    "gradescope": ReportFormat("ci.platforms:gradescope", is_for_ci=True, is_platform=True),
    "classroom50": ReportFormat(
        "ci.platforms:classroom50", write_extras="ci.github:write_release_body", is_for_ci=True, is_platform=True
    ),
    "prairielearn": ReportFormat(
        "ci.platforms:prairielearn", "ci.platforms:not_gradable", is_for_ci=True, is_platform=True
    ),
}
