"""`grade lab` and `grade data`."""

from __future__ import annotations

import contextlib
import math
import shlex
from collections.abc import Iterator, Sequence
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli import options
from grader.cli.options import Isolation
from grader.cli.output import write
from grader.errors import InputError
from grader.labs.catalogue import labs
from grader.language import _, listed
from grader.practice import workspace
from grader.sandbox.processes import Sandbox
from grader.storage import outputs
from grader.text import did_you_mean, printable, warn

if TYPE_CHECKING:
    from grader.labs.functions import Functions
    from grader.labs.records import LabReport

_BUDGET_SECONDS = 120


class Format(str, Enum):
    text = "text"
    json = "json"
    html = "html"


class DataName(str, Enum):
    cifar10 = "cifar10"


def _complete_lab(incomplete: str) -> list[str]:
    from grader.labs.catalogue import labs

    return [name for name in labs() if name.startswith(incomplete)]


def lab(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="NAME",
            autocompletion=_complete_lab,
            help=_("pixels, knn, linear or limits. Without it, they are listed."),
        ),
    ] = None,
    folder: Annotated[
        Path | None,
        typer.Option("--data", metavar="DIR", help=_("CIFAR-10's binary edition. Handwritten digits if not given.")),
    ] = None,
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="PATH", help=_("A file, folder or zip with your code, if not this workspace.")),
    ] = None,
    reference: Annotated[bool, typer.Option("--reference", help=_("Run our code in place of yours."))] = False,
    format: Annotated[
        Format, typer.Option(case_sensitive=False, help=_("text is a summary here, and the page in a file."))
    ] = Format.text,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help=_("Where the page or the JSON goes. For text, lab-NAME.html."))
    ] = None,
    budget: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help=_("Subsample to take about this long. 120, or no limit for --reference.")),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help=_("For batches, folds and random points."))] = 0,
    timeout: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help=_("For one call of your code. 30 if not given.")),
    ] = None,
    lang: options.LanguageOption = None,
    isolation: options.IsolationOption = Isolation.sandbox,
    force: options.ForceOption = False,
) -> None:
    if name is None:
        _list_labs()
        return
    _check_request(name, folder, source, reference)
    file = outputs.File(output, "lab", outputs.if_edited(force)) if output else None
    if file is None and format is Format.text:
        file = outputs.File(Path(f"lab-{name}.html"), "lab", "set aside")
    if any(seconds is not None and not seconds > 0 for seconds in (budget, timeout)):
        raise InputError(_("--budget and --timeout need a number of seconds above 0."))

    from grader.labs import datasets
    from grader.labs.formats import as_json
    from grader.labs.functions import Stopped
    from grader.labs.running import run_lab

    data = datasets.cifar10(folder) if folder and labs()[name].uses_images else datasets.digits()
    try:
        with _functions(labs()[name].needs, reference, source, isolation, timeout) as functions:
            report = run_lab(name, functions, data, budget or (math.inf if reference else _BUDGET_SECONDS), seed)
    except Stopped as stopped:
        warn(str(stopped))
        if format is Format.json:
            write(as_json.render_stopped(name, stopped), file)
        raise typer.Exit(1) from None
    if format is Format.json:
        write(as_json.render(report), file)
    else:
        _show(report, format, file)


def data(
    name: Annotated[DataName, typer.Argument(metavar="NAME", help=_("cifar10 is the only one."))],
    output: Annotated[Path, typer.Option(metavar="DIR", help=_("The folder for its files."))] = Path("cifar-10"),
    url: Annotated[str | None, typer.Option("--url", metavar="URL", help=_("A mirror of the archive."))] = None,
    md5: Annotated[str | None, typer.Option("--md5", metavar="HEX", help=_("The checksum of another archive."))] = None,
    lang: options.LanguageOption = None,
) -> None:
    from grader.labs import download

    if md5 is None and download.is_complete(output):
        message = _("CIFAR-10 is in {path} already.").format(path=output)
    else:
        names = download.fetch(output, download.URL if url is None else url, download.MD5 if md5 is None else md5)
        message = _("The checksum is right. Unpacked into {path}: {names}.").format(path=output, names=listed(names))
    advice = _("To use it: grade lab knn --data {path}").format(path=shlex.quote(str(output)))
    typer.echo(printable(f"{message}\n{advice}"))


def _list_labs() -> None:
    from grader.reports.terminal import grid, new_console, text

    rows = [
        (text(f"grade lab {name}", "bold"), text(f"{lab.title}\n") + text(listed(lab.needs), "dim"))
        for name, lab in labs().items()
    ]
    console = new_console()
    console.print(text(_("Each lab runs the exercises that are listed under it, once they pass.") + "\n"), grid(*rows))


def _check_request(name: str, folder: Path | None, source: Path | None, reference: bool) -> None:
    """Before the work, which may take minutes."""
    if name not in labs():
        message = _("There is no lab {name}. The labs are: {names}.").format(name=name, names=listed(labs()))
        raise InputError(message + did_you_mean(name, labs()))
    if reference and source:
        raise InputError(_("--reference runs our code and --from runs yours. Give only one of them."))
    if folder and not labs()[name].uses_images:
        warn(_("This lab draws its own points, so --data is not used."))


@contextlib.contextmanager
def _functions(
    needs: Sequence[str], reference: bool, source: Path | None, isolation: Isolation, timeout: float | None
) -> Iterator[Functions]:
    from grader.catalog.loading import load_course
    from grader.labs.functions import Reference, Student
    from grader.pipeline import Grader
    from grader.submissions.reading import read

    course = load_course("basics")
    if reference:
        yield Reference(course, needs)
        return
    here = workspace.find()
    if source:
        files = read(source, None if here and here.holds(source) else [chapter.file for chapter in course.chapters])
    elif here and here.course == course.name:
        files = read(here.root)
    else:
        message = _(
            "Labs run your code from the basics course, and this folder is not in a workspace for it. Go to one, "
            "name your code with --from PATH, or run ours with --reference."
        )
        raise InputError(message)
    with Sandbox(isolation.value) as sandbox:
        grader = Grader(course, sandbox)
        with grader.slot() as slot:
            yield Student(grader, slot, files, needs, timeout)


def _show(report: LabReport, format: Format, output: outputs.File | None) -> None:
    from grader.labs.formats import page, terminal
    from grader.reports.terminal import new_console

    try:
        write(page.render(report), output)
    finally:  # a page that cannot be written should not cost the results
        if format is Format.text:
            terminal.print_summary(report, new_console())
    if output:
        warn("\n" + _("The figures are in {path}. Open it in a browser.").format(path=output.path))
