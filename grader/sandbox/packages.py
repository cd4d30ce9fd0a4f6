"""Works out, in the host, what a worker needs in order to use a course's packages."""

from __future__ import annotations

import os
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import accumulate
from typing import NamedTuple

# gradlings itself depends on these. Their layout is known, which spares the built-in courses a look at any metadata.
ALWAYS_INSTALLED = ("numpy", "scipy")


class Location(NamedTuple):
    file: str | None  # A namespace package has none.
    folders: list[str]  # These hold a package's submodules.

    @property
    def paths(self) -> list[str]:
        return self.folders or [self.file or ""]


class Packages(NamedTuple):
    modules: dict[str, Location]  # These can be imported, with their submodules.
    readable: list[str]  # These files and folders hold their code, shared libraries, data and metadata.
    preloaded: list[str]  # These are imported before any limit applies.
    imported_early: Sequence[str] = ()  # So are these modules, but without their submodules, and only if they can be.

    @property
    def homes(self) -> list[str]:
        """Returns the folders that the packages are installed in, which hold other things too."""
        paths = [path for name, location in self.modules.items() if "." not in name for path in location.paths]
        return list(dict.fromkeys(map(os.path.dirname, paths)))


def resolve(names: Sequence[str]) -> Packages:
    """Takes the entries of a course's `packages`, and raises InputError for one that is not installed."""
    modules = {name: place for name in ALWAYS_INSTALLED if name in ("numpy", *names) for place in locate(name).values()}
    if not set(names) <= set(modules):
        from grader.sandbox import distributions

        return distributions.resolve(names)
    folders = [folder for location in modules.values() for folder in location.folders]
    return Packages(modules, [*folders, *(folder + ".libs" for folder in folders)], [])


def imported_names(names: Sequence[str]) -> list[str]:
    """Returns what a student writes after `import` for the entries of a course's `packages`."""
    return resolve(names).preloaded or list(dict.fromkeys(["numpy", *names]))


def locate(name: str) -> dict[str, Location]:
    """Finds the package that a module is in, after any namespace packages above it. None of their code runs."""
    found = {}
    for outer in accumulate(name.split("."), "{}.{}".format):
        spec = find_spec(outer) if outer.replace(".", "_").isidentifier() and outer != "__main__" else None
        if spec is None or not (spec.has_location or spec.submodule_search_locations):
            return {}
        found[outer] = Location(spec.origin, list(spec.submodule_search_locations or ()))
        if spec.origin:
            break
    return found
