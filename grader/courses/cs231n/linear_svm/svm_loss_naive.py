"""The learner finds the SVM's loss and its gradient with loops."""

from __future__ import annotations

from grader.courses.common import svm
from grader.courses.cs231n.linear_svm.checks import CHECKS
from grader.courses.cs231n.loss_conventions import in_every_convention

_EXERCISE = svm.loss_exercise(
    id="svm_loss_naive",
    title="The SVM's loss and gradient, with loops",
    checks=CHECKS,
    hints=svm.HINTS,
)
SVM_LOSS_NAIVE = in_every_convention(_EXERCISE, loss_is_given=True)
