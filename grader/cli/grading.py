"""`grade`, `grade run` and `grade demo`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from grader.cli import options
from grader.cli.delivery import check_output, deliver, preparing
from grader.cli.desk import open_desk, print_next, warn
from grader.cli.options import Format, Isolation
from grader.language import _
from grader.practice import workspace
from grader.sandbox.processes import Sandbox

_DEMO = Path(__file__).parent.parent / "demo" / "attempt.py"


def run(
    path: Annotated[Path, typer.Argument(metavar="PATH", help=_("A .py file, a notebook, a folder or a .zip."))],
    only: options.OnlyOption = None,
    course_name: options.CourseOption = None,
    format: options.FormatOption = Format.text,
    output: options.OutputOption = None,
    seed: options.SeedOption = None,
    timeout: options.TimeoutOption = None,
    lang: options.LanguageOption = None,
    isolation: options.IsolationOption = Isolation.sandbox,
    edition: Annotated[
        str | None, typer.Option(metavar="YEAR", help=_("Of cs231n. Inferred from the files if not given."))
    ] = None,
) -> None:
    check_output(output)
    # Only the workspace that we are in counts: one inside someone's submission is not to be trusted.
    here = workspace.find()
    here = here if here and here.holds(path) and course_name in (None, here.course) else None
    with Sandbox(isolation.value) as sandbox:  # first, so that it starts up while the rest is imported
        from grader.pipeline import Grader
        from grader.records import Finding
        from grader.selection import edition_of, load_course, select
        from grader.submissions.reading import read

        course = load_course(here.course if here else course_name or "basics")
        exercises = select(course, only)
        files = read(path, None if here else [chapter.file for chapter in course.chapters])
        as_set, year = edition_of(course, edition, files)
        if {exercise.id for exercise in exercises} <= {exercise.id for exercise in as_set.exercises} or only is None:
            course, exercises = as_set, select(as_set, only)
        grader = Grader(course, sandbox, seed, timeout)
        with preparing(format):
            report = grader.grade(files, exercises, path.resolve().name)
    report.edition = year
    if year and not edition:
        message = _("Graded as the {year} edition, which these files look like. --edition says otherwise.")
        report.notes.append(Finding("edition", message.format(year=year)))
    if files.is_single and only is None and format is not Format.json:
        report = report.without_missing()
    deliver(report, format, output)
    if here:
        from grader.practice.desk import Desk

        found = [result for result in report.exercises if result.status != "missing"]
        Desk(here, grader, warn).remember(replace(report, exercises=found))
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


def grade_workspace(
    only: str | None, format: Format, output: Path | None, seed: str | None, timeout: float | None, isolation: Isolation
) -> None:
    if workspace.find() is None:
        _say_how_to_start()
        raise typer.Exit(0 if (only, format, output) == (None, Format.text, None) else 2)
    check_output(output)
    with open_desk(isolation.value, seed, timeout) as desk:
        from grader.selection import select

        exercises, files = select(desk.course, only), desk.files()
        report = desk.grader.grade(files, exercises, desk.workspace.root.name)
    if format is not Format.text or output:
        deliver(report, format, output)
        desk.remember(report)
        raise typer.Exit(report.exit_code)

    from grader.reports import terminal

    console = terminal.new_console()
    if any(result.status != "todo" or result.summary for result in report.exercises):
        known = {id: standing.fingerprint for id, standing in desk.standings.items()}
        # A note on code that has not changed was read the last time.
        results = [
            replace(result, notes=[], output="")
            if result.status == "passed" and known.get(result.id) == result.fingerprint
            else result
            for result in report.exercises
        ]
        terminal.print_report(replace(report, exercises=results), console)
    else:
        console.print(terminal.text(_("Nothing is written yet. `grade watch` grades each time that you save.")))
    desk.remember(report)
    print_next(desk, files, console, exercises)
    raise typer.Exit(report.exit_code)


def _say_how_to_start() -> None:
    typer.echo(_("This folder is not in a workspace. To start:") + "\n")
    for command, meaning in (
        ("grade init DIR", _("make a workspace of exercises, and go there")),
        ("grade run PATH", _("grade a file, a notebook, a folder or a zip")),
        ("grade demo", _("see what the feedback looks like")),
        ("grade --help", _("list every command")),
    ):
        typer.echo(f"    {command:17}{meaning}")
