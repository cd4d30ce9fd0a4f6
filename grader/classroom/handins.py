"""What a download comes down to, whichever LMS made it."""

from __future__ import annotations

import hashlib
import io
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import Literal, NamedTuple

from grader.errors import InputError
from grader.submissions import reading
from grader.submissions.reading import Entry
from grader.submissions.submission import Files

IdKind = Literal["any", "canvas", "participant", "anonymous"]


class Query(NamedTuple):
    """Something for the instructor to look at."""

    about: str
    message: str


class Sender(NamedTuple):
    id: str
    name: str
    kind: IdKind = "any"
    email: str = ""


@dataclass(eq=False)
class HandIn:
    senders: list[Sender]
    entries: list[Entry] = field(default_factory=list)  # under the student's own names, the newest first
    is_late: bool | None = None
    time: datetime | None = None


class Download(NamedTuple):
    handins: list[HandIn]
    strays: list[str]  # paths that belong to nobody
    queries: list[Query]


class Bundle(NamedTuple):
    """A hand-in's code, in a form that can be sent to another process."""

    contents: list[tuple[str, bytes]]
    refused: dict[str, str]

    @staticmethod
    def of(handin: HandIn) -> Bundle:
        entries = [entry for entry in handin.entries if reading.is_code_or_zip(entry.path)]
        size = sum(entry.size for entry in entries if entry.size <= reading.size_limit(entry))
        if len(entries) > reading.MAX_SOURCE_FILES or size > reading.MAX_TOTAL_BYTES:
            return Bundle([], {"": str(reading.too_much(handin.senders[0].id))})
        bundle = Bundle([], {})
        for entry in entries:
            try:
                bundle.contents.append((entry.path, reading.content(entry)))
            except InputError as error:
                bundle.refused[entry.path] = str(error)
        return bundle

    def digest(self) -> str:
        summary = [(path, hashlib.sha256(data).digest()) for path, data in self.contents]
        return hashlib.sha256(repr((summary, self.refused)).encode()).hexdigest()

    def files(self, title: str) -> Files:
        try:
            files = reading.read_entries(title, (Entry(p, len(d), partial(io.BytesIO, d)) for p, d in self.contents))
        except InputError as error:
            return Files([], refused={"": str(error)})
        return files._replace(refused={**self.refused, **files.refused})
