"""The commands of a student's workspace: init, list, watch, hint, debug, status, solution, reset, update and pack."""

import contextlib
from pathlib import Path
from typing import Annotated, Literal

import typer

from grader.cli import options, startup
from grader.language import _

_ID_HELP = _("An exercise, as `grade list` names it.")
ExerciseId = Annotated[str, typer.Argument(metavar="ID", help=_ID_HELP, autocompletion=options.complete_exercise)]
OptionalId = Annotated[
    str | None, typer.Argument(metavar="[ID]", help=_ID_HELP, autocompletion=options.complete_exercise)
]


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help=_("Where to put the stubs."))],
    course_name: options.CourseOption = None,
    notebooks: options.NotebooksOption = False,
    lang: options.LanguageOption = None,
) -> None:
    from grader.practice.init import init

    init(folder, course_name, notebooks, lang)


def list_course(course_name: options.CourseOption = None, lang: options.LanguageOption = None) -> None:
    with startup.sandbox() as sandbox:
        from grader.practice import commands

        commands.list_course(sandbox, course_name)


def watch(
    timeout: options.TimeoutOption = None,
    lang: options.LanguageOption = None,
    isolation: options.IsolationOption = "sandbox",
) -> None:
    with startup.sandbox(isolation) as sandbox, contextlib.suppress(KeyboardInterrupt):
        from grader.practice.watch import watch

        watch(sandbox, timeout)


def hint(
    id: OptionalId = None,
    show_all: Annotated[bool, typer.Option("--all", help=_("Show every hint at once."))] = False,
    lang: options.LanguageOption = None,
) -> None:
    with startup.sandbox() as sandbox:
        from grader.practice import commands

        commands.hint(sandbox, id, show_all)


def debug(
    id: ExerciseId,
    path: Annotated[
        Path | None, typer.Option("--from", metavar="PATH", help=_("Your code, if it is not in this workspace."))
    ] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE.py", help=_("Write a script that makes the call, for your editor."))
    ] = None,
    course_name: options.CourseOption = None,
    force: options.ForceOption = False,
    lang: options.LanguageOption = None,
) -> None:
    with startup.sandbox() as sandbox:
        from grader.practice.debug import debug

        raise typer.Exit(debug(sandbox, id, path, course_name, output, force))


def status(
    format: Annotated[Literal["text", "json"], typer.Option(case_sensitive=False, help=_("How to show it."))] = "text",
    lang: options.LanguageOption = None,
) -> None:
    with startup.sandbox() as sandbox:
        from grader.practice.status import status

        status(sandbox, format)


def solution(
    id: ExerciseId,
    give_up: Annotated[bool, typer.Option("--give-up", help=_("Show it although yours does not pass."))] = False,
    lang: options.LanguageOption = None,
) -> None:
    with startup.sandbox() as sandbox:
        from grader.practice import commands

        raise typer.Exit(commands.solution(sandbox, id, give_up))


def reset(id: ExerciseId, lang: options.LanguageOption = None) -> None:
    from grader.practice import commands

    commands.reset(id)


def update(
    handout: Annotated[
        Path, typer.Argument(metavar="HANDOUT", help=_("A corrected or a new handout: its zip or folder."))
    ],
    lang: options.LanguageOption = None,
) -> None:
    with startup.sandbox() as sandbox:
        from grader.practice.update import update

        update(sandbox, handout)


def pack(
    output: Annotated[Path | None, typer.Option(metavar="FILE", help=_("submission.zip if not given."))] = None,
    force: options.ForceOption = False,
    lang: options.LanguageOption = None,
) -> None:
    with startup.sandbox() as sandbox:
        from grader.practice import commands

        commands.pack(sandbox, output, force)
