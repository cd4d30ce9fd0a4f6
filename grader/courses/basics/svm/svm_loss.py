"""The student finds the SVM's loss and its gradient."""

from __future__ import annotations

from grader.authoring import Check, KeepsArguments
from grader.courses.common import linear_loss, svm
from grader.courses.common.inputs import probing_check

SVM_LOSS = svm.loss_exercise(
    id="svm_loss",
    title="The SVM's loss and its gradient",
    checks=[
        Check("loss without a penalty", 2, svm.without_penalty, ["loss"]),
        Check("gradient without a penalty", 3, svm.without_penalty, ["dW"]),
        Check("loss with a penalty", 1, linear_loss.with_penalty, ["loss"]),
        Check("gradient with a penalty", 1, linear_loss.with_penalty, ["dW"]),
        Check("one sample, one feature or two classes", 1, svm.boundaries),
        probing_check(svm.extremes),
        KeepsArguments(),
    ],
    hints=svm.HINTS,
)
