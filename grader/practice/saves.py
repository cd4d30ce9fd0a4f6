"""Notices when a workspace's files are saved.

It polls their names rather than watching the files: that sees a save by rename like any other, and works on
the shared and network folders of virtual machines, which send no events.
"""

from __future__ import annotations

import contextlib
import time
from pathlib import Path

from grader.submissions.reading import source_paths

POLL_SECONDS = 0.05
_SETTLE_SECONDS = 0.01
_RETURN_SECONDS = 0.5  # for a file that an editor has moved away or emptied, on its way to saving it

_Snapshot = dict[Path, tuple[int, int, int]]


class Saves:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._seen = self._snapshot()

    def any_new(self) -> bool:
        """If so, this returns only once the save looks complete."""
        now = self._snapshot()
        if now == self._seen:
            return False
        deadline = time.monotonic() + _RETURN_SECONDS
        while True:
            time.sleep(_SETTLE_SECONDS)
            before, now = now, self._snapshot()
            is_halfway = any(size and not now.get(path, (0,))[0] for path, (size, *_rest) in self._seen.items())
            if (now == before and not is_halfway) or time.monotonic() > deadline:
                self._seen = now
                return True

    def _snapshot(self) -> _Snapshot:
        snapshot = {}
        with contextlib.suppress(OSError):
            for path in source_paths(self._root):
                with contextlib.suppress(OSError):
                    status = path.stat()
                    snapshot[path] = (status.st_size, status.st_mtime_ns, status.st_ino)
        return snapshot
