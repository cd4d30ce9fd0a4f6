"""`grade class`."""

from __future__ import annotations

import os
from collections.abc import Sequence
from datetime import datetime
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli import options
from grader.cli.options import Isolation
from grader.errors import InputError
from grader.language import _, labelled, listed
from grader.sandbox.processes import Level, Sandbox
from grader.text import say

if TYPE_CHECKING:
    from grader.classroom.output import Summary

_MAX_SHOWN = 12


class Layout(str, Enum):
    folders = "folders"
    canvas = "canvas"
    moodle = "moodle"
    blackboard = "blackboard"
    gradescope = "gradescope"


def grade_class(
    output: Annotated[
        Path, typer.Option(metavar="DIR", help=_("The class's folder, which remembers its work and these settings."))
    ],
    sources: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="SOURCE...", help=_("LMS downloads as they come, or folders of students. They add to the class.")
        ),
    ] = None,
    only: options.OnlyOption = None,
    course_name: options.CourseOption = None,
    roster: Annotated[
        Path | None, typer.Option(metavar="CSV", help=_("The class list, to tell who is missing."))
    ] = None,
    overrides: Annotated[
        Path | None, typer.Option(metavar="CSV", help=_("Marks set by hand. DIR/overrides.csv if never given."))
    ] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help=_("The assignment's name in the LMS."))] = None,
    out_of: Annotated[
        float | None,
        typer.Option(metavar="POINTS", help=_("The assignment's maximum in the LMS, if the roster does not give it.")),
    ] = None,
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
    encoding: options.EncodingOption = None,
    forget: Annotated[
        list[Path] | None, typer.Option(metavar="SOURCE", help=_("Take a source that was a mistake out of the class."))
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
    if out_of is not None and not 0 < out_of < 10**6:
        raise InputError(_("--out-of needs a number of points above 0."))
    with Sandbox(isolation.value) as sandbox:
        from grader.classroom.request import Request, run
        from grader.classroom.settings import Settings
        from grader.publishing import audience

        audience.check_not_in_handout(output)
        level = _level(sandbox, allow_unconfined)
        settings = Settings(
            course=course_name or "",
            only=only or "",
            edition=edition or "",
            timeout=f"{timeout:g}" if timeout else "",
            memory=str(memory or ""),
            language=lang.value if lang else "",
            seed=seed or "",
            due=(due if due.tzinfo else due.astimezone()).isoformat() if due else "",
            title=title or "",
            out_of=f"{out_of:g}" if out_of else "",
            roster=str(roster or ""),
            overrides=str(overrides or ""),
        )
        request = Request(
            sources=sources or [],
            forget=forget or [],
            folder=output,
            settings=settings,
            layout=layout.value if layout else None,
            encoding=encoding,
            jobs=jobs or _cores(),
            find_lines=not no_find_lines,
        )
        summary = run(request, sandbox, say)
    _summarise(summary, output, level)
    raise typer.Exit(3 if any(mark.status == "grader_error" for mark in summary.marks) else 0)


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


def _summarise(summary: Summary, output: Path, level: Level) -> None:
    from grader.classroom import gradebook, pages
    from grader.classroom.output import CLASS_PAGE, TO_CHECK
    from grader.reports.terminal import grid, new_console, text
    from grader.reports.wording import isolation_words

    console = new_console()

    def print_list(heading: str, style: str, items: Sequence[tuple[str, str]], file: str = "") -> None:
        console.print(text("\n" + heading, style))
        for about, words in items[:_MAX_SHOWN]:
            console.print(text(labelled(about, words).replace("\n", " ")), soft_wrap=True)
        if len(items) > _MAX_SHOWN:
            console.print(text(_("... and {count} more in {file}.").format(count=len(items) - _MAX_SHOWN, file=file)))

    if figures := summary.statistics:
        message = _("Mean {mean:.1f} and median {median:g} of {max_score}")
        words = message.format(mean=figures.mean, median=figures.median, max_score=summary.max_score)
        console.print(text(words, "bold") + text(_(" ({aside})").format(aside=isolation_words(level)), "not bold dim"))
    if figures and figures.lessons:
        console.print(text("\n" + _("To teach again"), "bold"))
        rows = [
            (text(f"{len(students)}×"), text(mistake.id, "red"), text(mistake.message))
            for mistake, _exercises, students in figures.lessons[:3]
        ]
        console.print(grid(*rows))
    if not summary.is_first:
        changes = [(change.label, change.words) for change in summary.changes]
        print_list(_("Marks that changed: {count}").format(count=len(changes)), "bold", changes, gradebook.CHANGES)
    if summary.to_check:
        print_list(_("To check"), "bold yellow", summary.to_check, TO_CHECK)
    if summary.imports.notes:
        print_list(_("To import"), "bold", summary.imports.notes)
    written = listed([CLASS_PAGE, gradebook.NAME, *summary.imports.files, f"{pages.FOLDER}/"])
    say("\n" + _("In {folder}: {files}. Keep private/ from students.").format(folder=output, files=written))
