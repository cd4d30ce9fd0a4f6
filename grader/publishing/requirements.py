"""What pip has to install for a course besides gradlings, by the names that pip knows."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path

from grader.authoring import Course
from grader.catalog.importing import is_installed
from grader.errors import InputError
from grader.installation import distributions_by_package
from grader.language import _

_ALWAYS_THERE = {"numpy", "scipy", "grader", "reference", *sys.stdlib_module_names}


def of_students(course: Course) -> set[str]:
    """Returns the distributions of the packages that students may import."""
    packages = set(course.packages) - _ALWAYS_THERE
    for name in sorted(name for name in packages if not _is_from_pip(name)):
        message = _("pip could not install {name} elsewhere. Take it out of `packages`, and put it in exercises/.")
        raise InputError(message.format(name=name))
    return _distributions(packages)


def of_code(files: Iterable[Path]) -> set[str]:
    """Returns the distributions that the course's own code imports."""
    packages = {name for file in files if file.suffix == ".py" for name in _imports(file)} - _ALWAYS_THERE
    return _distributions(set(filter(_is_from_pip, packages)))


def _imports(file: Path) -> Iterator[str]:
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):  # The course reads this file, and does not run it.
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]


def _is_from_pip(package: str) -> bool:
    spec = find_spec(package) if package != "__main__" else None
    places = (spec.submodule_search_locations or [spec.origin or ""]) if spec else []
    return any(place and is_installed(place) for place in places)


def _distributions(packages: set[str]) -> set[str]:
    providers = distributions_by_package() if packages else {}
    return {distribution for name in packages for distribution in providers.get(name, ())}
