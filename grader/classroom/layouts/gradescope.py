"""Gradescope has a submission_ID folder for each hand-in, and submission_metadata.yml says whose it is."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import yaml

from grader.classroom.handins import Download, HandIn, ReviewItem, Sender
from grader.errors import InputError
from grader.language import _
from grader.storage.times import time_if_any
from grader.submissions.submitted_files import SubmittedFile, content

_METADATA = "submission_metadata.yml"
_MAX_METADATA_BYTES = 64 * 2**20


def sort(files: Sequence[SubmittedFile]) -> Download:
    metadata = next((file for file in files if file.path == _METADATA), None)
    handins = _read(metadata) if metadata else {}
    strays = []
    for file in files:
        folder, _slash, rest = file.path.partition("/")
        if folder in handins:
            handins[folder].files.append(file._replace(path=rest or folder))
        elif file is not metadata:
            strays.append(file)
    seen: set[str] = set()
    to_check = []
    for folder, handin in sorted(handins.items(), key=lambda pair: (_seconds(pair[1].time), pair[0]), reverse=True):
        for sender in [sender for sender in handin.senders if sender.id in seen]:
            handin.senders.remove(sender)
            message = _("{file} was handed in again later, and only the later one counts.")
            to_check.append(ReviewItem(sender.id, message.format(file=folder)))
        seen.update(sender.id for sender in handin.senders)
    return Download([handin for handin in handins.values() if handin.senders], strays, to_check)


def _read(file: SubmittedFile) -> dict[str, HandIn]:
    try:
        # This loader gives only strings, lists and dicts. So it runs nothing, and ids keep their leading zeros.
        document = yaml.load(content(file, _MAX_METADATA_BYTES), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        handins = {}
        for folder, about in document.items():
            if senders := [sender for sender in map(_sender, about.get(":submitters", [])) if sender.id]:
                handins[folder] = HandIn(senders, time=time_if_any(about.get(":created_at", "")))
    except (yaml.YAMLError, AttributeError, TypeError, RecursionError) as error:
        raise InputError(_("{file} is damaged. Export the submissions again.").format(file=_METADATA)) from error
    return handins


def _sender(submitter: Any) -> Sender:
    values = (submitter.get(key, "").strip() for key in (":sid", ":name", ":email"))
    sid, name, email = ("" if value in ("~", "null") else value for value in values)
    return Sender(sid or email or name, name, email=email)


def _seconds(time: datetime | None) -> float:
    return time.timestamp() if time else 0
