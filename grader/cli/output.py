"""Sends a report where it was asked for, in the format that was asked for."""

from __future__ import annotations

import contextlib
import os
import sys
import threading
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from grader.cli.options import Format
from grader.errors import GraderFault, InputError
from grader.language import _
from grader.storage import outputs
from grader.text import warn

if TYPE_CHECKING:
    from grader.records import Report
    from grader.sandbox.processes import Sandbox

# These read the mark from a file, and take any exit code but 0 for a failure of their own.
_PLATFORMS = (Format.gradescope, Format.classroom50, Format.prairielearn)
_MODULES = {Format.text: "terminal", Format.json: "as_json", Format.html: "page"}


class ReportWriter:
    def __init__(
        self, format: Format, output: Path | None, force: bool, graded: Path, fail_under: float | None
    ) -> None:
        self.format, self.fail_under = format, fail_under
        if_edited = outputs.if_edited(force)
        if format in _PLATFORMS and output and output.name in ("result.json", "results.json"):
            if_edited = "set aside"  # The platform reads this name, so a result that a student left must not stand.
        self.output = outputs.File(output, "run", if_edited) if output else None
        self.is_for_ci = format not in _MODULES
        self._folder = graded if graded.is_dir() else graded.parent

    @contextlib.contextmanager
    def preparing(self) -> Iterator[None]:
        """Imports Rich in the moments when grading only waits for its worker."""
        importer = threading.Thread(
            target=import_module, args=("rich.table" if self.format is Format.text else "json",)
        )
        importer.start()
        yield
        importer.join()

    @contextlib.contextmanager
    def reporting_faults(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            if self.format in _PLATFORMS:
                self._send_fault(str(error))
            raise
        except Exception as error:
            if self.is_for_ci:
                self._send_fault(str(error) if isinstance(error, GraderFault) else type(error).__name__)
            raise

    def require_secrecy(self, sandbox: Sandbox, course_name: str) -> None:
        """A platform's marks count, so student code must be unable to get at the answers and the results."""
        if self.format not in _PLATFORMS or sandbox.settled_level() == "sandbox":
            return
        from grader.catalog.dependencies import files_used
        from grader.catalog.selection import BUILT_IN
        from grader.sandbox.probe import exposed, outermost_folders

        course = list(files_used(course_name).values())
        if course_name not in BUILT_IN:  # Its folder also holds the solutions, which grading never reads.
            course.append(Path(course_name) if Path(course_name).is_dir() else Path(course_name).parent)
        # The results come second because their folder may be a whole home, which takes long to go through.
        if found := exposed(sandbox, course) or exposed(sandbox, [self.output.path.parent] if self.output else []):
            raise GraderFault(_why_no_mark(outermost_folders(found)))

    def send_draft(self, report: Report) -> None:
        """The marks alone, in case the platform runs out of time during the explanations."""
        if self.output and self.format in _PLATFORMS and report.exit_code != 3:
            write(self._render(report), self.output)

    def send(self, report: Report) -> None:
        if self.format in _PLATFORMS and report.exit_code == 3:
            reason = next(result.summary for result in report.exercises if result.status == "grader_error")
            self._send_fault(reason)
            raise GraderFault(reason)
        if self.format is Format.text and self.output is None:
            from grader.reports.terminal import new_console, print_report

            print_report(report, new_console())
            return
        write(self._render(report), self.output)
        if self.format is Format.github and (summary := os.environ.get("GITHUB_STEP_SUMMARY")):
            from grader.reports.ci.github import step_summary

            with contextlib.suppress(OSError), open(summary, "a", encoding="utf-8") as file:
                file.write(step_summary(report))
        if self.format is Format.classroom50 and self.output:  # Students are shown this file alone.
            from grader.reports.ci.github import release_body

            write(release_body(report), outputs.File(self.output.path.with_name("release-body.md"), "run", "set aside"))
        if self.output:
            message = _("{score}/{max_score} points. The report is in {path}.")
            warn(message.format(score=report.score, max_score=report.max_score, path=self.output.path))

    def exit_code(self, report: Report) -> int:
        if report.exit_code != 1:
            return report.exit_code
        is_enough = self.fail_under is not None and 100 * report.score >= self.fail_under * report.max_score - 1e-9
        return 0 if is_enough or self.format in _PLATFORMS else 1

    def _render(self, report: Report) -> str:
        if not self.is_for_ci:
            return str(import_module(f"grader.reports.{_MODULES[self.format]}").render(report))
        from grader.reports.ci import github, junit, platforms

        if self.format is Format.github:
            return github.render(report, self._folder)
        return junit.render(report) if self.format is Format.junit else platforms.RENDER[self.format.value](report)

    def _send_fault(self, reason: str) -> None:
        from grader.reports.ci import github, junit, platforms

        faults = {Format.github: github.fault, Format.junit: junit.fault, Format.prairielearn: platforms.not_gradable}
        if self.format in faults:
            write(faults[self.format](reason), self.output)
        elif self.output:  # Gradescope and Classroom 50 take the lack of a result for their own error
            self.output.remove()


def _why_no_mark(folders: list[Path]) -> str:
    message = _(
        "No mark is given: there is no sandbox here, and students' code could get at the answers or results in:\n\n"
        "{folders}\n\nGrade on Linux 5.13 or later, or as root after `chmod go-rwx` on those folders. "
        "For marks that do not count, use `grade run` with --allow-unconfined."
    )
    return message.format(folders="\n".join(f"    {folder}" for folder in folders))


def write(document: str, output: outputs.File | None) -> None:
    """As UTF-8 whatever the terminal's encoding, since that is what JSON and our pages are."""
    if output is None:
        sys.stdout.buffer.write(document.encode())
        sys.stdout.buffer.flush()
    else:
        warn_of_copies(output.write(document.encode()))


def warn_of_copies(changes: outputs.Changes) -> None:
    for name, copy in changes.set_aside.items():
        warn(_("{name} was not as this command left it, and is kept as {copy}.").format(name=name, copy=copy))
