"""Runs an instructor's course.py, and lists the files that it imported."""

from __future__ import annotations

import runpy
import sys
from collections.abc import Iterator, Mapping
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any

from grader.installation import is_installed

_path_stats = SourceFileLoader.path_stats


def run(code: Path) -> dict[str, Any]:
    """Returns the file's names. It may import the files beside it, now or whenever one of its functions runs."""
    if (folder := str(code.resolve().parent)) not in sys.path:
        sys.path.append(folder)
    SourceFileLoader.path_stats = _stats_if_installed  # type: ignore[method-assign,assignment]
    return runpy.run_path(str(code.resolve()))


def _stats_if_installed(loader: SourceFileLoader, path: str) -> Mapping[str, Any]:
    """Without stats, Python uses no .pyc. It would trust one after an edit of the same size in the same second."""
    if not is_installed(path):
        raise OSError
    return _path_stats(loader, path)


def module_files() -> Iterator[tuple[str, str]]:
    """Yields the name and the file of each imported module that is not an installed one."""
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str) and not is_installed(file):
            yield name, file
