"""Stores every version of every exercise that was graded in a workspace, and the help that was shown."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from grader import __version__
from grader.practice.workspace import Workspace
from grader.records import ExerciseResult, Status
from grader.storage.database import Database

_MIGRATIONS = [
    [
        """CREATE TABLE attempts (
            id INTEGER PRIMARY KEY, time REAL NOT NULL, exercise TEXT NOT NULL, chapter TEXT NOT NULL,
            fingerprint TEXT NOT NULL, status TEXT NOT NULL, score INTEGER NOT NULL, max_score INTEGER NOT NULL)""",
        "CREATE INDEX attempts_by_exercise ON attempts (exercise, id)",
        "CREATE TABLE mistakes (attempt INTEGER NOT NULL REFERENCES attempts, id TEXT NOT NULL, message TEXT NOT NULL)",
        "CREATE TABLE hints (exercise TEXT PRIMARY KEY, shown INTEGER NOT NULL)",
    ],
    [
        "CREATE TABLE given_up (exercise TEXT PRIMARY KEY, time REAL NOT NULL)",
        # The latest attempt was checked in a notebook's cell, while the saved files had this other fingerprint.
        "CREATE TABLE unsaved (exercise TEXT PRIMARY KEY, fingerprint TEXT NOT NULL)",
    ],
]


class LatestResult(NamedTuple):
    fingerprint: str
    status: Status
    score: float

    @staticmethod
    def of(result: ExerciseResult) -> LatestResult:
        return LatestResult(result.fingerprint, result.status, result.score)


class RecurringMistake(NamedTuple):
    id: str
    message: str
    times: int
    exercises: list[str]


class Progress(Database):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.state / "progress.sqlite", _MIGRATIONS)

    def record(self, results: Iterable[ExerciseResult], unsaved: Mapping[str, str]) -> None:
        """Grading the same code again is no new attempt, and nor is the same outcome after an upgrade."""
        with self.writing() as connection:
            latest = _latest(connection)
            for result in results:
                connection.execute("DELETE FROM unsaved WHERE exercise = ?", (result.id,))
                if result.id in unsaved:
                    connection.execute("INSERT INTO unsaved VALUES (?, ?)", (result.id, unsaved[result.id]))
                before = latest.get(result.id)
                if result.status == "grader_error" or before == LatestResult.of(result):
                    continue
                if before and before.status == result.status and before.fingerprint.partition(" ")[0] != __version__:
                    connection.execute(
                        "UPDATE attempts SET fingerprint = ?, score = ? "
                        "WHERE id = (SELECT max(id) FROM attempts WHERE exercise = ?)",
                        (result.fingerprint, result.score, result.id),
                    )
                    continue
                attempt = connection.execute(
                    "INSERT INTO attempts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
                    (time.time(), result.id, result.chapter, *LatestResult.of(result), result.max_score),
                ).lastrowid
                rows = [(attempt, *mistake) for mistake in result.mistakes]
                connection.executemany("INSERT INTO mistakes VALUES (?, ?, ?)", rows)

    def latest(self) -> dict[str, LatestResult]:
        """Return each exercise's latest result, with the one that was worked on last at the end."""
        with self.reading() as connection:
            return _latest(connection)

    def unsaved(self) -> dict[str, str]:
        return dict(self.select("SELECT exercise, fingerprint FROM unsaved"))

    def forget_unsaved(self, exercises: Iterable[str]) -> None:
        with self.writing() as connection:
            connection.executemany("DELETE FROM unsaved WHERE exercise = ?", [(id,) for id in exercises])

    def recurring_mistakes(self) -> list[RecurringMistake]:
        query = """
            SELECT mistakes.id, max(message), count(*), group_concat(DISTINCT exercise)
            FROM mistakes JOIN attempts ON attempts.id = attempt
            WHERE attempt NOT IN (SELECT attempt FROM mistakes WHERE id = 'helper_fails')
            GROUP BY mistakes.id HAVING count(*) > 1 ORDER BY count(DISTINCT exercise) DESC, count(*) DESC
        """
        return [RecurringMistake(id, text, times, ids.split(",")) for id, text, times, ids in self.select(query)]

    def failures_by_chapter(self) -> dict[str, int]:
        """Count the attempts that went wrong, by the chapter's file name."""
        query = "SELECT chapter, count(*) FROM attempts WHERE status IN ('failed', 'error', 'timeout') GROUP BY 1"
        return dict(self.select(query))

    def reveal_hint(self, exercise: str, available: int) -> int:
        """Show one more hint, and return how many are shown now."""
        with self.writing() as connection:
            connection.execute("INSERT OR IGNORE INTO hints VALUES (?, 0)", (exercise,))
            connection.execute("UPDATE hints SET shown = min(shown + 1, ?) WHERE exercise = ?", (available, exercise))
            return int(connection.execute("SELECT shown FROM hints WHERE exercise = ?", (exercise,)).fetchone()[0])

    def give_up(self, exercise: str) -> None:
        with self.writing() as connection:
            connection.execute("INSERT OR IGNORE INTO given_up VALUES (?, ?)", (exercise, time.time()))

    def given_up(self) -> set[str]:
        """Return the exercises whose solution was shown before they passed."""
        return {exercise for (exercise,) in self.select("SELECT exercise FROM given_up")}


def _latest(connection: sqlite3.Connection) -> dict[str, LatestResult]:
    query = """
        SELECT exercise, fingerprint, status, score FROM attempts
        WHERE id IN (SELECT max(id) FROM attempts GROUP BY exercise) ORDER BY id
    """
    return {exercise: LatestResult(*result) for exercise, *result in connection.execute(query)}
