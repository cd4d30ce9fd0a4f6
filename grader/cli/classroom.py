"""`grade class`."""

from __future__ import annotations

import os
from datetime import datetime
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli import options
from grader.cli.desk import say, warn
from grader.cli.options import Isolation
from grader.errors import InputError
from grader.language import _, labelled, listed
from grader.sandbox.processes import Level, Sandbox

if TYPE_CHECKING:
    from grader.classroom.batch import Outcome

_MAX_QUERIES_SHOWN = 12


class Layout(str, Enum):
    folders = "folders"
    canvas = "canvas"
    moodle = "moodle"
    blackboard = "blackboard"
    gradescope = "gradescope"


def grade_class(
    source: Annotated[
        Path, typer.Argument(metavar="SOURCE", help=_("A folder of students, or an LMS's download as it comes."))
    ],
    output: Annotated[Path, typer.Option(metavar="DIR", help=_("For the results. Give the same one to resume."))],
    only: options.OnlyOption = None,
    course_name: options.CourseOption = None,
    roster: Annotated[
        Path | None, typer.Option(metavar="CSV", help=_("The class list, to tell who is missing."))
    ] = None,
    overrides: Annotated[
        Path | None, typer.Option(metavar="CSV", help=_("Marks set by hand. DIR/overrides.csv if never given."))
    ] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help=_("The assignment's name in the LMS."))] = None,
    due: Annotated[
        datetime | None,
        typer.Option(
            metavar="TIME",
            formats=[f"%Y-%m-%d{t}%H:%M{s}{z}" for t in " T" for s in ("", ":%S") for z in ("", "%z")],
            help=_("As 2026-10-02T23:59, for lateness in Blackboard and Gradescope downloads."),
        ),
    ] = None,
    layout: Annotated[
        Layout | None,
        typer.Option(metavar="KIND", help=_("One of {kinds}. Guessed if not given.").format(kinds=listed(Layout))),
    ] = None,
    jobs: Annotated[int | None, typer.Option(min=1, max=256, metavar="N", help=_("How many to grade at once."))] = None,
    no_find_lines: Annotated[
        bool, typer.Option("--no-find-lines", help=_("Skip the search for the wrong lines."))
    ] = False,
    allow_unconfined: Annotated[
        bool, typer.Option("--allow-unconfined", help=_("Grade even with no sandbox."))
    ] = False,
    seed: Annotated[
        str | None, typer.Option(metavar="TEXT", help=_("In place of the secret one that DIR keeps."))
    ] = None,
    timeout: options.TimeoutOption = None,
    memory: options.MemoryOption = None,
    edition: options.EditionOption = None,
    isolation: options.IsolationOption = Isolation.sandbox,
    lang: options.LanguageOption = None,
) -> None:
    with Sandbox(isolation.value) as sandbox:
        from grader.classroom.examiner import Terms
        from grader.classroom.request import Request, prepared

        level = _level(sandbox, allow_unconfined)
        request = Request(
            source=source,
            folder=output,
            terms=Terms(course_name or "basics", only, edition, timeout, memory, level, _("en"), seed=""),
            seed=seed,
            layout=layout.value if layout else None,
            roster=roster,
            overrides=overrides,
            title=title,
            due=due,
            jobs=jobs or _cores(),
        )
        with prepared(request, sandbox) as (batch, found):
            warn(_("Submissions found: {count}. Grading them now.").format(count=len(batch.keys)))
            count = batch.mark()
            outcome = batch.write()
            about = listed(filter(None, (found, batch.examiner.terms.edition)))
            message = _("Marks are written. Students: {students} ({layout}). Newly graded: {count}.")
            say(message.format(students=len(outcome.marks), layout=about, count=count))
            if not no_find_lines and batch.feedback == "full" and batch.find_lines():
                outcome = batch.write()
    _summarise(outcome, output, level)
    raise typer.Exit(3 if any(mark.standing == "grader_error" for mark in outcome.marks) else 0)


def _level(sandbox: Sandbox, allow_unconfined: bool) -> Level:
    if sandbox.settled_level() != "sandbox" and not allow_unconfined:
        message = _(
            "There is no sandbox here, so students' code could read and change your files. On macOS and Windows, "
            "grade in a container:\n\n{recipe}\n\nTo go on without a sandbox, add --allow-unconfined. Inside the "
            "container that puts only the mounted folder at risk."
        )
        recipe = [
            "grade export container --output box",
            "docker build -t gradlings box",
            'docker run --rm --network none -v "${PWD}:/class" gradlings class SOURCE --output DIR',
        ]
        raise InputError(message.format(recipe="\n".join(f"    {line}" for line in recipe)))
    return sandbox.level


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _summarise(outcome: Outcome, output: Path, level: Level) -> None:
    from grader.classroom.output import CLASS_PAGE, PAGES, QUERIES
    from grader.reports.terminal import grid, new_console, text
    from grader.reports.wording import isolation_words

    console = new_console()
    if figures := outcome.statistics:
        message = _("Mean {mean:.1f} and median {median:g} of {max_score}")
        words = message.format(mean=figures.mean, median=figures.median, max_score=outcome.max_score)
        console.print(text(words, "bold") + text(_(" ({aside})").format(aside=isolation_words(level)), "not bold dim"))
    if figures and figures.lessons:
        console.print(text("\n" + _("To teach again"), "bold"))
        rows = [
            (text(f"{len(students)}×"), text(mistake.id, "red"), text(mistake.message))
            for mistake, _exercises, students in figures.lessons[:3]
        ]
        console.print(grid(*rows))
    if queries := outcome.queries:
        console.print(text("\n" + _("To check"), "bold yellow"))
        for about, message in queries[:_MAX_QUERIES_SHOWN]:
            console.print(text(labelled(about, message).replace("\n", " ")), soft_wrap=True)
        if len(queries) > _MAX_QUERIES_SHOWN:
            message = _("... and {count} more in {file}.")
            console.print(text(message.format(count=len(queries) - _MAX_QUERIES_SHOWN, file=QUERIES)))
    written = listed([CLASS_PAGE, *outcome.files, f"{PAGES}/"])
    say("\n" + _("In {folder}: {files}. Keep private/ from students.").format(folder=output, files=written))
