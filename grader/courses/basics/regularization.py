"""Regularisation."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from grader.authoring import Chapter, Check, Exercise, KeepsArguments, Mistake, show
from grader.courses.basics._by_hand import mixed, squares, unchanged
from grader.courses.basics._inputs import Array, Inputs, Rng, shapes, sizes
from grader.language import _
from reference import regularization

_TAKES = {"W": "D C", "reg": ""}
_RETURNS = ("penalty", "dW")
_GRADIENTS = {"dW": ("penalty", "W")}


def _weights(rng: Rng) -> Inputs:
    for shape, scale, reg in zip(shapes(rng, 2), (1, 0.001, 20, 1), (0.3, 700, 0.05, 2.5), strict=True):
        yield scale * mixed(rng, *shape), reg * rng.uniform(0.9, 1.1)


def _zeros(rng: Rng) -> Inputs:
    D, C = sizes(rng, 2, smallest=3)
    W = mixed(rng, D, C)
    W[0, 1:] = 0
    yield W, rng.uniform(0.2, 0.4)
    yield np.zeros((2, 3)), rng.uniform(3, 4)
    yield mixed(rng, 3, 2), 0.0
    yield np.insert(mixed(rng, 2, 1), 1, 0, axis=0), rng.uniform(3, 4)


def _model(
    W: Array,
    reg: float,
    *,
    each: Callable[[Array], Array],
    slope: Callable[[Array], Any],
    combine: Callable[[Array], Any] = np.sum,
    penalty_factor: Callable[[float], float] = lambda reg: reg,
    gradient_factor: Callable[[float], float] = lambda reg: reg,
    gradient: Callable[[Array], Any] = unchanged,
    swapped: bool = False,
) -> tuple[Any, Any]:
    penalty, dW = penalty_factor(reg) * combine(each(W)), gradient_factor(reg) * gradient(slope(W))
    return (dW, penalty) if swapped else (penalty, dW)


def _is_valid(W: Array, reg: float) -> bool:
    return reg >= 0


def _doubled(W: Array) -> Array:
    return 2 * W


def _halved(reg: float) -> float:
    return reg / 2


_OF_EITHER = [
    Mistake(
        "reg_loss_no_lambda",
        "The penalty is not scaled by reg, so it is there even when reg is 0, and its strength cannot be tuned. Look "
        "at where reg appears in your first result.",
        {"penalty_factor": lambda reg: 1},
    ),
    Mistake(
        "reg_grad_no_lambda",
        "The gradient is not scaled by reg, so it is there even when reg is 0. Whatever scales the penalty scales "
        "its gradient too. Look at where reg appears in dW.",
        {"gradient_factor": lambda reg: 1},
    ),
    Mistake(
        "reg_grad_missing",
        "dW is all zeros, so descent would never shrink the weights. The penalty depends on every weight: look at "
        "how it changes when one of them grows a little.",
        {"gradient": np.zeros_like},
    ),
    Mistake(
        "reg_mean_not_sum",
        "The weights' contributions are averaged, so each counts for less the more there are. The data loss is a "
        "mean, but the penalty is a sum. Look for a mean or a division.",
        {"combine": np.mean},
        {"combine": np.mean, "gradient": lambda slopes: slopes / slopes.size},
    ),
    Mistake(
        "reg_loss_not_summed",
        "The penalty is an array, but it has to be one number, to be added to the loss. Python's own sum only adds "
        "the rows of a matrix to each other. Look at the shape of what your sum gives.",
        {"combine": unchanged},
        {"combine": lambda terms: terms.sum(axis=0)},
        {"combine": lambda terms: terms.sum(axis=1)},
    ),
    Mistake(
        "reg_grad_summed",
        "dW is a single number, but every weight has a slope of its own. When one weight changes, only one term of "
        "the sum does. Look for a sum in your gradient.",
        {"gradient": np.sum},
    ),
    Mistake(
        "reg_grad_sign",
        "dW points towards 0, the way that the weights should move. But a gradient points to where the penalty "
        "rises, and descent supplies the minus. Look at the sign.",
        {"gradient": np.negative},
    ),
    Mistake(
        "reg_results_swapped",
        "The gradient comes first and the penalty second, the opposite of what the caller expects. Look at the order "
        "in your return.",
        {"swapped": True},
    ),
]


def _terms_of(reference: Callable[..., tuple[float, Array]]) -> Callable[..., dict[str, dict[str, Any]]]:
    def terms(W: Array, reg: float) -> dict[str, dict[str, Any]]:
        penalty, dW = reference(W, reg)
        return {"penalty": {"the penalty": penalty}, "dW": {"the penalty's gradient": dW}}

    return terms


L2_PENALTY = Exercise(
    id="l2_penalty",
    title="The L2 penalty and its gradient",
    reference=regularization.l2_penalty,
    takes=_TAKES,
    returns=_RETURNS,
    valid=_is_valid,
    checks=[
        Check("the penalty", 4, _weights, ["penalty"]),
        Check("its gradient", 4, _weights, ["dW"]),
        Check("zeros in W or in reg", 1, _zeros),
        KeepsArguments(),
    ],
    model=partial(_model, each=np.square, slope=_doubled),
    mistakes=[
        Mistake(
            "reg_grad_half",
            "dW is half of what the penalty calls for, so the two disagree whenever reg is not 0. Differentiate "
            "reg * w² by hand for a single weight, and compare.",
            {"slope": unchanged},
        ),
        Mistake(
            "reg_half_convention",
            "The penalty and dW are both halved. Some books define it so, but here it is reg * sum(W²) with no half. "
            "Look at the factor in front of both.",
            {"penalty_factor": _halved, "slope": unchanged},
        ),
        Mistake(
            "reg_grad_double",
            "The penalty is halved, but here it is reg * sum(W²) with no half. Look at the factor in front of it.",
            {"penalty_factor": _halved},
        ),
        *_OF_EITHER,
        Mistake(
            "reg_loss_gram",
            "The penalty adds up a matrix product of W with itself, which also multiplies different weights together. "
            "It should square each weight alone. Look at the difference between @ and *.",
            {"each": lambda W: W @ W.T},
            {"each": lambda W: W.T @ W},
        ),
        Mistake(
            "reg_loss_not_squares",
            "The penalty is not the sum of the squared weights, but their norm, their plain sum, or the square of "
            "that. Look at the order of square and sum, and at any root.",
            {"combine": lambda terms: np.sqrt(terms.sum())},
            {"each": unchanged},
            {"each": unchanged, "combine": lambda terms: terms.sum() ** 2},
        ),
        Mistake(
            "reg_l1_for_l2",
            "It uses the L1 penalty's formula, which charges as much for a step in a small weight as in a large one. "
            "Look at what L2 does to each weight.",
            {"each": np.abs, "slope": np.sign},
            {"each": np.abs},
            {"slope": np.sign},
        ),
        Mistake(
            "reg_grad_unsigned",
            "dW is never negative, so descent would push a negative weight further from 0. Sketch w², and look at "
            "its slope to the left of 0.",
            {"slope": lambda W: 2 * np.abs(W)},
            {"slope": lambda W: 2 * W * W},
        ),
    ],
    working={
        "penalty": lambda W, reg: [f"penalty = {show(reg)} · ({squares(W)}) = {show(reg * (W * W).sum())}"],
        "dW": lambda W, reg: [f"dW = {show(reg)} · 2 · {show(W)} = {show(2 * reg * W)}"],
    },
    terms=_terms_of(regularization.l2_penalty),
    gradients=_GRADIENTS,
    hints=[
        "Suppose that W is a single number w. What is the penalty, and what is its derivative?",
        "Each weight appears in just one term of the sum, so its entry of dW depends on no other weight.",
        "np.sum(W ** 2) adds up all the squares. The derivative of w² is 2w, and reg multiplies both results.",
    ],
)


def _l1_working(W: Array, reg: float) -> Iterator[str]:
    terms = " + ".join(f"|{show(w)}|" for w in W.flat)
    yield f"penalty = {show(reg)} · ({terms}) = {show(reg * np.abs(W).sum())}"


def _l1_gradient_working(W: Array, reg: float) -> Iterator[str]:
    yield _("the slope of |w| at each weight = {0}").format(show(np.sign(W)))
    yield f"dW = {show(reg)} · {show(np.sign(W))} = {show(reg * np.sign(W))}"


L1_PENALTY = Exercise(
    id="l1_penalty",
    title="The L1 penalty and its gradient",
    reference=regularization.l1_penalty,
    takes=_TAKES,
    returns=_RETURNS,
    valid=_is_valid,
    checks=[
        Check("the penalty", 4, _weights, ["penalty"]),
        Check("its gradient", 3, _weights, ["dW"]),
        Check("zeros in W or in reg", 2, _zeros),
        KeepsArguments(),
    ],
    model=partial(_model, each=np.abs, slope=np.sign),
    mistakes=[
        *_OF_EITHER,
        Mistake(
            "l1_slope_at_zero",
            "A weight of exactly 0 gets a slope, or nan, so descent would knock it off the very value that L1 "
            "favours. The stub sets that slope to 0. Look at what your code does with a weight of neither sign.",
            {"slope": lambda W: np.where(W >= 0, 1.0, -1.0)},
            {"slope": lambda W: np.where(W > 0, 1.0, -1.0)},
            {"slope": lambda W: W / np.abs(W)},
        ),
        Mistake(
            "l1_no_abs",
            "The weights keep their signs in the sum, so they cancel, and a very negative weight is even rewarded. "
            "Look at what the bars in the formula do.",
            {"each": unchanged},
        ),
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
            {"slope": _doubled},
            {"slope": np.abs},
        ),
        Mistake(
            "reg_l2_for_l1",
            "The weights are squared, as for the L2 penalty. L1 squares nothing. Look at what happens to each weight "
            "before the sum.",
            {"each": np.square, "slope": _doubled},
            {"each": np.square},
        ),
    ],
    working={"penalty": _l1_working, "dW": _l1_gradient_working},
    terms=_terms_of(regularization.l1_penalty),
    gradients=_GRADIENTS,
    hints=[
        "Sketch |w|. What is its slope to the right of 0, and what to the left?",
        "Each entry of dW is one of three values, and only the sign of its weight decides which.",
        "np.abs and np.sign act on every entry, and np.sign(0) is 0. reg multiplies both results.",
    ],
)

CHAPTER = Chapter("regularization.py", "Regularisation", [L2_PENALTY, L1_PENALTY])
