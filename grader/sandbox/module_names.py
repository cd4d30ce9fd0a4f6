"""Tells which of a student's files an import means. The host and the worker must agree on that."""

from __future__ import annotations

from collections.abc import Collection

ROOT = "_student_"  # The submission's folder is a package of this name, so that relative imports work.
_NOTEBOOK = "_ipynb"
Name = tuple[str, ...]


def name_of(path: str) -> Name:
    stem = path.removesuffix(".txt").removesuffix(".py")
    parts = (ROOT, *stem.replace(".", "_").split("/"))
    return parts[:-1] if parts[-1] == "__init__" else parts


def folder_of(path: str) -> Name:
    return (ROOT, *path.replace(".", "_").split("/")[:-1])


class ModuleNames:
    """Nobody says where Python would be started, so an import is looked for in every folder, the nearest first."""

    def __init__(self, paths: Collection[str], import_folders: Collection[str]) -> None:
        # As in Python, a package hides a module of the same name.
        self.paths = {name_of(path): path for path in sorted(paths, key=lambda path: "__init__" in path)}
        self.import_folders = import_folders
        self._by_last_part: dict[str, set[Name]] = {}
        for name in self.paths:
            for length, part in enumerate(name, start=1):
                self._by_last_part.setdefault(part, set()).add(name[:length])

    def paths_along(self, name: Name) -> list[str]:
        """Importing a module first runs the __init__.py of each package above it."""
        names = [name[:length] for length in range(1, len(name) + 1) if name[:length] in self.paths]
        return [self.paths[one] for one in names if one == name or "__init__" in self.paths[one]]

    def find(self, wanted: Name, importer: str, entry: str) -> Name | None:
        """Returns the full name of a file or a folder. An import may go through course folders that are not there."""
        itself = None if name_of(importer) == folder_of(importer) else name_of(importer)
        matches = [name for name in self._by_last_part.get(wanted[-1], ()) if name[-len(wanted) :] == wanted]
        matches = [name for name in matches if name != itself]
        if not matches and len(wanted) == 1 and not wanted[0].endswith(_NOTEBOOK):
            return self.find((wanted[0] + _NOTEBOOK,), importer, entry)  # A notebook may stand for a missing module.
        if not matches:
            can_skip = len(wanted) > 1 and wanted[0] in self.import_folders
            return self.find(wanted[1:], importer, entry) if can_skip else None

        def distance(name: Name) -> tuple[object, ...]:
            start, home = name[: -len(wanted)], folder_of(entry)
            is_above = start == home[: len(start)]
            return start != home, start != folder_of(importer), not is_above, abs(len(home) - len(start)), name

        return min(matches, key=distance)
