"""The loss earns the same points with and without loops."""

from __future__ import annotations

from grader.authoring import Check, KeepsArguments, Rule
from grader.courses.common import linear_loss, softmax
from grader.courses.common.inputs import extreme_check

CHECKS: list[Check | Rule] = [
    Check("loss without a penalty", 2, softmax.without_penalty, ["loss"]),
    Check("gradient without a penalty", 2, softmax.without_penalty, ["dW"]),
    Check("loss with a penalty", 1, softmax.with_penalty, ["loss"]),
    Check("gradient with a penalty", 1, softmax.with_penalty, ["dW"]),
    Check("large scores", 2, softmax.large_scores),
    Check("one sample, one feature or two classes", 1, softmax.boundaries),
    extreme_check(linear_loss.long_batches),
    KeepsArguments(0),
]
