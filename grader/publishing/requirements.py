"""Works out what pip has to install for a course besides gradlings, by the names that pip knows."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from packaging.utils import canonicalize_name

from grader.authoring import Course
from grader.errors import InputError
from grader.installation import is_installed
from grader.language import _
from grader.sandbox import distributions
from grader.sandbox.packages import ALWAYS_INSTALLED, locate

_ALWAYS_THERE = {*ALWAYS_INSTALLED, "grader", "reference", *sys.stdlib_module_names}


def of_students(course: Course) -> set[str]:
    """Returns the requirements for the packages that students may import. pip adds what those need."""
    requirements = set()
    for name in sorted(set(course.packages) - _ALWAYS_THERE):
        package = distributions.find(name)
        if not all(map(_is_from_pip, package.modules)):
            message = _("pip could not install {name} elsewhere. Take it out of `packages`, and put it in exercises/.")
            raise InputError(message.format(name=name))
        requirements |= set(map(str, package.requirements))
    return requirements


def of_code(files: Iterable[Path]) -> set[str]:
    """Returns the distributions that the course's own code imports."""
    modules = {name for file in files if file.suffix == ".py" for name in _imports(file)} - _ALWAYS_THERE
    providers = [name for module in filter(_is_from_pip, modules) for name in distributions.providers_of(module)]
    return set(map(canonicalize_name, providers))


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


def _is_from_pip(module: str) -> bool:
    return any(is_installed(path) for location in locate(module).values() for path in location.paths)
