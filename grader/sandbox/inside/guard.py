"""At the level `process`, this refuses the plain ways to other files and processes, as the sandbox would.

This stops accidents and casual copying. Code that is written to get around it can, which is why there is a probe.
"""

from __future__ import annotations

import errno
import os
import sys
from collections.abc import Sequence
from typing import Any

from grader.sandbox.inside.imports import OWN_LIBRARIES, SYSTEM_FILES
from grader.sandbox.packages import Packages

_NOTHING, _READ, _WRITE = range(3)
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC

# For each audit event, this gives the access that it needs, and how many of its first arguments are paths.
_ON_PATHS = {
    "open": (_READ, 1),
    **dict.fromkeys(("os.listdir", "os.scandir"), (_READ, 1)),
    **dict.fromkeys(("os.chmod", "os.chown", "os.mkdir", "os.remove", "os.rmdir"), (_WRITE, 1)),
    **dict.fromkeys(("os.truncate", "os.utime"), (_WRITE, 1)),
    **dict.fromkeys(("os.link", "os.rename", "os.symlink"), (_WRITE, 2)),
}
_ON_PROCESSES = {
    *("os.exec", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn", "os.startfile", "os.system"),
    *("subprocess.Popen", "_winapi.CreateProcess", "os.kill", "os.killpg", "signal.pthread_kill"),
}


def install(standard_library: Sequence[str], packages: Packages, private: Sequence[str]) -> None:
    """The current folder is the scratch folder."""
    grants = {
        _NOTHING: [*private, *(os.path.join(folder, "site-packages") for folder in standard_library)],
        _READ: [*standard_library, *packages.readable, *SYSTEM_FILES, OWN_LIBRARIES],
        _WRITE: [os.curdir, os.devnull],
    }
    rights = {form: right for right, paths in grants.items() for path in paths for form in _forms(path)}

    def right_to(path: str) -> int:
        """The nearest folder that has a rule decides."""
        while path not in rights and path != os.path.dirname(path):
            path = os.path.dirname(path)
        return rights.get(path, _NOTHING)

    def check(event: str, args: tuple[Any, ...]) -> None:
        if event in _ON_PROCESSES:
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        if event not in _ON_PATHS:
            return
        needed, count = _ON_PATHS[event]
        if event == "open" and args[2] & _WRITING:
            needed = _WRITE
        for path in args[:count]:
            if not isinstance(path, int) and all(right_to(form) < needed for form in _forms(path or os.curdir)):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), os.fspath(path or os.curdir))

    sys.addaudithook(check)


def _forms(path: Any) -> list[str]:
    """Returns the path as it is written and where it leads, since some installers make packages of links."""
    return [os.path.normcase(resolve(os.fsdecode(path))) for resolve in (os.path.abspath, os.path.realpath)]
