"""The record of what was set. It holds all that marking needs, so marking never runs a generator again.

Its layout is that of ProblemSet, so a change to a field there, or in a class that it holds, needs a new version.
"""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from grader.authoring import unchanged
from grader.problems.model import ProblemSet
from grader.storage.disk import check_version, damaged, read_bytes

NAME, VERSION = "record.json", 2
_MAX_MEGABYTES = 300
_Stored = TypeVar("_Stored")


class _Versioned(msgspec.Struct):
    version: int


def dump(exam: ProblemSet) -> bytes:
    return encode({"version": VERSION, **vars(exam)})


def load(path: Path) -> ProblemSet:
    exam = read(path, ProblemSet, VERSION, _upgrade_version_1)
    layouts = {tuple(len(problem.parts) for problem in paper.problems) for paper in exam.papers}
    if len(layouts) != 1:
        raise damaged(path)
    return exam


def encode(value: object) -> bytes:
    return msgspec.json.encode(value, enc_hook=lambda numpy_value: numpy_value.tolist())


def read(path: Path, form: type[_Stored], version: int, upgrade: Callable[[Any], Any] = unchanged) -> _Stored:
    """Reads a JSON file that has a version. `upgrade` gets the plain data of an older one."""
    data = read_bytes(path, _MAX_MEGABYTES)
    try:
        found = msgspec.json.decode(data, type=_Versioned).version
        check_version(found, version, path)
        if found == version:
            return msgspec.json.decode(data, type=form)
        return msgspec.convert(upgrade(msgspec.json.decode(data)), form)
    except (msgspec.DecodeError, LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
        raise damaged(path) from error


def _upgrade_version_1(document: dict[str, Any]) -> dict[str, Any]:
    """Version 1 numbered its messages. What it left out stays empty here, and `version_1.py` can work it out."""
    document["practice"] = {"id": "", "name": "", "code": "", "problems": []}
    for problem in (problem for paper in document["papers"] for problem in paper["problems"]):
        problem["topic"] = ""
        problem["statement"] = [
            [block["header"], block["rows"]] if isinstance(block, dict) and "header" in block else block
            for block in problem.get("statement", ())
        ]
        for part in problem["parts"]:
            part["answer"] = part["values"]
            for slip in part["slips"]:
                slip["message"] = document["messages"][slip["message"]]
    return document
