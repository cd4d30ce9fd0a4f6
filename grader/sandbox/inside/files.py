"""Landlock: which files a worker may read and write."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence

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
        self.abi = get_abi_version()
        private = [*private, *(os.path.join(folder, "site-packages") for folder in standard_library)]
        private = [os.path.realpath(path) for path in private]
        system = {os.path.realpath(path) for path in (*standard_library, *_library_folders())}
        installed = [os.path.realpath(folder) for folder in packages.values()]
        system = {folder for folder in system if not any(_inside(folder, path) for path in installed)}
        allowed = [
            os.path.join(folder, name + suffix) for name, folder in packages.items() for suffix in ("", ".libs", ".py")
        ]
        allowed += ["/etc/ld.so.cache", "/dev/urandom"]
        self.readable = [path for path in (*system, *allowed) if os.path.exists(path)]
        self.shared = create_ruleset(RulesetAttr(AccessFs.READ_FILE, 0, 0))
        outermost = [folder for folder in system if not any(_inside(folder, other) for other in system - {folder})]
        parts = [part for folder in outermost for part in _around(folder, private)]
        self._allow(self.shared, [*parts, *allowed, root, os.devnull], AccessFs.READ_FILE)

    def enforce(self, scratch: str) -> None:
        abi = self.abi
        own = create_ruleset(RulesetAttr(get_supported_fs(abi), get_supported_net(abi), get_supported_scope(abi)))
        self._allow(own, self.readable, _READ)
        self._allow(own, [scratch, os.devnull], _SCRATCH)
        set_no_new_privs()
        for ruleset in (self.shared, own):
            restrict_self(ruleset, None)

    def _allow(self, ruleset: int, paths: Iterable[str], access: AccessFs) -> None:
        access &= get_supported_fs(self.abi)
        on_files = access & _ON_FILES
        for path in paths:
            with contextlib.suppress(FileNotFoundError):
                handle = os.open(path, os.O_PATH)
                rights = access if access == on_files or os.path.isdir(path) else on_files
                add_rule(ruleset, PathBeneathAttr(rights, handle))  # type: ignore[arg-type]
                os.close(handle)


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
