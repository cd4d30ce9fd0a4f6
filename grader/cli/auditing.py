"""`grade audit`."""

from typing import Annotated, Literal

import typer

from grader.cli import options, startup
from grader.language import _
from grader.source_notebooks.file_names import is_source_file

_SEEDS, _NOTEBOOK_SEEDS, _QUICK_SEEDS, _QUICK_MUTANTS = 200, 10, 1, 20


def audit(
    course_name: options.CourseOption = None,
    only: options.OnlyOption = None,
    quick: Annotated[bool, typer.Option("--quick", help=_("Few seeds and a sample of the mutants, for CI."))] = False,
    seeds: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help=_("How many must give the same scores. 200 if not given, or 10 for a notebook.")
        ),
    ] = None,
    mutants: Annotated[
        int | None, typer.Option(min=0, metavar="N", help=_("The most for each exercise. All if not given."))
    ] = None,
    format: Annotated[Literal["text", "json"], typer.Option(help=_("The kind of report."))] = "text",
    lang: options.LanguageOption = None,
) -> None:
    usual_seeds = _NOTEBOOK_SEEDS if is_source_file(course_name or "") else _SEEDS
    seeds = seeds or (_QUICK_SEEDS if quick else usual_seeds)
    mutants = _QUICK_MUTANTS if quick and mutants is None else mutants
    with startup.sandbox() as sandbox:
        from grader.audit import commands

        raise typer.Exit(commands.audit(sandbox, course_name or "basics", only, seeds, mutants, format))
