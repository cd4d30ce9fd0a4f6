"""The student finds the softmax loss and its gradient with no loop."""

from __future__ import annotations

from grader.authoring import Check, KeepsArguments, NoLoops
from grader.courses.common import linear_loss, softmax

SOFTMAX_LOSS_VECTORIZED = softmax.loss_exercise(
    id="softmax_loss_vectorized",
    title="The same with no loop",
    checks=[
        Check("loss without a penalty", 1, softmax.without_penalty, ["loss"]),
        Check("gradient without a penalty", 2, softmax.without_penalty, ["dW"]),
        Check("loss with a penalty", 1, softmax.with_penalty, ["loss"]),
        Check("gradient with a penalty", 1, softmax.with_penalty, ["dW"]),
        Check("large scores", 1, softmax.large_scores),
        NoLoops(3, linear_loss.small_then_large),
        KeepsArguments(),
    ],
    hints=softmax.VECTORIZED_HINTS,
)
