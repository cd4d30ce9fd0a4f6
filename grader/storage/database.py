"""A versioned SQLite file. It keeps SQLite's rollback journal, which unlike WAL reads in a read-only folder."""

from __future__ import annotations

import contextlib
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path

from grader.errors import Unavailable
from grader.language import _
from grader.storage.disk import check_version

Migrations = Sequence[Sequence[str]]
"""Entry n holds the statements that take a file from version n to n + 1. Released entries never change."""

_WAIT_SECONDS = 10


@contextlib.contextmanager
def writing(path: Path, migrations: Migrations) -> Iterator[sqlite3.Connection]:
    """Makes one transaction, so that all of it is stored or none."""
    with _connection(path, path) as database:
        _version(database, path, migrations)  # This comes before the lock, so that a newer file is not even touched.
        database.execute("BEGIN IMMEDIATE")
        _migrate(database, path, migrations)
        yield database
        database.execute("COMMIT")


@contextlib.contextmanager
def reading(path: Path, migrations: Migrations) -> Iterator[sqlite3.Connection]:
    """Needs no right to write, since a file that is absent or older is brought up to date in memory."""
    with _connection(path if path.exists() else ":memory:", path) as database:
        if _version(database, path, migrations) == len(migrations):
            yield database
            return
        with _connection(":memory:", path) as copy:
            database.backup(copy)
            _migrate(copy, path, migrations)
            yield copy


@contextlib.contextmanager
def _connection(name: Path | str, path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with contextlib.closing(sqlite3.connect(name, timeout=_WAIT_SECONDS, isolation_level=None)) as database:
            yield database
    except sqlite3.Error as error:
        raise Unavailable(_("Cannot use {path}: {reason}.").format(path=path, reason=error)) from error


def _version(database: sqlite3.Connection, path: Path, migrations: Migrations) -> int:
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    check_version(version, len(migrations), path)
    return version


def _migrate(database: sqlite3.Connection, path: Path, migrations: Migrations) -> None:
    for version in range(_version(database, path, migrations), len(migrations)):
        for statement in migrations[version]:
            database.execute(statement)
        database.execute(f"PRAGMA user_version = {version + 1}")
