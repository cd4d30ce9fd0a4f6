"""Follows pip's records from the names in a course's `packages` to all that those packages need."""

from __future__ import annotations

import functools
import sys
from collections.abc import Iterable, Sequence
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from grader.errors import InputError
from grader.language import _
from grader.sandbox.packages import ALWAYS_INSTALLED, Location, Packages, locate

_OURS = ("gradlings", "grader", "reference")
# pandas keeps its strings in pyarrow wherever that is installed, so a worker needs it to read the host's tables.
_ALSO_NEEDED = {"pandas": ["pyarrow"]}


class Package(NamedTuple):
    """This is one entry of a course's `packages`."""

    modules: list[str]  # Students import these.
    requirements: list[Requirement]  # pip installs these. There are none if pip did not install the package.


def resolve(names: Sequence[str]) -> Packages:
    listed = [find(name) for name in ("numpy", *names)]
    wanted = [module for package in listed for module in package.modules]
    needed = _with_dependencies(requirement for package in listed for requirement in package.requirements)
    modules: dict[str, Location] = {}
    readable = [str(path) for name in needed for path in _contents(name).values()]
    for module in (*wanted, *(module for name in needed for module in _modules_of(name))):
        if found := locate(module):
            modules |= found
            readable += list(found.values())[-1].paths
    return Packages(modules, list(dict.fromkeys(readable)), list(dict.fromkeys(wanted)))


@functools.cache
def find(entry: str) -> Package:
    """Takes the name that is imported, or a requirement as pip takes it."""
    requirement = _parse(entry)
    name = requirement.name if requirement else entry
    if name.partition(".")[0].lower() in _OURS:
        raise InputError(_("{name} holds the answers.").format(name=name))
    if name.partition(".")[0] in sys.stdlib_module_names or (requirement and not _applies(requirement, "")):
        return Package([], [])
    if locate(name):
        modules, providers = [name], providers_of(name)
    elif requirement and _is_installed(name):
        modules, providers = _main_modules(name), [name]
    else:
        raise InputError(_("{name} is not installed. Install it with pip, where gradlings is.").format(name=name))
    requirements = [Requirement(canonicalize_name(provider)) for provider in providers]
    if requirement:
        for one in requirements:
            one.extras, one.specifier = requirement.extras, requirement.specifier
            if not one.specifier.contains(version := metadata.version(one.name), prereleases=True):
                raise InputError(
                    _("{name} is asked for, but {version} is installed.").format(name=entry, version=version)
                )
    return Package(modules, requirements)


def providers_of(module: str) -> list[str]:
    """Returns the distributions that installed a module. A namespace package can have several."""
    top = module.partition(".")[0]
    if top in ALWAYS_INSTALLED or (_is_installed(top) and top in _modules_of(top)):  # This spares a look at them all.
        return [top]
    candidates = dict.fromkeys(_distributions_by_package().get(top, ()))
    return [name for name in candidates if any(_overlap(module, other) for other in _modules_of(name))]


def _overlap(module: str, other: str) -> bool:
    return f"{module}.".startswith(f"{other}.") or f"{other}.".startswith(f"{module}.")


@functools.cache
def _distributions_by_package() -> dict[str, list[str]]:
    if sys.version_info >= (3, 11):
        from importlib.metadata import packages_distributions
    else:  # The one of 3.10 misses every package that setuptools did not build.
        from importlib_metadata import packages_distributions
    return dict(packages_distributions())


def _with_dependencies(requirements: Iterable[Requirement]) -> list[str]:
    """Leaves out what is not installed. If a package does need that, importing it is the grader's fault."""
    seen: set[tuple[str, str]] = set()
    waiting = list(requirements)
    while waiting:
        requirement = waiting.pop()
        name = canonicalize_name(requirement.name)
        for extra in ("", *requirement.extras):
            if (name, extra) not in seen and name not in _OURS and _is_installed(name):
                seen.add((name, extra))
                needs = map(_parse, [*(metadata.requires(name) or ()), *_ALSO_NEEDED.get(name, ())])
                waiting += [need for need in needs if need and _applies(need, extra)]
    return sorted({name for name, _extra in seen})


def _parse(text: str) -> Requirement | None:
    try:
        return Requirement(text)
    except InvalidRequirement:
        return None


def _applies(requirement: Requirement, extra: str) -> bool:
    return requirement.marker is None or requirement.marker.evaluate({"extra": extra})


def _is_installed(name: str) -> bool:
    return any(metadata.distributions(name=name))


@functools.cache
def _contents(name: str) -> dict[tuple[str, ...], Path]:
    """Returns a distribution's outermost files and folders, by their paths from the folder that it is installed in."""
    distribution = metadata.distribution(name)
    home = Path(str(distribution.locate_file("")))
    files = [file.parts for file in distribution.files or ()]
    regular = {parts[0] for parts in files if parts[1:] == ("__init__.py",)}
    outermost = set()
    for parts in files:
        if parts[0] == "..":  # Of what lies elsewhere, such as scripts and manuals, only shared libraries are needed.
            if ".so" in parts[-1]:
                outermost.add(parts)
        elif parts[0] in regular or not parts[0].isidentifier():
            outermost.add(parts[:1])
        else:  # Other distributions may share this namespace package.
            outermost.add(parts[:2])
    return {parts: home.joinpath(*parts) for parts in sorted(outermost) if "__pycache__" not in parts}


@functools.cache
def _modules_of(name: str) -> list[str]:
    modules = []
    for (*folders, last), path in _contents(name).items():
        stem = last.partition(".")[0] if path.suffix in (".py", ".so", ".pyd") else last
        if stem.isidentifier() and not stem.startswith("__") and ".." not in folders:
            modules.append(".".join([*folders, stem]))
    # An editable install records no modules, and a system's package manager may record no files at all.
    declared = (metadata.distribution(name).read_text("top_level.txt") or name.replace("-", "_")).split()
    return [module for module in modules or declared if module.partition(".")[0] not in _OURS]


def _main_modules(name: str) -> list[str]:
    """Returns the module that is named as the distribution is, or else all of its public ones."""
    public = [module for module in _modules_of(name) if "._" not in f".{module}" and locate(module)]
    return [module for module in public if canonicalize_name(module) == canonicalize_name(name)] or public
