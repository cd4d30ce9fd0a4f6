"""Stores every answer given in a quiz, what was missed, when each question is due again, and mock exams."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta, timezone
from typing import NamedTuple

from grader.practice.workspace import Workspace
from grader.storage.database import Database

_SOON = timedelta(minutes=10)
_EARNING = ("right", "carried")
# The columns are our own, so that the file does not hang on how the library chooses to store a card.
_MIGRATIONS = [
    [
        """CREATE TABLE answers (
            id INTEGER PRIMARY KEY, time TEXT NOT NULL, item TEXT NOT NULL, seed TEXT NOT NULL, part TEXT NOT NULL,
            typed TEXT NOT NULL, status TEXT NOT NULL, mistake TEXT)""",
        """CREATE TABLE cards (
            item TEXT PRIMARY KEY, state INTEGER NOT NULL, step INTEGER, stability REAL, difficulty REAL,
            due TEXT NOT NULL, reviewed TEXT NOT NULL)""",
    ],
    [
        "CREATE TABLE misses (item TEXT PRIMARY KEY, seed TEXT NOT NULL)",
        # A wrong answer still stands unless the same part has been answered rightly since.
        """INSERT OR REPLACE INTO misses SELECT item, seed FROM answers
            WHERE id IN (SELECT max(id) FROM answers GROUP BY item, part) AND status NOT IN ('right', 'carried')
            ORDER BY id""",
        """CREATE TABLE mocks (
            id INTEGER PRIMARY KEY, paper BLOB NOT NULL, seconds REAL NOT NULL, seconds_used REAL NOT NULL,
            marked TEXT, score INTEGER, max_score INTEGER)""",
        """CREATE TABLE mock_answers (
            mock INTEGER NOT NULL REFERENCES mocks, problem INTEGER NOT NULL, part INTEGER NOT NULL,
            typed TEXT NOT NULL, PRIMARY KEY (mock, problem, part))""",
    ],
]

Position = tuple[int, int]
"""This is the index of a problem in a mock exam's paper, and that of one of its parts."""


class QuizAttempt(NamedTuple):
    item: str  # This is the id of a kind of problem or of a question.
    seed: str
    part: str
    typed: str
    status: str
    mistake: str | None


class StoredMock(NamedTuple):
    id: int
    paper: bytes
    seconds: float
    seconds_used: float


class MockMark(NamedTuple):
    time: str
    score: int
    max_score: int


def now() -> datetime:
    return datetime.now(timezone.utc)


class Reviews(Database):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.state / "reviews.sqlite", _MIGRATIONS)

    def due_dates(self) -> dict[str, datetime]:
        return {item: datetime.fromisoformat(due) for item, due in self.select("SELECT item, due FROM cards")}

    def misses(self) -> dict[str, str]:
        """Returns the items that have not been wholly right since they were got wrong, each with that draw's seed."""
        return dict(self.select("SELECT item, seed FROM misses"))

    def keep(self, answer: QuizAttempt, now: datetime) -> None:
        with self.writing() as connection:
            _keep(connection, answer, now)

    def schedule(self, item: str, share_right: float, now: datetime) -> datetime:
        """Returns when the item is due again."""
        with self.writing() as connection:
            return _schedule(connection, item, share_right, now)

    def unfinished_mock(self) -> StoredMock | None:
        rows = self.select("SELECT id, paper, seconds, seconds_used FROM mocks WHERE marked IS NULL ORDER BY id")
        return StoredMock(*rows[0]) if rows else None

    def mock_marks(self) -> list[MockMark]:
        rows = self.select("SELECT marked, score, max_score FROM mocks WHERE max_score > 0 ORDER BY id")
        return [MockMark(*row) for row in rows]

    def mock_answers(self, mock: int) -> dict[Position, str]:
        rows = self.select("SELECT problem, part, typed FROM mock_answers WHERE mock = ?", str(mock))
        return {(problem, part): typed for problem, part, typed in rows}

    def begin_mock(self, paper: bytes, seconds: float) -> int:
        with self.writing() as connection:
            query = "INSERT INTO mocks (paper, seconds, seconds_used) VALUES (?, ?, 0)"
            return connection.execute(query, (paper, seconds)).lastrowid or 0

    def save_mock(self, mock: int, seconds_used: float, answers: Iterable[tuple[Position, str]] = ()) -> None:
        with self.writing() as connection:
            connection.execute(
                "UPDATE mocks SET seconds_used = max(seconds_used, ?) WHERE id = ?", (seconds_used, mock)
            )
            rows = [(mock, *position, typed) for position, typed in answers]
            connection.executemany("INSERT OR REPLACE INTO mock_answers VALUES (?, ?, ?, ?)", rows)

    def finish_mock(self, mock: int, problems: Iterable[Sequence[QuizAttempt]], max_score: int, now: datetime) -> None:
        """Counts the answers to each problem as the quiz would, and only once, even if two terminals hand them in."""
        with self.writing() as connection:
            if not connection.execute("SELECT 1 FROM mocks WHERE id = ? AND marked IS NULL", (mock,)).fetchone():
                return
            score = 0
            for answers in problems:
                for answer in answers:
                    _keep(connection, answer, now)
                right = sum(answer.status in _EARNING for answer in answers)
                _schedule(connection, answers[0].item, right / len(answers), now)
                score += right
            query = "UPDATE mocks SET marked = ?, score = ?, max_score = ? WHERE id = ?"
            connection.execute(query, (now.isoformat(), score, max_score, mock))


def _keep(connection: sqlite3.Connection, answer: QuizAttempt, now: datetime) -> None:
    connection.execute("INSERT INTO answers VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", (now.isoformat(), *answer))
    if answer.status not in _EARNING:
        connection.execute("INSERT OR REPLACE INTO misses VALUES (?, ?)", (answer.item, answer.seed))


def _schedule(connection: sqlite3.Connection, item: str, share_right: float, now: datetime) -> datetime:
    from fsrs import Card, Rating, Scheduler, State  # `grade status` starts sooner without it.

    rating = Rating.Good if share_right == 1 else Rating.Hard if share_right > 0.7 else Rating.Again
    card = Card(card_id=0, due=now)
    if row := connection.execute("SELECT * FROM cards WHERE item = ?", (item,)).fetchone():
        _item, state, step, stability, difficulty, due, reviewed = row
        due, reviewed = datetime.fromisoformat(due), min(datetime.fromisoformat(reviewed), now)
        card = Card(0, State(state), step, stability, difficulty, due, reviewed)
    # One short step: a miss comes back within minutes, and a right answer waits for days.
    scheduler = Scheduler(learning_steps=[_SOON], relearning_steps=[_SOON])
    card, _log = scheduler.review_card(card, rating, now)
    connection.execute(
        "INSERT OR REPLACE INTO cards VALUES (?, ?, ?, ?, ?, ?, ?)",
        (item, int(card.state), card.step, card.stability, card.difficulty, card.due.isoformat(), now.isoformat()),
    )
    if share_right == 1:
        connection.execute("DELETE FROM misses WHERE item = ?", (item,))
    return card.due
