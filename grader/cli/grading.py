"""`grade run` and `grade demo`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli import options
from grader.cli.options import Format, Isolation
from grader.errors import InputError
from grader.language import _
from grader.sandbox.processes import Sandbox

if TYPE_CHECKING:
    from grader.records import Report

_DEMO = Path(__file__).parent.parent / "demo" / "attempt.py"


def run(
    path: Annotated[Path, typer.Argument(metavar="PATH", help=_("A .py file, a notebook, a folder or a .zip."))],
    only: options.OnlyOption = None,
    course_name: options.CourseOption = "basics",
    format: options.FormatOption = Format.text,
    output: options.OutputOption = None,
    seed: options.SeedOption = None,
    timeout: options.TimeoutOption = None,
    lang: options.LanguageOption = None,
    isolation: options.IsolationOption = Isolation.sandbox,
) -> None:
    _check_output(output)
    with Sandbox(isolation.value) as sandbox:  # first, so that it starts up while the rest is imported
        from grader.pipeline import Grader
        from grader.selection import load_course, select
        from grader.submissions.reading import read

        course = load_course(course_name)
        exercises = select(course, only)
        files = read(path, [chapter.file for chapter in course.chapters])
        report = Grader(course, sandbox, seed, timeout).grade(files, exercises, path.resolve().name)
    if files.is_single and only is None and format is not Format.json:
        report = report.without_missing()
    deliver(report, format, output)
    raise typer.Exit(report.exit_code)


def demo(
    format: options.FormatOption = Format.text,
    output: options.OutputOption = None,
    seed: options.SeedOption = None,
    timeout: options.TimeoutOption = None,
    lang: options.LanguageOption = None,
    isolation: options.IsolationOption = Isolation.sandbox,
) -> None:
    try:
        run(_DEMO, "core", "basics", format, output, seed, timeout, lang, isolation)
    except typer.Exit as finished:
        if finished.exit_code != 1:  # the mistakes are the point
            raise


def _check_output(output: Path | None) -> None:
    if output and output.suffix.lower() in (".py", ".ipynb", ".zip"):
        raise InputError(_("{path} looks like someone's work. Choose another file for --output.").format(path=output))


def deliver(report: Report, format: Format, output: Path | None) -> None:
    if format is Format.json:
        from grader.reports.as_json import render
    elif format is Format.html:
        from grader.reports.page import render
    else:
        from grader.reports.terminal import new_console, print_report, render

        if output is None:
            print_report(report, new_console())
            return
    document = render(report).encode()
    if output is None:
        sys.stdout.buffer.write(document)  # UTF-8 whatever the terminal's encoding, as the page declares
        return
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_bytes(document)
    except OSError as error:
        raise InputError(_("Cannot write {path}: {reason}.").format(path=output, reason=error.strerror)) from error
    typer.echo(
        _("{score}/{max_score} points. The report is in {path}.").format(
            score=report.score, max_score=report.max_score, path=output
        ),
        err=True,
    )
