"""The student finds the L2 penalty and its gradient."""

from __future__ import annotations

from functools import partial

import numpy as np

from grader.authoring import (
    Check,
    Exercise,
    KeepsArguments,
    Mistake,
    show,
    unchanged,
)
from grader.courses.basics.regularization import weights
from grader.courses.common import penalty
from grader.courses.common.by_hand import sum_of_squares
from grader.courses.common.inputs import probing_check
from reference import regularization


def _halved(reg: float) -> float:
    return reg / 2


REG_L1_FOR_L2 = Mistake(
    "reg_l1_for_l2",
    "It uses the L1 penalty's formula, which charges as much for a step in a small weight as in a large one. "
    "Look at what L2 does to each weight.",
    {"each": np.abs, "slope": np.sign},
    {"each": np.abs},
    {"slope": np.sign},
    by_hand="That goes with the L1 penalty. L2 takes the squares of the weights.",
)

_MISTAKES = [
    penalty.REG_GRAD_HALF.reworded(
        "dW is half of what the penalty calls for, so the two disagree whenever reg is not 0. Differentiate "
        "reg * w² by hand for a single weight, and compare."
    ).with_forms({"slope": unchanged}),
    penalty.REG_HALF_CONVENTION.with_forms({"penalty_factor": _halved, "slope": unchanged}),
    penalty.REG_GRAD_DOUBLE.with_forms({"penalty_factor": _halved}),
    *weights.MISTAKES,
    penalty.REG_LOSS_GRAM.with_forms({"each": lambda W: W @ W.T}, {"each": lambda W: W.T @ W}),
    penalty.REG_LOSS_NOT_SQUARES.with_forms(
        {"combine": lambda terms: np.sqrt(terms.sum())},
        {"each": unchanged},
        {"each": unchanged, "combine": lambda terms: terms.sum() ** 2},
    ),
    REG_L1_FOR_L2,
    Mistake(
        "reg_grad_unsigned",
        "dW is never negative, so descent would push a negative weight further from 0. Sketch w², and look at "
        "its slope to the left of 0.",
        {"slope": lambda W: 2 * np.abs(W)},
        {"slope": lambda W: 2 * W * W},
    ),
]

L2_PENALTY = Exercise(
    id="l2_penalty",
    title="The L2 penalty and its gradient",
    reference=regularization.l2_penalty,
    takes=weights.TAKES,
    returns=weights.RETURNS,
    valid=weights.is_valid,
    checks=[
        Check("the penalty", 4, weights.without_zeros, ["penalty"]),
        Check("its gradient", 3, weights.without_zeros, ["dW"]),
        Check("zeros in W or in reg", 1, weights.with_zeros),
        probing_check(weights.extremes),
        KeepsArguments(),
    ],
    model=partial(weights.model, each=np.square, slope=weights.doubled),
    mistakes=_MISTAKES,
    working={
        "penalty": lambda W, reg: [f"penalty = {show(reg)} · ({sum_of_squares(W)}) = {show(reg * (W * W).sum())}"],
        "dW": lambda W, reg: [f"dW = {show(reg)} · 2 · {show(W)} = {show(2 * reg * W)}"],
    },
    terms=weights.terms_of(regularization.l2_penalty),
    gradients=weights.GRADIENTS,
    hints=[
        "Suppose that W is a single number w. What is the penalty, and what is its derivative?",
        "Each weight appears in just one term of the sum, so its entry of dW depends on no other weight.",
        "np.sum(W ** 2) adds up all the squares. The derivative of w² is 2w, and reg multiplies both results.",
    ],
)
