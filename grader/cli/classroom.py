"""`grade class`."""

from pathlib import Path
from typing import Annotated, Literal, get_args

import typer

from grader.cli import options, startup
from grader.errors import InputError
from grader.language import _, listed

Layout = Literal["folders", "canvas", "moodle", "blackboard", "gradescope"]


def _checked_maximum(out_of: float | None) -> float | None:
    if out_of is not None and not 0 < out_of < 10**6:
        raise InputError(_("--out-of needs a number of points above 0."))
    return out_of


# `grade mark` takes these too.
TitleOption = Annotated[
    str | None, typer.Option("--title", metavar="TEXT", help=_("The assignment's name in the LMS."))
]
OutOfOption = Annotated[
    float | None,
    typer.Option(
        "--out-of",
        metavar="POINTS",
        callback=_checked_maximum,
        help=_("The assignment's maximum in the LMS, if the roster does not give it."),
    ),
]
LayoutOption = Annotated[
    Layout | None,
    typer.Option(
        "--layout",
        metavar="KIND",
        help=_("One of {kinds}. Guessed if not given.").format(kinds=listed(get_args(Layout))),
    ),
]
ForgetOption = Annotated[
    list[Path] | None,
    typer.Option("--forget", metavar="SOURCE", help=_("Take a source that was a mistake out of the class.")),
]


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
        Path | None, typer.Option(metavar="SHEET", help=_("The class list, to tell who is missing."))
    ] = None,
    overrides: Annotated[
        Path | None, typer.Option(metavar="SHEET", help=_("Marks set by hand. DIR/overrides.csv if never given."))
    ] = None,
    title: TitleOption = None,
    out_of: OutOfOption = None,
    due: Annotated[
        str,
        typer.Option(metavar="TIME", help=_("As 2026-10-02T23:59. `none` takes back this or any of the next five.")),
    ] = "",
    late_penalty: Annotated[
        str, typer.Option(metavar="RULE", help=_("As 10%/day: a share of the maximum for each started period."))
    ] = "",
    grace: Annotated[
        str, typer.Option(metavar="LENGTH", help=_("As 15min: lateness counts from that much later."))
    ] = "",
    late_floor: Annotated[str, typer.Option(metavar="SHARE", help=_("As 50%: lateness takes no mark below it."))] = "",
    timezone: Annotated[
        str, typer.Option(metavar="ZONE", help=_("As America/New_York: the zone of each time that names none."))
    ] = "",
    times: Annotated[
        str, typer.Option(metavar="SHEET", help=_("When each student handed in, if the download does not say."))
    ] = "",
    hide_names: Annotated[
        bool | None,
        typer.Option("--hide-names/--show-names", help=_("Keep names from those who mark written answers.")),
    ] = None,
    layout: LayoutOption = None,
    encoding: options.EncodingOption = None,
    forget: ForgetOption = None,
    jobs: Annotated[int | None, typer.Option(min=1, max=256, metavar="N", help=_("How many to grade at once."))] = None,
    no_find_lines: Annotated[
        bool, typer.Option("--no-find-lines", help=_("Skip the search for the wrong lines."))
    ] = False,
    find_all_lines: Annotated[
        bool, typer.Option("--find-all-lines", help=_("Find the line of every named mistake, even in a large class."))
    ] = False,
    allow_unconfined: options.AllowUnconfinedOption = False,
    seed: Annotated[
        str | None, typer.Option(metavar="TEXT", help=_("In place of the secret one that DIR keeps."))
    ] = None,
    timeout: options.TimeoutOption = None,
    memory: options.MemoryOption = None,
    edition: options.EditionOption = None,
    isolation: options.IsolationOption = "sandbox",
    lang: options.LanguageOption = None,
) -> None:
    with startup.sandbox(isolation) as sandbox:
        from grader.classroom import commands
        from grader.classroom.settings import ClassSettings
        from grader.publishing import audience

        audience.check_kept_from_students(output)
        settings = ClassSettings(
            course=course_name or "",
            only=only,
            edition=edition,
            timeout=timeout,
            memory=memory,
            language=lang or "",
            seed=seed or "",
            due=due,
            late_penalty=late_penalty,
            grace=grace,
            late_floor=late_floor,
            timezone=timezone,
            times=times,
            title=title,
            out_of=out_of,
            names={True: "hidden", False: "shown", None: ""}[hide_names],
            roster=str(roster or ""),
            overrides=str(overrides or ""),
        )
        request = commands.ClassRequest(
            sources=sources or [],
            forget=forget or [],
            folder=output,
            settings=settings,
            layout=layout,
            encoding=encoding,
            jobs=jobs,
            find_lines=False if no_find_lines else find_all_lines or "unless named",
            allow_unconfined=allow_unconfined,
        )
        raise typer.Exit(commands.grade_class(request, sandbox))
