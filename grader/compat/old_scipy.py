"""Gives back what SciPy has dropped or changed, in those of its modules that the student's code has named."""

from __future__ import annotations

import importlib
import sys
from typing import Any

import numpy as np

_FROM_NUMPY = ("sqrt", "exp", "log", "sum", "dot", "array", "zeros", "argsort", "argmax")


class _Modes(np.ndarray[Any, Any]):
    """Until SciPy 1.11 `mode` kept the axis that it reduced. This takes an index for that axis, or none."""

    def __getitem__(self, index: Any) -> Any:
        plain = np.asarray(self)
        try:
            return np.asarray(plain[index]).view(_Modes)
        except IndexError:
            return plain[..., None][index]

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(self.item())


def restore() -> None:
    if scipy := sys.modules.get("scipy"):
        for name in _FROM_NUMPY:
            vars(scipy).setdefault(name, getattr(np, name))
    if misc := sys.modules.get("scipy.misc"):
        vars(misc).setdefault("logsumexp", importlib.import_module("scipy.special").logsumexp)
    stats: Any = sys.modules.get("scipy.stats")
    if stats is None or stats.mode.__module__ == __name__:
        return
    todays_mode = stats.mode

    def mode(*args: Any, **options: Any) -> Any:
        result = todays_mode(*args, **options)
        # NumPy no longer stores an array of one element as a number, so a single mode loses its axes.
        arrays = (np.squeeze(part) if options.get("keepdims") and np.size(part) == 1 else part for part in result)
        return type(result)(*(np.asarray(array).view(_Modes) for array in arrays))

    stats.mode = mode
    stats.itemfreq = lambda values: np.column_stack(np.unique(values, return_counts=True))
