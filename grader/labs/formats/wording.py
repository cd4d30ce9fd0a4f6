"""Holds the words that the page and the terminal share."""

from __future__ import annotations

from grader.labs.records import LabReport
from grader.language import _, listed
from grader.reports.wording import isolation_words


def whose_code(report: LabReport) -> str:
    names = listed(report.functions)
    if report.isolation is None:
        return _("With the reference code: {names}.").format(names=names)
    return _("With your code, {isolation}: {names}.").format(isolation=isolation_words(report.isolation), names=names)


def why_subsampled() -> str:
    return _("Subsampled, because the full lab would take too long. Faster code or a larger --budget gets more of it.")
