"""Numbers as one would write them by hand."""

from __future__ import annotations

from typing import Any

import numpy as np


def show(value: Any, digits: int = 4) -> str:
    """A number or an array on one line: show(2.0) is "2", and show(np.eye(2)) is "[[1, 0], [0, 1]]"."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, tuple):
        items = ", ".join(show(item, digits) for item in value)
        return f"({items},)" if len(value) == 1 else f"({items})"
    if isinstance(value, list):
        return "[" + ", ".join(show(item, digits) for item in value) + "]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{show(key, digits)}: {show(item, digits)}" for key, item in value.items()) + "}"
    if isinstance(value, float):
        if abs(value) < 1e9:  # The whole part is written in full, with no exponent.
            digits = max(digits, len(f"{abs(value):.0f}"))
        return f"{value + 0.0:.{digits}g}"  # Adding 0.0 turns -0.0 into 0.0.
    return repr(value)
