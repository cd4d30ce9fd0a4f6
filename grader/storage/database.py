"""Opens a versioned SQLite file. It keeps the rollback journal, which unlike WAL reads in a read-only folder."""

from __future__ import annotations

import contextlib
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from grader.errors import Unavailable
from grader.language import _
from grader.storage.disk import check_version

Migrations = Sequence[Sequence[str]]
"""Entry n holds the statements that take a file from version n to n + 1. Released entries never change."""

_WAIT_SECONDS = 10


class Database:
    """Each method raises Unavailable if the file cannot be used."""

    def __init__(self, path: Path, migrations: Migrations) -> None:
        self.path, self._migrations = path, migrations

    @contextlib.contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """Makes one transaction, so that all of it is stored or none."""
        with self._connection(self.path) as connection:
            self._version(connection)  # This comes before the lock, so that a newer file is not even touched.
            connection.execute("BEGIN IMMEDIATE")
            self._migrate(connection)
            yield connection
            connection.execute("COMMIT")

    @contextlib.contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Needs no right to write, since a file that is absent or older is brought up to date in memory."""
        with self._connection(self.path if self.path.exists() else ":memory:") as connection:
            if self._version(connection) == len(self._migrations):
                yield connection
                return
            with self._connection(":memory:") as copy:
                connection.backup(copy)
                self._migrate(copy)
                yield copy

    def select(self, query: str, *values: str) -> list[Any]:
        with self.reading() as connection:
            return connection.execute(query, values).fetchall()

    @contextlib.contextmanager
    def _connection(self, name: Path | str) -> Iterator[sqlite3.Connection]:
        try:
            with contextlib.closing(sqlite3.connect(name, timeout=_WAIT_SECONDS, isolation_level=None)) as connection:
                yield connection
        except sqlite3.Error as error:
            raise Unavailable(_("Cannot use {path}: {reason}.").format(path=self.path, reason=error)) from error

    def _version(self, connection: sqlite3.Connection) -> int:
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        check_version(version, len(self._migrations), self.path)
        return version

    def _migrate(self, connection: sqlite3.Connection) -> None:
        for version in range(self._version(connection), len(self._migrations)):
            for statement in self._migrations[version]:
                connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {version + 1}")
