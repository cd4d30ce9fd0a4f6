"""The student finds the softmax loss and its gradient with no loop."""

from __future__ import annotations

from grader.authoring import Check, Inputs, KeepsArguments, NoLoops, Rng
from grader.courses.common import linear_loss, softmax
from grader.courses.common.inputs import probing_check


def _small_then_large(rng: Rng) -> Inputs:
    """The scores are large, since code may keep a loop for those alone."""
    for W, X, y, reg in linear_loss.small_then_large(rng):
        yield W + softmax.OFFSET, X, y, reg


SOFTMAX_LOSS_VECTORIZED = softmax.loss_exercise(
    id="softmax_loss_vectorized",
    title="The same with no loop",
    checks=[
        Check("loss without a penalty", 1, softmax.without_penalty, ["loss"]),
        Check("gradient without a penalty", 1, softmax.without_penalty, ["dW"]),
        Check("loss with a penalty", 1, softmax.with_penalty, ["loss"]),
        Check("gradient with a penalty", 1, softmax.with_penalty, ["dW"]),
        Check("large scores", 1, softmax.large_scores),
        Check("one sample, one feature or two classes", 1, softmax.boundaries),
        probing_check(softmax.extremes, linear_loss.large_batches),
        NoLoops(2, _small_then_large),
        KeepsArguments(),
    ],
    mistakes=[*softmax.MISTAKES, softmax.SOFTMAX_ANY_EPSILON],
    hints=softmax.VECTORIZED_HINTS,
)
