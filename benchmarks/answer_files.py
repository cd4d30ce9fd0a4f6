"""Reads an `[[answer]]`, which holds `code` (a file), `cells` (a notebook) or `files` (a folder)."""

from __future__ import annotations

import io
import json
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from grader.authoring import Course, Exercise
from grader.catalog.loading import load_course
from grader.catalog.selection import in_edition
from grader.storage import toml
from grader.submissions.reading import read_files
from grader.submissions.submission import Files
from grader.submissions.submitted_files import SubmittedFile


def read_answers(path: Path) -> list[dict[str, Any]]:
    """An answer's `course` is its own, or else the one at the top of the file."""
    file = toml.read(path)
    return [{"course": file.get("course", "basics"), **answer} for answer in file["answer"]]


def asked_of(answer: Mapping[str, Any]) -> tuple[Course, list[Exercise]]:
    """Returns the answer's course, in the `edition` that it may name, and its exercise."""
    return in_edition(load_course(answer["course"]), answer["exercise"], answer.get("edition"))


def files_of(answer: Mapping[str, Any]) -> Files:
    texts = dict(answer.get("files", {}))
    if "code" in answer:
        texts["answer.py"] = answer["code"]
    if "cells" in answer:
        texts["answer.ipynb"] = notebook(answer["cells"])
    contents = {path: text.encode() for path, text in sorted(texts.items())}
    return read_files(
        "", (SubmittedFile(path, len(data), partial(io.BytesIO, data)) for path, data in contents.items())
    )


def notebook(cells: Sequence[str]) -> str:
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})
