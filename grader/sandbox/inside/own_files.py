"""Puts a student's files in the scratch folder, for code that runs one by its path, or reads one."""

from __future__ import annotations

import contextlib
import importlib
import linecache
import os
import posixpath
import sys
from importlib.machinery import ModuleSpec
from itertools import islice
from pathlib import Path

from grader.sandbox.messages import Code

_MAX_FILES = 200  # With their folders, they stay well within what a worker may write.


class OwnFiles:
    """With no scratch folder, as in the debugger, the files are the user's real ones, and nothing is written."""

    def __init__(self, code: Code, scratch: str) -> None:
        self._scratch = scratch
        self._home = posixpath.dirname(code.entry) + "/"
        self._is_whole_tree = not all(path.startswith(self._home) for path in code.files)
        self._paths: dict[str, str] = {}  # This holds each file's path in the submission, by where it was written.
        self.is_laid_out = bool(code.files and scratch)
        if self.is_laid_out:
            self._lay_out(code)
            sys.path.append(scratch)  # Libraries such as runpy look for modules there.
            importlib.invalidate_caches()

    def close(self) -> None:
        if self.is_laid_out and self._scratch in sys.path:
            sys.path.remove(self._scratch)

    def location(self, path: str) -> str:
        """The graded file lies among the course's given files, unless it needs the folders above its own."""
        return os.path.join(self._scratch, path if self._is_whole_tree else path.removeprefix(self._home))

    def path_of(self, file: str) -> str | None:
        return self._paths.get(os.path.realpath(file)) if self._paths else None

    def holds(self, file: str) -> bool:
        return bool(self._scratch) and Path(os.path.realpath(file)).is_relative_to(os.path.realpath(self._scratch))

    def holds_module(self, spec: ModuleSpec) -> bool:
        files = [spec.origin or ""] if spec.has_location else spec.submodule_search_locations or ()
        return any(map(self.holds, files))

    def _lay_out(self, code: Code) -> None:
        """Python may have been started at the top or beside the graded file, so a file may have two places."""
        places = {path.removeprefix(self._home): path for path in sorted(code.files, key=len)}
        places |= {path: path for path in code.files if path not in places}
        for place, path in islice(places.items(), _MAX_FILES):
            content, file = code.files[path], os.path.join(self._scratch, place)
            if path in code.modules:  # `inspect` reads source from this cache.
                linecache.cache[path] = (len(content), None, content.decode().splitlines(keepends=True), path)
            if (path.endswith(".py") or path not in code.modules) and self.holds(file):
                with contextlib.suppress(OSError):  # The system may refuse the name.
                    _write(Path(file), content)
                    self._paths[os.path.realpath(file)] = path


def _write(file: Path, content: bytes) -> None:
    if not file.is_file() or file.read_bytes() != content:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.unlink(missing_ok=True)  # The course's copy of a module may belong to another user.
        file.write_bytes(content)
