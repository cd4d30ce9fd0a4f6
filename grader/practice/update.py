"""Does the work of `grade update`.

Each step can be made twice, and each file is replaced whole. The workspace turns to the new course in the last step,
so an update that was cut short leaves one that works, and running it again finishes it.
"""

from __future__ import annotations

import os
import shutil
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from packaging.version import InvalidVersion, Version

from grader import __version__
from grader.authoring import Course
from grader.catalog import earlier
from grader.catalog.loading import load_course
from grader.errors import InputError
from grader.installation import own_files
from grader.language import _, first_few, listed
from grader.pipeline import Grader
from grader.practice import incoming, workspace
from grader.practice.editing import keep_copy
from grader.practice.merging import Merged, merged_file, merged_notebook, with_additions
from grader.practice.notebooks.writing import as_written
from grader.practice.session import WorkspaceSession
from grader.practice.stubs import MAX_FILE_MB, ORIGINALS, original_of, stubs_in, translated
from grader.practice.workspace import Workspace
from grader.sandbox.processes import Sandbox
from grader.source_notebooks.file_names import is_source_file, not_for_source_notebooks
from grader.storage.disk import checksum, read_bytes, relative_path, write_file, writing_to
from grader.storage.outputs import locked
from grader.submissions.submitted_files import as_notebook, damage_errors
from grader.text import say, shell_word

_COURSES = "handouts"  # This folder of .gradlings/ holds the course of each update.
_INSTALLER_START = b'"""Installs the `grade` command'


@dataclass
class _Changes:
    added: list[str] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)
    merged: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def update(sandbox: Sandbox, path: Path) -> None:
    here = workspace.require()
    if is_source_file(here.course):
        raise not_for_source_notebooks()
    with incoming.opened(path) as handout, locked(here.state):
        if here.root.is_relative_to(handout.root):
            raise InputError(_("{path} is this workspace. Give the new handout's zip or folder.").format(path=path))
        here = workspace.require()  # Another update may have had the lock.
        before = WorkspaceSession(here, Grader(load_course(here.course), sandbox))
        if before.too_new:
            raise before.too_new
        files, changes = incoming.visible_files(handout), _Changes()
        installer = _take_installer(here, handout, files)
        try:
            offered = load_course(handout.course)
        except InputError as error:  # It may need a newer gradlings, or a package.
            advice = _("Run `python3 {script}`, and then this command again.").format(script=installer)
            raise InputError(f"{error}\n{advice}" if installer else str(error)) from error
        updated = here._replace(course=_store_course(before, handout, offered))
        course = load_course(updated.course)
        _take_chapters(before, course, offered, stubs_in(handout, offered), files, changes)
        _take_other_files(before, offered, files, changes)
        _regrade(before, WorkspaceSession(updated, Grader(course, sandbox)), changes)
        workspace.save(updated)
        _remove_unused_courses(updated)
        if installer and _carries_another_build(handout):
            message = _(
                "This handout brings another build of gradlings. `python3 {script}` puts it in place of this one."
            )
            changes.remarks.append(message.format(script=installer))
        if here.holds(handout.root):
            message = _("Move {path} out of the workspace, or its stubs will be packed with your work.")
            changes.remarks.append(message.format(path=relative_path(handout.root)))
    _report(before.course, course, changes, is_same=updated == here)


def _take_installer(here: Workspace, handout: Workspace, files: dict[str, bytes]) -> str:
    """Returns its path as a command takes it. It comes first, since the new course may not load until it is run."""
    for wheel in handout.state.glob("*.whl"):
        _write_if_changed(here.state / wheel.name, read_bytes(wheel, MAX_FILE_MB))
    name = next((name for name, data in files.items() if data.startswith(_INSTALLER_START)), None)
    if name is None:
        return ""
    path, data = here.root / name, files.pop(name)
    if os.path.lexists(path) and not (_read(path) or b"").startswith(_INSTALLER_START):
        path = path.with_name(f"gradlings-{name}")
    _write_if_changed(path, data)
    return shell_word(relative_path(path))


def _store_course(before: WorkspaceSession, handout: Workspace, offered: Course) -> str:
    """Puts the new course beside the old ones, and returns what the workspace is to call it."""
    staying = _staying(before, offered)
    if workspace.is_built_in(handout.course) and not staying:
        return handout.course
    files = incoming.course_files(handout) | {earlier.NAME: earlier.dump(staying)}
    name = checksum(repr(sorted((file, checksum(data)) for file, data in files.items())).encode())[:12]
    folder = before.workspace.state / _COURSES / name
    for file, data in files.items():
        _write_if_changed(folder / file, data)
    return str(folder)


def _staying(before: WorkspaceSession, offered: Course) -> earlier.Earlier:
    """Every exercise stays, except one that a corrected handout has dropped and the student has not begun."""
    here, folder = before.workspace, Path(before.workspace.course)
    courses: earlier.Earlier
    if workspace.is_built_in(here.course):
        courses = {here.course: before.course.ids}
    elif incoming.is_frozen(here):
        courses = {**earlier.read(folder), ".": earlier.load_alone(".", folder).ids}
    else:  # A course that runs code of its own cannot be part of a handout's.
        return {}
    before.refresh()
    staying = {}
    for name, ids in courses.items():
        # A handout with no name of its own has that of its built-in course, which it does not correct.
        has_same_name = not workspace.is_built_in(name) and earlier.load_alone(name, folder).name == offered.name
        is_corrected = has_same_name and not set(ids).isdisjoint(offered.ids)
        if kept := [id for id in ids if id not in offered.ids and (before.is_started(id) or not is_corrected)]:
            path = Path(os.path.relpath(folder / name, here.state / _COURSES / "new")).as_posix()
            staying[name if workspace.is_built_in(name) else path] = kept
    return staying


def _take_chapters(
    before: WorkspaceSession,
    course: Course,
    offered: Course,
    stubs: Mapping[str, bytes],
    files: Mapping[str, bytes],
    changes: _Changes,
) -> None:
    here, old_stubs = before.workspace, stubs_in(before.workspace, before.course)
    old_chapters = {chapter.file: chapter for chapter in before.course.chapters}
    for chapter in (chapter for chapter in course.chapters if chapter.file in stubs):
        old = original_of(here, chapter.file) or old_stubs.get(chapter.file, b"")
        # The handout's own copy of the file may have been edited since it was made.
        original, new = (translated(one) for one in (stubs[chapter.file], files.get(chapter.file, stubs[chapter.file])))
        if not set(chapter.ids) <= set(offered.ids):  # The file still holds an earlier handout's exercises.
            original, new = (with_additions(old, one) for one in (original, new))
        name = here.file_for(chapter.file)
        was = as_written(name, before.course, old_chapters.get(chapter.file, chapter), old) if old else b""
        _take(here, name, was, as_written(name, course, chapter, new), changes, can_merge=True)
        _write_if_changed(here.state / ORIGINALS / chapter.file, original)


def _take_other_files(before: WorkspaceSession, offered: Course, files: Mapping[str, bytes], changes: _Changes) -> None:
    here = before.workspace
    chapters = {name for chapter in offered.chapters for name in (chapter.file, as_notebook(chapter.file))}
    for name, new in files.items():
        if name in chapters or name == "submission.zip":
            continue
        given = before.course.given.get(name)
        old = _read(given) if given else original_of(here, name)
        _take(here, name, old, new, changes, can_merge=name.endswith(".py") and old is not None)
        if name not in offered.given:  # The course has its own copy of those.
            _write_if_changed(here.state / ORIGINALS / name, new)


def _take(here: Workspace, name: str, old: bytes | None, new: bytes, changes: _Changes, can_merge: bool) -> None:
    """Brings one file from the old handout's version to the new one's."""
    path = here.root / name
    theirs = _read(path)
    if theirs == new or (theirs is not None and old == new):
        return
    if theirs is None or theirs == old:
        write_file(path.resolve(), new)
        (changes.added if theirs is None else changes.replaced).append(name)
        return
    merged = _merged(name, theirs, old or b"", new) if can_merge else None
    if merged and merged.data != theirs:
        with writing_to(path):
            keep_copy(here, path, theirs)
        write_file(path.resolve(), merged.data)
        changes.merged.append(name)
    if merged is None or merged.conflicts:
        write_file(beside := here.state / "new" / name, new)
        message = _("{name} changed in the handout, and yours is kept as it is. Compare it with {path}.")
        what = listed(dict.fromkeys(merged.conflicts)) if merged else name
        if merged:
            message = _("Part of the change to {name} met your own lines, and was left out. Compare with {path}.")
        changes.remarks.append(message.format(name=what, path=relative_path(beside)))


def _merged(name: str, theirs: bytes, old: bytes, new: bytes) -> Merged:
    try:
        return merged_notebook(name, theirs, old, new) if name.endswith(".ipynb") else merged_file(theirs, old, new)
    except InputError as error:  # Going on would leave its new stubs out for good.
        raise InputError(f"{error}\n" + _("Then run this command again.")) from error


def _regrade(before: WorkspaceSession, after: WorkspaceSession, changes: _Changes) -> None:
    """The code may be the same while the cases are not."""
    started = [e for e in after.course.exercises if before.is_started(e.id) and e.id not in before.unsaved]
    if started:
        after.remember(after.grader.grade(after.files(), started, "", find_lines=False))
    if lost := [e.id for e in started if before.has_passed(e) and not after.has_passed(e)]:
        changes.remarks.append(_("These passed before, and need another look: {ids}").format(ids=listed(lost)))


def _remove_unused_courses(here: Workspace) -> None:
    folder = Path(here.course)
    used = {folder.resolve(), *((folder / name).resolve() for name in earlier.read(folder))}
    for stored in (here.state / _COURSES).glob("*"):
        if stored.resolve() not in used:
            shutil.rmtree(stored, ignore_errors=True)


def _carries_another_build(handout: Workspace) -> bool:
    """An older one is not worth installing."""
    ours = own_files()
    for wheel in handout.state.glob("gradlings-*.whl"):
        try:
            with zipfile.ZipFile(wheel) as archive:
                names = [name for name in archive.namelist() if ".dist-info/" not in name]
                differs = any(name not in ours or ours[name].read_bytes() != archive.read(name) for name in names)
            if differs and Version(wheel.name.split("-")[1]) >= Version(__version__):
                return True
        except damage_errors(InvalidVersion):
            continue
    return False


def _read(path: Path) -> bytes | None:
    return read_bytes(path, MAX_FILE_MB) if path.exists() else None


def _write_if_changed(path: Path, data: bytes) -> None:
    if _read(path) != data:
        write_file(path, data)


def _report(old: Course, new: Course, changes: _Changes, is_same: bool) -> None:
    rows = [
        (_("New exercises: {names}"), [id for id in new.ids if id not in old.ids]),
        (_("No longer asked: {names}"), [id for id in old.ids if id not in new.ids]),
        (_("New files: {names}"), changes.added),
        (_("Replaced, since you had not changed them: {names}"), changes.replaced),
        (_("Merged with your work, which is also kept in .gradlings/old: {names}"), changes.merged),
    ]
    lines = [message.format(names=first_few(names)) for message, names in rows if names]
    say(_("This workspace has that handout already.") if is_same and not lines else _("Updated the workspace."))
    if any(name.endswith(".ipynb") for name in (*changes.replaced, *changes.merged)):
        lines.append(_("If a notebook is open in Jupyter, choose File > Reload Notebook from Disk before you save it."))
    for line in (*lines, *changes.remarks):
        say(line)
