"""The SVM and softmax losses, under either penalty and in either layout."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from grader.authoring import Check, Exercise, KeepsArguments, Mistake, NoLoops, Rule
from grader.courses.basics import _linear_loss as linear
from grader.courses.basics import softmax, svm
from grader.courses.basics._inputs import Array

_WHOLE = "The penalty is reg * sum(W²), with the gradient 2 * reg * W."
_HALF = "The penalty is 0.5 * reg * sum(W²), with the gradient reg * W."
_COLUMNS = " W is (C, D) and X is (D, N), as in 2015. Any example here shows them transposed."

# The two checks with a penalty are worth the same, so that a mismatch scores alike under both conventions.
_POINTS = {"svm_loss": (3, 3, 2, 2), "softmax_loss": (3, 3, 1, 1, 2)}

# Either factor is right if loss and gradient agree. Each form sets both, or together they would "explain" that.
_MISMATCHES = [
    Mistake(
        "reg_grad_half",
        linear.GRAD_HALF.message,
        {"penalty": lambda W, reg, N: 2 * linear.half_penalty(W, reg, N), "dpenalty": linear.half_gradient},
    ),
    Mistake(
        "reg_grad_double",
        "The penalty in the loss is halved, but its share of dW is not, so that is twice what your loss calls for. "
        "Differentiate 0.5 * reg * w² by hand for a single weight, and compare.",
        {"penalty": linear.half_penalty, "dpenalty": lambda W, reg, N: 2 * reg * W},
    ),
]


def _samples_in_rows(theirs: Any) -> Any:
    def call(W: Array, X: Array, y: Array, reg: float) -> Any:
        result = theirs(W, X, y, reg)
        if not isinstance(result, tuple | list) or len(result) != 2:
            return result
        loss, dW = result
        # The notebooks take a loss of shape (1,) without complaint.
        return loss.item() if isinstance(loss, np.ndarray) and loss.size == 1 else loss, dW

    return call


def _samples_in_columns(theirs: Any) -> Any:
    def call(W: Array, X: Array, y: Array, reg: float) -> Any:
        result = theirs(W.T.copy(), X.T.copy(), y, reg)
        if not isinstance(result, tuple | list) or len(result) != 2:
            return result
        loss, dW = result
        return loss.item() if isinstance(loss, np.ndarray) and loss.size == 1 else loss, np.transpose(dW)

    return call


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
        terms=linear.terms_of(reference),
        skeletons=[_at_half_strength(skeleton) for skeleton in exercise.skeletons],
        convention=_HALF,
    )


def _loss_alone(reference: linear.Loss, W: Array, X: Array, y: Array, reg: float) -> tuple[float, Array]:
    return reference(W, X, y, reg)[0], np.zeros_like(W)


def _graded(basics: Exercise, id: str, title: str, notes: Iterable[Rule] = (), loss_is_given: bool = False) -> Exercise:
    value_checks = [check for check in basics.checks if isinstance(check, Check)]
    penalty_factors = ("reg_grad_half", "reg_grad_double", "reg_half_convention")
    whole = replace(
        basics,
        id=id,
        title=title,
        adapter=_samples_in_rows,
        checks=[
            *(replace(check, points=points) for check, points in zip(value_checks, _POINTS[basics.id], strict=True)),
            KeepsArguments(0),
            *notes,
        ],
        mistakes=[*(mistake for mistake in basics.mistakes if mistake.id not in penalty_factors), *_MISMATCHES],
        fragilities=[*basics.fragilities, linear.FLOAT_LABELS],
        skeletons=[functools.partial(_loss_alone, basics.reference)] if loss_is_given else [],
        convention=_WHOLE,
    )
    in_rows: Sequence[Exercise] = (whole, _halved(whole))
    in_columns = [replace(one, adapter=_samples_in_columns, convention=one.convention + _COLUMNS) for one in in_rows]
    return replace(whole, alternatives=[in_rows[1], *in_columns])


_NO_LOOPS = [NoLoops(0, linear.small_then_large)]

SVM_NAIVE = _graded(svm.SVM_LOSS, "svm_loss_naive", "The SVM's loss and gradient, with loops", loss_is_given=True)
SVM_VECTORIZED = replace(
    _graded(svm.SVM_LOSS, "svm_loss_vectorized", "The same with no loop", _NO_LOOPS),
    hints=svm.SVM_LOSS_VECTORIZED.hints,
)
_SOFTMAX_TITLE = "The softmax loss and its gradient, with loops"
SOFTMAX_NAIVE = _graded(softmax.SOFTMAX_LOSS, "softmax_loss_naive", _SOFTMAX_TITLE)
SOFTMAX_NAIVE_WITH_LOSS_GIVEN = _graded(softmax.SOFTMAX_LOSS, "softmax_loss_naive", _SOFTMAX_TITLE, loss_is_given=True)
SOFTMAX_VECTORIZED = replace(
    _graded(softmax.SOFTMAX_LOSS, "softmax_loss_vectorized", "The same with no loop", _NO_LOOPS),
    hints=softmax.SOFTMAX_LOSS_VECTORIZED.hints,
)
