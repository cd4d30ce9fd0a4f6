"""The student finds the length of a vector."""

from __future__ import annotations

import numpy as np

from grader.authoring import Check, Exercise, Inputs, KeepsArguments, Mistake, Rng, show
from grader.courses.basics.linear_algebra import norms
from grader.courses.common.by_hand import sum_of_squares
from grader.courses.common.inputs import LONG, extreme_numbers, large_arrays, mixed_signs, probing_check
from reference import linear_algebra


def _vectors(rng: Rng) -> Inputs:
    for D, scale in ((2, 1), (3, 1), (int(rng.integers(4, 8)), 0.05), (13, 60)):
        yield (scale * mixed_signs(rng, D),)


def _sparse_vectors(rng: Rng) -> Inputs:
    yield (mixed_signs(rng, 1),)
    yield (np.zeros(3),)
    yield (np.insert(mixed_signs(rng, 3), [0, 2], 0),)


def _extremes(rng: Rng) -> Inputs:
    yield from extreme_numbers((mixed_signs(rng, 3),))
    yield from ((np.array(x),) for x in ([0.6, 0.80004], [0.0, -1, 0], [3e9, -4e9], [1.00004, -2.00004]))
    yield from large_arrays(rng, "D")
    yield (np.append(mixed_signs(rng, LONG), 10_000),)  # Small entries add up beside a large one.


_MISTAKES = [
    *norms.MISTAKES,
    Mistake(
        "norm_entries_skipped",
        "Some entries are left out of the sum. A vector may have any number of them, at positions 0 to D - 1. "
        "Look at which positions your code visits.",
        {"combine": lambda terms: terms[1:].sum()},
        {"combine": lambda terms: terms[:-1].sum()},
        {"combine": lambda terms: terms[:2].sum()},
    ),
]

VECTOR_NORM = Exercise(
    id="vector_norm",
    title="The length of a vector",
    reference=linear_algebra.vector_norm,
    takes={"x": "D"},
    returns="length",
    checks=[
        Check("lengths", 6, _vectors),
        Check("one entry, or zeros", 2, _sparse_vectors),
        probing_check(_extremes),
        KeepsArguments(),
    ],
    model=norms.model,
    mistakes=_MISTAKES,
    working={
        "length": lambda x: [f"length = sqrt({sum_of_squares(x)}) = sqrt({show(x @ x)}) = {show(np.linalg.norm(x))}"]
    },
    hints=[
        "How would you find the long side of a right triangle with sides 3 and 4? More entries change nothing.",
        "There are three steps, and their order matters: square each entry, add the squares, take the root.",
        "x ** 2 squares every entry at once, np.sum turns an array into one number, and np.sqrt is the root.",
    ],
)
