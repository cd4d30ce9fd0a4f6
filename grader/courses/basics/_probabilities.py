"""From scores to probabilities: the inputs, the mistakes and the hand calculation of softmax alone."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.authoring import Fragility, Mistake, show
from grader.courses.basics import _softmax_loss as loss
from grader.courses.basics._borrowing import borrow
from grader.courses.basics._inputs import Array, Inputs, Rng, shapes
from grader.language import _
from reference import softmax


def _scores(rng: Rng, N: int, C: int) -> Array:
    """Of both signs, and no two in a row alike."""
    rising = np.linspace(-2, 2, C) + rng.uniform(-0.2, 0.2, size=(N, C))
    return np.asarray(rng.permuted(rising, axis=1) + rng.uniform(-0.9, 0.9, size=(N, 1)))


def moderate(rng: Rng) -> Inputs:
    for N, C in shapes(rng, 2):
        yield (_scores(rng, N, C),)
    yield (np.array([[0.0, 0.0, 0.0], [-9.0, 3.0, 3.0]]),)


def single(rng: Rng) -> Inputs:
    yield (_scores(rng, 1, 4),)
    yield (np.array([[-1.0], [0.5], [2.0]]) * rng.uniform(1, 2),)


def large(rng: Rng) -> Inputs:
    for offsets in loss.ROW_OFFSETS:
        yield (_scores(rng, len(offsets), 6) + loss.OFFSET * np.array(offsets)[:, None],)
    yield (loss.OFFSET - np.array([[0, 28, rng.uniform(1, 2)]]),)
    # Safe with no shift, but not once doubled: this tells a shift with the wrong sign from none.
    yield (500 + _scores(rng, 1, 3),)


def _wide_spread(rng: Rng) -> Inputs:
    yield (np.array([[0.0, 3000.0, 2999.0, -3000.0]]),)


WIDE_SPREAD = Fragility(
    "wide_spread",
    "When the scores of one row are thousands apart, exp still overflows. That is not graded. Only subtracting "
    "the row's maximum keeps every exponent at 0 or below.",
    _wide_spread,
)


def is_valid(scores: Array) -> bool:
    return bool(np.ptp(scores, axis=1).max() < 30)


def model(
    scores: Array,
    *,
    shift: Callable[[Array], Any] = loss.row_maximum,
    exp: Callable[[Array], Array] = np.exp,
    divisor: Callable[[Array], Any] = loss.row_sum,
    finish: Callable[[Array], Array] = np.asarray,
) -> Array:
    exps = exp(scores - shift(scores))
    return finish(exps / divisor(exps))


def _shifted(scores: Array) -> Any:
    return np.exp(scores - loss.row_maximum(scores))


MISTAKES = [
    *loss.SHIFT_MISTAKES,
    borrow(loss.MISTAKES, "softmax_sum_no_axis", {"divisor": np.sum}),
    borrow(
        loss.MISTAKES,
        "softmax_sum_wrong_axis",
        {"divisor": lambda exps: exps.sum(axis=0)},
        {"divisor": lambda exps: exps.sum(axis=1)},
    ),
    Mistake(
        "softmax_shift_added",
        "The row's maximum is added, not taken away. It still cancels in the ratio, but it drives large scores "
        "even further from 0, into overflow. Look at the sign of the shift.",
        lambda scores: model(scores, shift=lambda scores: -loss.row_maximum(scores)),
    ),
    Mistake(
        "softmax_shift_one_side",
        "The scores are shifted on one side of the fraction only, so the shift does not cancel and the rows do not "
        "add up to 1. Look at whether you divide by the sum of the very numbers that are on top.",
        lambda scores: _shifted(scores) / loss.row_sum(np.exp(scores)),
        lambda scores: np.exp(scores) / loss.row_sum(_shifted(scores)),
    ),
    Mistake(
        "softmax_not_normalised",
        "The exponentials are positive, but they are not divided by their total, so a row does not add up to 1. "
        "Look at the denominator of the formula.",
        {"divisor": lambda exps: 1.0},
        {"divisor": lambda exps: exps.mean(axis=1, keepdims=True)},
    ),
    Mistake(
        "softmax_no_exp",
        "The scores themselves are divided by their sum. Scores can be negative, so the results are not "
        "probabilities. Look at the step that makes every term positive.",
        {"exp": np.positive},
        lambda scores: scores / loss.row_sum(scores),
    ),
    Mistake(
        "softmax_exp_negated",
        "The lowest score gets the highest probability, because the exponent has the wrong sign. Look at the order "
        "in which you subtract the scores and their maximum.",
        {"exp": lambda shifted: np.exp(-shifted)},
    ),
    Mistake(
        "softmax_returns_logs",
        "It returns the logarithms of the probabilities, which are 0 or less. The logarithm belongs to the loss, "
        "not to softmax. Look at your last step.",
        {"finish": np.log},
    ),
]


def working(scores: Array) -> Iterator[str]:
    for i, (row, exps, probs) in enumerate(zip(scores, _shifted(scores), softmax.softmax(scores), strict=True)):
        yield _("row {0} less its maximum = {1}, and exp of that = {2}").format(i, show(row - row.max()), show(exps))
        yield f"probs[{i}] = {show(exps)} / {show(exps.sum())} = {show(probs)}"
