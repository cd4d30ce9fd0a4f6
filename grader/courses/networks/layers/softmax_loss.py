"""The student finds the softmax loss of scores, and its gradient with respect to them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import reference.softmax
from grader.authoring import Array, Exercise, Fragility, Inputs, Rng, show
from grader.courses.common import softmax
from grader.courses.networks.layers import scores
from grader.courses.networks.passes import KEEPS_ARGUMENTS
from reference import layers

_WIDEST_SPREAD, _LEAST_LIKELY = 7.7, 4e-4

# No case has a less likely true class. This one lets an epsilon of 1e-8 in the logarithm pass, and not one of 1e-7.
_UNLIKELY_TRUE_CLASS = np.array([[0.0, 7.6, 0.1], [1.0, 8.6, 1.2]]), np.array([0, 0])


def _batch(rng: Rng, N: int, C: int) -> tuple[Array, Array]:
    return rng.uniform(-2, 2, size=(N, C)), rng.integers(C, size=N)


def _is_valid(x: Array, y: Array) -> bool:
    is_moderate = np.ptp(x, axis=1).max() < _WIDEST_SPREAD and np.abs(x).max() < 50
    return bool(
        x.shape[1] >= 2 and is_moderate and reference.softmax.softmax(x)[range(len(y)), y].min() > _LEAST_LIKELY
    )


def _huge_scores(rng: Rng) -> Inputs:
    x, y = _batch(rng, 3, 4)
    yield x + softmax.OFFSET * np.array([[1], [-1], [2]]), y
    yield np.array([[0.0, 900.0, 3.0]]), np.array([0])


def _model(
    x: Array,
    y: Array,
    *,
    shift: Callable[[Array], Any] = softmax.row_maximum,
    loss_divisor: Callable[[Array], Any] = softmax.row_sum,
    gradient_divisor: Callable[[Array], Any] = softmax.row_sum,
    cost: Callable[[Array], Array] = lambda p: -np.log(p),
    dS: Callable[[Array, Array], Array] = np.subtract,  # from the probabilities and the one-hot labels
    **steps: Any,
) -> tuple[float, Array]:
    exps = np.exp(x - shift(x))
    losses = cost((exps / loss_divisor(exps))[np.arange(len(y)), y])
    return scores.mean(losses, dS(exps / gradient_divisor(exps), np.eye(x.shape[1])[y]), **steps)


def _loss_working(x: Array, y: Array) -> Iterator[str]:
    yield f"p = {show(reference.softmax.softmax(x))}"
    losses = reference.softmax.log_loss(x, y)
    for i, loss in enumerate(losses):
        yield f"L[{i}] = -log({show(np.exp(-loss))}) = {show(loss)}"
    yield from scores.mean_working(losses)


def _gradient_working(x: Array, y: Array) -> Iterator[str]:
    yield f"p = {show(reference.softmax.softmax(x))}"
    yield f"dx = (p - {show(reference.softmax.one_hot(y, x.shape[1]))}) / {len(x)}"


SOFTMAX_LOSS = Exercise(
    id="softmax_loss",
    title="The softmax loss of scores",
    reference=layers.softmax_loss,
    takes=scores.TAKES,
    returns=scores.RETURNS,
    valid=_is_valid,
    checks=[*scores.checks(_batch, _UNLIKELY_TRUE_CLASS), KEEPS_ARGUMENTS],
    model=_model,
    mistakes=[
        softmax.SOFTMAX_SHIFT_WRONG_AXIS,
        softmax.SOFTMAX_SUM_NO_AXIS,
        softmax.SOFTMAX_SUM_WRONG_AXIS,
        softmax.SOFTMAX_TRUE_PROB_TWICE,
        softmax.SOFTMAX_TRUE_ENTRY_SET_MINUS_1,
        softmax.SOFTMAX_GRAD_TRUE_CLASS_ONLY.reworded(
            "Only the true class gets a gradient. But every score is in the denominator, so each class has a slope. "
            "Look at the other entries of each row."
        ),
        softmax.SOFTMAX_ONEHOT_MISSING,
        softmax.SOFTMAX_GRAD_REVERSED,
        softmax.SOFTMAX_LOSS_SIGN,
        softmax.SOFTMAX_NO_LOG,
        softmax.SOFTMAX_LOG_BASE,
        softmax.SOFTMAX_LARGE_EPSILON,
        *scores.MEAN_MISTAKES,
    ],
    fragilities=[
        Fragility(
            "huge_scores",
            "With scores in the thousands it gives nan, inf or a wrong loss. That is not graded here. To be safe, "
            "subtract each row's maximum, and never form the probability: -log p is log(sum(exp(s))) - s[y].",
            _huge_scores,
        )
    ],
    working={"loss": _loss_working, "dx": _gradient_working},
    gradients=scores.GRADIENTS,
    hints=[
        "Get the loss right first. With equal scores it should be log C: is it?",
        "axis=1 with keepdims=True leaves a column (N, 1), and p[np.arange(N), y] picks each row's true class.",
        "dx is the probabilities, less 1 at each row's true class. The loss is a mean, so divide dx by N too.",
    ],
)
