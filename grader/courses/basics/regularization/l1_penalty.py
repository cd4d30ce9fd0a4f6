"""The student finds the L1 penalty and its gradient."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from grader.authoring import (
    Array,
    Check,
    Exercise,
    KeepsArguments,
    Mistake,
    _,
    show,
    unchanged,
)
from grader.courses.basics.regularization import weights
from grader.courses.common.inputs import probing_check
from reference import regularization


def _penalty_working(W: Array, reg: float) -> Iterator[str]:
    terms = " + ".join(f"|{show(w)}|" for w in W.flat)
    yield f"penalty = {show(reg)} · ({terms}) = {show(reg * np.abs(W).sum())}"


def _gradient_working(W: Array, reg: float) -> Iterator[str]:
    yield _("the slope of |w| at each weight = {0}").format(show(np.sign(W)))
    yield f"dW = {show(reg)} · {show(np.sign(W))} = {show(reg * np.sign(W))}"


L1_SLOPE_AT_ZERO = Mistake(
    "l1_slope_at_zero",
    "A weight of exactly 0 gets a slope, or nan, so descent would knock it off the very value that L1 "
    "favours. The stub sets that slope to 0. Look at what your code does with a weight of neither sign.",
    {"slope": lambda W: np.where(W >= 0, 1.0, -1.0)},
    {"slope": lambda W: np.where(W > 0, 1.0, -1.0)},
    {"slope": lambda W: W / np.abs(W)},
    by_hand="The slope of the L1 penalty is taken to be 0 at a weight of 0.",
)

L1_NO_ABS = Mistake(
    "l1_no_abs",
    "The weights keep their signs in the sum, so they cancel, and a very negative weight is even rewarded. "
    "Look at what the bars in the formula do.",
    {"each": unchanged},
    by_hand="You seem to have added the weights with their signs. L1 adds their absolute values.",
)

REG_L2_FOR_L1 = Mistake(
    "reg_l2_for_l1",
    "The weights are squared, as for the L2 penalty. L1 squares nothing. Look at what happens to each weight "
    "before the sum.",
    {"each": np.square, "slope": weights.doubled},
    {"each": np.square},
    by_hand="That goes with the L2 penalty. L1 takes the absolute values of the weights.",
)

_MISTAKES = [
    *weights.MISTAKES,
    L1_SLOPE_AT_ZERO,
    L1_NO_ABS,
    Mistake(
        "l1_abs_after_sum",
        "The absolute value is taken after the sum, when positive and negative weights have already cancelled. "
        "Look at the order of the two steps.",
        {"each": unchanged, "combine": lambda terms: np.abs(terms.sum())},
    ),
    Mistake(
        "l1_matrix_norm",
        "Only the column with the largest total counts. That is what ord=1 means for a matrix, unlike for a "
        "vector. Look at what you give your norm function.",
        {"combine": lambda terms: terms.sum(axis=0).max()},
    ),
    Mistake(
        "l1_grad_unsigned",
        "dW is never negative, so descent would not bring a negative weight back towards 0. Sketch |w|, and look "
        "at its slope to the left of 0.",
        {"slope": np.ones_like},
        {"slope": lambda W: 1.0 * (W > 0)},
        {"slope": lambda W: 1.0 * (W != 0)},
    ),
    Mistake(
        "l1_grad_uses_size",
        "dW grows with the size of the weight, as it does for L2. But |w| is made of two straight lines, each "
        "equally steep everywhere. Look at what the slope should depend on.",
        {"slope": unchanged},
        {"slope": weights.doubled},
        {"slope": np.abs},
    ),
    REG_L2_FOR_L1,
]

L1_PENALTY = Exercise(
    id="l1_penalty",
    title="The L1 penalty and its gradient",
    reference=regularization.l1_penalty,
    takes=weights.TAKES,
    returns=weights.RETURNS,
    valid=weights.is_valid,
    checks=[
        Check("the penalty", 3, weights.without_zeros, ["penalty"]),
        Check("its gradient", 3, weights.without_zeros, ["dW"]),
        Check("zeros in W or in reg", 2, weights.with_zeros),
        probing_check(weights.extremes),
        KeepsArguments(),
    ],
    model=partial(weights.model, each=np.abs, slope=np.sign),
    mistakes=_MISTAKES,
    working={"penalty": _penalty_working, "dW": _gradient_working},
    terms=weights.terms_of(regularization.l1_penalty),
    gradients=weights.GRADIENTS,
    hints=[
        "Sketch |w|. What is its slope to the right of 0, and what to the left?",
        "Each entry of dW is one of three values, and only the sign of its weight decides which.",
        "np.abs and np.sign act on every entry, and np.sign(0) is 0. reg multiplies both results.",
    ],
)
