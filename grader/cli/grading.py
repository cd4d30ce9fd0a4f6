"""`grade`, `grade run` and `grade demo`."""

# Annotations are not postponed here, since Typer would compile each of them three times on every run.
from pathlib import Path
from typing import Annotated

import typer

from grader import __version__
from grader.cli import options, startup
from grader.errors import InputError
from grader.language import _
from grader.practice import workspace
from grader.reports.writer import ReportWriter

_DEMO = Path(__file__).parent.parent / "demo" / "attempt.py"


def run(
    path: Annotated[Path, typer.Argument(metavar="PATH", help=_("A .py file, a notebook, a folder or a .zip."))],
    only: options.OnlyOption = None,
    course_name: options.CourseOption = None,
    format: options.FormatOption = "text",
    output: options.OutputOption = None,
    seed: options.SeedOption = None,
    timeout: options.TimeoutOption = None,
    lang: options.LanguageOption = None,
    isolation: options.IsolationOption = "sandbox",
    edition: options.EditionOption = None,
    memory: options.MemoryOption = None,
    fail_under: options.FailUnderOption = None,
    force: options.ForceOption = False,
    allow_unconfined: options.AllowUnconfinedOption = False,
    hide_until_due: options.HideUntilDueOption = None,
) -> None:
    options.check_can_hide(hide_until_due, format)
    writer = ReportWriter(format, output, force, fail_under)
    with startup.sandbox(isolation) as sandbox:
        from grader.run import grade_path

        exit_code = grade_path(
            path, writer, sandbox, only, course_name, seed, timeout, edition, memory, allow_unconfined, hide_until_due
        )
    raise typer.Exit(exit_code)


def demo(
    format: options.FormatOption = "text",
    output: options.OutputOption = None,
    seed: options.SeedOption = None,
    timeout: options.TimeoutOption = None,
    lang: options.LanguageOption = None,
    isolation: options.IsolationOption = "sandbox",
    force: options.ForceOption = False,
) -> None:
    try:
        run(_DEMO, "core", "basics", format, output, seed, timeout, lang, isolation, force=force, allow_unconfined=True)
    except typer.Exit as finished:
        if finished.exit_code != 1:  # The mistakes are the point.
            raise


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"gradlings {__version__}")
        raise typer.Exit


def alone(
    context: typer.Context,
    only: options.OnlyOption = None,
    format: options.FormatOption = "text",
    output: options.OutputOption = None,
    seed: options.SeedOption = None,
    timeout: options.TimeoutOption = None,
    lang: options.LanguageOption = None,
    isolation: options.IsolationOption = "sandbox",
    fail_under: options.FailUnderOption = None,
    force: options.ForceOption = False,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help=_("Show the version."))
    ] = False,
) -> None:
    if command := context.invoked_subcommand:
        if format != "text" or {only, output, seed, timeout, fail_under} != {None}:
            raise InputError(_("Options go after the command: grade {command} --...").format(command=command))
        return
    writer = ReportWriter(format, output, force, fail_under)
    if workspace.find() is None:
        _say_how_to_start()
        raise typer.Exit(0 if writer.is_to_terminal and only is None and fail_under is None else 2)
    with startup.sandbox(isolation) as sandbox:
        from grader.run import grade_workspace

        raise typer.Exit(grade_workspace(writer, sandbox, only, seed, timeout))


def _say_how_to_start() -> None:
    typer.echo(_("This folder is not in a workspace. To start:") + "\n")
    for command, meaning in (
        ("grade init DIR", _("make a workspace of exercises, and go there")),
        ("grade run PATH", _("grade a file, a notebook, a folder or a zip")),
        ("grade demo", _("see what the feedback looks like")),
        ("grade --help", _("list every command")),
    ):
        typer.echo(f"    {command:17}{meaning}")
