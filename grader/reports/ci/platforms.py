"""The result files of Gradescope, Classroom 50 and PrairieLearn.

A written answer is worth nothing in them, so that it is no zero: its points are given by hand on the platform.
"""

from __future__ import annotations

import json
import os
import platform
import time
from typing import Any

from grader.language import _, listed
from grader.records import ExerciseResult, Report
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
            "max_score": _max_score(result),
            "status": "passed" if _is_done(result) else "failed",
            "output": plain_feedback(result)[:_MAX_TEXT],
            "output_format": "text",
            "visibility": "after_due_date" if result.id in report.hidden_until_due else "visible",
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
            "passed": _is_done(result),
            "score": round(scale * result.score),
            "max-score": round(scale * _max_score(result)),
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
            "max-score": round(scale * report.automatic_max_score),
            "tests": tests,
        }
    )


def prairielearn(report: Report) -> str:
    if not any(result.fingerprint for result in report.exercises):
        return not_gradable(_overview(report))  # Nothing was found, so this spends no attempt.
    tests = [
        {
            "name": result.id,
            "points": result.score,
            "max_points": _max_score(result),
            "message": wording.status_word(result.status),
            "output": plain_feedback(result)[:_MAX_TEXT],
        }
        for result in report.exercises
    ]
    share = report.score / report.automatic_max_score if report.automatic_max_score else 1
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


def _max_score(result: ExerciseResult) -> float:
    return result.max_score if result.written is None else 0


def _is_done(result: ExerciseResult) -> bool:
    return result.status in ("passed", "needs_marking")


def _overview(report: Report) -> str:
    # A platform's Python may be older than the student's, and refuse syntax that worked at home.
    version = _("Graded with Python {version}.").format(version=platform.python_version())
    overview = wording.overview(report)
    if report.hidden_until_due:  # The total would give them away.
        later = _("These are graded too, and shown after the due date: {ids}").format(
            ids=listed(report.hidden_until_due)
        )
        overview = "\n".join([later, *overview.splitlines()[1:]])
    return f"{printable(overview)[:_MAX_TEXT]}\n{version}"


def _dumped(document: dict[str, Any]) -> str:
    return json.dumps(document, indent=2) + "\n"
