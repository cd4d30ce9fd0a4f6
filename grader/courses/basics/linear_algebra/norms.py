"""The norms of a vector and of a matrix share a model and most of their mistakes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from grader.authoring import Array, Mistake, unchanged


def model(
    x: Array,
    *,
    each: Callable[[Array], Array] = np.square,
    combine: Callable[[Array], Any] = np.sum,
    finish: Callable[[Any], Any] = np.sqrt,
) -> Any:
    return finish(combine(each(x)))


NORM_NO_SQRT = Mistake(
    "norm_no_sqrt",
    "It returns the sum of the squares. That is not yet a length: doubling every entry quadruples it. Look at "
    "the last step of the formula.",
    {"finish": unchanged},
    by_hand="That is the sum of the squares. The norm is its square root.",
)

NORM_ROOT_BEFORE_SUM = Mistake(
    "norm_root_before_sum",
    "It adds up the entries' absolute values. That also happens when the root is taken of each square before "
    "they are added, which just undoes the squaring. Look at the order of sum and root.",
    {"each": np.abs, "finish": unchanged},
    by_hand="That is the sum of the absolute values. Square, add, and then take the root.",
)

NORM_SQUARE_AFTER_SUM = Mistake(
    "norm_square_after_sum",
    "The entries are added before they are squared, so that positive and negative ones cancel. Look at which "
    "side of the sum's bracket the square is on.",
    {"each": unchanged, "finish": np.abs},
    by_hand="The entries are added before they are squared, so that their signs cancel.",
)

MISTAKES = [
    NORM_NO_SQRT,
    NORM_ROOT_BEFORE_SUM,
    NORM_SQUARE_AFTER_SUM,
    Mistake(
        "norm_not_squared",
        "The entries go under the root without being squared. Look at what happens to each before the sum, and "
        "remember that Python writes a power as **, while * multiplies.",
        {"each": unchanged},
        {"each": np.abs},
        {"each": lambda x: 2 * x},
    ),
    Mistake(
        "norm_halved_not_rooted",
        "The sum of squares is halved where its root should be taken. Python reads s ** 1/2 as (s ** 1) / 2. Look "
        "at how you write the root.",
        {"finish": lambda total: total / 2},
    ),
    Mistake(
        "norm_mean_not_sum",
        "The squares are averaged, which gives the size of a typical entry and not the length of the whole. Look "
        "at what the formula does with them.",
        {"combine": np.mean},
    ),
    Mistake(
        "norm_not_summed",
        "It returns an array with a number for each entry, but a length is a single number. Arithmetic on an array "
        "keeps its shape: look for the step that should bring the squares together.",
        {"combine": unchanged},
    ),
    Mistake(
        "norm_one_entry_only",
        "Only one entry counts. Either each square replaces the total instead of joining it, or the function "
        "returns in the loop's first round. Look at the assignment in your loop, and at the indentation of return.",
        {"combine": lambda terms: terms.flat[-1]},
        {"combine": lambda terms: terms.flat[0]},
    ),
]
