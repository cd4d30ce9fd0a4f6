"""`grade audit`."""

from __future__ import annotations

from typing import Annotated

import typer

from grader.cli import options
from grader.language import _
from grader.sandbox.processes import Sandbox


def audit(
    course_name: options.CourseOption = None,
    only: options.OnlyOption = None,
    seeds: Annotated[int, typer.Option(min=1, help=_("How many seeds must give the same scores."))] = 200,
) -> None:
    with Sandbox() as sandbox:
        from grader.audit.run import audit
        from grader.pipeline import Grader
        from grader.selection import load_course, select

        course = load_course(course_name or "basics")
        tallies = audit(Grader(course, sandbox), select(course, only), seeds, lambda: None)
    for tally in tallies:
        print(f"{tally.tried - len(tally.complaints)}/{tally.tried} {tally.claim}")
        for complaint in tally.complaints:
            print(f"    {complaint.exercise}: {complaint.message}")
    raise typer.Exit(int(any(tally.complaints for tally in tallies)))
