"""Shows what `grader.check` and `grader.hint` have to say: as HTML in a notebook's cell, and elsewhere as text."""

from __future__ import annotations

import io
import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from rich.console import Console

from grader.authoring import Exercise
from grader.records import Report
from grader.reports import progress, terminal
from grader.reports.console import new_console, text


class ReportOutput:
    """A cell shows the marks at once, and the report in their place when the causes are known."""

    def __init__(self) -> None:
        self._handle: Any = None

    def show_marks(self, report: Report) -> None:
        if report.exit_code and any(result.status != "todo" for result in report.exercises):
            self._handle = _show(lambda console: terminal.print_summary(report, console), None, marks=report)

    def show(self, report: Report) -> None:
        # The cells that try things out are as they should be, in a notebook that is being worked on.
        report = replace(report, notes=[note for note in report.notes if note.id != "top_level_skipped"])
        _show(lambda console: terminal.print_report(report, console), self._handle, report=report)


def show_hints(exercise: Exercise, count: int) -> None:
    _show(lambda console: progress.print_hints(exercise, count, None, console), None, exercise=exercise, count=count)


def show_error(message: str) -> None:
    _show(lambda console: console.print(text(message, "red")), None, error=message)


def _show(as_text: Callable[[Console], None], handle: Any, **values: object) -> Any:
    """`values` fill in cell.html. Returns the handle by which a cell's output can be replaced."""
    ipython = sys.modules.get("IPython")
    if ipython is None or not hasattr(ipython.get_ipython(), "kernel"):
        if "marks" not in values:
            as_text(new_console())
        return None
    from grader.reports.page import TEMPLATES  # A script does without Jinja.

    plain = io.StringIO()
    as_text(new_console(plain))
    bundle = {"text/html": TEMPLATES.get_template("cell.html").render(values), "text/plain": plain.getvalue()}
    if handle:
        handle.update(bundle, raw=True)
        return handle
    return sys.modules["IPython.display"].display(bundle, raw=True, display_id=True)
