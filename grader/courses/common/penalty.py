"""These mistakes can be made in a penalty on the weights. Their forms are for `linear_loss.total`."""

from __future__ import annotations

from typing import Any

import numpy as np

from grader.authoring import Array, Mistake


def half_penalty(W: Array, reg: float, N: int) -> float:
    return float(0.5 * reg * (W * W).sum())


def half_gradient(W: Array, reg: float, N: int) -> Array:
    return reg * W


def _nothing(W: Array, reg: float, N: int) -> Any:
    return 0.0


REG_GRAD_HALF = Mistake(
    "reg_grad_half",
    "The penalty's share of dW is half of what the penalty in your loss calls for, so the two disagree whenever "
    "reg is not 0. Differentiate reg * w² by hand for a single weight, and compare.",
    {"dpenalty": half_gradient},
    by_hand=r"The derivative of $\lambda w^2$ is $2 \lambda w$: the 2 is missing.",
)

REG_HALF_CONVENTION = Mistake(
    "reg_half_convention",
    "The penalty and its gradient are both halved. Some books define it so, but here it is reg * sum(W²) with no "
    "half. Look at the factor in front of both.",
    {"penalty": half_penalty, "dpenalty": half_gradient},
    by_hand="The penalty has no half here.",
)

REG_GRAD_DOUBLE = Mistake(
    "reg_grad_double",
    "The penalty is halved, but here it is reg * sum(W²) with no half. Look at the factor in front of it.",
    {"penalty": half_penalty},
)

REG_GRAD_MISSING = Mistake(
    "reg_grad_missing",
    "The penalty is missing from dW, so descent would never shrink the weights. It depends on every weight: look "
    "at how it changes when one of them grows a little.",
    {"dpenalty": _nothing},
    by_hand="The penalty has a share in the gradient too.",
)

REG_LOSS_NO_LAMBDA = Mistake(
    "reg_loss_no_lambda",
    "The penalty is not scaled by reg, so it is there even when reg is 0, and its strength cannot be tuned. Look "
    "at where reg appears in your first result.",
    {"penalty": lambda W, reg, N: (W * W).sum()},
    {"penalty": lambda W, reg, N: 0.5 * (W * W).sum()},
    by_hand=r"The penalty is not scaled by $\lambda$.",
)

REG_GRAD_NO_LAMBDA = Mistake(
    "reg_grad_no_lambda",
    "The penalty's gradient is not scaled by reg, so it is there even when reg is 0. Look at where reg appears in dW.",
    {"dpenalty": lambda W, reg, N: 2 * W},
    {"dpenalty": lambda W, reg, N: W},
    by_hand=r"The penalty's gradient is not scaled by $\lambda$.",
)

REG_LOSS_GRAM = Mistake(
    "reg_loss_gram",
    "The penalty adds up a matrix product of W with itself, which also multiplies different weights together. "
    "It should square each weight alone. Look at the difference between @ and *.",
    {"penalty": lambda W, reg, N: reg * (W @ W.T).sum()},
    {"penalty": lambda W, reg, N: reg * (W.T @ W).sum()},
)

REG_LOSS_NOT_SQUARES = Mistake(
    "reg_loss_not_squares",
    "The penalty is not the sum of the squared weights, but their norm, their plain sum, or the square of "
    "that. Look at the order of square and sum, and at any root.",
    {"penalty": lambda W, reg, N: reg * np.sqrt((W * W).sum())},
    {"penalty": lambda W, reg, N: reg * W.sum()},
    {"penalty": lambda W, reg, N: reg * W.sum() ** 2},
    by_hand="The L2 penalty is the sum of the squared weights, with no root.",
)

FACTOR_MISTAKES = [REG_GRAD_HALF, REG_HALF_CONVENTION, REG_GRAD_DOUBLE]

REG_OMITTED = Mistake(
    "reg_omitted",
    "There is no penalty, in the loss or in the gradient: reg has no effect, so nothing keeps the weights "
    "small. Look at the second term of the formula.",
    {"penalty": _nothing, "dpenalty": _nothing},
    by_hand="The penalty is left out.",
)

REG_LOSS_MISSING = Mistake(
    "reg_loss_missing",
    "The penalty is in dW but not in the loss, so the two describe different functions. Look at what you add "
    "to the loss after averaging.",
    {"penalty": _nothing},
)

REG_AVERAGED = Mistake(
    "reg_averaged",
    "The penalty is divided by N along with the data term, so it fades as the batch grows. It belongs to the "
    "weights, not to any sample. Look at the order of adding and dividing.",
    {"penalty": lambda W, reg, N: reg * (W * W).sum() / N, "dpenalty": lambda W, reg, N: 2 * reg * W / N},
    {"penalty": lambda W, reg, N: reg * (W * W).sum() / N},
    {"dpenalty": lambda W, reg, N: 2 * reg * W / N},
)

OTHER_MISTAKES = [
    REG_OMITTED,
    REG_GRAD_MISSING,
    REG_LOSS_MISSING,
    REG_LOSS_NO_LAMBDA,
    REG_GRAD_NO_LAMBDA,
    REG_LOSS_GRAM,
    REG_LOSS_NOT_SQUARES,
    REG_AVERAGED,
]
