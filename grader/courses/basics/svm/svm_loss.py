"""The student finds the SVM's loss and its gradient."""

from __future__ import annotations

from grader.authoring import Check, KeepsArguments
from grader.courses.common import linear_loss, svm

SVM_LOSS = svm.loss_exercise(
    id="svm_loss",
    title="The SVM's loss and its gradient",
    checks=[
        Check("loss without a penalty", 3, svm.without_penalty, ["loss"]),
        Check("gradient without a penalty", 3, svm.without_penalty, ["dW"]),
        Check("loss with a penalty", 1, linear_loss.with_penalty, ["loss"]),
        Check("gradient with a penalty", 2, linear_loss.with_penalty, ["dW"]),
        KeepsArguments(),
    ],
    hints=svm.HINTS,
)
