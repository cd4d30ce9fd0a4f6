"""The softmax classifier."""

from __future__ import annotations

from dataclasses import replace

from grader.authoring import Chapter, Check, Exercise, KeepsArguments, NoLoops
from grader.courses.basics import _linear_loss as linear
from grader.courses.basics import _softmax_loss as loss
from reference import softmax

SOFTMAX_LOSS = Exercise(
    id="softmax_loss",
    title="The softmax loss and its gradient",
    reference=softmax.softmax_loss,
    takes=linear.TAKES,
    returns=linear.RETURNS,
    valid=loss.is_valid,
    checks=[
        Check("loss without a penalty", 2, loss.without_penalty, ["loss"]),
        Check("gradient without a penalty", 3, loss.without_penalty, ["dW"]),
        Check("loss with a penalty", 1, loss.with_penalty, ["loss"]),
        Check("gradient with a penalty", 1, loss.with_penalty, ["dW"]),
        Check("large scores", 2, loss.large_scores),
        KeepsArguments(),
    ],
    model=loss.model,
    mistakes=[*loss.MISTAKES, *linear.MISTAKES],
    fragilities=[loss.LOG_OF_ZERO, *linear.FRAGILITIES],
    working={"loss": loss.loss_working, "dW": loss.gradient_working},
    terms=linear.terms_of(softmax.softmax_loss),
    gradients=linear.GRADIENTS,
    hints=[
        "Get the loss right first, and return zeros for dW. With W = 0 it should be log C: is it?",
        "One sample's loss is -s[y] + log(sum(exp(s))). Differentiate that with respect to a score s[j], once for "
        "j = y and once for any other j.",
        "Subtract each row's own maximum before exp. A sample adds X[i] * (p[j] - 1) to the true class's column of "
        "dW, and X[i] * p[j] to every other. Divide by N, then add the penalty.",
    ],
)

SOFTMAX_LOSS_VECTORIZED = replace(
    SOFTMAX_LOSS,
    id="softmax_loss_vectorized",
    title="The same with no loop",
    checks=[
        Check("loss without a penalty", 1, loss.without_penalty, ["loss"]),
        Check("gradient without a penalty", 2, loss.without_penalty, ["dW"]),
        Check("loss with a penalty", 1, loss.with_penalty, ["loss"]),
        Check("gradient with a penalty", 1, loss.with_penalty, ["dW"]),
        Check("large scores", 1, loss.large_scores),
        NoLoops(3, linear.small_then_large),
        KeepsArguments(),
    ],
    hints=[
        "Work on the whole (N, C) array of scores. Which steps act on each row alone?",
        "axis=1 with keepdims=True leaves a column of shape (N, 1), which broadcasts along each row.",
        "p[np.arange(N), y] picks each row's true class, to read or to alter. Once you have dS, of shape (N, C), the "
        "data's share of dW is one matrix product with X.",
    ],
)

CHAPTER = Chapter("softmax.py", "Softmax and cross-entropy", [SOFTMAX_LOSS, SOFTMAX_LOSS_VECTORIZED])
