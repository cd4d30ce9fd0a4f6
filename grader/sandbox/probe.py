"""Finds out which files the operating system lets student code read, where there is no sandbox."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from grader.errors import GraderFault
from grader.installation import own_answers
from grader.language import _
from grader.sandbox.host import Worker
from grader.sandbox.messages import Call, Code, Job, Module, Statement
from grader.sandbox.processes import Sandbox

_TRIAL = Path(__file__).parent / "inside" / "reach.py"
_BATCH = 1_000
_SECONDS = 60
_MAX_FOLDERS = 8


def exposed(sandbox: Sandbox, paths: Iterable[Path]) -> list[Path]:
    """Returns those of these files, and then of our own answers, that student code could read.

    A folder stands for the files under it. It is listed itself if student code could put files in it, or if it is
    still empty or missing and nothing would keep that code from the files to come.
    """
    if sandbox.settled_level() == "sandbox":
        return []
    seen: set[str] = set()
    trials = [trial for path in (*paths, *own_answers()) for trial in _trials(path, seen)]
    source = Module(_TRIAL.name, [Statement(1, _TRIAL.read_text(encoding="utf-8"), frozenset())])
    code = Code({source.path: source}, source.path, "within_reach")
    found = []
    # Code that is written to cheat can get around the guard, so only the system's own refusal counts.
    with contextlib.closing(Worker(sandbox, is_guarded=False)) as worker:
        for start in range(0, len(trials), _BATCH):
            batch = trials[start : start + _BATCH]
            run = worker.run(Job(code, [Call(([(real, access) for _path, real, access in batch],))]), _SECONDS)
            if run.stop or run.outcomes[0].raised:
                raise GraderFault(_("Could not find out which files students' code can read."))
            found += [batch[position][0] for position in run.outcomes[0].value]
    return found


def outermost_folders(paths: Iterable[Path]) -> list[Path]:
    """Returns the first few folders to close, in order to hide all of these paths."""
    folders = dict.fromkeys(Path(os.path.abspath(path if path.is_dir() else path.parent)) for path in paths)
    return [folder for folder in folders if not any(parent in folders for parent in folder.parents)][:_MAX_FOLDERS]


def _trials(path: Path, seen: set[str]) -> Iterator[tuple[Path, str, int]]:
    """Yields each path, where it really is, and the access to it that would be too much."""
    real = os.path.realpath(path)
    if real in seen:
        return
    seen.add(real)
    if os.path.isfile(real):
        yield path, real, os.R_OK
    elif os.path.isdir(real):
        names = []
        with contextlib.suppress(PermissionError):
            names = sorted(os.listdir(real))
        yield path, real, (os.W_OK | os.X_OK) if names else os.X_OK
        for name in names:
            yield from _trials(path / name, seen)
    elif not os.path.lexists(path):
        yield path, str(next(filter(os.path.isdir, Path(real).parents), real)), os.X_OK
