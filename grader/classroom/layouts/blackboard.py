"""Blackboard names a file assignment_username_attempt_time_filename, and adds a .txt record for each attempt."""

from __future__ import annotations

import contextlib
import os
import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from grader.classroom.handins import Download, HandIn, ReviewItem, Sender
from grader.errors import InputError
from grader.language import _
from grader.storage.decoding import decode
from grader.submissions.submitted_files import SubmittedFile, content

_NAME = re.compile(r"([^/]+?_[^/]+?)_[^_/]+_(20\d\d(?:-\d\d){5})(?:_(.+)|\.txt)", re.S | re.A)
_WHO = re.compile(r"[^:：\n]*[:：] *([^\n]*?) *\(([^()\n]+)\) *\r?$", re.M)
_FILE = re.compile(r"^\t[^:\n]+: *(.+?)\r?\n\t[^:\n]+: *(.+?)\r?$", re.M)


def sort(files: Sequence[SubmittedFile]) -> Download:
    attempts: dict[tuple[str, datetime], list[tuple[SubmittedFile, str]]] = defaultdict(list)
    records: dict[tuple[str, datetime], str] = {}
    strays = {}
    for file in files:
        match = _NAME.fullmatch(file.path)
        time = match and _time(match[2])
        if not match or not time:
            strays[file.path] = file
        elif match[3]:
            attempts[match[1], time].append((file, match[3]))
        else:
            attempts.setdefault((match[1], time), [])
            with contextlib.suppress(InputError):
                records[match[1], time] = decode(content(file), file.path)

    senders = _senders({head for head, _when in attempts}, records)
    handins: dict[str, HandIn] = {}
    to_check = []
    for (head, time), saved_files in sorted(attempts.items(), key=lambda attempt: attempt[0][1], reverse=True):
        # The record has the names that the student gave, which Blackboard may have mangled.
        originals = {saved: original for original, saved in _FILE.findall(records.get((head, time), ""))}
        saved_files += [(strays.pop(saved), saved) for saved in originals if saved in strays]
        if (sender := senders[head]).id in handins:
            message = _("The attempt of {time} was followed by a later one, and only that counts.")
            to_check.append(ReviewItem(sender.id, message.format(time=time)))
        else:
            own = [file._replace(path=originals.get(file.path, name)) for file, name in saved_files]
            handins[sender.id] = HandIn([sender], own, time=time)
    return Download(list(handins.values()), list(strays.values()), to_check)


def _time(text: str) -> datetime | None:
    try:
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        return None


def _senders(heads: set[str], records: dict[tuple[str, datetime], str]) -> dict[str, Sender]:
    """A head is assignment_username, and either may hold underscores."""
    senders, assignment = {}, os.path.commonprefix(list(heads)).rpartition("_")[0]
    for (head, _when), record in records.items():
        if (who := _WHO.match(record)) and head.endswith(f"_{who[2]}"):
            senders[head], assignment = Sender(who[2], who[1]), head.removesuffix(f"_{who[2]}")
    for head in heads - senders.keys():
        username = head.removeprefix(f"{assignment}_")
        senders[head] = Sender(username, username)
    return senders
