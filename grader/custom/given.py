"""The files that a course gives to its students besides the stubs: helper modules, data, a README."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

_CACHES = ("__pycache__", "__MACOSX", ".ipynb_checkpoints", ".git", ".venv", ".DS_Store", ".pytest_cache")


def files_in(folder: Path) -> Iterator[Path]:
    """Yields every file at any depth, except for what tools leave behind."""
    for parent, folders, files in os.walk(folder, followlinks=True):
        # A link back up the tree would never end.
        inner = [name for name in folders if not Path(parent).resolve().is_relative_to(Path(parent, name).resolve())]
        folders[:] = sorted(name for name in inner if name not in _CACHES)
        yield from (
            Path(parent, name) for name in sorted(files) if name not in _CACHES and Path(parent, name).is_file()
        )
