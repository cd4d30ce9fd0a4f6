"""`grade quiz`."""

from __future__ import annotations

import contextlib
import importlib
import io
import sys
from enum import Enum
from typing import Annotated

import typer

from grader.cli import options
from grader.cli.problems import ChoicesOption, Difficulty, DifficultyOption, names_in
from grader.errors import InputError
from grader.language import _


class Questions(str, Enum):
    all = "all"
    problems = "problems"
    concepts = "concepts"


def quiz(
    topics: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TOPIC]...", help=_("Chapters such as svm, or kinds of problem. All if not given.")),
    ] = None,
    count: Annotated[int, typer.Option(min=1, max=1000, help=_("How many problems and questions to ask."))] = 10,
    questions: Annotated[Questions, typer.Option(case_sensitive=False, help=_("What to ask."))] = Questions.all,
    difficulty: DifficultyOption = None,
    choices: ChoicesOption = False,
    seed: Annotated[str | None, typer.Option(metavar="N", help=_("Makes the draw repeatable."))] = None,
    lang: options.LanguageOption = None,
) -> None:
    from random import Random

    from grader.practice import workspace
    from grader.practice.quiz import pool_of
    from grader.practice.quiz_session import QuizSession
    from grader.reports.terminal import new_console

    pool = pool_of(names_in(" ".join(topics or ())) or [], questions.value)
    if not pool:
        raise InputError(_("Those topics have no such questions. Leave out --questions."))
    with contextlib.suppress(ImportError):  # gives input() its arrow keys, where there is one
        importlib.import_module("readline")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    session = QuizSession(workspace.find(), new_console(), (difficulty or Difficulty.medium).value, choices)
    session.run(pool, count, Random(seed))
