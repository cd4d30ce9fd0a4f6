"""Runs a course's own functions in the host: its reference, its mistakes and its skeletons."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from grader.authoring import Exercise
from grader.grading.parts import Args
from grader.sandbox.calling import Returned, call
from grader.submissions.program import Program


class Recorded:
    """This stands for a reference that the host cannot run, and only looks up what came of a call.

    In a handout every function is one. A notebook's has the `solution` that a worker can trace.
    """

    def __init__(self, look_up: Callable[..., Returned], solution: Program | None = None) -> None:
        self._look_up = look_up
        self.solution = solution

    def __call__(self, *args: Any) -> Returned:
        return self._look_up(*args)


def evaluate(
    exercise: Exercise,
    function: Callable[..., Any],
    args: Args,
    notes_changes: bool = True,
    on_overflow: Literal["ignore", "raise"] = "ignore",
) -> Returned:
    """Calls the function just as a worker calls the student's."""
    if isinstance(exercise.reference, Recorded):
        try:
            recorded: Returned = function(*args)
        except LookupError as error:
            return Returned(None, error, {})
        return recorded
    driver = exercise.driver if exercise.drives_reference else None
    with np.errstate(all=on_overflow, under="ignore"):
        returned = call(function, args, driver, exercise.uses, notes_changes=notes_changes)
    if isinstance(returned.error, KeyboardInterrupt | SystemExit):
        raise returned.error
    return returned
