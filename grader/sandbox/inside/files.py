"""Tells Landlock which files a worker may read and write."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator, Sequence
from typing import Any

from py_landlock import AccessFs
from py_landlock.abi import get_supported_fs, get_supported_net, get_supported_scope
from py_landlock.landlock_sys import (
    PathBeneathAttr,
    RulesetAttr,
    add_rule,
    create_ruleset,
    get_abi_version,
    restrict_self,
)
from py_landlock.prctl import set_no_new_privs

from grader.sandbox.inside.imports import OWN_LIBRARIES, SYSTEM_FILES
from grader.sandbox.packages import Packages

_READ = AccessFs.READ_FILE | AccessFs.READ_DIR
_READ_AND_MOVE = AccessFs.READ_FILE | AccessFs.REFER
_ON_FILES = AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE
_ON_FOLDERS = AccessFs.READ_DIR | AccessFs.MAKE_DIR | AccessFs.REMOVE_DIR | AccessFs.REFER
_SCRATCH = _ON_FILES | _ON_FOLDERS | AccessFs.MAKE_REG | AccessFs.REMOVE_FILE


class FileRules:
    """The rules are in two layers, and access needs both.

    The first cuts other packages out of the readable folders. That takes hundreds of rules, so the template
    builds it once. The second, a handful of rules for each worker, keeps it to its own scratch folder and its
    own file in /proc.
    """

    def __init__(self, standard_library: Sequence[str], packages: Packages, private: Sequence[str], root: str) -> None:
        abi = get_abi_version()
        private = [*private, *(os.path.join(folder, "site-packages") for folder in standard_library)]
        private = [os.path.realpath(path) for path in private]
        system = {os.path.realpath(path) for path in (*standard_library, *_library_folders())}
        installed = [os.path.realpath(folder) for folder in packages.homes]
        system = {folder for folder in system if not any(_inside(folder, path) for path in installed)}
        allowed = [path for path in (*packages.readable, *SYSTEM_FILES) if os.path.exists(path)]
        outermost = [folder for folder in system if not any(_inside(folder, other) for other in system - {folder})]
        parts = [part for folder in outermost for part in _around(folder, private)]
        supported = get_supported_fs(abi)
        # A layer that does not grant REFER forbids all moves between folders.
        self.shared = create_ruleset(RulesetAttr(_READ_AND_MOVE & supported, 0, 0))
        for path in (*parts, *allowed, root, os.devnull, "/proc"):
            with contextlib.suppress(FileNotFoundError):
                rule = _rule(path, _READ_AND_MOVE & supported if path == root else AccessFs.READ_FILE)
                add_rule(self.shared, rule)
                os.close(rule.parent_fd)

        # These are opened here once. A worker closes them, with all else, before student code runs.
        self.handled = RulesetAttr(supported, get_supported_net(abi), get_supported_scope(abi))
        self.scratch_access = _SCRATCH & supported
        self.own = [_rule(path, _READ) for path in (*outermost, *allowed) if os.path.exists(path)]
        self.own.append(_rule(os.devnull, self.scratch_access))

    def enforce(self, scratch: str) -> int:
        """Returns a descriptor that has to stay open, since /proc forgets the rule for a file that nobody holds."""
        libraries = _rule(OWN_LIBRARIES, AccessFs.READ_FILE)
        own = create_ruleset(self.handled)
        for rule in (*self.own, libraries, _rule(scratch, self.scratch_access)):
            add_rule(own, rule)
        set_no_new_privs()
        for ruleset in (own, self.shared):  # The large one goes last, or it would be copied twice.
            restrict_self(ruleset, None)
        return int(libraries.parent_fd)


def _rule(path: str, access: AccessFs) -> Any:
    rights = access if access == AccessFs.READ_FILE or os.path.isdir(path) else access & _ON_FILES
    return PathBeneathAttr(rights, os.open(path, os.O_PATH))


def _library_folders() -> set[str]:
    """Returns where this system keeps shared libraries, which parts of the standard library load late."""
    with open("/proc/self/maps") as maps:
        mapped = {line.split(maxsplit=5)[-1].strip() for line in maps}
    return {os.path.dirname(path) for path in mapped if path.startswith("/") and ".so" in os.path.basename(path)}


def _inside(path: str, folder: str) -> bool:
    return (path + os.sep).startswith(folder + os.sep)


def _around(folder: str, private: Sequence[str]) -> Iterator[str]:
    """Yields the fewest paths that cover the folder and none of the private ones."""
    if folder in private or os.path.islink(folder) or not os.path.exists(folder):
        return
    within = [path for path in private if _inside(path, folder)]
    if not within:
        yield folder
        return
    for entry in os.scandir(folder):
        if any(path.startswith(entry.path) for path in within):
            yield from _around(entry.path, within)
        elif not entry.is_symlink():
            yield entry.path
