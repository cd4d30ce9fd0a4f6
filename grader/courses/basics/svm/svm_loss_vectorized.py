"""The student finds the SVM's loss and its gradient with no loop."""

from __future__ import annotations

from grader.authoring import Check, KeepsArguments, NoLoops
from grader.courses.common import linear_loss, svm
from grader.courses.common.inputs import probing_check

SVM_LOSS_VECTORIZED = svm.loss_exercise(
    id="svm_loss_vectorized",
    title="The same with no loop",
    checks=[
        Check("loss without a penalty", 1, svm.without_penalty, ["loss"]),
        Check("gradient without a penalty", 1, svm.without_penalty, ["dW"]),
        Check("loss with a penalty", 1, linear_loss.with_penalty, ["loss"]),
        Check("gradient with a penalty", 1, linear_loss.with_penalty, ["dW"]),
        Check("one sample, one feature or two classes", 1, svm.boundaries),
        probing_check(svm.extremes, linear_loss.large_batches),
        NoLoops(3, linear_loss.small_then_large),
        KeepsArguments(),
    ],
    hints=svm.VECTORIZED_HINTS,
)
