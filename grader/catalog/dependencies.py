"""Finds every file that an instructor's course depends on, by watching the course at work."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path
from traceback import walk_stack
from typing import Any, NamedTuple

from grader.authoring import Exercise, NoLoops, PeakMemory
from grader.catalog import fresh_process, given_files, settings, sources
from grader.catalog.importing import module_files
from grader.catalog.selection import BUILT_IN
from grader.grading.cases import PUBLIC_SEED, Case, cases_for, fixed_inputs, fragile_cases
from grader.grading.evaluation import evaluate
from grader.grading.forms import as_function
from grader.installation import is_installed
from grader.source_notebooks.file_names import is_source_file

OUTSIDE = "../"
_SEEDS = 12
_MAY_RAISE = contextlib.suppress(Exception)  # A mistake may well raise, and the audit reports the rest.
_OF_THE_SYSTEM = ("/proc/", "/sys/", "/dev/", "/etc/", "/usr/share/")


class Dependencies(NamedTuple):
    files: dict[str, Path]  # These have the keys that `files_used` describes.
    watched: set[Path]  # The course's code imports or reads these.


def files_used(course_name: str) -> dict[str, Path]:
    """Returns all that a course imports or reads, with its settings, stubs and given files. A built-in one has none.

    The keys stay the same when the course moves. A file has its path within the course's folder, or within its
    library's place on the import path. Any other has "../" and its name.
    """
    return dependencies_of(course_name).files


def secret_paths(course_name: str, used: Mapping[str, Path]) -> list[Path]:
    """Returns what students must not read: the files that the course uses, and its folder with the solutions."""
    if course_name in BUILT_IN:
        return []
    return [*used.values(), Path(course_name) if Path(course_name).is_dir() else Path(course_name).parent]


def dependencies_of(course_name: str) -> Dependencies:
    if is_source_file(course_name):
        from grader.source_notebooks.reading import files_read

        return Dependencies(files_read(Path(course_name)), set())
    # Python imports a module only once, and a hook can never be removed, so this takes a process of its own.
    return Dependencies({}, set()) if course_name in BUILT_IN else fresh_process.call(watch, course_name)


def watch(course_name: str) -> Dependencies:
    """Loads the course and runs all of its functions. Call it in a fresh process."""
    watcher, import_path = _Watcher(), set(sys.path)
    source = sources.source_of(course_name)
    folder = Path(os.path.abspath(source.path.parent))
    exercises = dict.fromkeys(exercise for chapter in source.own_chapters for exercise in chapter.exercises)
    variants = [variant for exercise in exercises for variant in (exercise, *exercise.alternatives)]
    by_seed = []
    for seed in range(_SEEDS):
        for exercise in variants:
            with _MAY_RAISE:
                cases = cases_for(exercise, f"watched-{seed}").all
                if seed == 0:
                    _run_the_rest(exercise, cases)
        by_seed.append(set(watcher.paths))
    modules = {name: Path(os.path.abspath(file)) for name, file in module_files()}
    read = {path for path in (*watcher.paths, *modules.values()) if path.is_file() and path not in watcher.written}
    read |= _alike(read - by_seed[0] - set(modules.values())) | _named_data(folder, read)
    added_by_course = {Path(os.path.abspath(entry)) for entry in set(sys.path) - import_path}
    libraries = {place for name, file in modules.items() if (place := _library(name, file))[0] not in added_by_course}
    stubs = [Path(os.path.abspath(source.folder), "exercises", chapter.file) for chapter in source.own_chapters]
    used = {*read, *filter(Path.is_file, stubs), *settings.apply(source).given.values()}
    files = _by_key(sorted(used - {folder / source.path.name}), folder, libraries)
    if source.path.is_file():
        files[sources.FROZEN if source.path.name == sources.FROZEN else sources.SETTINGS] = folder / source.path.name
    return Dependencies(dict(sorted(files.items())), read)


class _Watcher:
    def __init__(self) -> None:
        self.paths: set[Path] = set()
        self.written: set[Path] = set()
        sys.addaudithook(self._notice)

    def _notice(self, event: str, args: tuple[Any, ...]) -> None:
        if event not in ("open", "sqlite3.connect", "ctypes.dlopen") or not isinstance(args[0], str | bytes | Path):
            return
        path = os.path.abspath(os.fsdecode(args[0]))
        if event == "open" and args[2] & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
            self.written.add(Path(path))
        elif not path.startswith(_OF_THE_SYSTEM) and not is_installed(path) and not _is_a_package_starting():
            self.paths.add(Path(path))


def _is_a_package_starting() -> bool:
    """What a package reads while it is imported, such as a cache of fonts, is not the course's."""
    codes = (frame.f_code for frame, _line in walk_stack(sys._getframe()))
    module = next((code.co_filename for code in codes if code.co_name == "<module>"), "")
    return os.path.isabs(module) and is_installed(module)


def _run_the_rest(exercise: Exercise, cases: Iterable[Case]) -> None:
    """Calls each function of the exercise that drawing its cases did not."""
    forms = [*(form for mistake in exercise.mistakes for form in mistake.forms), *exercise.skeletons, {}]
    for case in cases:
        for form in forms:
            with _MAY_RAISE:
                evaluate(exercise, as_function(exercise, form), case.args)
        for work in filter(None, (*exercise.working.values(), exercise.terms)):
            with _MAY_RAISE:
                list(work(*case.args))
    with _MAY_RAISE:
        cases_for(exercise, PUBLIC_SEED)
    for fragility in exercise.fragilities:
        with _MAY_RAISE:
            fragile_cases(exercise, fragility)
    for rule in (check for check in exercise.checks if isinstance(check, NoLoops | PeakMemory)):
        with _MAY_RAISE:
            for args in fixed_inputs(rule.cases):
                if isinstance(rule, PeakMemory):
                    rule.limit(*args)


def _alike(picked: Iterable[Path]) -> set[Path]:
    """Where the seed picks the file, the next seed may pick any of its kind beside it."""
    kinds = {(path.parent, path.suffix) for path in picked}
    return {path for folder, suffix in kinds for path in folder.iterdir() if path.suffix == suffix and path.is_file()}


def _named_data(folder: Path, read: Iterable[Path]) -> set[Path]:
    """Python does not see what a compiled library such as HDF5 opens, so a name in the course's code counts too."""
    code = b"".join(path.read_bytes() for path in read if path.suffix == ".py")
    return {path for path in given_files.files_in(folder / "data") if os.fsencode(path.name) in code}


def _library(module: str, file: Path) -> tuple[Path, str]:
    """Returns the place on the import path that a module came from, and the name of its top package."""
    depth = module.count(".") + (file.stem == "__init__")
    return file.parents[min(depth, len(file.parents) - 1)], module.partition(".")[0]


def _by_key(paths: Iterable[Path], folder: Path, libraries: set[tuple[Path, str]]) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for path in sorted(paths, key=lambda path: folder.resolve() not in path.parents and folder not in path.parents):
        homes = [home for home in (folder, folder.resolve()) if home in path.parents]
        homes += sorted(place for place, top in libraries if place == path.parent or place / top in path.parents)
        key = path.relative_to(homes[0]).as_posix() if homes else OUTSIDE + path.name
        keys = (key if number == 1 else f"{OUTSIDE}{number}/{path.name}" for number in count(1))
        files[next(key for key in keys if key not in files or files[key].samefile(path))] = path
    return files
