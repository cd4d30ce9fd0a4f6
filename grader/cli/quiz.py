"""`grade quiz` and `grade formulas`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from grader.cli import options
from grader.cli.problems import ChoicesOption, DifficultyOption, names_in
from grader.errors import InputError
from grader.language import _

_MAX_MINUTES = 600


def _check_minutes(minutes: float | None) -> float | None:
    if minutes is not None and not 0 < minutes <= _MAX_MINUTES:
        raise typer.BadParameter(_("give a number of minutes above 0 and up to {limit}").format(limit=_MAX_MINUTES))
    return minutes


def quiz(
    topics: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TOPIC]...", help=_("Chapters such as svm, or kinds of problem. All if not given.")),
    ] = None,
    missed: Annotated[bool, typer.Option("--missed", help=_("Ask only what you got wrong, with new numbers."))] = False,
    mock: Annotated[
        float | None,
        typer.Option(metavar="MINUTES", callback=_check_minutes, help=_("Sit a timed paper, or go on with one.")),
    ] = None,
    count: Annotated[
        int | None, typer.Option(min=1, max=1000, help=_("How many to ask. If not given, 10, or all that you missed."))
    ] = None,
    questions: Annotated[
        Literal["all", "problems", "concepts"], typer.Option(case_sensitive=False, help=_("What to ask."))
    ] = "all",
    difficulty: DifficultyOption = None,
    choices: ChoicesOption = False,
    seed: Annotated[str | None, typer.Option(metavar="N", help=_("Makes the draw repeatable."))] = None,
    course_name: options.CourseOption = None,
    lang: options.LanguageOption = None,
) -> None:
    if mock and count:
        raise InputError(_("A mock exam's length comes from its minutes. Leave out --count."))
    from grader.practice import quiz_command

    names = names_in(" ".join(topics or ())) or []
    quiz_command.quiz(
        quiz_command.QuizOptions(
            course_name, names, questions, count, difficulty or "medium", choices, seed, missed, mock
        )
    )


def formulas(
    topics: Annotated[
        list[str] | None, typer.Argument(metavar="[TOPIC]...", help=_("Chapters such as svm. All if not given."))
    ] = None,
    format: Annotated[
        Literal["text", "html", "pdf", "json"] | None,
        typer.Option(case_sensitive=False, help=_("If not given, the ending of --output decides, or else it is text.")),
    ] = None,
    output: Annotated[Path | None, typer.Option(metavar="FILE", help=_("Write the sheet to this file."))] = None,
    course_name: options.CourseOption = None,
    force: options.ForceOption = False,
    lang: options.LanguageOption = None,
) -> None:
    from grader.practice import formula_sheet

    formula_sheet.formulas(course_name, names_in(" ".join(topics or ())) or [], format, output, force)
