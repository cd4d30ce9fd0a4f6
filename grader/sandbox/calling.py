"""Makes one call. A worker calls the student's function with this, and the host calls the reference."""

from __future__ import annotations
import __future__

import copy
import functools
import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from types import CodeType
from typing import Any, NamedTuple

import numpy as np

from grader.values.codec import from_json
from grader.values.compare import is_unchanged
from grader.values.plain import plain

Driver = Callable[..., Any] | Mapping[str, Callable[..., Any]]


class Returned(NamedTuple):
    value: Any  # It is plain. With a driver for each part, it is a dict of the parts that did not raise.
    error: BaseException | None
    changed: dict[int, Any]  # These are the arguments that the call altered, by position, as they are now.


def call(
    function: Callable[..., Any],
    args: Sequence[Any],
    driver: Driver | None,
    used: Mapping[str, Any],
    watching: Callable[[], AbstractContextManager[object]] = nullcontext,
    notes_changes: bool = True,
    among: Sequence[Sequence[Any]] = (),
    new_result: bool = False,
) -> Returned:
    """Calls the function on copies of the arguments. `used` holds the other functions that the driver asks for.

    The calls `among` come first, in new arrays and in the very same ones, and again before the result is read.
    """

    def run(copies: Sequence[Any]) -> Any:
        return driver(function, *copies, **used) if callable(driver) else function(*copies)

    if driver is not None and not callable(driver):
        parts = {name: call(function, args, one, used, watching, notes_changes, among) for name, one in driver.items()}
        return Returned(
            {name: part.value for name, part in parts.items() if part.error is None},
            next((part.error for part in parts.values() if part.error is not None), None),
            {position: arg for part in parts.values() for position, arg in part.changed.items()},
        )
    copies = list(map(_copy, args))
    try:
        with watching():
            for other in among:
                with suppress(Exception):
                    run(list(map(_copy, other)))
            for other in among:
                with suppress(Exception):
                    run(list(map(_refilled, copies, other)))
            copies = list(map(_refilled, copies, args)) if among else copies
            value = run(copies)
            for other in among:
                with suppress(Exception):
                    run(list(map(_copy, other)))
        shared = _sharing_memory(copies, value) if new_result else []
        value = plain(value)  # A generator's code runs only now.
        pairs = enumerate(zip(args, copies, strict=True)) if notes_changes else ()
        changed = {at: plain(after) for at, (before, after) in pairs if at in shared or not is_unchanged(before, after)}
    except BaseException as error:
        return Returned(None, error, {})
    return Returned(value, None, changed)


def _sharing_memory(args: Sequence[Any], result: Any) -> list[int]:
    arrays = [part for part in (result if type(result) is tuple else [result]) if isinstance(part, np.ndarray)]
    return [
        position
        for position, arg in enumerate(args)
        if isinstance(arg, np.ndarray) and any(np.may_share_memory(arg, array) for array in arrays)
    ]


def _copy(arg: Any) -> Any:
    if type(arg) is np.ndarray and not arg.dtype.hasobject:
        return arg.copy("K")
    return arg if type(arg) in (int, float, str) else copy.deepcopy(arg)


def _refilled(old: Any, new: Any) -> Any:
    """Returns the old array with the new numbers in it, as after an update in place, or else a copy of what is new."""
    if type(old) is np.ndarray and old.flags.writeable and (old.shape, old.dtype) == (new.shape, new.dtype):
        old[...] = new
        return old
    return _copy(new)


def load_driver(source: str | Mapping[str, str]) -> Any:
    """Runs the source that grading/driver_source.py wrote, for one driver or for each part's."""
    if not isinstance(source, str):
        return {part: load_driver(text) for part, text in source.items()}
    names: dict[str, Any] = {
        "__name__": "driver",
        "_constant_": lambda text: from_json(json.loads(text)),
    }
    exec(_compiled(source), names)
    return names["_driver_"]


@functools.lru_cache(maxsize=64)
def _compiled(source: str) -> CodeType:
    code: CodeType = compile(source, "<driver>", "exec", __future__.annotations.compiler_flag)
    return code
