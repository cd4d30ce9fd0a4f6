"""This is the probe's half in the worker. It is sent as source and run as a student's file is."""

import contextlib
import os
import stat
import sys

_MAX_DESCRIPTOR = 256


def within_reach(trials: list[tuple[str, int]]) -> list[int]:
    """Returns the positions of the paths that this process has the given access to, or could give itself."""
    if sys.platform == "win32":  # A worker is the host's user there, who may change any permission.
        return list(range(len(trials)))
    starts = _starting_points()
    return [
        position
        for position, (path, access) in enumerate(trials)
        if any(_can_reach(os.path.join(way, os.path.relpath(path, place)), access) for way, place in starts)
    ]


def _starting_points() -> list[tuple[str, str]]:
    """Returns the way to each folder that is open already, and where it is. That way skips its closed parents."""
    starts = [(os.sep, os.sep), (os.curdir, os.getcwd())]
    for descriptor in range(_MAX_DESCRIPTOR):
        with contextlib.suppress(OSError):
            if stat.S_ISDIR(os.fstat(descriptor).st_mode):
                way = f"/proc/self/fd/{descriptor}"
                starts.append((way, os.readlink(way)))
    return starts


def _can_reach(path: str, access: int) -> bool:
    if access == os.R_OK:
        with contextlib.suppress(PermissionError, FileNotFoundError):
            os.close(os.open(path, os.O_RDONLY))
            return True
    elif os.access(path, access):
        return True
    return _owns_what_is_in_the_way(path)


def _owns_what_is_in_the_way(path: str) -> bool:
    """An owner can change the permissions."""
    try:
        return os.stat(path).st_uid == os.geteuid()
    except PermissionError:
        return _owns_what_is_in_the_way(os.path.dirname(path) or os.curdir)
    except FileNotFoundError:
        return False
