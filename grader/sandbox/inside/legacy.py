"""Gives back the names that Python, NumPy and SciPy have dropped since older coursework was written."""

from __future__ import annotations

import builtins
import functools
import importlib
import math
import sys
from typing import Any

import numpy as np

_BUILTINS = {"xrange": range, "long": int, "unicode": str, "reduce": functools.reduce}
_NUMPY = {
    "int": int,
    "float": float,
    "bool": bool,
    "object": object,
    "float_": np.float64,
    "math": math,
    "mat": np.asmatrix,
    "product": np.prod,
    "row_stack": np.vstack,
    "alltrue": np.all,
    "round_": np.round,
    "Inf": np.inf,
    "Infinity": np.inf,
    "infty": np.inf,
    "NINF": -np.inf,
    "NaN": np.nan,
    "asscalar": lambda array: array.item(),
    "asfarray": functools.partial(np.asarray, dtype=float),
}


class _Mode(float):
    """SciPy's mode of a vector was once an array of one element, so older code indexes it."""

    def __getitem__(self, index: Any) -> float:
        return float(self)


def restore_names() -> None:
    vars(builtins).update(_BUILTINS)
    for name, value in _NUMPY.items():
        vars(np).setdefault(name, value)


def after_import() -> None:
    if scipy := sys.modules.get("scipy"):  # it once passed on NumPy's functions
        for name in ("sqrt", "exp", "log", "sum", "dot", "array", "zeros", "argsort", "argmax"):
            vars(scipy).setdefault(name, getattr(np, name))
    if misc := sys.modules.get("scipy.misc"):
        vars(misc).setdefault("logsumexp", importlib.import_module("scipy.special").logsumexp)
    stats: Any = sys.modules.get("scipy.stats")
    if stats is None or hasattr(stats.mode, "is_lenient"):
        return
    new_mode = stats.mode

    def mode(*args: Any, **options: Any) -> Any:
        result = new_mode(*args, **options)
        return result if np.ndim(result.mode) else type(result)(*map(_Mode, result))

    stats.itemfreq = lambda values: np.column_stack(np.unique(values, return_counts=True))
    stats.mode = mode
    stats.mode.is_lenient = True
