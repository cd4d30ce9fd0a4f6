"""Both courses set the softmax loss and its gradient, with and without loops, on these cases and mistakes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

import reference.softmax
from grader.authoring import Array, Exercise, Fragility, Inputs, Mistake, Rng, show, sizes
from grader.courses.common import linear_loss

# This is beyond what exp takes even in extended precision, so no verdict hangs on the seed or the processor.
OFFSET = 20_000.0

# Each way of shifting wrongly fails on its own set of these: none, one for all rows, or never upwards.
ROW_OFFSETS = ([1, 1, 1], [-1, -1], [1, 3, 0, 2], [2, -1, 0, -3, 1], [0, -1, 0])

# At these, a sum of exponentials just overflows, or loses its digits, for code that shifts only larger scores.
# The last lies beyond the bound of code that clips them.
EDGES_OF_EXP = (708.9, -740.0, 95.0, 2e6)

# These show only where the true class trails by nearly 30.
TINY_EPSILONS = (1e-8, 1e-9, 1e-10, 1e-12, 1e-15)


def _with_scores(scores: Sequence[float], label: int, reg: float = 0.0) -> tuple[Array, Array, Array, float]:
    """Builds two samples with these scores, since a single sample or feature has a check of its own."""
    return np.array([scores, np.zeros(len(scores))]), np.ones((2, 2)), np.full(2, label), reg


def _unlikely_true_class(offset: float, reg: float) -> tuple[Array, Array, Array, float]:
    """No ordinary case has a less likely true class. This one lets an epsilon of 1e-8 pass, and not one of 1e-7."""
    return _with_scores([offset, offset + 7.6, offset - 5], 0, reg)


def without_penalty(rng: Rng) -> Inputs:
    for W, X, y in linear_loss.batches(rng):
        yield W, X, y, 0.0
    yield np.zeros((2, 3)), rng.normal(size=(4, 2)), np.array([2, 0, 2, 1]), 0.0
    yield _unlikely_true_class(0.0, 0.0)


def with_penalty(rng: Rng) -> Inputs:
    yield from linear_loss.with_penalty(rng)
    yield _unlikely_true_class(0.0, 0.001)


def large_scores(rng: Rng) -> Inputs:
    for offsets in ROW_OFFSETS:
        D, C = sizes(rng, 2, smallest=6)
        W, X, y = linear_loss.batch(rng, len(offsets), D, C)
        # One more feature adds the offsets. Their size goes into W, so that dW stays small and is checked closely.
        yield np.vstack([W, np.full(C, OFFSET)]), np.column_stack([X, offsets]), y, 0.0
    yield _with_scores([OFFSET, OFFSET - 28, OFFSET - rng.uniform(1, 2)], 2)
    yield _unlikely_true_class(OFFSET, 0.0)


def boundaries(rng: Rng) -> Inputs:
    """These have one sample, one feature or two classes."""
    N, D, C = sizes(rng, 3, smallest=3)
    for shape in ((1, D, C), (N, 1, C), (N, D, 2)):
        yield *linear_loss.batch(rng, *shape), 0.0
    yield _unlikely_true_class(0.0, 0.0)


def extremes(rng: Rng) -> Inputs:
    yield from linear_loss.extremes(rng)
    yield _with_scores([0.0, 29.9, 28.0, 0.5], 0)
    yield _with_scores([0.5, 19.0], 1)  # The true class is all but certain, yet the loss is not 0.
    yield np.array([[0.0, 29.0]]), np.ones((31, 1)), np.zeros(31, dtype=int), 0.0  # The likelihood underflows.
    yield from edges_of_exp(rng)


def edges_of_exp(rng: Rng) -> Inputs:
    for edge in EDGES_OF_EXP:
        yield _with_scores([edge, edge - 0.3, edge - 0.1], 1)


def _wide_spread(rng: Rng) -> Inputs:
    yield np.array([[0.0, 900.0, 3.0]]), np.ones((1, 1)), np.array([0]), 0.0


_LOG_OF_ZERO = Fragility(
    "log_of_zero",
    "When the true class trails by 750 or more, its probability rounds to 0 and the loss comes out wrong. That is "
    "not graded. To be safe there too, never form the probability: -log p is log(sum(exp(s))) - s[y].",
    _wide_spread,
)


def is_valid(W: Array, X: Array, y: Array, reg: float) -> bool:
    return bool(W.shape[1] >= 2 and reg >= 0 and y.min() >= 0 and np.ptp(X @ W, axis=1).max() < 30)


def row_maximum(scores: Array) -> Any:
    return scores.max(axis=1, keepdims=True)


def row_sum(exps: Array) -> Any:
    return exps.sum(axis=1, keepdims=True)


def _model(
    W: Array,
    X: Array,
    y: Array,
    reg: float,
    *,
    shift: Callable[[Array], Any] = row_maximum,
    loss_divisor: Callable[[Array], Any] = row_sum,
    gradient_divisor: Callable[[Array], Any] = row_sum,
    cost: Callable[[Array], Array] = lambda p: -np.log(p),
    dS: Callable[[Array, Array], Array] = np.subtract,  # from the probabilities and the one-hot labels
    **steps: Any,
) -> tuple[float, Array]:
    scores = X @ W
    exps = np.exp(scores - shift(scores))
    losses = cost((exps / loss_divisor(exps))[np.arange(len(y)), y])
    return linear_loss.total(losses, dS(exps / gradient_divisor(exps), np.eye(W.shape[1])[y]), W, X, reg, **steps)


def _probability_working(W: Array, X: Array) -> Iterator[str]:
    yield f"scores = X @ W = {show(X @ W)}"
    yield f"p = {show(reference.softmax.softmax(X @ W))}"


def _loss_working(W: Array, X: Array, y: Array, reg: float) -> Iterator[str]:
    yield from _probability_working(W, X)
    losses = reference.softmax.log_loss(X @ W, y)
    for i, loss in enumerate(losses):
        yield f"L[{i}] = -log({show(np.exp(-loss))}) = {show(loss)}"
    yield linear_loss.loss_working(losses, W, reg)


def _gradient_working(W: Array, X: Array, y: Array, reg: float) -> Iterator[str]:
    yield from _probability_working(W, X)
    yield from linear_loss.gradient_working(reference.softmax.log_loss_gradient(X @ W, y), W, X, reg)


SOFTMAX_SHIFT_WRONG_AXIS = Mistake(
    "softmax_shift_wrong_axis",
    "The numbers that are subtracted differ within a row, which changes the probabilities. Only one number "
    "for a whole row cancels out. Look at the axis of your max, and at the shape that it leaves.",
    {"shift": lambda scores: scores.max(axis=0)},
    {"shift": lambda scores: scores.max(axis=1)},
    drill="normalize_rows",
)

SHIFT_MISTAKES = [
    Mistake(
        "softmax_no_shift",
        "The scores go into exp as they are. Above about 710 that overflows, and below about -745 it is 0, so "
        "large scores end in nan. Softmax does not change when the same number is taken from a whole row: look "
        "for one that makes the row safe.",
        {"shift": lambda scores: 0.0},
    ),
    Mistake(
        "softmax_global_shift",
        "One maximum is subtracted from the whole matrix. A row that lies far below it turns into zeros, and then "
        "into 0 / 0. Each row is a softmax of its own: look at the axis of your max.",
        {"shift": np.max},
        drill="normalize_rows",
    ),
    Mistake(
        "softmax_max_starts_at_zero",
        "The maximum that is subtracted is never below 0, so a row of very negative scores is not lifted, and exp "
        "turns it all into zeros. Look at the value that your maximum starts from.",
        {"shift": lambda scores: np.maximum(0, row_maximum(scores))},
    ),
    SOFTMAX_SHIFT_WRONG_AXIS,
]


def _divisor_forms(*divisors: Callable[[Array], Any]) -> Iterator[dict[str, Any]]:
    for divisor in divisors:
        yield {"loss_divisor": divisor, "gradient_divisor": divisor}
        yield {"loss_divisor": divisor}
        yield {"gradient_divisor": divisor}


SOFTMAX_SUM_NO_AXIS = Mistake(
    "softmax_sum_no_axis",
    "The exponentials are divided by their sum over the whole batch, so that all samples share one unit of "
    "probability. Each row must add up to 1 alone. Look at the axis of that sum.",
    *_divisor_forms(np.sum),
    drill="normalize_rows",
)

SOFTMAX_SUM_WRONG_AXIS = Mistake(
    "softmax_sum_wrong_axis",
    "The exponentials are not divided by the sum of their own row, so the rows do not add up to 1. Look at "
    "the axis of that sum, and at the shape that it leaves.",
    *_divisor_forms(lambda exps: exps.sum(axis=0), lambda exps: exps.sum(axis=1)),
    drill="normalize_rows",
)

SOFTMAX_LOSS_SIGN = Mistake(
    "softmax_loss_sign",
    "The data loss is negative: it is log p, which is at most 0 and grows as the prediction improves. Look "
    "at the sign in the formula.",
    {"cost": np.log},
    by_hand="The loss is minus the logarithm, so it is never negative.",
)

SOFTMAX_NO_LOG = Mistake(
    "softmax_no_log",
    "The loss is taken from the probability itself, without its logarithm, so a confident wrong answer costs "
    "hardly more than a doubtful one. Look at the formula again.",
    {"cost": np.negative},
    {"cost": np.positive},
    by_hand="That comes from the probability without its logarithm.",
)

SOFTMAX_LOG_BASE = Mistake(
    "softmax_log_base",
    "The logarithm is to base 2 or 10. It has to be the natural one, which undoes exp.",
    {"cost": lambda p: -np.log2(p)},
    {"cost": lambda p: -np.log10(p)},
    by_hand="That logarithm is to base 10 or 2. Use the natural one.",
)

SOFTMAX_LARGE_EPSILON = Mistake(
    "softmax_large_epsilon",
    "A small number is added to the probability inside the logarithm, and it is large enough to change the "
    "loss when the true class is unlikely. After the correct shift, none is needed.",
    *({"cost": lambda p, epsilon=epsilon: -np.log(p + epsilon)} for epsilon in (1e-5, 1e-6, 1e-7)),
)

SOFTMAX_ANY_EPSILON = SOFTMAX_LARGE_EPSILON.with_forms(
    *SOFTMAX_LARGE_EPSILON.forms,
    *({"cost": lambda p, epsilon=epsilon: -np.log(p + epsilon)} for epsilon in TINY_EPSILONS),
)

SOFTMAX_TRUE_PROB_TWICE = Mistake(
    "softmax_true_prob_twice",
    "In the gradient, the true class gets its probability twice: once with all of the classes, and again "
    "with the -1. Look at what the special case for y[i] adds to the general one.",
    {"dS": lambda p, one_hot: p + one_hot * (p - 1)},
    by_hand="The true class's probability is counted twice.",
)

SOFTMAX_TRUE_ENTRY_SET_MINUS_1 = Mistake(
    "softmax_true_entry_set_minus_1",
    "In the gradient, the true class's entry is -1 whatever its probability, so it would pull just as hard "
    "when the prediction is perfect. Look at whether you set that entry or alter it.",
    {"dS": lambda p, one_hot: np.where(one_hot, -1.0, p)},
    by_hand="The true class's entry is $p - 1$, not $-1$.",
)

SOFTMAX_GRAD_TRUE_CLASS_ONLY = Mistake(
    "softmax_grad_true_class_only",
    "Only the true class gets a gradient. But every score is in the denominator, so each class has a slope. "
    "Look at the other columns of dW.",
    {"dS": lambda p, one_hot: p * one_hot},
    {"dS": lambda p, one_hot: (p - 1) * one_hot},
    by_hand="Every score is in the denominator, so every class has a gradient.",
)

SOFTMAX_ONEHOT_MISSING = Mistake(
    "softmax_onehot_missing",
    "The gradient treats the true class like any other, so it does not depend on y at all. The true score is "
    "in the numerator too: look at the slope that this adds.",
    {"dS": lambda p, one_hot: p},
    by_hand="The true class's entry is $p - 1$: the 1 is not subtracted.",
)

SOFTMAX_GRAD_REVERSED = Mistake(
    "softmax_grad_reversed",
    "The data's gradient has the wrong sign, so descent would make the true class less likely. Look at the "
    "order in which you subtract the probabilities and the one-hot labels.",
    {"dS": lambda p, one_hot: one_hot - p},
    by_hand="The sign is reversed: the gradient is the probabilities minus the one-hot label.",
)

MISTAKES = [
    *SHIFT_MISTAKES,
    SOFTMAX_SUM_NO_AXIS,
    SOFTMAX_SUM_WRONG_AXIS,
    SOFTMAX_TRUE_PROB_TWICE,
    SOFTMAX_TRUE_ENTRY_SET_MINUS_1,
    Mistake(
        "softmax_onehot_in_class_loop",
        "In the gradient, the true class loses 1 once for every class, instead of once for the sample. Look at "
        "which loop that line is in.",
        {"dS": lambda p, one_hot: p - one_hot * p.shape[1]},
    ),
    SOFTMAX_GRAD_TRUE_CLASS_ONLY,
    Mistake(
        "softmax_grad_true_prob_for_all",
        "In the gradient, every class is weighted by the true class's probability. Each score's slope comes from "
        "its own. Look at which probability goes with column j.",
        {"dS": lambda p, one_hot: row_sum(p * one_hot) - one_hot},
    ),
    SOFTMAX_ONEHOT_MISSING,
    SOFTMAX_GRAD_REVERSED,
    SOFTMAX_LOSS_SIGN,
    SOFTMAX_NO_LOG,
    Mistake(
        "softmax_log_after_mean",
        "The true classes' probabilities are added up or averaged before the logarithm is taken. Each sample has "
        "a loss of its own, and those are averaged. Look at the order of log and sum.",
        {"cost": lambda p: -np.log(p.mean()) * np.ones_like(p)},
        {"cost": lambda p: -np.log(p.sum(keepdims=True))},
    ),
    SOFTMAX_LOG_BASE,
    *linear_loss.MISTAKES,
]

HINTS = [
    "Get the loss right first, and return zeros for dW. With W = 0 it should be log C: is it?",
    "One sample's loss is -s[y] + log(sum(exp(s))). Differentiate that with respect to a score s[j], once for "
    "j = y and once for any other j.",
    "Subtract each row's own maximum before exp. A sample adds X[i] * (p[j] - 1) to the true class's column of "
    "dW, and X[i] * p[j] to every other. Divide by N, then add the penalty.",
]

VECTORIZED_HINTS = [
    "Work on the whole (N, C) array of scores. Which steps act on each row alone?",
    "axis=1 with keepdims=True leaves a column of shape (N, 1), which broadcasts along each row.",
    "p[np.arange(N), y] picks each row's true class, to read or to alter. Once you have dS, of shape (N, C), the "
    "data's share of dW is one matrix product with X.",
]

# Each exercise that is declared with this adds its own id, title, checks and hints.
loss_exercise = partial(
    Exercise,
    reference=reference.softmax.softmax_loss,
    takes=linear_loss.TAKES,
    returns=linear_loss.RETURNS,
    valid=is_valid,
    model=_model,
    mistakes=[*MISTAKES, SOFTMAX_LARGE_EPSILON],
    fragilities=[_LOG_OF_ZERO, *linear_loss.FRAGILITIES],
    working={"loss": _loss_working, "dW": _gradient_working},
    terms=linear_loss.terms_of(reference.softmax.softmax_loss),
    gradients=linear_loss.GRADIENTS,
)
