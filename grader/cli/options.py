"""Declares the options that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from grader.errors import InputError
from grader.language import _
from grader.reports.formats import FORMATS
from grader.sandbox.processes import Level

ReportFormatName: Any = Literal[tuple(FORMATS)]


def _positive(seconds: float | None) -> float | None:
    if seconds is not None and not 0 < seconds <= 3600:
        raise typer.BadParameter(_("give a number of seconds above 0 and up to 3600"))
    return seconds


def complete_exercise(incomplete: str) -> list[str]:
    from grader.catalog.loading import load_course

    done, comma, last = incomplete.rpartition(",")
    return [done + comma + exercise.id for exercise in load_course("basics").exercises if exercise.id.startswith(last)]


OnlyOption = Annotated[
    str | None,
    typer.Option(
        "--only",
        metavar="A,B",
        autocompletion=complete_exercise,
        help=_("Exercise ids, chapters (as softmax.py), or core."),
    ),
]
CourseOption = Annotated[
    str | None,
    typer.Option(
        "--course",
        metavar="NAME|PATH",
        help=_(
            "basics (the default), arrays, networks, cs231n, cs231n-a1, cs231n-a2, an instructor's folder, "
            "or a source notebook for nbgrader or Otter."
        ),
    ),
]
FormatOption = Annotated[
    ReportFormatName, typer.Option("--format", metavar="F", case_sensitive=False, help=", ".join(FORMATS))
]
OutputOption = Annotated[
    Path | None, typer.Option("--output", metavar="FILE", help=_("Write the report to this file."))
]
ForceOption = Annotated[
    bool, typer.Option("--force", help=_("Replace files that are in the way, even if they would be lost."))
]
NotebooksOption = Annotated[
    bool, typer.Option("--notebooks", help=_("Write a notebook for each chapter, for Jupyter or Colab."))
]
AllowUnconfinedOption = Annotated[bool, typer.Option("--allow-unconfined", help=_("Grade even with no sandbox."))]
EncodingOption = Annotated[
    str | None,
    typer.Option(
        "--encoding", metavar="NAME", help=_("Of your CSV files, such as gbk, big5 or cp1252. Guessed if not given.")
    ),
]
SeedOption = Annotated[
    str | None,
    typer.Option("--seed", metavar="TEXT", help=_("Repeat the same hidden cases. Random if not given.")),
]
TimeoutOption = Annotated[
    float | None,
    typer.Option("--timeout", metavar="SECONDS", callback=_positive, help=_("For each exercise. 5 if not given.")),
]
MemoryOption = Annotated[
    int | None,
    typer.Option("--memory", metavar="MB", min=64, max=65_536, help=_("For each exercise. 1024 if not given.")),
]
EditionOption = Annotated[
    str | None,
    typer.Option("--edition", metavar="YEAR", help=_("Of a cs231n course. Inferred from the files if not given.")),
]
FailUnderOption = Annotated[
    float | None,
    typer.Option(
        "--fail-under", metavar="PERCENT", min=0, max=100, help=_("Exit with 0 from this share of the points.")
    ),
]
# startup.py acts on this one, before the commands and their help are imported.
LanguageOption = Annotated[
    Literal["en", "zh"] | None,
    typer.Option(
        "--lang", help=_("The language of the feedback. A workspace remembers the one that it was made with.")
    ),
]
IsolationOption = Annotated[
    Level,
    typer.Option(
        "--isolation",
        envvar="GRADLINGS_ISOLATION",
        help=_("The most to try. Where the kernel has no sandbox, process is used."),
    ),
]
HideUntilDueOption = Annotated[
    str | None,
    typer.Option(metavar="A,B", help=_("For Gradescope: exercises whose results show only after the due date.")),
]


def check_can_hide(hide_until_due: str | None, platform: str) -> None:
    if hide_until_due and platform != "gradescope":
        raise InputError(_("Only Gradescope can hide results until the due date."))
