"""private/results.sqlite: the class's secret seed, and every result, under a digest of all that it depends on."""

from __future__ import annotations

import json
import secrets
from collections.abc import Generator, Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

from grader.disk import writing_to
from grader.practice import database
from grader.records import CheckResult, Example, ExerciseResult, Finding, Place, Report, Suspect

FILE = "private/results.sqlite"
Stage = Literal["fault", "marked", "done"]  # a marked result still awaits the search for the line

_MIGRATIONS = [
    [
        "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        "CREATE TABLE results (key TEXT PRIMARY KEY, stage TEXT NOT NULL, report TEXT NOT NULL)",
        "CREATE TABLE written (digest TEXT PRIMARY KEY)",
    ],
]


class Store:
    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE
        with writing_to(folder):
            folder.mkdir(parents=True, exist_ok=True)
            self.path.parent.mkdir(mode=0o700, exist_ok=True)

    def seed(self, given: str | None) -> str:
        return self.remembered("seed", given, secrets.token_hex(16))

    def remembered(self, name: str, given: str | None, default: str) -> str:
        with database.writing(self.path, _MIGRATIONS) as connection:
            verb = "INSERT OR IGNORE" if given is None else "REPLACE"
            connection.execute(f"{verb} INTO settings VALUES (?, ?)", (name, default if given is None else given))
            return str(connection.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()[0])

    def stages(self) -> dict[str, Stage]:
        with database.reading(self.path, _MIGRATIONS) as connection:
            return dict(connection.execute("SELECT key, stage FROM results"))

    def put(self, rows: Iterable[tuple[str, Stage, str]]) -> None:
        with database.writing(self.path, _MIGRATIONS) as connection:
            connection.executemany("REPLACE INTO results VALUES (?, ?, ?)", rows)

    def reports(self, keys: Iterable[str]) -> Generator[Report, None, None]:
        with database.reading(self.path, _MIGRATIONS) as connection:
            for key in keys:
                yield loads(connection.execute("SELECT report FROM results WHERE key = ?", (key,)).fetchone()[0])

    def note_written(self, digests: Iterable[str]) -> set[str]:
        """Returns all that were ever noted."""
        with database.writing(self.path, _MIGRATIONS) as connection:
            connection.executemany("INSERT OR IGNORE INTO written VALUES (?)", zip(digests))
            return {digest for (digest,) in connection.execute("SELECT digest FROM written")}


def stage_of(report: Report) -> Stage:
    if report.exit_code == 3:
        return "fault"
    return "marked" if any(result.awaits_search for result in report.exercises) else "done"


def dumps(report: Report) -> str:
    return json.dumps(report, default=vars, separators=(",", ":"))


def loads(text: str) -> Report:
    report = json.loads(text)
    exercises, notes = list(map(_result, report["exercises"])), list(map(Finding._make, report["notes"]))
    return Report(**{**report, "exercises": exercises, "notes": notes})


def _result(stored: Mapping[str, Any]) -> ExerciseResult:
    rebuilt = {
        "checks": list(map(CheckResult._make, stored["checks"])),
        "mistakes": list(map(Finding._make, stored["mistakes"])),
        "notes": list(map(Finding._make, stored["notes"])),
        "suspects": [Suspect(Place(*place), reason) for place, reason in stored["suspects"]],
        "traceback": list(map(Place._make, stored["traceback"])),
        "example": stored["example"] and Example(*stored["example"]),
        "definition": stored["definition"] and Place(*stored["definition"]),
    }
    return ExerciseResult(**{**stored, **rebuilt})
