"""`grade new-course`, `grade handout` and `grade export`."""

from __future__ import annotations

import shlex
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader import outputs
from grader.cli import options
from grader.cli.desk import say, warn
from grader.disk import write_file
from grader.errors import InputError
from grader.language import _, listed

if TYPE_CHECKING:
    from grader.authoring import Course
    from grader.shipping.packing import Packed

_SCAFFOLD = Path(__file__).parent.parent / "shipping" / "scaffold"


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
    from grader.shipping.handout import make

    name = _course_name(given or course_name)
    output = output or Path("handout")
    _write(make(name, _checked(name)), output, "handout", force)
    say(_("Wrote the handout to {path}. Students run `python3 install.py` in it.").format(path=output))


def export(
    platform: Annotated[Platform, typer.Argument(metavar="PLATFORM", case_sensitive=False, help=", ".join(Platform))],
    course_name: options.CourseOption = None,
    only: options.OnlyOption = None,
    output: FolderOption = None,
    fail_under: options.FailUnderOption = None,
    edition: Annotated[str | None, typer.Option(metavar="YEAR", help=_("Of cs231n."))] = None,
    image: Annotated[
        str | None, typer.Option(metavar="NAME", help=_("For PrairieLearn: your image, built from the Dockerfile."))
    ] = None,
    force: options.ForceOption = False,
    lang: options.LanguageOption = None,
) -> None:
    from grader.selection import as_set
    from grader.shipping import exports
    from grader.submissions.submission import Files

    name = _course_name(course_name)
    course = _checked(name)
    # Left to be inferred, an edition would let a student lower the maximum by leaving a file out.
    edition = edition or max((year for year, same in course.editions.items() if same == course.chapters), default=None)
    course, exercises, _year = as_set(course, only, edition, Files([]))
    passed_on = ["--edition", edition] if edition else []
    passed_on += ["--lang", lang.value] if lang else []
    passed_on += [] if fail_under is None else ["--fail-under", f"{fail_under:g}"]
    output = output or Path(platform.value)
    packed = exports.make(platform.value, name, course, exercises, passed_on, image)
    _write(packed, output, f"export {platform.value}", force)
    say(_("Wrote the set-up to {path}.").format(path=output) + " " + exports.next_step(platform.value))


def _course_name(given: str | None) -> str:
    is_in_a_course = any(Path(name).is_file() for name in ("course.toml", "course.py"))
    return given or ("." if is_in_a_course else "basics")


def _checked(name: str) -> Course:
    from grader.audit.run import check_before_shipping
    from grader.custom.recipes import recipe_of
    from grader.loading import load_course
    from grader.pipeline import Grader
    from grader.sandbox.processes import Sandbox

    course = load_course(name)
    if own := recipe_of(name).own:
        ids = {exercise.id for exercise in own.exercises}
        with Sandbox() as sandbox:
            check_before_shipping(Grader(course, sandbox), [e for e in course.exercises if e.id in ids])
    return course


def _write(packed: Packed, output: Path, command: str, force: bool) -> None:
    from grader.shipping.wheel import is_script, zipped

    if output.suffix.lower() == ".zip":
        archive = packed.files.get("autograder.zip") or zipped(packed.files)
        outputs.File(output, command, outputs.if_edited(force)).write(archive)
    else:
        if (output / "course.py").exists() or (output / "course.toml").exists():
            raise InputError(_("{path} is a course's own folder. Choose another --output.").format(path=output))
        outputs.Folder(output, command, outputs.if_edited(force)).write(packed.files, tidy=True)
        for name in (name for name, data in packed.files.items() if is_script(name, data)):
            (output / name).chmod(0o755)
    if packed.unfrozen:
        message = _("{ids} cannot be judged without the course's code, so students get no practice cases for it.")
        warn(message.format(ids=listed(packed.unfrozen)))
