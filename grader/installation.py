"""Lists the files of this build of the project, and tells installed files from an instructor's own."""

from __future__ import annotations

import functools
import os
import re
import site
import sys
import sysconfig
from pathlib import Path

_ROOT = Path(__file__).parent.parent
_BASICS = "grader/courses/basics"
_NOT_SHIPPED = re.compile(r"/\.|/__pycache__/|\.po$")


def own_files() -> dict[str, Path]:
    """Returns them by their names in a wheel. A checkout has the basics course's folders at its root instead."""
    folders = {package: _ROOT / package for package in ("grader", "reference")}
    if not (_ROOT / _BASICS / "exercises").is_dir():
        folders |= {f"{_BASICS}/{name}": _ROOT / name for name in ("exercises", "solutions", "right_answers")}
    files = {
        f"{name}/{path.relative_to(folder).as_posix()}": path
        for name, folder in folders.items()
        for path in folder.rglob("*")
        if path.is_file()
    }
    return {name: files[name] for name in sorted(files) if not _NOT_SHIPPED.search(name)}


def own_answers() -> list[Path]:
    """Returns the folders that hold the answers of the built-in courses."""
    names = ["reference", "grader/courses"]
    if (_ROOT / "pyproject.toml").is_file():  # An install has these two inside grader/courses.
        names += ["solutions", "right_answers"]
    return [_ROOT / name for name in names if (_ROOT / name).is_dir()]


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
    if file is None:
        return package in sys.stdlib_module_names
    # NumPy may lie anywhere.
    return package == "numpy" or (package not in ("grader", "reference") and is_installed(file))


@functools.cache
def _homes() -> set[Path]:
    folders = [*map(sysconfig.get_path, ("stdlib", "platstdlib", "purelib")), site.getusersitepackages()]
    folders.append(os.path.join(sys.base_exec_prefix, "DLLs"))  # Windows has the library's compiled modules here.
    return {folder.resolve() for folder in (*map(Path, folders), _ROOT / "grader", _ROOT / "reference")}
