"""Does the work of `grade lab` and `grade data`."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from grader.catalog.loading import load_course
from grader.errors import InputError
from grader.labs import datasets, download, presenting
from grader.labs.functions import Functions, LabStopped, Needs, ReferenceFunctions, StudentFunctions
from grader.labs.records import LabReport
from grader.labs.registry import labs, run_lab
from grader.language import _, listed
from grader.pipeline import Grader
from grader.practice import workspace
from grader.reports.console import grid, new_console, text
from grader.reports.writer import write
from grader.sandbox.processes import Level, Sandbox
from grader.storage import outputs
from grader.submissions.reading import read
from grader.text import did_you_mean, say, shell_word, warn

_BUDGET_SECONDS = 120


class CodeChoice(NamedTuple):
    """Says whose code a lab runs, and how."""

    path: Path | None
    is_reference: bool
    isolation: Level
    timeout: float | None


def lab(
    name: str,
    code: CodeChoice,
    folder: Path | None,
    budget: float | None,
    seed: int,
    format: str,
    output: Path | None,
    force: bool,
) -> int:
    """Run a lab, and return the exit code."""
    _check_request(name, folder, code)
    file = outputs.File(output, "lab", outputs.if_edited(force)) if output else None
    if file is None and format == "text":
        file = outputs.File(Path(f"lab-{name}.html"), "lab", "set aside")
    if any(seconds is not None and not seconds > 0 for seconds in (budget, code.timeout)):
        raise InputError(_("--budget and --timeout need a number of seconds above 0."))

    data = datasets.cifar10(folder) if folder and labs()[name].uses_images else datasets.digits()
    budget = budget or (math.inf if code.is_reference else _BUDGET_SECONDS)
    try:
        with _functions(labs()[name].needs, code) as functions:
            report = run_lab(name, functions, data, budget, seed)
    except LabStopped as stopped:
        warn(str(stopped))
        if format == "json":
            write(presenting.stopped_as_json(name, stopped), file)
        return 1
    if format == "json":
        write(presenting.as_json(report), file)
    else:
        _show(report, format, file)
    return 0


def fetch_data(output: Path, url: str | None, md5: str | None) -> None:
    if md5 is None and download.is_complete(output):
        message = _("CIFAR-10 is in {path} already.").format(path=output)
    else:
        names = download.fetch(output, download.URL if url is None else url, download.MD5 if md5 is None else md5)
        message = _("The checksum is right. Unpacked into {path}: {names}.").format(path=output, names=listed(names))
    advice = _("To use it: grade lab knn --data {path}").format(path=shell_word(output))
    say(f"{message}\n{advice}")


def list_labs() -> None:
    rows = [
        (text(f"grade lab {name}", "bold"), text(f"{lab.title}\n") + text(listed(lab.needs.exercises), "dim"))
        for name, lab in labs().items()
    ]
    console = new_console()
    console.print(text(_("Each lab runs the exercises that are listed under it, once they pass.") + "\n"), grid(*rows))


def _check_request(name: str, folder: Path | None, code: CodeChoice) -> None:
    """This comes before the work, which may take minutes."""
    if name not in labs():
        message = _("There is no lab {name}. The labs are: {names}.").format(name=name, names=listed(labs()))
        raise InputError(message + did_you_mean(name, labs()))
    if code.is_reference and code.path:
        raise InputError(_("--reference runs our code and --from runs yours. Give only one of them."))
    if folder and not labs()[name].uses_images:
        warn(_("This lab draws its own points, so --data is not used."))


@contextlib.contextmanager
def _functions(needs: Needs, code: CodeChoice) -> Iterator[Functions]:
    course = load_course(needs.course)
    if code.is_reference:
        yield ReferenceFunctions(course, needs)
        return
    here = workspace.find()
    if source := code.path:
        files = read(source, None if here and here.holds(source) else [chapter.file for chapter in course.chapters])
    elif here and here.course == course.name:
        files = read(here.root)
    else:
        message = _(
            "This lab runs your code from the {course} course, and this folder is not in a workspace for it. Go to "
            "one, name your code with --from PATH, or run ours with --reference."
        )
        raise InputError(message.format(course=course.name))
    with Sandbox(code.isolation, is_portable=False) as sandbox:
        grader = Grader(course, sandbox)
        with grader.slot() as slot:
            yield StudentFunctions(grader, slot, files, needs, code.timeout)


def _show(report: LabReport, format: str, output: outputs.File | None) -> None:
    try:
        write(presenting.as_page(report), output)
    finally:  # A page that cannot be written should not cost the results.
        if format == "text":
            presenting.print_summary(report)
    if output:
        warn("\n" + _("The figures are in {path}. Open it in a browser.").format(path=output.path))
