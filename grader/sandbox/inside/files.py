"""Landlock: which files a worker may read and write."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator, Mapping, Sequence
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

_READ = AccessFs.READ_FILE | AccessFs.READ_DIR
# Plain files only: a flat folder is quick to measure and to remove.
_SCRATCH = _READ | AccessFs.WRITE_FILE | AccessFs.MAKE_REG | AccessFs.REMOVE_FILE | AccessFs.TRUNCATE
_ON_FILES = AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE


class FileRules:
    """Two layers, and access needs both.

    The first cuts other packages out of the readable folders. That takes hundreds of rules, so the template
    builds it once. The second, a handful of rules for each worker, keeps it to its own scratch folder.
    """

    def __init__(
        self, standard_library: Sequence[str], packages: Mapping[str, str], private: Sequence[str], root: str
    ) -> None:
        abi = get_abi_version()
        private = [*private, *(os.path.join(folder, "site-packages") for folder in standard_library)]
        private = [os.path.realpath(path) for path in private]
        system = {os.path.realpath(path) for path in (*standard_library, *_library_folders())}
        installed = [os.path.realpath(folder) for folder in packages.values()]
        system = {folder for folder in system if not any(_inside(folder, path) for path in installed)}
        allowed = [
            os.path.join(folder, name + suffix) for name, folder in packages.items() for suffix in ("", ".libs", ".py")
        ]
        allowed += ["/etc/ld.so.cache", "/dev/urandom"]
        outermost = [folder for folder in system if not any(_inside(folder, other) for other in system - {folder})]
        parts = [part for folder in outermost for part in _around(folder, private)]
        self.shared = create_ruleset(RulesetAttr(AccessFs.READ_FILE, 0, 0))
        for path in (*parts, *allowed, root, os.devnull):
            with contextlib.suppress(FileNotFoundError):
                rule = _rule(path, AccessFs.READ_FILE)
                add_rule(self.shared, rule)
                os.close(rule.parent_fd)

        # Opened here once. A worker closes them, with all else, before student code runs.
        supported = get_supported_fs(abi)
        self.handled = RulesetAttr(supported, get_supported_net(abi), get_supported_scope(abi))
        self.scratch_access = _SCRATCH & supported
        self.own = [_rule(path, _READ) for path in (*outermost, *allowed) if os.path.exists(path)]
        self.own.append(_rule(os.devnull, self.scratch_access))

    def enforce(self, scratch: str) -> None:
        own = create_ruleset(self.handled)
        for rule in (*self.own, _rule(scratch, self.scratch_access)):
            add_rule(own, rule)
        set_no_new_privs()
        for ruleset in (own, self.shared):  # the large one last, or it would be copied twice
            restrict_self(ruleset, None)


def _rule(path: str, access: AccessFs) -> Any:
    rights = access if access == AccessFs.READ_FILE or os.path.isdir(path) else access & _ON_FILES
    return PathBeneathAttr(rights, os.open(path, os.O_PATH))


def _library_folders() -> set[str]:
    """Where this system keeps shared libraries, which parts of the standard library load late."""
    with open("/proc/self/maps") as maps:
        mapped = {line.split(maxsplit=5)[-1].strip() for line in maps}
    return {os.path.dirname(path) for path in mapped if path.startswith("/") and ".so" in os.path.basename(path)}


def _inside(path: str, folder: str) -> bool:
    return (path + os.sep).startswith(folder + os.sep)


def _around(folder: str, private: Sequence[str]) -> Iterator[str]:
    """The fewest paths that cover the folder and none of the private ones."""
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
