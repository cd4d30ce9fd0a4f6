"""The student finds the softmax loss and its gradient."""

from __future__ import annotations

from grader.authoring import Check, KeepsArguments
from grader.courses.common import softmax
from grader.courses.common.inputs import probing_check

SOFTMAX_LOSS = softmax.loss_exercise(
    id="softmax_loss",
    title="The softmax loss and its gradient",
    checks=[
        Check("loss without a penalty", 2, softmax.without_penalty, ["loss"]),
        Check("gradient without a penalty", 2, softmax.without_penalty, ["dW"]),
        Check("loss with a penalty", 1, softmax.with_penalty, ["loss"]),
        Check("gradient with a penalty", 1, softmax.with_penalty, ["dW"]),
        Check("large scores", 1, softmax.large_scores),
        Check("one sample, one feature or two classes", 1, softmax.boundaries),
        probing_check(softmax.extremes),
        KeepsArguments(),
    ],
    mistakes=[*softmax.MISTAKES, softmax.SOFTMAX_ANY_EPSILON],
    hints=softmax.HINTS,
)
