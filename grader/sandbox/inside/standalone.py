"""At the level `process`, a worker starts afresh here, with no fork and no help from the kernel."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Sequence

from grader.sandbox.inside import caps, guard, imports, worker
from grader.sandbox.packages import Packages

_NOBODY = 65534


def main(
    standard_library: Sequence[str],
    packages: Packages,
    private: Sequence[str],
    memory_mb: int,
    is_guarded: bool,
) -> None:
    requests, replies = os.dup(0), os.dup(1)
    worker.silence_standard_streams()
    imports.allow_only(standard_library, packages)
    threading.Thread(target=_leave_with, args=(os.getppid(),), daemon=True).start()
    is_root = sys.platform != "win32" and os.geteuid() == 0
    if is_root:
        imports.keep_reachable([*standard_library, *packages.homes])
    imports.preload(packages, os.getcwd())
    caps.apply(memory_mb, caps.address_space())
    if is_root:
        os.chown(os.curdir, _NOBODY, _NOBODY)
        os.setgroups([])
        os.setgid(_NOBODY)
        os.setuid(_NOBODY)
    if is_guarded:
        guard.install(standard_library, packages, private)
    # It was started in its scratch folder, whose parents may now be closed to it.
    worker.serve(requests, replies, os.getcwd() if os.path.isdir(os.getcwd()) else os.curdir)


def _leave_with(host: int) -> None:
    """An endless loop must not run on after its host was killed."""
    if sys.platform == "win32":  # An orphan keeps its parent's id there.
        import _winapi

        _winapi.WaitForSingleObject(_winapi.OpenProcess(_winapi.SYNCHRONIZE, False, host), _winapi.INFINITE)
    else:
        while os.getppid() == host:
            time.sleep(0.2)
    os._exit(1)
