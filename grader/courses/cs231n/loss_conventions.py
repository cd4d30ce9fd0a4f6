"""The editions differ on the factor of the penalty and on the layout of W and X, so a loss may follow any of them."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from grader.authoring import Array, Exercise
from grader.courses.common import linear_loss, penalty
from grader.courses.cs231n import drivers

_WHOLE = "The penalty is reg * sum(W²), with the gradient 2 * reg * W."
_HALF = "The penalty is 0.5 * reg * sum(W²), with the gradient reg * W."
_COLUMNS = " W is (C, D) and X is (D, N), as in 2015. Any example here shows them transposed."

# Either factor is right if loss and gradient agree. Each form sets both, or together they would "explain" that.
_MISMATCHES = [
    penalty.REG_GRAD_HALF.with_forms(
        {"penalty": lambda W, reg, N: reg * (W * W).sum(), "dpenalty": penalty.half_gradient}
    ),
    penalty.REG_GRAD_DOUBLE.reworded(
        "The penalty in the loss is halved, but its share of dW is not, so that is twice what your loss calls for. "
        "Differentiate 0.5 * reg * w² by hand for a single weight, and compare."
    ).with_forms({"penalty": penalty.half_penalty, "dpenalty": lambda W, reg, N: 2 * reg * W}),
]


def in_every_convention(exercise: Exercise, *, loss_is_given: bool = False) -> Exercise:
    """Returns the exercise with the other conventions as its alternatives.

    Its two checks with a penalty must be worth the same, so that a mismatch scores alike under either factor.
    """
    other_mistakes = [mistake for mistake in exercise.mistakes if mistake not in penalty.FACTOR_MISTAKES]
    whole = replace(
        exercise,
        driver=drivers.samples_in_rows,
        drives_reference=False,
        mistakes=[*other_mistakes, *_MISMATCHES],
        fragilities=[*exercise.fragilities, linear_loss.FLOAT_LABELS],
        skeletons=[partial(_loss_alone, exercise.reference)] if loss_is_given else [],
        convention=_WHOLE,
    )
    halved = _halved(whole)
    return replace(whole, alternatives=[halved, _in_columns(whole), _in_columns(halved)])


def _at_half_strength(function: Any) -> Any:
    """Half of the penalty is the whole penalty with half of reg, so mistakes and hand calculations carry over."""
    return lambda W, X, y, reg, **steps: function(W, X, y, reg / 2, **steps)


def _halved(exercise: Exercise) -> Exercise:
    reference = _at_half_strength(exercise.reference)
    return replace(
        exercise,
        reference=reference,
        model=_at_half_strength(exercise.model),
        mistakes=[mistake for mistake in exercise.mistakes if mistake not in _MISMATCHES],
        working={part: _at_half_strength(work) for part, work in exercise.working.items()},
        terms=linear_loss.terms_of(reference),
        skeletons=[_at_half_strength(skeleton) for skeleton in exercise.skeletons],
        convention=_HALF,
    )


def _loss_alone(reference: linear_loss.Loss, W: Array, X: Array, y: Array, reg: float) -> tuple[float, Array]:
    return reference(W, X, y, reg)[0], np.zeros_like(W)


def _in_columns(exercise: Exercise) -> Exercise:
    return replace(exercise, driver=drivers.samples_in_columns, convention=exercise.convention + _COLUMNS)
