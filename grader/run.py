"""Does the work of `grade run` and of `grade` alone: reads one person's files, grades them, and sends the report.

This is the command that must answer in a blink, so what only some runs need is imported where it is used.
"""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from grader.authoring import Course, Exercise
from grader.catalog.loading import load_any_course
from grader.catalog.selection import BUILT_IN, in_edition, select, to_hide, with_limits
from grader.catalog.student_work import inferred_edition, read_work
from grader.errors import GraderFault, InputError
from grader.language import _
from grader.pipeline import CourseGrader, Grader, grader_for
from grader.practice import workspace
from grader.records import Notice
from grader.reports.writer import ReportWriter
from grader.sandbox.processes import Sandbox
from grader.source_notebooks.file_names import is_source_file
from grader.submissions.submission import Files
from grader.text import warn


def grade_path(
    path: Path,
    writer: ReportWriter,
    sandbox: Sandbox,
    only: str | None,
    course_name: str | None,
    seed: str | None,
    timeout: float | None,
    edition: str | None,
    memory: int | None,
    allow_unconfined: bool,
    hide_until_due: str | None = None,
) -> int:
    """Returns the exit code."""
    # Only the workspace that we are in counts. In CI that is the student's, so it has no say beside --course.
    here = None if course_name and writer.format.is_for_ci else workspace.find()
    here = here if here and here.holds(path) and course_name in (None, here.course) else None
    course_name = here.course if here else course_name or "basics"
    with writer.reporting_faults():
        course = with_limits(load_any_course(course_name), timeout, memory)
        files, folder = _read(course, path, is_in_workspace=here is not None, writer=writer)
        year = edition or inferred_edition(course, files)
        course, exercises = in_edition(course, only, year)
        writer.hidden_until_due = to_hide(course, exercises, hide_until_due)
        grader = grader_for(course, sandbox, seed)
        for warning in grader.warnings():
            warn(warning)
        if not allow_unconfined:
            _require_secrecy(writer, sandbox, course_name)
        _plan_errands(grader, course_name, files, exercises, writer)
        report = grader.grade(files, exercises, path.resolve().name, writer.send_draft)
    report.edition, report.folder = year, str(folder)
    if year and not edition:
        message = _("Graded as the {year} edition, which these files look like. --edition says otherwise.")
        report.notes.append(Notice("edition", message.format(year=year)))
    names = {source.name for source in files.graded}
    if course.pick_files and not files.is_single and any(source.name in names for source in files.importable):
        common = posixpath.commonpath([posixpath.dirname(source.path) for source in files.graded])
        report.notes.append(Notice("folder", _("Only the files in {folder} were graded.").format(folder=common or ".")))
    if files.is_single and only is None and not writer.format.counts_missing and writer.fail_under is None:
        report = report.without_missing()
    writer.send(report)
    if here and isinstance(grader, Grader):
        from grader.practice.session import WorkspaceSession

        found = [result for result in report.exercises if result.status != "missing"]
        WorkspaceSession(here, grader).remember(replace(report, exercises=found))
    return writer.exit_code(report)


def grade_workspace(
    writer: ReportWriter, sandbox: Sandbox, only: str | None, seed: str | None, timeout: float | None
) -> int:
    """Returns the exit code."""
    here = workspace.require()
    if is_source_file(here.course):  # Such a handout keeps no progress, so it is graded as any folder is.
        return grade_path(here.root, writer, sandbox, only, None, seed, timeout, None, None, allow_unconfined=False)
    from grader.practice.session import open_session

    with writer.reporting_faults():
        session = open_session(sandbox, seed, timeout)
        _require_secrecy(writer, sandbox, session.workspace.course)
        exercises, files = select(session.course, only), session.files()
        _plan_errands(session.grader, session.workspace.course, files, exercises, writer)
        report = session.grader.grade(files, exercises, session.workspace.root.name)
    report.folder = str(session.workspace.root)
    if writer.is_to_terminal:
        from grader.practice import guidance

        guidance.print_news(session, report, is_chosen=bool(only))
        session.remember(report)
        guidance.print_next(session, files, exercises)
    else:
        writer.send(report)
        session.remember(report)
    return writer.exit_code(report)


def _plan_errands(
    grader: CourseGrader, course_name: str, files: Files, exercises: Sequence[Exercise], writer: ReportWriter
) -> None:
    """An errand delays the worker's clock, so it has to be brief. An instructor's reference may take any time."""
    if isinstance(grader, Grader) and course_name in BUILT_IN:
        grader.draw_ahead(files, exercises)
    grader.sandbox.errands.append(writer.load_format)


def _read(course: Course, path: Path, is_in_workspace: bool, writer: ReportWriter) -> tuple[Files, Path]:
    try:
        return read_work(course, path, is_in_workspace)
    except InputError as error:
        if not writer.format.is_for_ci or not path.exists():
            raise
        # With no report, the platform would blame itself.
        return Files([], refused={path.name: str(error)}), path if path.is_dir() else path.parent


def _require_secrecy(writer: ReportWriter, sandbox: Sandbox, course_name: str) -> None:
    """A platform's marks count, so student code must be unable to get at the answers and the results."""
    if not writer.format.is_platform or sandbox.settled_level() == "sandbox":
        return
    from grader.catalog.dependencies import files_used, secret_paths
    from grader.sandbox.probe import exposed, outermost_folders

    # The results come second because their folder may be a whole home, which takes long to go through.
    results = [writer.output.path.parent] if writer.output else []
    if found := exposed(sandbox, secret_paths(course_name, files_used(course_name))) or exposed(sandbox, results):
        message = _(
            "No mark is given: there is no sandbox here, and students' code could get at the answers or results in:\n\n"
            "{folders}\n\nGrade on Linux 5.13 or later, or as root after `chmod go-rwx` on those folders. "
            "For marks that do not count, use `grade run` with --allow-unconfined."
        )
        raise GraderFault(message.format(folders="\n".join(f"    {folder}" for folder in outermost_folders(found))))
