"""Does the work of `grade list`, `hint`, `solution`, `reset` and `pack`."""

from __future__ import annotations

import contextlib
from pathlib import Path

from rich.syntax import Syntax

from grader.catalog.loading import load_any_course, load_course
from grader.catalog.selection import one_exercise
from grader.errors import InputError, Unavailable
from grader.language import _, listed, ngettext
from grader.practice import editing, workspace
from grader.practice.guidance import print_hint
from grader.practice.notebooks.writing import as_written
from grader.practice.progress import Progress
from grader.practice.session import open_session
from grader.practice.stubs import name_in_stub, stubs_in
from grader.reports import progress
from grader.reports.console import grid, new_console, text
from grader.reports.wording import status_word
from grader.reports.writer import write
from grader.sandbox.processes import Sandbox
from grader.source_notebooks.file_names import is_source_file
from grader.storage import outputs
from grader.storage.disk import relative_path, writing_to
from grader.submissions.reading import read
from grader.submissions.submitted_files import as_notebook
from grader.text import say


def list_course(sandbox: Sandbox, course_name: str | None) -> None:
    from grader.problems.loading import load_bank  # The other commands start sooner without it.

    console, here = new_console(), None if course_name else workspace.find()
    if here and is_source_file(here.course):  # Such a handout keeps no progress.
        course_name, here = here.course, None
    if here:
        session = open_session(sandbox)
        session.refresh()
        course, statuses = session.course, session.statuses
    else:
        course, statuses = load_any_course(course_name or "basics"), {}
    progress.print_course(session.course_as_shown if here else course, statuses, console)
    rows = []
    for topic in load_bank(here.course if here else course_name).topics_in(course):
        contents, count = list(topic.kind_ids), len(topic.questions)
        if count:
            contents.append(ngettext("{count} question", "{count} questions", count).format(count=count))
        rows.append((text("  " + topic.name), text(listed(contents))))
    if rows:
        console.print(text("\n" + _("For `grade quiz` and `grade problem`"), "bold"))
        console.print(grid(*rows))


def hint(sandbox: Sandbox, id: str | None, show_all: bool) -> None:
    session = open_session(sandbox)
    if session.too_new:
        raise session.too_new
    if id is None:
        session.refresh()
    exercise = one_exercise(session.course, id) if id else session.up_next()
    if exercise is None:
        say(_("Every exercise passes, so there is nothing to hint at."))
    else:
        print_hint(session, exercise, show_all, session.grader.grade(session.files(), [exercise], "").exercises[0])


def solution(sandbox: Sandbox, id: str, give_up: bool) -> int:
    """Returns the exit code."""
    session = open_session(sandbox)
    exercise = one_exercise(session.course, id)
    solutions = session.course.folder_of(session.course.chapter_of(exercise)) / "solutions"
    ours = session.grader.find(session.grader.open(read(solutions)), exercise) if solutions.is_dir() else None
    if ours is None:
        raise InputError(_("This course has no solution for {id}.").format(id=exercise.id))
    report = session.grader.grade(session.files(), [exercise], "")
    session.remember(report)
    if report.exit_code and exercise.id not in session.given_up:
        if not give_up:
            say(_("Ours is shown once your {id} passes. `grade hint {id}` may help.").format(id=exercise.id))
            say(_("To see it now, add --give-up. `grade status` will say that you did."))
            return report.exit_code
        try:
            session.progress.give_up(exercise.id)
        except Unavailable as error:
            session.warn_once(error)
    statements = ours.statements[ours.path]
    code = "\n".join(
        f"\n\n{statement.text}" if statement.defines else statement.text for statement in statements
    ).strip()
    console = new_console()
    if console.is_terminal:
        console.print(Syntax(code, "python", theme="ansi_dark", background_color="default"), soft_wrap=True)
    else:
        say(code)
    return 0


def reset(id: str) -> None:
    here = workspace.require()
    course = load_course(here.course)
    chapter = next((chapter for chapter in course.chapters if id in (chapter.file, as_notebook(chapter.file))), None)
    name = None
    if chapter is None:
        exercise = one_exercise(course, id)
        chapter, name = course.chapter_of(exercise), name_in_stub(exercise)
    file = here.file_for(chapter.file) if name or id == chapter.file else id
    stub = as_written(file, course, chapter, stubs_in(here, course)[chapter.file])
    copy = editing.restore_stub(here, file, stub, name)
    with contextlib.suppress(Unavailable):
        Progress(here).forget_unsaved(e.id for e in chapter.exercises if name in (None, name_in_stub(e)))
    say(_("{id} is a stub again.").format(id=id))
    if copy:
        say(_("Your old {file} is kept as {copy}.").format(file=file, copy=relative_path(copy)))
    if copy and file != chapter.file:
        say(_("If a notebook is open in Jupyter, choose File > Reload Notebook from Disk before you save it."))


def pack(sandbox: Sandbox, output: Path | None, force: bool) -> None:
    if output and output.suffix.lower() != ".zip":
        raise InputError(_("--output needs a name that ends in .zip."))
    if output:
        archive = outputs.File(output, "pack", outputs.if_edited(force))
    else:  # The student did not choose this name, so a file that has it must not stop them from handing in.
        archive = outputs.File(workspace.require().root / "submission.zip", "pack", "set aside")
    session = open_session(sandbox)
    session.refresh()
    unsaved, session.unsaved = session.unsaved, {}
    session.refresh()  # Only what is saved goes into the zip.
    files = session.files()
    with writing_to(archive.path):
        write(editing.pack(session.workspace, files), archive)
    passed = sum(map(session.has_passed, session.course.exercises))
    message = _("Wrote {path}. {passed} of {count} exercises pass.")
    say(message.format(path=relative_path(archive.path), passed=passed, count=len(session.course.exercises)))
    unfinished: dict[str, list[str]] = {}
    for exercise in session.course.exercises:
        if not session.has_passed(exercise):
            unfinished.setdefault(status_word(session.latest_results[exercise.id].status), []).append(exercise.id)
    if unfinished:
        say("\n" + _("Unfinished:"))
        new_console().print(grid(*((text(word, "bold"), text(listed(ids))) for word, ids in unfinished.items())))
    if unsaved:
        message = _("You checked these in a notebook, and did not save it: {ids}. Save it, and pack again.")
        say("\n" + message.format(ids=listed(unsaved)))
    for reason in files.refused.values():
        say(reason)
