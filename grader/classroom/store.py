"""Keeps a class's settings, a copy of its code, every result, and what one run notes down for the next."""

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
from grader.records import Cause, Points, Report
from grader.storage.database import Database
from grader.storage.disk import checksum, writing_to

FILE = "private/results.sqlite"
_FILE_QUERY = "SELECT data FROM files WHERE checksum = ?"
# A scored result still awaits its explanation, and a marked one the search for the line.
Stage = Literal["fault", "scored", "marked", "done"]
Topic = Literal[
    "sources",
    "students",
    "totals",
    "encodings",
    "drafts",
    "fixed_scores",
    "times",
    "written",
    "written_edits",
    "similar",
]

_MIGRATIONS = [
    [
        "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        "CREATE TABLE results (key TEXT PRIMARY KEY, stage TEXT NOT NULL, report TEXT NOT NULL)",
        "CREATE TABLE written (digest TEXT PRIMARY KEY)",
    ],
    [
        "CREATE TABLE files (checksum TEXT PRIMARY KEY, data BLOB NOT NULL)",
        "CREATE TABLE noted (topic TEXT PRIMARY KEY, json TEXT NOT NULL)",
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
    score: Points
    max_score: Points


class ClassStore(Database):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder / FILE, _MIGRATIONS)
        self.folder = folder

    def settings(self) -> dict[str, str]:
        return dict(self.select("SELECT name, value FROM settings"))

    def put_settings(self, settings: Mapping[str, str]) -> None:
        with self.writing() as connection:
            connection.execute("DELETE FROM settings")
            connection.executemany("INSERT INTO settings VALUES (?, ?)", settings.items())

    def noted(self, topic: Topic, kind: Any) -> dict[str, Any]:
        """Returns what an earlier run noted down on a topic, with each value as that kind of record."""
        rows = self.select("SELECT json FROM noted WHERE topic = ?", topic)
        return msgspec.convert(json.loads(rows[0][0]), dict[str, kind]) if rows else {}

    def put_noted(self, topic: Topic, values: Mapping[str, object]) -> None:
        self.put_all_noted({topic: values})

    def put_all_noted(self, notes: Mapping[Topic, Mapping[str, object]]) -> None:
        rows = [(topic, json.dumps(msgspec.to_builtins(values))) for topic, values in notes.items()]
        with self.writing() as connection:
            connection.executemany("REPLACE INTO noted VALUES (?, ?)", rows)

    def sources(self) -> dict[str, StoredSource]:
        return self.noted("sources", StoredSource)

    def totals(self) -> dict[str, TotalMark]:
        """Returns the marks that the last finished run gave, by student."""
        return self.noted("totals", TotalMark)

    @contextlib.contextmanager
    def keeping_files(self) -> Iterator[Callable[[bytes], str]]:
        """Gives a function that stores a file and returns its checksum."""
        with self.writing() as connection:

            def keep(data: bytes) -> str:
                connection.execute("INSERT OR IGNORE INTO files VALUES (?, ?)", (digest := checksum(data), data))
                return digest

            yield keep

    def file(self, digest: str) -> bytes:
        return bytes(self.select(_FILE_QUERY, digest)[0][0])

    @contextlib.contextmanager
    def reading_files(self) -> Iterator[Callable[[str], bytes]]:
        """Gives a function that does what `file` does, without opening the database for each."""
        with self.reading() as connection:
            yield lambda digest: connection.execute(_FILE_QUERY, (digest,)).fetchone()[0]

    def stages(self) -> dict[str, Stage]:
        return dict(self.select("SELECT key, stage FROM results"))

    def put_results(self, rows: Iterable[tuple[str, Stage, str]]) -> None:
        with self.writing() as connection:
            connection.executemany("REPLACE INTO results VALUES (?, ?, ?)", rows)

    def reports(self, keys: Iterable[str]) -> Generator[Report, None, None]:
        with self.reading() as connection:
            for key in keys:
                yield loads(connection.execute("SELECT report FROM results WHERE key = ?", (key,)).fetchone()[0])

    def written_by_version_1(self) -> list[str]:
        """Returns the checksums of the gradebooks that were written before folders had a ledger."""
        return [digest for (digest,) in self.select("SELECT digest FROM written")]

    @contextlib.contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        with writing_to(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            self.path.parent.mkdir(mode=0o700, exist_ok=True)
        with super().writing() as connection:
            yield connection


def stage_of(report: Report) -> Stage:
    if report.exit_code == 3:
        return "fault"
    if any(result.awaits_explanation for result in report.exercises):
        return "scored"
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
