"""Sends a report where it was asked for, in the format that was asked for."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from grader.errors import GraderFault, InputError
from grader.language import _
from grader.records import Report
from grader.reports.formats import FORMATS
from grader.storage import outputs
from grader.text import warn


class ReportWriter:
    def __init__(self, format_name: str, output: Path | None, force: bool, fail_under: float | None = None) -> None:
        self.format, self.fail_under = FORMATS[format_name], fail_under
        self.is_to_terminal = format_name == "text" and output is None
        self.hidden_until_due: list[str] = []
        if_edited = outputs.if_edited(force)
        if self.format.is_platform and output and output.name in ("result.json", "results.json"):
            if_edited = "set aside"  # The platform reads this name, so a result that a student left must not stand.
        self.output = outputs.File(output, "run", if_edited) if output else None

    @contextlib.contextmanager
    def reporting_faults(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            if self.format.is_platform:
                self._send_fault(str(error))
            raise
        except Exception as error:
            self._send_fault(str(error) if isinstance(error, GraderFault) else type(error).__name__)
            raise

    def load_format(self) -> None:
        """Imports what `send` would have to, which takes long for a terminal or a page."""
        _function(self.format.render)

    def send_draft(self, report: Report) -> None:
        """Sends the marks alone, in case the platform runs out of time during the explanations."""
        if self.output and self.format.is_platform and report.exit_code != 3:
            self._write(report)

    def send(self, report: Report) -> None:
        if self.format.is_platform and report.exit_code == 3:
            reason = next(result.summary for result in report.exercises if result.status == "grader_error")
            self._send_fault(reason)
            raise GraderFault(reason)
        if self.is_to_terminal:
            _function("terminal:print_report")(report)
            return
        self._write(report)
        if self.format.write_extras:
            _function(self.format.write_extras)(report, self.output.path if self.output else None)
        if self.output:
            message = _("{score}/{max_score} points. The report is in {path}.")
            warn(message.format(score=report.score, max_score=report.max_score, path=self.output.path))

    def exit_code(self, report: Report) -> int:
        if report.exit_code != 1:
            return report.exit_code
        maximum = report.automatic_max_score
        is_enough = self.fail_under is not None and 100 * report.score >= self.fail_under * maximum - 1e-9
        return 0 if is_enough or self.format.is_platform else 1

    def _write(self, report: Report) -> None:
        write(_function(self.format.render)(replace(report, hidden_until_due=self.hidden_until_due)), self.output)

    def _send_fault(self, reason: str) -> None:
        if self.format.render_fault:
            write(_function(self.format.render_fault)(reason), self.output)
        elif self.format.is_platform and self.output:  # It takes the lack of a result for an error of its own.
            self.output.remove()


def _function(place: str) -> Any:
    module, name = place.split(":")
    return getattr(import_module(f"grader.reports.{module}"), name)


def write(document: str | bytes, output: outputs.File | None) -> None:
    """Writes to the file, or else to stdout. Text is UTF-8 whatever the terminal's encoding, as JSON and pages are."""
    data = document.encode() if isinstance(document, str) else document
    if output is None:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        return
    for name, copy in output.write(data).items():
        warn(_("{name} was not as this command left it, and is kept as {copy}.").format(name=name, copy=copy))
