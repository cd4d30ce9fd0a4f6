"""Moodle names a file Name_participantid_assignsubmission_file/filename, or has an underscore for the slash."""

from __future__ import annotations

import re
from collections.abc import Sequence

from grader.classroom.handins import Download, HandIn, Sender
from grader.submissions.submitted_files import SubmittedFile

# For group work the number is the group's, and students who are in no group share a folder that has none.
_NAME = re.compile(r"([^/]*?)(?:_([0-9]+))?_assignsubmission_[a-z]+(?:_/|/|_)(.*)", re.S)


def sort(files: Sequence[SubmittedFile]) -> Download:
    handins: dict[Sender, HandIn] = {}
    strays = []
    for file in files:
        if match := _NAME.fullmatch(file.path):
            sender = Sender(match[2] or match[1], match[1], "participant")
            handin = handins.setdefault(sender, HandIn([sender], reply_to=reply_name(sender.name, sender.id)))
            handin.files.append(file._replace(path=match[3]))
            handin.upload = max(handin.upload, file.modified)
        else:
            strays.append(file)
    return Download(list(handins.values()), strays, [])


def reply_name(name: str, number: str) -> str:
    """Moodle reads the number after the first underscore, and passes over a name that starts with a dot or a tilde."""
    words = " ".join(re.findall(r"[^\W_]+", name))[:50] or "Participant"
    return f"{words}_{number}_assignsubmission_file/feedback.html" if number.isdecimal() else ""
