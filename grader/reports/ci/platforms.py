"""The result files of Gradescope, Classroom 50 and PrairieLearn."""

from __future__ import annotations

import json
import os
import platform
import time
from typing import Any

from grader.language import _
from grader.records import Report
from grader.reports import wording
from grader.reports.feedback import plain_feedback
from grader.text import printable

# With the 5 KB or so of a long explanation for each exercise, this stays far below PrairieLearn's 1 MB.
_MAX_TEXT = 10_000


def gradescope(report: Report) -> str:
    tests = [
        {
            "name": result.id,
            "number": str(number),
            "score": result.score,
            "max_score": result.max_score,
            "status": "passed" if result.status == "passed" else "failed",
            "output": plain_feedback(result)[:_MAX_TEXT],
            "output_format": "text",
        }
        for number, result in enumerate(report.exercises, start=1)
    ]
    return _dumped(
        {
            "score": report.score,
            "output": _overview(report),
            "output_format": "text",  # The default would read a student's text as HTML.
            "stdout_visibility": "hidden",
            "extra_data": {"isolation": report.isolation},
            "tests": tests,
        }
    )


def classroom50(report: Report) -> str:
    # It takes whole numbers only. What decides is the course, so that all students get the same scale.
    are_whole = all(isinstance(check.max_score, int) for result in report.exercises for check in result.checks)
    scale = 1 if are_whole else 100
    tests = [
        {
            "test-name": result.id,
            "passed": result.status == "passed",
            "score": round(scale * result.score),
            "max-score": round(scale * result.max_score),
            "output": plain_feedback(result)[:_MAX_TEXT],
            "isolation": report.isolation,
        }
        for result in report.exercises
    ]
    variable = os.environ.get
    return _dumped(
        {
            "schema": "classroom50/result/v1",
            "classroom": variable("CLASSROOM", ""),
            "assignment": variable("ASSIGNMENT", ""),
            "assignment_type": variable("ASSIGNMENT_TYPE", "individual"),
            "owner": variable("OWNER", ""),
            "submission": variable("SUBMISSION_TAG", ""),
            "commit": variable("COMMIT_URL", ""),
            "release": variable("RELEASE_URL", ""),
            "review": variable("REVIEW_URL") or variable("COMMIT_URL", ""),
            "datetime": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
            "score": round(scale * report.score),
            "max-score": round(scale * report.max_score),
            "tests": tests,
        }
    )


def prairielearn(report: Report) -> str:
    if not any(result.fingerprint for result in report.exercises):  # No function was found, so spend no attempt.
        return not_gradable(_overview(report))
    tests = [
        {
            "name": result.id,
            "points": result.score,
            "max_points": result.max_score,
            "message": wording.status_word(result.status),
            "output": plain_feedback(result)[:_MAX_TEXT],
        }
        for result in report.exercises
    ]
    share = report.score / report.max_score if report.max_score else 1
    return _dumped(
        {
            "gradable": True,
            "score": share,
            "message": wording.outcome(report),
            "output": _overview(report),
            "tests": tests,
        }
    )


def not_gradable(reason: str) -> str:
    return _dumped({"gradable": False, "format_errors": [reason]})


def _overview(report: Report) -> str:
    # A platform's Python may be older than the student's, and refuse syntax that worked at home.
    version = _("Graded with Python {version}.").format(version=platform.python_version())
    return f"{printable(wording.overview(report))[:_MAX_TEXT]}\n{version}"


def _dumped(document: dict[str, Any]) -> str:
    return json.dumps(document, indent=2) + "\n"
