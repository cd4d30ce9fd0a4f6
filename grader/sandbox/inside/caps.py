"""Puts resource caps on a worker, as far as its system has them."""

from __future__ import annotations

import contextlib
import sys

from grader.sandbox import limits

if sys.platform != "win32":
    import resource


def apply(memory_mb: int, mapped_bytes: int) -> None:
    if sys.platform == "win32":
        return
    for kind, wanted in (
        (resource.RLIMIT_AS, mapped_bytes + memory_mb * 2**20),
        (resource.RLIMIT_FSIZE, limits.FILE_BYTES),
        (resource.RLIMIT_NOFILE, limits.OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ):
        # This fails where a lower cap is in force already, and for memory on macOS.
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(kind, (wanted, wanted))


def address_space() -> int:
    """Returns what Python and the course's packages have mapped already, which is not the student's doing."""
    if sys.platform != "linux":
        return 0
    with open("/proc/self/statm", "rb") as statm:
        return int(statm.read().split()[0]) * resource.getpagesize()
