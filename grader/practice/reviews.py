"""Every answer given in a quiz, and when each question is due again."""

from __future__ import annotations

from datetime import datetime, timedelta
from typing import NamedTuple

from fsrs import Card, Rating, Scheduler, State

from grader.practice.workspace import Workspace
from grader.storage.database import Database

_SOON = timedelta(minutes=10)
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
]


class QuizAttempt(NamedTuple):
    item: str  # This is the id of a kind of problem or of a question.
    seed: str
    part: str
    typed: str
    status: str
    mistake: str | None


class Reviews(Database):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.state / "reviews.sqlite", _MIGRATIONS)

    def due_dates(self) -> dict[str, datetime]:
        return {item: datetime.fromisoformat(due) for item, due in self.select("SELECT item, due FROM cards")}

    def keep(self, answer: QuizAttempt, now: datetime) -> None:
        with self.writing() as connection:
            connection.execute("INSERT INTO answers VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", (now.isoformat(), *answer))

    def schedule(self, item: str, share_right: float, now: datetime) -> datetime:
        """Returns when the item is due again."""
        rating = Rating.Good if share_right == 1 else Rating.Hard if share_right > 0.7 else Rating.Again
        with self.writing() as connection:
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
                (
                    item,
                    int(card.state),
                    card.step,
                    card.stability,
                    card.difficulty,
                    card.due.isoformat(),
                    now.isoformat(),
                ),
            )
        return card.due
