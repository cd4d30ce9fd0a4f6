"""Prints a page to PDF with the Chromium that is on PATH."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

from grader.errors import GraderFault, InputError
from grader.language import _, listed
from grader.problems.formats import documents
from grader.problems.model import Paper, ProblemSet
from grader.reports import meter

_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "msedge")
_MAX_SECONDS = 1800
_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-pdf-tagging",  # A tag for every symbol of every formula takes far longer than the printing.
    "--no-pdf-header-footer",
)


def find_browser() -> str:
    for name in _BROWSERS:
        if path := shutil.which(name):
            return path
    message = _("PDF needs Chromium or Chrome, and none of {names} is on PATH. Or use --format html, and print that.")
    raise InputError(message.format(names=listed(_BROWSERS)))


def render(exam: ProblemSet, papers: Iterable[Paper], with_solutions: bool) -> bytes:
    return print_page(documents.html(exam, papers, with_solutions))


def answers(exam: ProblemSet) -> bytes:
    return print_page(documents.html_answers(exam))


def print_page(page: bytes) -> bytes:
    command = [find_browser(), *_FLAGS]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--no-sandbox")  # Chromium refuses to start as root without it.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        source, target = Path(folder, "page.html"), Path(folder, "page.pdf")
        source.write_bytes(page + b"<style>@page { size: A4 }</style>")  # The LaTeX is A4 too.
        command += [f"--user-data-dir={Path(folder, 'profile')}", f"--print-to-pdf={target}", source.as_uri()]
        try:
            with meter.showing("PDF", None):
                run = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=_MAX_SECONDS)
            if target.exists():
                return target.read_bytes()
            reason = run.stderr.strip().rpartition("\n")[2]
        except (OSError, subprocess.TimeoutExpired) as error:
            reason = str(error)
    message = _("{browser} made no PDF ({reason}). Use --format html, and print that.")
    raise GraderFault(message.format(browser=command[0], reason=reason))
