"""Makes the loops that run no line of Python, such as `map(B.dot, A)`, take a step for each item."""

from __future__ import annotations

import builtins
import collections
import contextlib
import functools
import itertools
import math
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from grader.sandbox.inside.watching import trace_thread

# Each of these works through the items of the argument at that position. list() and zip() only pass items on.
_LOOPS = {
    builtins: {"sum": 0, "min": 0, "max": 0, "sorted": 0, "any": 0, "all": 0, "map": 1, "filter": 1},
    collections: {"_count_elements": 1},  # This fills a Counter.
    functools: {"reduce": 1},
    itertools: {"starmap": 1, "accumulate": 0},
    math: {"fsum": 0, "prod": 0, "dist": 0},
}


@contextlib.contextmanager
def exposed() -> Iterator[None]:
    """A file must be loaded within this too, since it may keep one of these under another name, or start a pool."""
    originals = [(module, name, getattr(module, name)) for module, names in _LOOPS.items() for name in names]
    for module, name, function in originals:
        setattr(module, name, _stepping(function, _LOOPS[module][name]))
    for module in (np, sys.modules[np.vectorize._vectorize_call.__module__]):  # type: ignore[attr-defined]
        originals.append((module, "frompyfunc", module.frompyfunc))
        vars(module)["frompyfunc"] = functools.partial(_stepping_ufunc, module.frompyfunc)
    threading.settrace(trace_thread)
    try:
        yield
    finally:
        threading.settrace(None)
        for module, name, function in originals:
            setattr(module, name, function)


def _stepping(function: Callable[..., Any], position: int) -> Callable[..., Any]:
    takes_several = function in (min, max)

    def call(*args: Any, **options: Any) -> Any:
        if takes_several and len(args) > 1:
            args = (args,)
        stepped = [_each(arg) if place == position else arg for place, arg in enumerate(args)]
        return function(*stepped, **options)

    return functools.partial(call)  # Like a builtin, a partial does not become a method in a class.


def _each(items: Iterable[Any]) -> Iterator[Any]:
    return (item for item in items)


def _stepping_ufunc(frompyfunc: Callable[..., Any], function: Callable[..., Any], *args: Any, **options: Any) -> Any:
    return frompyfunc(lambda *items: function(*items), *args, **options)
