"""Tells which LMS made a download, and sorts its files by student."""

from __future__ import annotations

import io
from collections.abc import Collection, Sequence

from grader.classroom.handins import Download
from grader.classroom.layouts import blackboard, canvas, folders, gradescope, moodle
from grader.classroom.work import IsWanted
from grader.errors import InputError
from grader.language import _
from grader.submissions.archives import members
from grader.submissions.submitted_files import SubmittedFile, content, kind_of

_LMS = {"gradescope": gradescope.sort, "moodle": moodle.sort, "blackboard": blackboard.sort, "canvas": canvas.sort}
_ENOUGH = 0.4  # This share of what could hold code must fit a layout, so that a stray file or two do not decide.


def sort(
    files: Sequence[SubmittedFile],
    layout: str | None,
    chapter_files: Collection[str],
    archive: str | None,
    is_wanted: IsWanted,
) -> tuple[str, Download]:
    """`archive` is the name of the source, unless that is a folder."""
    if layout != "folders" and (found := _from_an_lms(files, layout)):
        return found
    if layout not in (None, "folders"):
        raise InputError(_("No file there is named as {layout} names them.").format(layout=layout))
    if layout is None and len(files) == 1 and _is_a_download(files[0]):
        raise InputError(
            _("That holds only {name}, which is the download itself. Give that.").format(name=files[0].path)
        )
    while inner := _unwrapped(files):
        if not folders.is_a_class(files[0].path.partition("/")[0], inner, chapter_files, archive, is_wanted):
            break
        files = inner
    return "folders", folders.sort(files, chapter_files)


def _from_an_lms(files: Sequence[SubmittedFile], layout: str | None) -> tuple[str, Download] | None:
    while files:
        tops = {file.path.partition("/")[0] for file in files}
        for name in [layout] if layout else _LMS:
            download = _LMS[name](files)
            paths = [file.path for file in download.strays]
            strays = {path.partition("/")[0] for path in paths}
            telling = {path.partition("/")[0] for path in paths if "/" in path or kind_of(path)}
            placed = len(tops - strays)
            if download.handins and (layout or placed >= _ENOUGH * (placed + len(telling))):
                return name, download
        files = _unwrapped(files)
    return None


def _unwrapped(files: Sequence[SubmittedFile]) -> list[SubmittedFile]:
    """Returns what is in the one folder that holds everything, or nothing if there is no such folder."""
    parts = [file.path.partition("/") for file in files]
    if len({(top, slash) for top, slash, _rest in parts}) != 1:
        return []
    return [file._replace(path=rest) for file, (_top, _slash, rest) in zip(files, parts, strict=True) if rest]


def _is_a_download(file: SubmittedFile) -> bool:
    try:
        with members(io.BytesIO(content(file)), file.path) as inside:
            found = _from_an_lms(inside, None)
    except InputError:
        return False
    return found is not None and len(found[1].handins) > 1
