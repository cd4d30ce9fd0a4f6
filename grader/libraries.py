"""Tells Python and installed packages from an instructor's own files."""

from __future__ import annotations

import functools
import os
import site
import sys
import sysconfig
from pathlib import Path

_OURS = [Path(__file__).parents[1] / package for package in ("grader", "reference")]


def is_installed(path: str) -> bool:
    """Tells whether a file belongs to Python, to gradlings or to a package that pip has copied into place."""
    real = Path(os.path.realpath(path))
    return not {"site-packages", "dist-packages"}.isdisjoint(real.parts) or not _homes().isdisjoint(real.parents)


def is_library(module: str) -> bool:
    """Tells whether an imported module is installed. The grader's own do not count, since they hold answers."""
    file = getattr(sys.modules.get(module), "__file__", None)
    package = module.partition(".")[0]
    if file is None and package != module:
        return is_library(package)
    return package in sys.stdlib_module_names if file is None else package != "grader" and is_installed(file)


@functools.cache
def _homes() -> set[Path]:
    folders = [*map(sysconfig.get_path, ("stdlib", "platstdlib", "purelib")), site.getusersitepackages()]
    folders.append(os.path.join(sys.base_exec_prefix, "DLLs"))  # Windows has the library's compiled modules here.
    return {folder.resolve() for folder in (*map(Path, folders), *_OURS)}
