"""With no sandbox, a real worker shows which files the system keeps from it. Every file here is the test's own."""

import os
import sys
import tempfile
from pathlib import Path

import pytest

from grader.sandbox.probe import exposed
from grader.sandbox.processes import Sandbox

NOBODY = 65534
as_root = pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="only root can become another user")


@pytest.fixture
def public():
    """Unlike pytest's own folders, any user can get to this one."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


def make(path, mode, folder_mode):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("private")
    path.chmod(mode)
    path.parent.chmod(folder_mode)
    return path


def exposed_among(*paths):
    with Sandbox("process") as sandbox:
        return [found for found in exposed(sandbox, paths) if any(map(found.is_relative_to, paths))]


def test_the_sandbox_exposes_nothing(confined, sandbox, public):
    assert exposed(sandbox, [make(public / "open.py", 0o644, 0o755)]) == []


@as_root
def test_only_what_the_system_refuses_is_safe(public):
    readable = [make(public / "listed" / "a.py", 0o644, 0o755), make(public / "unlisted" / "a.py", 0o644, 0o711)]
    make(public / "listed" / "closed.py", 0o600, 0o755)
    make(public / "closed" / "a.py", 0o644, 0o700)
    assert exposed_among(public) == readable


@as_root
def test_a_link_is_as_open_as_what_it_leads_to(public, tmp_path):
    (tmp_path / "course").symlink_to(make(public / "a.py", 0o644, 0o755).parent)
    assert exposed_among(tmp_path) == [tmp_path / "course" / "a.py"]


@as_root
def test_a_folder_that_is_open_to_new_files_is_exposed(public, tmp_path):
    (public / "empty").mkdir(0o755)
    (public / "closed").mkdir(0o700)
    make(public / "writable" / "a.py", 0o600, 0o777)
    open_folders = [public / name for name in ("empty", "missing", "writable")]
    assert exposed_among(*open_folders, public / "closed", tmp_path / "missing") == open_folders


def test_what_a_worker_owns_is_exposed_whatever_its_mode(public):
    file = make(public / "a.py", 0o000, 0o755)
    folder = make(public / "theirs" / "a.py", 0o644, 0o000).parent
    if os.geteuid() == 0:
        os.chown(file, NOBODY, NOBODY)
        os.chown(folder, NOBODY, NOBODY)
    assert {file, folder} <= set(exposed_among(file, folder))


@as_root
def test_the_way_through_an_open_folder_counts(public, monkeypatch):
    """A worker starts in its scratch folder, and needs no right to that folder's closed ancestors."""
    near = make(public / "closed" / "open" / "a.py", 0o644, 0o755)
    (public / "closed").chmod(0o700)
    assert exposed_among(near) == []
    monkeypatch.setattr(tempfile, "tempdir", str(near.parent))
    assert exposed_among(near) == [near]


def test_our_own_answers_are_always_tried(public, monkeypatch):
    answers = [make(public / name / "svm.py", 0o644, 0o755) for name in ("reference", "grader/courses", "solutions")]
    (public / "pyproject.toml").touch()
    monkeypatch.setattr("grader.installation._ROOT", public)
    with Sandbox("process") as sandbox:
        assert set(answers) <= set(exposed(sandbox, []))
