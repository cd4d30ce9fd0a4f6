"""`grade audit`."""

from __future__ import annotations

from enum import Enum
from typing import Annotated

import typer

from grader.cli import options
from grader.cli.output import write
from grader.language import _
from grader.sandbox.processes import Sandbox

_SEEDS, _QUICK_SEEDS, _QUICK_MUTANTS = 200, 1, 20


class AuditFormat(str, Enum):
    text = "text"
    json = "json"


def audit(
    course_name: options.CourseOption = None,
    only: options.OnlyOption = None,
    quick: Annotated[bool, typer.Option("--quick", help=_("Few seeds and a sample of the mutants, for CI."))] = False,
    seeds: Annotated[
        int | None, typer.Option(min=1, metavar="N", help=_("How many must give the same scores. 200 if not given."))
    ] = None,
    mutants: Annotated[
        int | None, typer.Option(min=0, metavar="N", help=_("The most for each exercise. All if not given."))
    ] = None,
    format: Annotated[AuditFormat, typer.Option(help=_("The kind of report."))] = AuditFormat.text,
    lang: options.LanguageOption = None,
) -> None:
    seeds = seeds or (_QUICK_SEEDS if quick else _SEEDS)
    mutants = _QUICK_MUTANTS if quick and mutants is None else mutants
    with Sandbox() as sandbox:
        from grader.audit import presenting, run
        from grader.catalog.loading import load_course
        from grader.catalog.selection import select
        from grader.pipeline import Grader
        from grader.reports import meter
        from grader.reports.terminal import new_console

        course = load_course(course_name or "basics")
        exercises = select(course, only)
        with meter.showing(_("Auditing"), len(exercises)) as advance:
            result = run.audit(Grader(course, sandbox), exercises, seeds, mutants, advance)
    if format is AuditFormat.json:
        write(presenting.as_json(result), None)
    else:
        presenting.print_audit(result, new_console())
    raise typer.Exit(0 if result.passed else 1)
