"""Sends a report where it was asked for, in the format that was asked for."""

from __future__ import annotations

import contextlib
import sys
import threading
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from grader.cli.desk import warn
from grader.cli.options import Format
from grader.errors import InputError
from grader.language import _

if TYPE_CHECKING:
    from grader.records import Report


def check_output(output: Path | None) -> None:
    if output and output.suffix.lower() in (".py", ".ipynb", ".zip"):
        raise InputError(_("{path} looks like someone's work. Choose another file for --output.").format(path=output))


@contextlib.contextmanager
def preparing(format: Format) -> Iterator[None]:
    """Imports Rich in the moments when grading only waits for its worker."""
    importer = threading.Thread(target=import_module, args=("rich.table" if format is Format.text else "json",))
    importer.start()
    yield
    importer.join()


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
    write(render(report), output)
    if output:
        message = _("{score}/{max_score} points. The report is in {path}.")
        warn(message.format(score=report.score, max_score=report.max_score, path=output))


def write(document: str, output: Path | None) -> None:
    """As UTF-8 whatever the terminal's encoding, since that is what JSON and our pages are."""
    if output is None:
        sys.stdout.buffer.write(document.encode())
        sys.stdout.buffer.flush()
        return
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_bytes(document.encode())
    except OSError as error:
        raise InputError(_("Cannot write {path}: {reason}.").format(path=output, reason=error.strerror)) from error
