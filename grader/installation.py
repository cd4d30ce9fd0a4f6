"""Lists the files that this build of the project consists of."""

from __future__ import annotations

import re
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
