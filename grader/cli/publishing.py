"""`grade new-course`, `grade handout` and `grade export`."""

from pathlib import Path
from typing import Annotated, Literal, get_args

import typer

from grader.cli import options
from grader.language import _

Platform = Literal["gradescope", "github", "gitlab", "classroom50", "prairielearn", "container"]
CourseArgument = Annotated[str | None, typer.Argument(metavar="[COURSE]", help=_("The same as --course."))]
FolderOption = Annotated[Path | None, typer.Option("--output", metavar="DIR", help=_("Where to write it."))]


def new_course(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help=_("Where to put the course."))],
    lang: options.LanguageOption = None,
) -> None:
    from grader.publishing import commands

    commands.new_course(folder)


def handout(
    given: CourseArgument = None,
    course_name: options.CourseOption = None,
    output: FolderOption = None,
    notebooks: options.NotebooksOption = False,
    force: options.ForceOption = False,
    lang: options.LanguageOption = None,
) -> None:
    from grader.publishing import commands

    commands.make_handout(given or course_name, output or Path("handout"), notebooks, lang, force)


def export(
    platform: Annotated[
        Platform, typer.Argument(metavar="PLATFORM", case_sensitive=False, help=", ".join(get_args(Platform)))
    ],
    course_name: options.CourseOption = None,
    only: options.OnlyOption = None,
    output: FolderOption = None,
    fail_under: options.FailUnderOption = None,
    hide_until_due: options.HideUntilDueOption = None,
    edition: Annotated[
        str | None,
        typer.Option(metavar="YEAR", help=_("Of a cs231n course. Needed where its editions differ in what they ask.")),
    ] = None,
    image: Annotated[
        str | None, typer.Option(metavar="NAME", help=_("For PrairieLearn: your image, built from the Dockerfile."))
    ] = None,
    force: options.ForceOption = False,
    lang: options.LanguageOption = None,
) -> None:
    from grader.publishing import commands

    options.check_can_hide(hide_until_due, platform)
    passed_on = ["--lang", lang] if lang else []
    if fail_under is not None:
        passed_on += ["--fail-under", f"{fail_under:g}"]
    commands.export(
        platform, course_name, only, hide_until_due, edition, passed_on, image, output or Path(platform), force
    )
