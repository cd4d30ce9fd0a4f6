"""private/results.sqlite: a class's settings, a copy of its code, every result, and the marks of the last run."""

from __future__ import annotations

import contextlib
import json
import sqlite3
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec

from grader.classroom.handins import ReviewItem
from grader.classroom.work import Work
from grader.records import Cause, Report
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
        "CREATE TABLE noted (topic TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL)",
    ],
]


class StoredSource(NamedTuple):
    """What one SOURCE of `grade class` brought."""

    layout: str
    given: Mapping[str, str]  # These are the flags that said how to read it.
    to_check: list[ReviewItem]
    work: list[Work]


class TotalMark(NamedTuple):
    name: str
    score: float
    max_score: float


class ClassStore:
    def __init__(self, folder: Path) -> None:
        self.folder, self.path = folder, folder / FILE

    def settings(self) -> dict[str, str]:
        return dict(self._select("SELECT name, value FROM settings"))

    def put_settings(self, settings: Mapping[str, str]) -> None:
        with self._writing() as connection:
            connection.execute("DELETE FROM settings")
            connection.executemany("INSERT INTO settings VALUES (?, ?)", settings.items())

    def sources(self) -> dict[str, StoredSource]:
        rows = self._select("SELECT source FROM sources ORDER BY rowid")
        return msgspec.convert(dict(json.loads(text) for (text,) in rows), dict[str, StoredSource])

    def put_sources(self, sources: Mapping[str, StoredSource]) -> None:
        with self._writing() as connection:
            connection.execute("DELETE FROM sources")
            rows = ([json.dumps(msgspec.to_builtins(one))] for one in sources.items())
            connection.executemany("INSERT INTO sources VALUES (?)", rows)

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

    def totals(self) -> dict[str, TotalMark]:
        """Returns the marks that the last finished run gave, by student."""
        return {id: TotalMark(*rest) for id, *rest in self._select("SELECT id, name, score, max_score FROM marks")}

    def put_totals(self, totals: Mapping[str, TotalMark]) -> None:
        with self._writing() as connection:
            connection.execute("DELETE FROM marks")
            connection.executemany("INSERT INTO marks VALUES (?, ?, ?, ?)", ((id, *one) for id, one in totals.items()))

    def noted(self, topic: str) -> dict[str, str]:
        """Returns what an earlier run noted down, so that this one can tell what has changed."""
        return dict(self._select("SELECT key, value FROM noted WHERE topic = ?", topic))

    def put_noted(self, topic: str, values: Mapping[str, str]) -> None:
        with self._writing() as connection:
            connection.execute("DELETE FROM noted WHERE topic = ?", (topic,))
            connection.executemany("INSERT INTO noted VALUES (?, ?, ?)", ((topic, *pair) for pair in values.items()))

    def stages(self) -> dict[str, Stage]:
        return dict(self._select("SELECT key, stage FROM results"))

    def put_results(self, rows: Iterable[tuple[str, Stage, str]]) -> None:
        with self._writing() as connection:
            connection.executemany("REPLACE INTO results VALUES (?, ?, ?)", rows)

    def reports(self, keys: Iterable[str]) -> Generator[Report, None, None]:
        with database.reading(self.path, _MIGRATIONS) as connection:
            for key in keys:
                yield loads(connection.execute("SELECT report FROM results WHERE key = ?", (key,)).fetchone()[0])

    def written_by_version_1(self) -> list[str]:
        """Returns the checksums of the gradebooks that were written before folders had a ledger."""
        return [digest for (digest,) in self._select("SELECT digest FROM written")]

    def _select(self, query: str, *values: str) -> list[Any]:
        with database.reading(self.path, _MIGRATIONS) as connection:
            return connection.execute(query, values).fetchall()

    def _writing(self) -> contextlib.AbstractContextManager[sqlite3.Connection]:
        with writing_to(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            self.path.parent.mkdir(mode=0o700, exist_ok=True)
        return database.writing(self.path, _MIGRATIONS)


def stage_of(report: Report) -> Stage:
    if report.exit_code == 3:
        return "fault"
    return "marked" if any(result.awaits_search for result in report.exercises) else "done"


def dumps(report: Report) -> str:
    return json.dumps(report, default=vars, separators=(",", ":"))


def loads(text: str) -> Report:
    report = json.loads(text)  # msgspec's own JSON has no nan, which an example may hold.
    for result in report["exercises"]:
        if "causes" not in result:  # Format version 1 kept the mistakes apart from the lines.
            result["causes"] = [Cause(id, message, id) for id, message in result["mistakes"]]
            result["causes"] += [Cause(suspects=[suspect]) for suspect in result["suspects"]]
    return msgspec.convert(report, Report)
