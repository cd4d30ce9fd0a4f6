"""Makes calls that are near those of a test. A test has so few that many an edit gets them all right by chance."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from grader.grading.parts import Args
from grader.submissions.program import Program


def near(calls: Sequence[Args], solution: Program) -> Iterator[Args]:
    """A string that the solution spells out is an option, and stays as it is."""
    code = solution.files[solution.path].source.text
    rng = np.random.default_rng(0)
    for script, arguments in calls:
        options = {name: one for name, one in arguments.items() if type(one) is str and one in code}
        for more in (1, 2) if len(options) < len(arguments) else ():
            yield script, {name: _nudged(_grown(one, more), rng) for name, one in arguments.items()} | options


def _grown(value: Any, more: int) -> Any:
    if type(value) is int:
        return value + more
    return value + value[:more] if type(value) in (str, list) else value


def _nudged(value: Any, rng: np.random.Generator) -> Any:
    """Whole numbers may be labels or indices, and stay as they are."""
    if isinstance(value, list | tuple):
        return type(value)(_nudged(item, rng) for item in value)
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        factors = rng.uniform(0.8, 1, value.shape)
        return np.asarray(value * factors if value.any() else 1 - factors, value.dtype)
    return value * rng.uniform(0.8, 1) if type(value) is float else value
