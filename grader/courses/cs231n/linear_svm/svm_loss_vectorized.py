"""The learner finds the SVM's loss and its gradient with no loop."""

from __future__ import annotations

from grader.authoring import NoLoops
from grader.courses.common import linear_loss, svm
from grader.courses.cs231n.linear_svm.checks import CHECKS
from grader.courses.cs231n.loss_conventions import in_every_convention

_EXERCISE = svm.loss_exercise(
    id="svm_loss_vectorized",
    title="The same with no loop",
    checks=[*CHECKS, NoLoops(0, linear_loss.small_then_large)],
    hints=svm.VECTORIZED_HINTS,
)
SVM_LOSS_VECTORIZED = in_every_convention(_EXERCISE)
