"""`grade`, `grade run` and `grade demo`."""

# No postponed annotations here: Typer would compile each of them three times on every run.
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli import options
from grader.cli.options import Format, Isolation
from grader.cli.output import ReportWriter
from grader.cli.workspace_output import open_session, print_next
from grader.errors import InputError
from grader.language import _
from grader.practice import workspace
from grader.sandbox.processes import Sandbox
from grader.text import warn

if TYPE_CHECKING:
    from grader.submissions.submission import Files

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
    edition: options.EditionOption = None,
    memory: options.MemoryOption = None,
    fail_under: options.FailUnderOption = None,
    force: options.ForceOption = False,
    allow_unconfined: Annotated[
        bool, typer.Option("--allow-unconfined", help=_("Grade even with no sandbox."))
    ] = False,
) -> None:
    writer = ReportWriter(format, output, force, path, fail_under)
    # Only the workspace that we are in counts. In CI that is the student's, so it has no say beside --course.
    here = None if course_name and writer.is_for_ci else workspace.find()
    here = here if here and here.holds(path) and course_name in (None, here.course) else None
    with writer.reporting_faults(), Sandbox(isolation.value) as sandbox:  # it starts while the rest is imported
        from grader.catalog.loading import load_course
        from grader.catalog.selection import resolve_edition_and_exercises, with_limits
        from grader.pipeline import Grader
        from grader.records import Finding

        course_name = here.course if here else course_name or "basics"
        course = with_limits(load_course(course_name), timeout, memory)
        files = _read(path, None if here else [chapter.file for chapter in course.chapters], writer)
        course, exercises, year = resolve_edition_and_exercises(course, only, edition, files)
        grader = Grader(course, sandbox, seed)
        if not allow_unconfined:
            writer.require_secrecy(sandbox, course_name)
        with writer.preparing():
            report = grader.grade(files, exercises, path.resolve().name, writer.send_draft)
    report.edition = year
    if year and not edition:
        message = _("Graded as the {year} edition, which these files look like. --edition says otherwise.")
        report.notes.append(Finding("edition", message.format(year=year)))
    if files.is_single and only is None and format in (Format.text, Format.html) and fail_under is None:
        report = report.without_missing()
    writer.send(report)
    if here:
        from grader.practice.session import WorkspaceSession

        found = [result for result in report.exercises if result.status != "missing"]
        WorkspaceSession(here, grader, warn).remember(replace(report, exercises=found))
    raise typer.Exit(writer.exit_code(report))


def _read(path: Path, neighbours: list[str] | None, writer: ReportWriter) -> "Files":
    from grader.submissions.reading import read
    from grader.submissions.submission import Files

    try:
        return read(path, neighbours)
    except InputError as error:
        if not writer.is_for_ci or not path.exists():
            raise
        return Files([], refused={path.name: str(error)})  # with no report, the platform would blame itself


def demo(
    format: options.FormatOption = Format.text,
    output: options.OutputOption = None,
    seed: options.SeedOption = None,
    timeout: options.TimeoutOption = None,
    lang: options.LanguageOption = None,
    isolation: options.IsolationOption = Isolation.sandbox,
    force: options.ForceOption = False,
) -> None:
    try:
        run(_DEMO, "core", "basics", format, output, seed, timeout, lang, isolation, force=force, allow_unconfined=True)
    except typer.Exit as finished:
        if finished.exit_code != 1:  # the mistakes are the point
            raise


def grade_workspace(
    only: str | None, writer: ReportWriter, seed: str | None, timeout: float | None, isolation: Isolation
) -> None:
    is_plain = (writer.format, writer.output) == (Format.text, None)
    if workspace.find() is None:
        _say_how_to_start()
        raise typer.Exit(0 if is_plain and only is None and writer.fail_under is None else 2)
    with writer.reporting_faults(), open_session(isolation.value, seed, timeout) as session:
        from grader.catalog.selection import select

        writer.require_secrecy(session.grader.sandbox, session.workspace.course)
        exercises, files = select(session.course, only), session.files()
        report = session.grader.grade(files, exercises, session.workspace.root.name)
    if not is_plain:
        writer.send(report)
        session.remember(report)
        raise typer.Exit(writer.exit_code(report))

    from grader.reports import terminal

    console = terminal.new_console()
    if only or any(result.status != "todo" or result.summary for result in report.exercises):
        known = {id: latest.fingerprint for id, latest in session.latest_results.items()}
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
    session.remember(report)
    print_next(session, files, console, exercises)
    raise typer.Exit(writer.exit_code(report))


def _say_how_to_start() -> None:
    typer.echo(_("This folder is not in a workspace. To start:") + "\n")
    for command, meaning in (
        ("grade init DIR", _("make a workspace of exercises, and go there")),
        ("grade run PATH", _("grade a file, a notebook, a folder or a zip")),
        ("grade demo", _("see what the feedback looks like")),
        ("grade --help", _("list every command")),
    ):
        typer.echo(f"    {command:17}{meaning}")
