"""Does the work of `grade new-course`, `grade handout` and `grade export`."""

from __future__ import annotations

from pathlib import Path

from grader.audit.run import check_before_publishing
from grader.authoring import Course
from grader.catalog.loading import load_any_course
from grader.catalog.selection import BUILT_IN, in_edition, to_hide
from grader.catalog.sources import CODE, SETTINGS, source_of
from grader.errors import InputError
from grader.language import _, listed
from grader.pipeline import Grader, grader_for
from grader.publishing import audience, exports, handout, notebook_handout
from grader.sandbox.processes import Sandbox
from grader.source_notebooks.model import Assignment
from grader.storage import outputs
from grader.storage.disk import write_file
from grader.storage.zipping import is_script, zipped
from grader.submissions.notebook import from_notebook
from grader.submissions.submission import Files
from grader.text import say, shell_word, warn

_SCAFFOLD = Path(__file__).parent / "scaffold"


def new_course(folder: Path) -> None:
    if not _SCAFFOLD.is_dir():
        raise InputError(_("This copy of gradlings came with a handout or an export, and cannot start a course."))
    sources = [path for pattern in ("*.toml", "**/*.py") for path in _SCAFFOLD.glob(pattern)]
    targets = {folder / source.relative_to(_SCAFFOLD): source for source in sources}
    if taken := next(filter(Path.exists, targets), None):
        raise InputError(_("{path} is there already. Choose a new folder.").format(path=taken))
    for target, source in targets.items():
        write_file(target, source.read_bytes())
    say(_("Wrote a course with one exercise to {folder}. Edit course.py and course.toml, then:").format(folder=folder))
    name = shell_word(folder)
    say(f"\n    grade audit --course {name}\n    grade handout --course {name}\n")


def make_handout(
    course_name: str | None, output: Path, with_notebooks: bool, language: str | None, force: bool
) -> None:
    name = _course_name(course_name)
    course = _checked(name, output)
    audience.check_for_students(output, "handout", is_given_whole=True)
    made = handout.make(name, course, with_notebooks, language)
    _write(made.files, output, "handout", force)
    message = _("Wrote the handout to {path}. Students run `python3 {script}` in it.")
    say(message.format(path=output, script=made.installer))
    for note in made.notes:
        warn(note)


def export(
    platform: str,
    course_name: str | None,
    only: str | None,
    hide_until_due: str | None,
    edition: str | None,
    passed_on: list[str],
    image: str | None,
    output: Path,
    force: bool,
) -> None:
    name, command = _course_name(course_name), f"export {platform}"
    course = _checked(name, output)
    if platform != "container":
        edition = edition or exports.edition_for(course, only)
    course, exercises = in_edition(course, only, edition)
    if hidden := to_hide(course, exercises, hide_until_due):
        passed_on = [*passed_on, "--hide-until-due", ",".join(hidden)]
    if platform in exports.PUBLIC:
        audience.check_for_students(output, command, is_given_whole=platform == "classroom50")
    elif name not in BUILT_IN and platform != "container":  # The others carry none of the instructor's code.
        audience.check_for_staff(output)
    made = exports.make(exports.ExportRequest(platform, name, course, exercises, edition, passed_on, image))
    _write(made.files, output, command, force)
    say(_("Wrote the set-up to {path}.").format(path=output))
    if edition:
        say(_("It grades the {year} edition.").format(year=edition))
    say("\n".join(made.steps))
    if hidden:
        say(_("Until the due date, students see no total and no result of: {ids}").format(ids=listed(hidden)))
    for exercise in () if course.assignment else exercises:  # A notebook's questions declare no helpers.
        if exercise.id not in hidden and (helpers := [id for id in exercise.builds_on if id in hidden]):
            message = _("{id} builds on {helpers}, so its feedback may tell whether that works. Hide it too.")
            warn(message.format(id=exercise.id, helpers=listed(helpers)))
    for note in made.notes:
        warn(note)


def _course_name(given: str | None) -> str:
    is_in_a_course = any(Path(name).is_file() for name in (SETTINGS, CODE))
    return given or ("." if is_in_a_course else "basics")


def _checked(name: str, output: Path) -> Course:
    course = load_any_course(name)
    if course.assignment:
        _check_notebook(course, course.assignment, output)
        return course
    source = source_of(name)
    audience.check_apart(output, course.folder if name in BUILT_IN else source.folder)
    if source.custom_course:
        ids = {exercise.id for exercise in source.custom_course.exercises}
        with Sandbox() as sandbox:
            check_before_publishing(Grader(course, sandbox), [e for e in course.exercises if e.id in ids])
    return course


def _check_notebook(course: Course, assignment: Assignment, output: Path) -> None:
    if assignment.path.resolve().is_relative_to(output.resolve()):
        raise InputError(_("{path} is a course's own folder. Choose another --output.").format(path=output))
    name, blank = next(iter(notebook_handout.files_of(assignment, as_notebook=True).items()))
    with Sandbox() as sandbox:
        grader = grader_for(course, sandbox, None)
        for warning in grader.warnings():
            warn(warning)
        report = grader.grade(Files([from_notebook(name, blank)]), course.exercises, "", find_lines=False)
    if free := [result.id for result in report.exercises if result.status == "passed" and result.max_score]:
        message = _("These pass as they are handed out, so see that their answers are marked as solutions: {ids}")
        warn(message.format(ids=listed(free)))


def _write(files: dict[str, bytes], output: Path, command: str, force: bool) -> None:
    if output.suffix.lower() == ".zip":
        archive = files["autograder.zip"] if command == "export gradescope" else zipped(files)
        outputs.File(output, command, outputs.if_edited(force)).write(archive)
    else:
        outputs.Folder(output, command, outputs.if_edited(force)).write(files, tidy=True)
        for name, data in files.items():
            if is_script(data):
                (output / name).chmod(0o755)
