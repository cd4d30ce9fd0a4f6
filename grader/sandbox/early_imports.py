"""Has a new worker import the modules that a student's code names, so that their time is not the student's."""

from __future__ import annotations

import ast
import functools
import warnings
from collections.abc import Collection, Iterator, Sequence

from grader.errors import GraderFault
from grader.language import _
from grader.sandbox import limits
from grader.sandbox.host import Worker
from grader.sandbox.messages import Call, Code, Job, Module, Statement
from grader.sandbox.packages import Packages

_LOADER = Module("imports", [Statement(1, "from grader.sandbox.inside.imports import load", frozenset())])


def named_in(job: Job, packages: Packages) -> set[str]:
    """Returns the modules of the packages that the code or its driver may use. One too many only costs a moment."""
    texts = [statement.text for module in job.code.modules.values() for statement in module.statements]
    texts += [job.driver] if isinstance(job.driver, str) else (job.driver or {}).values()
    tops = {name.partition(".")[0] for name in packages.modules} - {"numpy"}
    if not any(top in text for top in tops for text in texts):
        return set()
    words = {word for text in texts for word in _imported_and_dotted_words(text)}
    found = set()
    for name, location in packages.modules.items():
        if name != "numpy" and words.issuperset(name.split(".")):
            found |= {name, *_submodules(name, location.folders, words)}
    return found


def load(worker: Worker, packages: Packages, modules: Collection[str]) -> None:
    """Call it before the worker has run any student code, which could otherwise use this time."""
    if not packages.preloaded and not modules:
        return
    code = Code({_LOADER.path: _LOADER}, _LOADER.path, "load")
    run = worker.run(Job(code, [Call((packages.preloaded, sorted(modules)))]), limits.IMPORT_SECONDS)
    errors = [outcome.raised.message for outcome in run.outcomes if outcome.raised]
    if run.stop or errors:
        worker.close()
        reason = run.stop.reason if run.stop else errors[0]
        raise GraderFault(_("A package that the course allows could not be imported: {reason}").format(reason=reason))


@functools.lru_cache(maxsize=512)
def _imported_and_dotted_words(text: str) -> list[str]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = ast.parse(text)
    words = []
    for node in ast.walk(tree):
        match node:
            case ast.alias(name=name) | ast.ImportFrom(module=str(name)) | ast.Attribute(attr=name):
                words += name.split(".")
    return [word for word in words if word not in ("__init__", "__main__")]


def _submodules(package: str, folders: Sequence[str], words: Collection[str]) -> Iterator[str]:
    for folder in folders:
        for name in _modules_in(folder).intersection(words):
            yield f"{package}.{name}"
            yield from _submodules(f"{package}.{name}", [f"{folder}/{name}"], words)


@functools.cache
def _modules_in(folder: str) -> set[str]:
    import pkgutil  # Code that uses NumPy alone is graded sooner without it.

    return {module.name for module in pkgutil.iter_modules([folder])}
