"""The file that an online paper saves. It is JSON, and says whose paper it answers."""

from __future__ import annotations

import re
from typing import Annotated, Any, Literal

import msgspec

from grader.errors import InputError
from grader.language import _
from grader.problems.model import Paper, ProblemSet
from grader.storage.decoding import decode

VERSION = 1
MAX_BYTES = 2**20
_Short = Annotated[str, msgspec.Meta(max_length=200)]


class AnswerFile(msgspec.Struct, frozen=True):
    format: Literal["gradlings answers"]
    version: int
    title: str
    paper: _Short
    id: _Short
    name: _Short
    saved: _Short  # This is the time by the student's own clock, which only tells which of their files is later.
    answers: dict[str, str]  # Each is as it was typed, or an option's letter, under a part's name such as Q3a.


def blank(exam: ProblemSet, paper: Paper) -> dict[str, Any]:
    """With no roster, the page asks for the id and the name."""
    id, name = (paper.id, paper.name) if exam.has_roster else ("", "")
    return msgspec.structs.asdict(AnswerFile("gradlings answers", VERSION, exam.title, paper.code, id, name, "", {}))


def id_and_code_in(name: str) -> tuple[str, str]:
    """The page calls its file answers-ID-CODE.json."""
    match = re.search(r"answers-(\w+)-([A-Z]{8})", name)
    return (match[1], match[2]) if match else ("", "")


def read(data: bytes) -> AnswerFile:
    try:
        file = msgspec.json.decode(decode(data, "", "utf-8"), type=AnswerFile)
    except (InputError, msgspec.DecodeError, RecursionError) as error:
        if data.lstrip()[:15].lower() == b"<!doctype html>":
            raise InputError(_("It is a web page, and not the file that “Save my answers” makes.")) from error
        raise InputError(_("It is damaged, or is not a file of answers.")) from error
    if file.version > VERSION:
        raise InputError(_("It was saved by a paper that a newer gradlings set."))
    return file
