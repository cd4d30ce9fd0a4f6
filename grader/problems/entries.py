"""Reads the entries of a set's `problems` into the slots of a paper. An error names its entry."""

from __future__ import annotations

import contextlib
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from grader.errors import InputError
from grader.language import _
from grader.problems import own_questions
from grader.problems.bank import BrokenKind, ProblemBank, check_name
from grader.problems.model import DIFFICULTIES, OWN_QUESTION, Slot
from grader.problems.picture_files import PictureFiles
from grader.storage import toml

MAX_PROBLEMS, MAX_POINTS = 50, 1000
_KEYS = {"kind": str, "difficulty": str, "choices": bool, "count": int, "points": int | float}


def with_prepared_texts(entries: Sequence[object], pictures: PictureFiles, file: Path) -> list[object]:
    """The result needs no file of pictures, so a rerun can start from it."""
    prepared: list[object] = []
    for number, entry in enumerate(entries, 1):
        with _naming(number, entry):
            if isinstance(entry, dict) and "kind" not in entry and not set(entry) <= set(_KEYS):
                toml.check(entry, own_questions.KEYS, file)
                prepared.append(own_questions.with_prepared_texts({"question": "", **entry}, pictures))
            else:
                prepared.append(entry)
    return prepared


def slots(bank: ProblemBank, settings: Mapping[str, Any], excluded: Sequence[str], file: Path | None) -> list[Slot]:
    found: list[Slot] = []
    for number, entry in enumerate(settings.get("problems", ()), 1):
        with _naming(number, entry):
            new = _slots_of(bank, entry if isinstance(entry, dict) else {"kind": entry}, settings, file)
            kind = new[0].kind
            if kind in excluded:
                raise InputError(_("It is in `exclude` too."))
            if bank.is_question(kind) and [slot.kind for slot in (*found, *new)].count(kind) > 1:
                raise InputError(_("A paper can ask that question only once."))
        found += new
        if len(found) > MAX_PROBLEMS:
            break
    if not 1 <= len(found) <= MAX_PROBLEMS:
        message = _("A paper needs from 1 to {limit} problems, as in --problems svm-table,knn-vote,concept.")
        raise InputError(message.format(limit=MAX_PROBLEMS))
    return found


def _slots_of(bank: ProblemBank, entry: dict[str, Any], settings: Mapping[str, Any], file: Path | None) -> list[Slot]:
    is_own = "question" in entry and "kind" not in entry
    toml.check(entry, own_questions.KEYS if is_own else _KEYS, file)
    points = entry.get("points")
    if points is not None and not 0 < points <= MAX_POINTS:
        raise InputError(_("`points` is a number above 0, and at most {limit}.").format(limit=MAX_POINTS))
    if is_own:
        return [Slot(OWN_QUESTION, "medium", False, points, own_questions.read(entry))]
    if "kind" not in entry:
        raise InputError(_("It needs a `kind` or a `question`."))
    merged = {"difficulty": "medium", "choices": False, "count": 1, **settings, **entry}
    if not 1 <= merged["count"] <= MAX_PROBLEMS:
        raise InputError(_("In {path}, count should be from 1 to {limit}.").format(path=file, limit=MAX_PROBLEMS))
    difficulty = check_name(merged["difficulty"], DIFFICULTIES, _("There is no difficulty “{name}”."))
    return [Slot(bank.check_kind(merged["kind"]), difficulty, merged["choices"], points)] * int(merged["count"])


@contextlib.contextmanager
def _naming(number: int, entry: object) -> Iterator[None]:
    try:
        yield
    except BrokenKind:
        raise
    except InputError as error:
        words = entry.get("question", entry.get("kind", "")) if isinstance(entry, dict) else entry
        start = textwrap.shorten(str(words), 1000)
        message = _("Entry {number} of `problems` (“{start}”): {cause}")
        shown = start if len(start) <= 50 else start[:49] + "…"
        raise InputError(message.format(number=number, start=shown, cause=error)) from error
