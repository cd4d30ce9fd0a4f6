"""Canvas names a file name[_LATE]_userid_fileid_filename. One that was uploaded before gains -1, -2 and so on."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import median_low
from typing import NamedTuple

from grader.classroom.handins import Download, HandIn, ReviewItem, Sender, functions_in
from grader.language import _
from grader.submissions.submitted_files import SubmittedFile, kind_of

_ANONYMOUS = re.compile(r"(late_)?anon_([^_]+)_(?:(\d{1,20})_|(?=(?:text|link)\.html$))(.+)", re.I | re.S | re.A)
_IDS = re.compile(r"(?:^|_)(?=(\d{1,20})_(?:(\d{1,20})_|(?=(?:text|link)\.html$))(.+))", re.S | re.A)
_REPEAT = re.compile(r"(?:-\d+|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}| ?\(\d+\))+(?=\.[^/]*$)")
_REPLY_KINDS = ("py", "ipynb", "zip", "txt")


class _Upload(NamedTuple):
    sender: Sender
    is_late: bool
    file_id: str
    file: SubmittedFile


def sort(files: Sequence[SubmittedFile]) -> Download:
    readings = {file: list(_readings(file)) for file in files}
    plain = [found[0] for found in readings.values() if len(found) == 1 and found[0].file_id]
    uploads: dict[Sender, list[_Upload]] = defaultdict(list)
    to_check = []
    for file, found in readings.items():
        if found:
            upload = next((upload for upload in found if _is_plausible(upload, plain)), found[0])
            uploads[upload.sender].append(upload)
            if upload is not found[0]:
                message = _("Its name can be read in two ways. It was taken to be from {name}, with the id {id}.")
                to_check.append(ReviewItem(file.path, message.format(name=upload.sender.name, id=upload.sender.id)))
    if 2 * len({sender.id for sender in uploads}) <= len(uploads):  # They are no ids, as in ada_2026_10_hw.py.
        return Download([], list(files), [])
    handins = [
        HandIn(
            [sender],
            _latest(own, to_check),
            is_late=any(upload.is_late for upload in own),
            upload=max(int(upload.file_id or 0) for upload in own),
            reply_to=_reply_name(own),
        )
        for sender, own in uploads.items()
    ]
    return Download(handins, [file for file, found in readings.items() if not found], to_check)


def _reply_name(uploads: Sequence[_Upload]) -> str:
    """Canvas takes the first two numbers for the ids, and needs a part after them that does not start with "link"."""
    upload = max(uploads, key=lambda one: (bool(kind_of(one.file.path)), int(one.file_id or 0)))
    if not upload.file_id:  # A text or a link cannot be answered.
        return ""
    name = re.sub(r"[\W\d_]", "", upload.sender.name).lower()[:50]
    name = "anon" if upload.sender.kind == "anonymous" else "student" if name in ("", "anon") else name
    ending = upload.file.path.partition("/")[0].rpartition(".")[2].lower()
    return f"{name}_{upload.sender.id}_{upload.file_id}_feedback.{ending if ending in _REPLY_KINDS else 'html'}"


def _readings(file: SubmittedFile) -> Iterator[_Upload]:
    """Yields each way to read the name. There are several if the student's name or the file's holds numbers too."""
    top, slash, rest = file.path.partition("/")
    if match := _ANONYMOUS.fullmatch(top):
        sender = Sender(match[2], "", "anonymous")
        yield _Upload(sender, bool(match[1]), match[3] or "", file._replace(path=match[4] + slash + rest))
        return
    for match in _IDS.finditer(top):
        name, count = re.subn(r"(^|_)(LATE|late)$", "", top[: match.start()])
        sender = Sender(match[1], name, "canvas")
        yield _Upload(sender, bool(count), match[2] or "", file._replace(path=match[3] + slash + rest))


def _is_plausible(upload: _Upload, plain: Sequence[_Upload]) -> bool:
    """In team_2_4021_998877_knn.py, the ids are the numbers that look like everyone else's."""
    sample = plain[:25]
    if not sample or not upload.file_id:
        return len(upload.sender.id) >= 3
    id_length = min(3, median_low(len(other.sender.id) for other in sample))
    file_id_length = median_low(len(other.file_id) for other in sample)
    return len(upload.sender.id) >= id_length and abs(len(upload.file_id) - file_id_length) <= 1


def _latest(uploads: Sequence[_Upload], to_check: list[ReviewItem]) -> list[SubmittedFile]:
    """Only code is thinned out. Two files of an exam's answers say themselves which was saved later."""

    def age(upload: _Upload) -> tuple[int, int, str]:
        return int(upload.file_id or 0), len(upload.file.path), upload.file.path

    kept: dict[str, SubmittedFile] = {}
    others = []
    for upload in sorted(uploads, key=age, reverse=True):
        file, name = upload.file, _REPEAT.sub("", upload.file.path)
        if not kind_of(name):
            others.append(file)
        elif name not in kept:
            kept[name] = file._replace(path=name)
        elif file.path not in kept and _are_parts(file, kept[name]):
            kept[file.path] = file
        else:
            message = _("{file} was handed in again later, and only the later one counts.")
            to_check.append(ReviewItem(f"{upload.sender.name} ({upload.sender.id})", message.format(file=file.path)))
    return [*kept.values(), *others]


def _are_parts(older: SubmittedFile, newer: SubmittedFile) -> bool:
    """part-1.py and part-2.py are no resubmission, which shows in their having no function in common."""
    old, new = functions_in([older]), functions_in([newer])
    return bool(new) and older.path != newer.path and old.isdisjoint(new)
