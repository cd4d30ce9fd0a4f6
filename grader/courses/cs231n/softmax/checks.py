"""The loss earns the same points with and without loops."""

from __future__ import annotations

import numpy as np

from grader.authoring import Check, Inputs, KeepsArguments, Rng, Rule
from grader.courses.common import linear_loss, softmax
from grader.courses.common.inputs import extreme_check


def _extremes(rng: Rng) -> Inputs:
    """No class trails far, since many learners put an epsilon in the logarithm, and nothing forbids it."""
    return ((W, X, y, reg) for W, X, y, reg in linear_loss.extremes(rng, 1031) if np.ptp(X @ W, axis=1).max() < 6)


CHECKS: list[Check | Rule] = [
    Check("loss without a penalty", 2, softmax.without_penalty, ["loss"]),
    Check("gradient without a penalty", 2, softmax.without_penalty, ["dW"]),
    Check("loss with a penalty", 1, softmax.with_penalty, ["loss"]),
    Check("gradient with a penalty", 1, softmax.with_penalty, ["dW"]),
    Check("large scores", 2, softmax.large_scores),
    Check("one sample, one feature or two classes", 1, softmax.boundaries),
    extreme_check(_extremes),
    KeepsArguments(0),
]
