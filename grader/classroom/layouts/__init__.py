"""Tells which LMS made a download, and sorts its files by student."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Collection, Sequence

from grader.classroom.handins import Download
from grader.classroom.layouts import blackboard, canvas, folders, gradescope, moodle
from grader.errors import InputError
from grader.language import _
from grader.submissions import reading
from grader.submissions.reading import Entry

_LMS = {"gradescope": gradescope.sort, "moodle": moodle.sort, "blackboard": blackboard.sort, "canvas": canvas.sort}
_ENOUGH = 0.4  # of the entries that could hold code: a stray file or two must not decide


def sort(
    entries: Sequence[Entry], layout: str | None, chapter_files: Collection[str], is_zip: bool
) -> tuple[str, Download]:
    if layout != "folders" and (found := _from_an_lms(entries, layout)):
        return found
    if layout not in (None, "folders"):
        raise InputError(_("No file there is named as {layout} names them.").format(layout=layout))
    if layout is None and len(entries) == 1 and _is_a_download(entries[0]):
        raise InputError(
            _("That holds only {name}, which is the download itself. Give that.").format(name=entries[0].path)
        )
    while (inner := _unwrapped(entries)) and folders.is_a_class(inner, chapter_files, is_zip):
        entries = inner
    return "folders", folders.sort(entries, chapter_files)


def _from_an_lms(entries: Sequence[Entry], layout: str | None) -> tuple[str, Download] | None:
    while entries:
        tops = {entry.path.partition("/")[0] for entry in entries}
        for name in [layout] if layout else _LMS:
            download = _LMS[name](entries)
            strays = {path.partition("/")[0] for path in download.strays}
            telling = {
                path.partition("/")[0] for path in download.strays if "/" in path or reading.is_code_or_zip(path)
            }
            placed = len(tops - strays)
            if download.handins and (layout or placed >= _ENOUGH * (placed + len(telling))):
                return name, download
        entries = _unwrapped(entries)
    return None


def _unwrapped(entries: Sequence[Entry]) -> list[Entry]:
    """What is in the one folder that holds everything. Nothing if there is no such folder."""
    parts = [entry.path.partition("/") for entry in entries]
    if len({(top, slash) for top, slash, _rest in parts}) != 1:
        return []
    return [entry._replace(path=rest) for entry, (_top, _slash, rest) in zip(entries, parts, strict=True) if rest]


def _is_a_download(entry: Entry) -> bool:
    try:
        with zipfile.ZipFile(io.BytesIO(reading.content(entry))) as archive:
            found = _from_an_lms(list(reading.members(archive)), None)
    except (InputError, *reading.BAD_ZIP):
        return False
    return found is not None and len(found[1].handins) > 1
