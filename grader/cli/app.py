"""The list of commands."""

from __future__ import annotations

from typing import Annotated

import typer

from grader import __version__
from grader.cli import auditing, grading
from grader.language import _

app = typer.Typer(
    help=_("Grades machine-learning exercises, and says why wrong code is wrong."),
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

app.command(help=_("Grade a file, a notebook, a folder or a zip."))(grading.run)
app.command(help=_("Grade a sample attempt that has real mistakes."))(grading.demo)
app.command(help=_("Prove that a course grades rightly."))(auditing.audit)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"gradlings {__version__}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def _start(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help=_("Show the version."))
    ] = False,
) -> None:
    if context.invoked_subcommand is None:
        typer.echo(_("Try `grade demo`, or `grade run PATH`."))
