"""`grade new-course`, `grade handout` and `grade export`."""

from __future__ import annotations

import shlex
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli import options
from grader.errors import InputError
from grader.language import _
from grader.storage import outputs
from grader.storage.disk import write_file
from grader.text import say, warn

if TYPE_CHECKING:
    from grader.authoring import Course

_SCAFFOLD = Path(__file__).parent.parent / "publishing" / "scaffold"


class Platform(str, Enum):
    gradescope = "gradescope"
    github = "github"
    gitlab = "gitlab"
    classroom50 = "classroom50"
    prairielearn = "prairielearn"
    container = "container"


CourseArgument = Annotated[str | None, typer.Argument(metavar="[COURSE]", help=_("The same as --course."))]
FolderOption = Annotated[Path | None, typer.Option("--output", metavar="DIR", help=_("Where to write it."))]


def new_course(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help=_("Where to put the course."))],
    lang: options.LanguageOption = None,
) -> None:
    if not _SCAFFOLD.is_dir():
        raise InputError(_("This copy of gradlings came with a handout or an export, and cannot start a course."))
    sources = [path for pattern in ("*.toml", "**/*.py") for path in _SCAFFOLD.glob(pattern)]
    targets = {folder / source.relative_to(_SCAFFOLD): source for source in sources}
    for target in filter(Path.exists, targets):
        raise InputError(_("{path} is there already. Choose a new folder.").format(path=target))
    for target, source in targets.items():
        write_file(target, source.read_bytes())
    say(_("Wrote a course with one exercise to {folder}. Edit course.py and course.toml, then:").format(folder=folder))
    name = shlex.quote(str(folder))
    say(f"\n    grade audit --course {name}\n    grade handout --course {name}\n")


def handout(
    given: CourseArgument = None,
    course_name: options.CourseOption = None,
    output: FolderOption = None,
    force: options.ForceOption = False,
    lang: options.LanguageOption = None,
) -> None:
    from grader.publishing import audience
    from grader.publishing.handout import make

    name = _course_name(given or course_name)
    output = output or Path("handout")
    made = make(name, _checked(name, output))
    audience.check_for_students(output, "handout", is_given_whole=True)
    _write(made.files, output, "handout", force)
    message = _("Wrote the handout to {path}. Students run `python3 {script}` in it.")
    say(message.format(path=output, script=made.installer))
    for note in made.notes:
        warn(note)


def export(
    platform: Annotated[Platform, typer.Argument(metavar="PLATFORM", case_sensitive=False, help=", ".join(Platform))],
    course_name: options.CourseOption = None,
    only: options.OnlyOption = None,
    output: FolderOption = None,
    fail_under: options.FailUnderOption = None,
    edition: Annotated[
        str | None,
        typer.Option(metavar="YEAR", help=_("Of cs231n. Needed where its editions differ in what they ask.")),
    ] = None,
    image: Annotated[
        str | None, typer.Option(metavar="NAME", help=_("For PrairieLearn: your image, built from the Dockerfile."))
    ] = None,
    force: options.ForceOption = False,
    lang: options.LanguageOption = None,
) -> None:
    from grader.catalog.selection import resolve_edition_and_exercises
    from grader.publishing import audience, exports
    from grader.publishing.editions import edition_for
    from grader.submissions.submission import Files

    name, command = _course_name(course_name), f"export {platform.value}"
    output = output or Path(platform.value)
    course = _checked(name, output)
    if platform is not Platform.container:
        edition = edition or edition_for(course, only)
    course, exercises, _year = resolve_edition_and_exercises(course, only, edition, Files([]))
    passed_on = ["--lang", lang.value] if lang else []
    passed_on += [] if fail_under is None else ["--fail-under", f"{fail_under:g}"]
    made = exports.make(exports.Request(platform.value, name, course, exercises, edition, passed_on, image))
    if platform.value in exports.PUBLIC:
        audience.check_for_students(output, command, is_given_whole=platform is Platform.classroom50)
    elif made.has_course_code:
        audience.check_for_staff(output)
    _write(made.files, output, command, force)
    say(_("Wrote the set-up to {path}.").format(path=output))
    if edition:
        say(_("It grades the {year} edition.").format(year=edition))
    say("\n".join(made.steps))
    for note in made.notes:
        warn(note)


def _course_name(given: str | None) -> str:
    is_in_a_course = any(Path(name).is_file() for name in ("course.toml", "course.py"))
    return given or ("." if is_in_a_course else "basics")


def _checked(name: str, output: Path) -> Course:
    from grader.audit.run import check_before_publishing
    from grader.catalog.loading import load_course
    from grader.catalog.selection import BUILT_IN
    from grader.catalog.sources import source_of
    from grader.pipeline import Grader
    from grader.publishing import audience
    from grader.sandbox.processes import Sandbox

    course, source = load_course(name), source_of(name)
    audience.check_apart(output, course.folder if name in BUILT_IN else source.folder)
    if source.custom_course:
        ids = {exercise.id for exercise in source.custom_course.exercises}
        with Sandbox() as sandbox:
            check_before_publishing(Grader(course, sandbox), [e for e in course.exercises if e.id in ids])
    return course


def _write(files: dict[str, bytes], output: Path, command: str, force: bool) -> None:
    from grader.publishing.wheel import is_script, zipped

    if output.suffix.lower() == ".zip":
        archive = files["autograder.zip"] if command == "export gradescope" else zipped(files)
        outputs.File(output, command, outputs.if_edited(force)).write(archive)
    else:
        outputs.Folder(output, command, outputs.if_edited(force)).write(files, tidy=True)
        for name in (name for name, data in files.items() if is_script(name, data)):
            (output / name).chmod(0o755)
