"""These run in the worker, beside the student's code, so they hold no answers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any


def run_program(Value: Callable[[float], Any], program: str, a: float, b: float) -> dict[str, Any]:
    """Runs the program on the student's class, and returns the data and grad of every Value that it names."""
    values = {"a": Value(a), "b": Value(b)}
    for statement in program.split("; "):
        exec(statement, {"Value": Value}, values)
        for name, value in values.items():
            if not hasattr(value, "grad"):
                raise TypeError(f"after `{statement}`, {name} should be a Value with a grad, but it is {value!r}")
    seen = {"out.data": values["out"].data}
    for attribute in ("grad", "data"):
        seen |= {f"{name}.{attribute}": getattr(value, attribute) for name, value in values.items()}
    return seen
