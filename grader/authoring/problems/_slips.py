"""A slip is a mistake together with the answer that it leads to. These work such answers out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from grader.authoring import Exercise, Mistake

Slips = Iterable[tuple[Mistake, Any]]

TERM_SIGN = Mistake("term_sign", "One term of the sum seems to have the wrong sign.")
TERM_LEFT_OUT = Mistake("term_left_out", "One term of the sum seems to be left out.")
TERM_TWICE = Mistake("term_twice", "One term of the sum seems to be counted twice.")


def sum_slips(terms: Iterable[float], finish: Callable[[float], float] = float, *, signed: bool = True) -> Slips:
    """Yields the slips that any sum allows. `finish` leads from the sum to the answer.

    Where the terms cannot be negative, `signed=False` leaves out the slips of sign.
    """
    addends = [float(term) for term in terms]
    if len(addends) < 2:
        return
    total = sum(addends)
    if signed:
        yield from ((TERM_SIGN, finish(total - 2 * term)) for term in addends)
    yield from ((TERM_LEFT_OUT, finish(total - term)) for term in addends)
    yield from ((TERM_TWICE, finish(total + term)) for term in addends)


def results_of(exercise: Exercise, mistakes: Iterable[Mistake], *arguments: Any) -> Slips:
    """Yields what the exercise's function returns for these arguments, with each of these mistakes in it."""
    first_forms = {mistake.id: mistake.forms[0] for mistake in exercise.mistakes}
    for mistake in mistakes:
        form = first_forms[mistake.id]
        with np.errstate(all="ignore"):
            if isinstance(form, Mapping):
                assert exercise.model
                result = exercise.model(*arguments, **form)
            else:
                result = form(*arguments)
        yield mistake, result
