"""The progress file loses nothing, and never stands in the way of grading."""

import contextlib
import os
import shutil
import sqlite3
import subprocess
import sys

import pytest

from grader.courses.basics import COURSE
from grader.storage.database import Database

RIGHT = "W - lr * dW"


def query(path, sql):
    with contextlib.closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(sql).fetchall()


@pytest.fixture
def progress(workspace):
    return workspace / ".gradlings" / "progress.sqlite"


def test_commands_at_once_all_count(command, workspace, progress):
    running = [subprocess.Popen([command, "hint", "svm_loss"], cwd=workspace, stdout=subprocess.PIPE) for _ in range(3)]
    assert sorted(process.communicate()[0].count(b"/3") for process in running) == [1, 2, 3]


def test_a_kill_in_mid_write_loses_nothing(grade, attempt, progress):
    attempt(RIGHT)
    grade()
    before = query(progress, "SELECT * FROM attempts")
    killed = f"""
import os, sqlite3
connection = sqlite3.connect({str(progress)!r})
connection.execute("PRAGMA cache_size = 1")
connection.execute("UPDATE attempts SET status = zeroblob(100000)")
os.kill(os.getpid(), 9)
"""
    subprocess.run([sys.executable, "-c", killed])
    assert progress.with_name("progress.sqlite-journal").exists()
    assert f"1 of {len(COURSE.ids)} exercises passed" in grade("status").stdout
    assert query(progress, "SELECT * FROM attempts") == before


@pytest.mark.parametrize(
    "spoil", [lambda path: query(path, "PRAGMA user_version = 99"), lambda path: path.write_text("?" * 999)]
)
def test_a_newer_or_damaged_file_is_untouched_and_grading_goes_on(grade, attempt, progress, spoil):
    spoil(progress)
    before = progress.read_bytes()
    attempt(RIGHT)
    done = grade("--only", "gd_step")
    assert done.returncode == 0 and "Progress is not being saved" in done.stderr
    status = grade("status")
    assert (status.returncode == 2) == ("newer gradlings" in status.stderr) == (before[0] != ord("?"))
    assert progress.read_bytes() == before


@pytest.mark.posix
def test_a_read_only_folder_still_grades(command, grade, workspace, attempt, progress):
    grade()
    attempt(RIGHT)
    before = progress.read_bytes()
    # Root ignores permissions unless it gives up the right to.
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if unprivileged and not shutil.which("setpriv"):
        pytest.skip("needs setpriv")
    for path in (progress, progress.parent, workspace):
        path.chmod(0o555)
    try:
        done = subprocess.run([*unprivileged, command, "status"], cwd=workspace, capture_output=True, text=True)
    finally:
        for path in (progress.parent, workspace):
            path.chmod(0o755)
    assert f"1 of {len(COURSE.ids)} exercises passed" in done.stdout and "Progress is not being saved" in done.stderr
    assert progress.read_bytes() == before


def test_an_older_file_is_read_as_it_is_and_migrated_when_written(tmp_path):
    path, old = tmp_path / "file.sqlite", [["CREATE TABLE t (a)", "INSERT INTO t VALUES (1)"]]
    new = [*old, ["ALTER TABLE t ADD COLUMN b DEFAULT 2"]]
    with Database(path, old).writing():
        pass
    assert Database(path, new).select("SELECT * FROM t") == [(1, 2)]
    assert query(path, "PRAGMA user_version") == [(1,)]
    with Database(path, new).writing():
        pass
    assert query(path, "SELECT * FROM t") == [(1, 2)]
