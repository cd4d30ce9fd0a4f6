"""The loss earns the same points with and without loops."""

from __future__ import annotations

import numpy as np

import reference.softmax
from grader.authoring import Array, Check, Inputs, KeepsArguments, Rng, Rule
from grader.courses.common import linear_loss, softmax
from grader.courses.common.inputs import length_probing_check


def _extremes(rng: Rng) -> Inputs:
    """No class trails far, since many learners put an epsilon in the logarithm, and nothing forbids it."""
    return ((W, X, y, reg) for W, X, y, reg in linear_loss.extremes(rng, 1031) if np.ptp(X @ W, axis=1).max() < 6)


def is_valid(W: Array, X: Array, y: Array, reg: float) -> bool:
    """An epsilon in the logarithm is allowed, so no true class may be less likely than in the ordinary cases."""
    return softmax.is_valid(W, X, y, reg) and bool(reference.softmax.log_loss(X @ W, y).max() < 7.7)


CHECKS: list[Check | Rule] = [
    Check("loss without a penalty", 2, softmax.without_penalty, ["loss"]),
    Check("gradient without a penalty", 2, softmax.without_penalty, ["dW"]),
    Check("loss with a penalty", 1, softmax.with_penalty, ["loss"]),
    Check("gradient with a penalty", 1, softmax.with_penalty, ["dW"]),
    Check("large scores", 2, softmax.large_scores),
    Check("one sample, one feature or two classes", 1, softmax.boundaries),
    length_probing_check(_extremes, softmax.edges_of_exp, longest=2**16),
    KeepsArguments(0),
]
