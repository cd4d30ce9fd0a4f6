"""private/results.sqlite: a class's settings, a copy of its code, every result, and the marks of the last run."""

from __future__ import annotations

import contextlib
import dataclasses
import json
import sqlite3
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, NamedTuple

from grader.classroom.handins import ReviewItem, Sender
from grader.classroom.work import Work
from grader.records import CheckResult, Example, ExerciseResult, Notice, Report, SourceLocation, Suspect
from grader.storage import database
from grader.storage.disk import checksum, writing_to

FILE = "private/results.sqlite"
Stage = Literal["fault", "marked", "done"]  # A marked result still awaits the search for the line.

_MIGRATIONS = [
    [
        "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        "CREATE TABLE results (key TEXT PRIMARY KEY, stage TEXT NOT NULL, report TEXT NOT NULL)",
        "CREATE TABLE written (digest TEXT PRIMARY KEY)",
    ],
    [
        "CREATE TABLE sources (source TEXT NOT NULL)",
        "CREATE TABLE files (checksum TEXT PRIMARY KEY, data BLOB NOT NULL)",
        "CREATE TABLE marks (id TEXT PRIMARY KEY, name TEXT NOT NULL, score, max_score)",
    ],
]


class Source(NamedTuple):
    layout: str
    given: Mapping[str, str]  # These are the flags that said how to read it.
    to_check: list[ReviewItem]
    work: list[Work]


class Total(NamedTuple):
    name: str
    score: float
    max_score: float


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder, self.path = folder, folder / FILE

    def settings(self) -> dict[str, str]:
        return dict(self._select("SELECT name, value FROM settings"))

    def remember(self, settings: Mapping[str, str]) -> None:
        with self._writing() as connection:
            connection.execute("DELETE FROM settings")
            connection.executemany("INSERT INTO settings VALUES (?, ?)", settings.items())

    def sources(self) -> dict[str, Source]:
        stored = [json.loads(text) for (text,) in self._select("SELECT source FROM sources ORDER BY rowid")]
        return {
            path: Source(layout, given, list(map(ReviewItem._make, to_check)), list(map(_work, work)))
            for path, (layout, given, to_check, work) in stored
        }

    def put_sources(self, sources: Mapping[str, Source]) -> None:
        with self._writing() as connection:
            connection.execute("DELETE FROM sources")
            connection.executemany(
                "INSERT INTO sources VALUES (?)", ([json.dumps(one, default=_plain)] for one in sources.items())
            )

    @contextlib.contextmanager
    def keeping_files(self) -> Iterator[Callable[[bytes], str]]:
        """Gives a function that stores a file and returns its checksum."""
        with self._writing() as connection:

            def keep(data: bytes) -> str:
                connection.execute("INSERT OR IGNORE INTO files VALUES (?, ?)", (digest := checksum(data), data))
                return digest

            yield keep

    def file(self, digest: str) -> bytes:
        return bytes(self._select("SELECT data FROM files WHERE checksum = ?", digest)[0][0])

    def totals(self) -> dict[str, Total]:
        """Returns the marks that the last finished run gave, by student."""
        return {id: Total(*rest) for id, *rest in self._select("SELECT id, name, score, max_score FROM marks")}

    def put_totals(self, totals: Mapping[str, Total]) -> None:
        with self._writing() as connection:
            connection.execute("DELETE FROM marks")
            connection.executemany("INSERT INTO marks VALUES (?, ?, ?, ?)", ((id, *one) for id, one in totals.items()))

    def stages(self) -> dict[str, Stage]:
        return dict(self._select("SELECT key, stage FROM results"))

    def put(self, rows: Iterable[tuple[str, Stage, str]]) -> None:
        with self._writing() as connection:
            connection.executemany("REPLACE INTO results VALUES (?, ?, ?)", rows)

    def reports(self, keys: Iterable[str]) -> Generator[Report, None, None]:
        with database.reading(self.path, _MIGRATIONS) as connection:
            for key in keys:
                yield loads(connection.execute("SELECT report FROM results WHERE key = ?", (key,)).fetchone()[0])

    def written_by_version_1(self) -> list[str]:
        """Returns the checksums of the gradebooks that were written before folders had a ledger."""
        return [digest for (digest,) in self._select("SELECT digest FROM written")]

    def _select(self, item: str, *values: str) -> list[Any]:
        with database.reading(self.path, _MIGRATIONS) as connection:
            return connection.execute(item, values).fetchall()

    def _writing(self) -> contextlib.AbstractContextManager[sqlite3.Connection]:
        with writing_to(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            self.path.parent.mkdir(mode=0o700, exist_ok=True)
        return database.writing(self.path, _MIGRATIONS)


def _plain(value: Work | datetime) -> object:
    if isinstance(value, datetime):
        return value.isoformat()
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}


def _work(stored: Mapping[str, Any]) -> Work:
    time = stored["time"] and datetime.fromisoformat(stored["time"])
    files = list(map(tuple, stored["files"]))
    return Work(**{**stored, "sender": Sender(*stored["sender"]), "files": files, "time": time})


def stage_of(report: Report) -> Stage:
    if report.exit_code == 3:
        return "fault"
    return "marked" if any(result.awaits_search for result in report.exercises) else "done"


def dumps(report: Report) -> str:
    return json.dumps(report, default=vars, separators=(",", ":"))


def loads(text: str) -> Report:
    report = json.loads(text)
    exercises, notes = list(map(_result, report["exercises"])), list(map(Notice._make, report["notes"]))
    return Report(**{**report, "exercises": exercises, "notes": notes})


def _result(stored: Mapping[str, Any]) -> ExerciseResult:
    rebuilt = {
        "checks": list(map(CheckResult._make, stored["checks"])),
        "mistakes": list(map(Notice._make, stored["mistakes"])),
        "notes": list(map(Notice._make, stored["notes"])),
        "suspects": [Suspect(SourceLocation(*place), reason) for place, reason in stored["suspects"]],
        "traceback": list(map(SourceLocation._make, stored["traceback"])),
        "example": stored["example"] and Example(*stored["example"]),
        "definition": stored["definition"] and SourceLocation(*stored["definition"]),
    }
    return ExerciseResult(**{**stored, **rebuilt})
