"""Marks that the instructor sets by hand, in a CSV file that regrades never change."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from grader.language import _
from grader.records import Report, total
from grader.selection import did_you_mean
from grader.sheets import spreadsheets
from grader.sheets.roster import ID_HEADINGS, has_id, identity

BLANK = spreadsheets.write([["id", "exercise", "score", "reason"]])
_SCORE_HEADINGS = ("score", "points", "mark", "grade", "分数")


class Override(NamedTuple):
    exercise: str  # empty for the total
    score: float
    reason: str


def read(
    path: Path, students: Sequence[str], graded: Collection[str], known: Collection[str]
) -> dict[str, list[Override]]:
    """By student. One for an exercise that is `known`, but not being graded now, waits for a run that grades it."""
    complaint = _("{path} needs a header row with the columns id and score, and may have exercise and reason.")
    sheet = spreadsheets.read(path, lambda keys: has_id(keys) and not set(keys).isdisjoint(_SCORE_HEADINGS), complaint)
    columns = [
        sheet.column(names) for names in (ID_HEADINGS, ("exercise",), _SCORE_HEADINGS, ("reason", "comment", "note"))
    ]
    alike = defaultdict(list)
    for student in students:
        alike[identity(student)].append(student)
    found: dict[str, list[Override]] = defaultdict(list)
    for row in sheet.rows:
        id, exercise, score, reason = ("" if column is None else row.cells[column] for column in columns)
        matches = [id] if id in alike[identity(id)] else alike[identity(id)]
        exercise = "" if exercise.lower() == "total" else exercise
        score = unicodedata.normalize("NFKC", score)
        if len(matches) != 1:
            cause = _("{id} is not the id of one student of this class.") if id else _("the id is empty.")
            raise sheet.error(row, cause.format(id=id))
        if exercise and exercise not in known:
            raise sheet.error(row, _("there is no exercise {id}.").format(id=exercise) + did_you_mean(exercise, known))
        if not re.fullmatch(r"([0-9]{1,6}(\.[0-9]*|,[0-9]{1,2})?|\.[0-9]+)([Ee][-+]0[0-9])?", score):
            raise sheet.error(
                row, _("the score “{score}” is not a number of 0 or more, such as 7 or 7.5.").format(score=score)
            )
        if any(other.exercise == exercise for other in found[matches[0]]):
            raise sheet.error(row, _("an earlier row sets the same mark."))
        if not exercise or exercise in graded:
            found[matches[0]].append(Override(exercise, total([float(score.replace(",", "."))]), reason))
    return dict(found)


def applied(report: Report, overrides: Sequence[Override]) -> Report:
    scores = {override.exercise: override.score for override in overrides}
    remarks = [
        (
            _("Your instructor set {id} to {score}.") if exercise else _("Your instructor set the total to {score}.")
        ).format(id=exercise, score=score)
        + f" {reason}".rstrip()
        for exercise, score, reason in overrides
    ]
    exercises = [
        replace(result, override=scores[result.id]) if result.id in scores else result for result in report.exercises
    ]
    return replace(report, exercises=exercises, override=scores.get(""), remarks=remarks)
