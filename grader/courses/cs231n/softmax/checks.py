"""The loss earns the same points with and without loops."""

from __future__ import annotations

from grader.authoring import Check, KeepsArguments, Rule
from grader.courses.common import softmax

CHECKS: list[Check | Rule] = [
    Check("loss without a penalty", 3, softmax.without_penalty, ["loss"]),
    Check("gradient without a penalty", 3, softmax.without_penalty, ["dW"]),
    Check("loss with a penalty", 1, softmax.with_penalty, ["loss"]),
    Check("gradient with a penalty", 1, softmax.with_penalty, ["dW"]),
    Check("large scores", 2, softmax.large_scores),
    KeepsArguments(0),
]
