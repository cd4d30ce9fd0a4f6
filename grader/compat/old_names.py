"""Gives back the names that Python and NumPy have dropped since older coursework was written."""

from __future__ import annotations

import builtins
import functools
import math
import re

import numpy as np

from grader.compat import old_scipy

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
    "NAN": np.nan,
    "alen": len,
    "in1d": lambda values, *others: np.isin(np.ravel(values), *others),
    "asscalar": lambda array: array.item(),
    "asfarray": functools.partial(np.asarray, dtype=float),
}


def appear_in(code: str) -> bool:
    return re.search(rf"\b({'|'.join(_BUILTINS)}|(np|numpy)\.(lib\.pad|{'|'.join(_NUMPY)}))\b", code) is not None


def restore() -> None:
    vars(builtins).update(_BUILTINS)
    for name, value in _NUMPY.items():
        vars(np).setdefault(name, value)
    vars(np.lib).setdefault("pad", np.pad)
    old_scipy.restore()
