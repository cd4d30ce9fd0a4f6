"""`grade quiz`."""

from typing import Annotated, Literal

import typer

from grader.cli import options
from grader.cli.problems import ChoicesOption, DifficultyOption, names_in
from grader.language import _


def quiz(
    topics: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TOPIC]...", help=_("Chapters such as svm, or kinds of problem. All if not given.")),
    ] = None,
    count: Annotated[int, typer.Option(min=1, max=1000, help=_("How many problems and questions to ask."))] = 10,
    questions: Annotated[
        Literal["all", "problems", "concepts"], typer.Option(case_sensitive=False, help=_("What to ask."))
    ] = "all",
    difficulty: DifficultyOption = None,
    choices: ChoicesOption = False,
    seed: Annotated[str | None, typer.Option(metavar="N", help=_("Makes the draw repeatable."))] = None,
    course_name: options.CourseOption = None,
    lang: options.LanguageOption = None,
) -> None:
    from grader.practice import quiz_session

    names = names_in(" ".join(topics or ())) or []
    quiz_session.quiz(course_name, names, questions, count, difficulty or "medium", choices, seed)
