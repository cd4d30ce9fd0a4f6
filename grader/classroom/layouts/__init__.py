"""Tells which LMS made a download, and sorts its files by student."""

from __future__ import annotations

import io
from collections.abc import Collection, Sequence

from grader.classroom.handins import Download
from grader.classroom.layouts import blackboard, canvas, folders, gradescope, moodle
from grader.errors import InputError
from grader.language import _
from grader.submissions.archives import members
from grader.submissions.submitted_files import SubmittedFile, content, kind_of

_LMS = {"gradescope": gradescope.sort, "moodle": moodle.sort, "blackboard": blackboard.sort, "canvas": canvas.sort}
_ENOUGH = 0.4  # of the entries that could hold code: a stray file or two must not decide


def sort(
    entries: Sequence[SubmittedFile], layout: str | None, chapter_files: Collection[str], archive: str | None
) -> tuple[str, Download]:
    """`archive` is the name of the source, unless that is a folder."""
    if layout != "folders" and (found := _from_an_lms(entries, layout)):
        return found
    if layout not in (None, "folders"):
        raise InputError(_("No file there is named as {layout} names them.").format(layout=layout))
    if layout is None and len(entries) == 1 and _is_a_download(entries[0]):
        raise InputError(
            _("That holds only {name}, which is the download itself. Give that.").format(name=entries[0].path)
        )
    while inner := _unwrapped(entries):
        if not folders.is_a_class(entries[0].path.partition("/")[0], inner, chapter_files, archive):
            break
        entries = inner
    return "folders", folders.sort(entries, chapter_files)


def _from_an_lms(entries: Sequence[SubmittedFile], layout: str | None) -> tuple[str, Download] | None:
    while entries:
        tops = {entry.path.partition("/")[0] for entry in entries}
        for name in [layout] if layout else _LMS:
            download = _LMS[name](entries)
            paths = [entry.path for entry in download.strays]
            strays = {path.partition("/")[0] for path in paths}
            telling = {path.partition("/")[0] for path in paths if "/" in path or kind_of(path)}
            placed = len(tops - strays)
            if download.handins and (layout or placed >= _ENOUGH * (placed + len(telling))):
                return name, download
        entries = _unwrapped(entries)
    return None


def _unwrapped(entries: Sequence[SubmittedFile]) -> list[SubmittedFile]:
    """What is in the one folder that holds everything. Nothing if there is no such folder."""
    parts = [entry.path.partition("/") for entry in entries]
    if len({(top, slash) for top, slash, _rest in parts}) != 1:
        return []
    return [entry._replace(path=rest) for entry, (_top, _slash, rest) in zip(entries, parts, strict=True) if rest]


def _is_a_download(entry: SubmittedFile) -> bool:
    try:
        with members(io.BytesIO(content(entry)), entry.path) as inside:
            found = _from_an_lms(inside, None)
    except InputError:
        return False
    return found is not None and len(found[1].handins) > 1
