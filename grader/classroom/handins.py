"""Holds what a download comes down to, whichever LMS made it."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from grader.errors import InputError
from grader.submissions.reading import read_files
from grader.submissions.submitted_files import SubmittedFile

IdKind = Literal["any", "canvas", "participant", "anonymous", "unplaced"]


class ReviewItem(NamedTuple):
    """Something for the instructor to look at."""

    about: str
    message: str


class Sender(NamedTuple):
    id: str  # For a file that could not be placed, this is its path.
    name: str
    kind: IdKind = "any"
    email: str = ""


@dataclass(eq=False)
class HandIn:
    senders: list[Sender]
    # They have the student's own names, and the newest is first.
    files: list[SubmittedFile] = field(default_factory=list)
    is_late: bool | None = None
    time: datetime | None = None
    upload: int = 0  # Canvas and Moodle give no time, but Canvas's file ids and the dates in a zip grow with it.
    reply_to: str = ""  # The LMS takes a file of this name for feedback on it.


class Download(NamedTuple):
    handins: list[HandIn]
    strays: list[SubmittedFile]  # These belong to nobody.
    to_check: list[ReviewItem]


def functions_in(files: Iterable[SubmittedFile]) -> set[str]:
    with contextlib.suppress(InputError):
        texts = [source.text for source in read_files("", files).graded]
        return {name for text in texts for name in re.findall(r"^(?:def|class) +(\w+)", text, re.M)}
    return set()
