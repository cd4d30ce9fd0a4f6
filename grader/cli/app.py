"""The list of commands."""

from __future__ import annotations

from typing import Annotated

import typer

from grader import __version__
from grader.cli import auditing, grading, options, practising, watching
from grader.errors import InputError
from grader.language import _

app = typer.Typer(
    help=_("Grades machine-learning exercises, and says why wrong code is wrong. Alone, it grades your workspace."),
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

app.command(help=_("Grade a file, a notebook, a folder or a zip."))(grading.run)
app.command(help=_("Grade a sample attempt that has real mistakes."))(grading.demo)
app.command(help=_("Make a workspace of stubs. No file that is there is overwritten."))(practising.init)
app.command("list", help=_("Show the course."))(practising.list_course)
app.command(help=_("Grade what changed, each time that you save."))(watching.watch)
app.command(help=_("Show the next hint."))(practising.hint)
app.command(help=_("Show your progress, your recurring mistakes, and what to do next."))(practising.status)
app.command(help=_("Show our solution, once yours passes."))(practising.solution)
app.command(help=_("Restore a stub, or a chapter's file, and keep a copy of your work."))(practising.reset)
app.command(help=_("Make the zip to hand in."))(practising.pack)
app.command(help=_("Prove that a course grades rightly."))(auditing.audit)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"gradlings {__version__}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def _start(
    context: typer.Context,
    only: options.OnlyOption = None,
    format: options.FormatOption = options.Format.text,
    output: options.OutputOption = None,
    seed: options.SeedOption = None,
    timeout: options.TimeoutOption = None,
    lang: options.LanguageOption = None,
    isolation: options.IsolationOption = options.Isolation.sandbox,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help=_("Show the version."))
    ] = False,
) -> None:
    if context.invoked_subcommand is None:
        grading.grade_workspace(only, format, output, seed, timeout, isolation)
    elif (only, format, output, seed, timeout) != (None, options.Format.text, None, None, None):
        raise InputError(
            _("Options go after the command: grade {command} --...").format(command=context.invoked_subcommand)
        )
