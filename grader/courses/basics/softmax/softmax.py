"""The student turns scores into probabilities."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import reference.softmax
from grader.authoring import (
    Array,
    Check,
    Exercise,
    Fragility,
    Inputs,
    KeepsArguments,
    Mistake,
    Rng,
    _,
    shapes,
    show,
)
from grader.courses.common import softmax
from grader.courses.common.inputs import CIFAR, extreme_numbers, probing_check, square_arrays


def _scores(rng: Rng, N: int, C: int) -> Array:
    """The scores have both signs, and no two in a row are alike."""
    rising = np.linspace(-2, 2, C) + rng.uniform(-0.2, 0.2, size=(N, C))
    return np.asarray(rng.permuted(rising, axis=1) + rng.uniform(-0.9, 0.9, size=(N, 1)))


def _moderate_scores(rng: Rng) -> Inputs:
    for N, C in shapes(rng, 2):
        yield (_scores(rng, N, C),)
    yield (np.array([[0.0, 0.0, 0.0], [-9.0, 3.0, 3.0]]),)


def _one_row_or_column(rng: Rng) -> Inputs:
    yield (_scores(rng, 1, 4),)
    yield (np.array([[-1.0], [0.5], [2.0]]) * rng.uniform(1, 2),)


def _large_scores(rng: Rng) -> Inputs:
    for offsets in softmax.ROW_OFFSETS:
        yield (_scores(rng, len(offsets), 6) + softmax.OFFSET * np.array(offsets)[:, None],)
    yield (softmax.OFFSET - np.array([[0, 28, rng.uniform(1, 2)]] * 2),)
    # These are safe with no shift, but not once doubled, which tells a shift with the wrong sign from none.
    yield (500 + _scores(rng, 2, 3),)


def _extremes(rng: Rng) -> Inputs:
    yield from extreme_numbers((_scores(rng, 2, 3),))
    yield from square_arrays(rng, "N C")
    yield (np.array([[0.0, 29.9, 28.0, 0.5]]),)
    yield (1e-3 * _scores(rng, 2, 3),)
    yield (np.array([[0.2, 0.3, 0.5], [0.0, 1.0, 0.0]]),)  # These look like probabilities already.
    for edge in softmax.EDGES_OF_EXP:
        yield (edge - np.array([[0.0, 0.3, 0.1]]),)
    yield (np.log([[0.2, 0.3, 0.5], [0.1, 0.1, 0.8]]),)  # And these look like their logarithms.
    yield (np.array([[-3.0, 1, 2], [4, 8, 9], [2, 1, -3]]),)  # Each row is the first, moved or reversed.
    yield (np.array([[1e-9, 0], [5e4, 5e4 - 29], [-5e4, -5e4 - 29], [5e4, 5e4]]),)
    for N, C in ((1000, 2), (CIFAR + 1, 11), (2, 521)):  # Clumsy code takes time in the square of the classes.
        yield (_scores(rng, N, C) + softmax.OFFSET * rng.integers(-2, 3, size=(N, 1)),)


def _wide_spread(rng: Rng) -> Inputs:
    yield (np.array([[0.0, 3000.0, 2999.0, -3000.0]]),)


_WIDE_SPREAD = Fragility(
    "wide_spread",
    "When the scores of one row are thousands apart, exp still overflows. That is not graded. Only subtracting "
    "the row's maximum keeps every exponent at 0 or below.",
    _wide_spread,
)


def _is_valid(scores: Array) -> bool:
    return bool(np.ptp(scores, axis=1).max() < 30)


def _model(
    scores: Array,
    *,
    shift: Callable[[Array], Any] = softmax.row_maximum,
    exp: Callable[[Array], Array] = np.exp,
    divisor: Callable[[Array], Any] = softmax.row_sum,
    finish: Callable[[Array], Array] = np.asarray,
) -> Array:
    exps = exp(scores - shift(scores))
    return finish(exps / divisor(exps))


def _shifted_exps(scores: Array) -> Any:
    return np.exp(scores - softmax.row_maximum(scores))


def _working(scores: Array) -> Iterator[str]:
    for i, (row, exps, probs) in enumerate(
        zip(scores, _shifted_exps(scores), reference.softmax.softmax(scores), strict=True)
    ):
        yield _("row {0} less its maximum = {1}, and exp of that = {2}").format(i, show(row - row.max()), show(exps))
        yield f"probs[{i}] = {show(exps)} / {show(exps.sum())} = {show(probs)}"


SOFTMAX_NOT_NORMALISED = Mistake(
    "softmax_not_normalised",
    "The exponentials are positive, but they are not divided by their total, so a row does not add up to 1. "
    "Look at the denominator of the formula.",
    {"divisor": lambda exps: 1.0},
    {"divisor": lambda exps: exps.mean(axis=1, keepdims=True)},
    by_hand="The exponentials are not divided by their sum.",
)

SOFTMAX_NO_EXP = Mistake(
    "softmax_no_exp",
    "The scores themselves are divided by their sum. Scores can be negative, so the results are not "
    "probabilities. Look at the step that makes every term positive.",
    {"exp": np.positive},
    lambda scores: scores / softmax.row_sum(scores),
    by_hand="The scores are normalised as they are. Exponentiate them first.",
)

_MISTAKES = [
    *softmax.SHIFT_MISTAKES,
    softmax.SOFTMAX_SUM_NO_AXIS.with_forms({"divisor": np.sum}),
    softmax.SOFTMAX_SUM_WRONG_AXIS.with_forms(
        {"divisor": lambda exps: exps.sum(axis=0)}, {"divisor": lambda exps: exps.sum(axis=1)}
    ),
    Mistake(
        "softmax_shift_added",
        "The row's maximum is added, not taken away. It still cancels in the ratio, but it drives large scores "
        "even further from 0, into overflow. Look at the sign of the shift.",
        lambda scores: _model(scores, shift=lambda scores: -softmax.row_maximum(scores)),
    ),
    Mistake(
        "softmax_shift_one_side",
        "The scores are shifted on one side of the fraction only, so the shift does not cancel and the rows do not "
        "add up to 1. Look at whether you divide by the sum of the very numbers that are on top.",
        lambda scores: _shifted_exps(scores) / softmax.row_sum(np.exp(scores)),
        lambda scores: np.exp(scores) / softmax.row_sum(_shifted_exps(scores)),
    ),
    SOFTMAX_NOT_NORMALISED,
    SOFTMAX_NO_EXP,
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

SOFTMAX = Exercise(
    id="softmax",
    title="From scores to probabilities",
    reference=reference.softmax.softmax,
    takes={"scores": "N C"},
    returns="probs",
    valid=_is_valid,
    checks=[
        Check("probabilities", 5, _moderate_scores),
        Check("one sample or one class", 1, _one_row_or_column),
        Check("large scores", 2, _large_scores),
        probing_check(_extremes),
        KeepsArguments(),
    ],
    model=_model,
    mistakes=_MISTAKES,
    fragilities=[_WIDE_SPREAD],
    working={"probs": _working},
    hints=[
        "Each row is a softmax of its own. Which step makes its numbers positive, and which makes them add up to 1?",
        "exp(1000) overflows. What can you subtract from a whole row, so that its largest exponent is 0?",
        "Subtract each row's maximum, take exp, and divide by each row's sum. For both, axis=1 with keepdims=True "
        "leaves a column that broadcasts along the rows.",
    ],
)
