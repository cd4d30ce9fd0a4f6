"""Gives back the names that Python, NumPy and SciPy have dropped since older coursework was written."""

from __future__ import annotations

import builtins
import functools
import math
import sys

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
# SciPy once passed these on from NumPy.
_SCIPY = ("sqrt", "exp", "log", "sum", "dot", "array", "zeros", "argsort", "argmax")


def restore() -> None:
    vars(builtins).update(_BUILTINS)
    for name, value in _NUMPY.items():
        vars(np).setdefault(name, value)
    if scipy := sys.modules.get("scipy"):  # A worker imports it first if the student's code names it.
        for name in _SCIPY:
            vars(scipy).setdefault(name, getattr(np, name))
