"""Notices when a workspace's files are saved.

It polls their names rather than watching the files: that sees a save by rename like any other, and works on
the shared and network folders of virtual machines, which send no events.
"""

from __future__ import annotations

import contextlib
import time
from pathlib import Path
from typing import NamedTuple

from grader.storage.disk import MARKER, STATE
from grader.submissions.reading import source_paths

POLL_SECONDS = 0.05
_SETTLE_SECONDS = 0.01
_RETURN_SECONDS = 0.5  # An editor may move a file away or empty it for this long, on its way to saving it.


class _FileState(NamedTuple):
    size: int
    modified: int
    inode: int


class SaveWatcher:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._seen = self._snapshot()

    def any_new(self) -> bool:
        """Tell whether a file was saved. If one was, wait until the save looks complete."""
        now = self._snapshot()
        if now == self._seen:
            return False
        deadline = time.monotonic() + _RETURN_SECONDS
        while True:
            time.sleep(_SETTLE_SECONDS)
            before, now = now, self._snapshot()
            is_halfway = bool(_not_empty(self._seen) - _not_empty(now))
            if (now == before and not is_halfway) or time.monotonic() > deadline:
                self._seen = now
                return True

    def _snapshot(self) -> dict[Path, _FileState]:
        snapshot = {}
        with contextlib.suppress(OSError):
            for path in (*source_paths(self._root), self._root / STATE / MARKER):
                with contextlib.suppress(OSError):
                    status = path.stat()
                    snapshot[path] = _FileState(status.st_size, status.st_mtime_ns, status.st_ino)
        return snapshot


def _not_empty(snapshot: dict[Path, _FileState]) -> set[Path]:
    return {path for path, state in snapshot.items() if state.size}
