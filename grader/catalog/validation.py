"""Refuses an instructor's exercise that could not be graded, so that no student is blamed for it."""

from __future__ import annotations

import inspect
import io
import pickle
import sys
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from types import FunctionType
from typing import Any

import numpy as np

from grader.authoring import Check, Course, Exercise
from grader.catalog.selection import built_in
from grader.errors import InputError
from grader.grading.cases import Case, Unsupported, cases_for
from grader.grading.driver_source import BadDriver, DriverSource, driver_source
from grader.grading.drivers import shipped
from grader.grading.evaluation import Recorded, evaluate
from grader.installation import is_library
from grader.language import _, labelled
from grader.sandbox import limits, wire
from grader.sandbox.calling import load_driver
from grader.sandbox.packages import resolve
from grader.values.codec import MAX_ARRAY_BYTES
from grader.values.compare import Keys
from grader.values.plain import size_of

_SEED = "loading"
_BYTES_OF_A_NUMBER = 8  # A student's numbers may be this wide, however narrow the reference's are.


class _Refused(Exception):
    """The message tells the author what to change."""


def check_exercises(course: Course, own: Course) -> None:
    """Tries those of the course's exercises that are the instructor's `own`. Lesser faults are left to the audit."""
    variants = [variant for exercise in own.exercises for variant in (exercise, *exercise.alternatives)]
    secrets = [secret for exercise in variants for secret in _secrets(exercise)]
    packages = {name.partition(".")[0] for name in resolve(course.packages).modules}
    for exercise in variants:
        if exercise.id not in course.ids or isinstance(exercise.reference, Recorded):
            continue
        try:
            _check_fields(exercise)
            _check_drills(exercise)
            for driver in _drivers(exercise):
                _check_driver(exercise, driver, secrets, packages)
            for function in (*exercise.builds_on.values(), *exercise.replaces.values()):
                _check_source(driver_source(function), packages)
            _check_cases(exercise, packages)
        except BadDriver as error:
            message = _("The driver of {id} cannot be used: {cause}")
            raise InputError(message.format(id=exercise.id, cause=error)) from None
        except _Refused as error:
            raise InputError(labelled(exercise.id, str(error))) from None
        except Unsupported as error:
            raise InputError(str(error)) from None


def _check_fields(exercise: Exercise) -> None:
    if not isinstance(exercise.tolerance, int | float) or not 0 <= exercise.tolerance < 1:
        raise _Refused(_("`tolerance` is a number from 0 to below 1, such as 1e-3."))
    if isinstance(exercise.in_place, str) or not set(exercise.in_place or ()) <= set(exercise.takes):
        raise _Refused(_("`in_place` is a list of names from `takes`."))
    if exercise.uses and not (exercise.driver and isinstance(exercise.uses, Mapping)):
        raise _Refused(_("`uses` gives a reference for each name, and needs a driver to hand them to."))


def _check_drills(exercise: Exercise) -> None:
    for drill in filter(None, (mistake.drill for mistake in exercise.mistakes)):
        if drill not in built_in("arrays").ids:
            raise _Refused(_("The course {course} has no exercise {name}.").format(course="arrays", name=drill))


def _drivers(exercise: Exercise) -> list[Any]:
    if isinstance(exercise.driver, Mapping):
        return list(exercise.driver.values())
    return [] if exercise.driver is None else [exercise.driver]


def _secrets(exercise: Exercise) -> Iterator[Any]:
    """Yields the functions that hold an exercise's answers or make its hidden cases."""
    functions = [exercise.reference, exercise.model, *_generators(exercise)]
    functions += exercise.uses.values() if isinstance(exercise.uses, Mapping) else []
    yield from (inspect.unwrap(getattr(function, "func", function)) for function in functions if callable(function))


def _generators(exercise: Exercise) -> list[Callable[..., Any]]:
    return list(dict.fromkeys(check.cases for check in exercise.checks if isinstance(check, Check)))


def _check_driver(exercise: Exercise, driver: Any, secrets: Sequence[Any], packages: Collection[str]) -> None:
    try:
        inspect.signature(driver).bind(exercise.reference, *exercise.takes, **exercise.uses)
    except (TypeError, ValueError):
        names = ", ".join(["function", *exercise.takes, *(f"{name}={name}" for name in exercise.uses)])
        raise BadDriver(_("it has to take the call driver({arguments}).").format(arguments=names)) from None
    if not isinstance(inspect.unwrap(driver), FunctionType | partial):
        raise BadDriver(_("it has to be a function, or a partial of one."))
    source = driver_source(driver)
    _check_secrecy(exercise, source, secrets)
    _check_source(source, packages)


def _check_source(source: DriverSource, packages: Collection[str]) -> None:
    for module in sorted(source.modules):
        if not _is_allowed(module, packages):
            raise BadDriver(_("it imports {name}, which is not among the course's `packages`.").format(name=module))
    try:
        load_driver(source.text)
    except Exception as error:
        raise BadDriver(f"{type(error).__name__}: {error}") from None


def _check_secrecy(exercise: Exercise, source: DriverSource, secrets: Sequence[Any]) -> None:
    hidden = {id(secret): getattr(secret, "__name__", "") for secret in secrets}
    for generate in _generators(exercise):
        if isinstance(generate, FunctionType):
            read = inspect.getclosurevars(generate)
            hidden |= {id(v): name for name, v in {**read.globals, **read.nonlocals}.items() if _may_hold_cases(v)}
    for value in source.contents:
        if isinstance(value, FunctionType) and value.__module__.partition(".")[0] == "reference":
            hidden[id(value)] = f"{value.__module__}.{value.__name__}"  # It answers a built-in exercise.
        if id(value) in hidden:
            message = _("it uses {name}, which holds answers or hidden cases, and students can read a driver.")
            raise BadDriver(message.format(name=hidden[id(value)]))


def _may_hold_cases(value: Any) -> bool:
    """A shape or a list of words may well be shared between a driver and a generator."""
    if isinstance(value, list | tuple | dict):
        items = value.values() if isinstance(value, dict) else value
        return any(isinstance(item, list | tuple | dict | np.ndarray) for item in items)
    return hasattr(value, "__array__") and np.ndim(value) > 0


def _check_cases(exercise: Exercise, packages: Collection[str]) -> None:
    try:
        cases = cases_for(exercise, _SEED).all
    except Unsupported:
        raise
    except Exception as error:
        if exercise.driver and isinstance(error, NameError):
            raise BadDriver(f"NameError: {error}") from None
        return
    for case in cases:
        for name, arg in zip(exercise.takes, case.args, strict=False):
            _check_argument(name, arg, packages)
    _check_size(exercise, cases)
    if exercise.driver and cases:
        as_shipped = replace(exercise, driver=load_driver(shipped(exercise.driver)))
        if error_of_copy := evaluate(as_shipped, exercise.reference, cases[0].args).error:
            raise BadDriver(f"{type(error_of_copy).__name__}: {error_of_copy}")


def _check_size(exercise: Exercise, cases: Sequence[Case]) -> None:
    replies = [[part for part in case.expected.values() if not isinstance(part, Keys)] for case in cases]
    sizes = [size_of(reply) * _BYTES_OF_A_NUMBER for reply in replies]
    if max(sizes, default=0) > MAX_ARRAY_BYTES or sum(sizes) > limits.REPLY_BYTES or not all(map(wire.fits, replies)):
        raise Unsupported(exercise, _("gives results that are too large. Make the cases smaller."))


class _Sender(pickle.Pickler):
    """This pickles a value as the host would for a worker, and notes the modules that it would take to load it."""

    def __init__(self) -> None:
        super().__init__(io.BytesIO())
        self.modules: list[str] = []

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type | FunctionType):
            self.modules.append(value.__module__)
        return NotImplemented


def _check_argument(name: str, arg: Any, packages: Collection[str]) -> None:
    sender = _Sender()
    try:
        sender.dump(arg)
        can_be_sent = all(map(is_library, sender.modules))
    except Exception:
        can_be_sent = False
    if not can_be_sent:
        message = _("The argument {name} is not a plain value. Give plain values, and let a driver make it of them.")
        raise _Refused(message.format(name=name))
    for module in sender.modules:
        if not _is_allowed(module, packages):
            message = _("The argument {name} needs {package}. Add that to the course's `packages`.")
            raise _Refused(message.format(name=name, package=module.partition(".")[0]))


def _is_allowed(module: str, packages: Collection[str]) -> bool:
    return module.partition(".")[0] in {*sys.stdlib_module_names, *packages}
