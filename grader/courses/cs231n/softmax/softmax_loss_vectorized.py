"""The learner finds the softmax loss and its gradient with no loop."""

from __future__ import annotations

from grader.authoring import NoLoops
from grader.courses.common import linear_loss, softmax
from grader.courses.cs231n.loss_conventions import in_every_convention
from grader.courses.cs231n.softmax.checks import CHECKS, is_valid

_EXERCISE = softmax.loss_exercise(
    id="softmax_loss_vectorized",
    title="The same with no loop",
    valid=is_valid,
    checks=[*CHECKS, NoLoops(0, linear_loss.small_then_large)],
    hints=softmax.VECTORIZED_HINTS,
)
SOFTMAX_LOSS_VECTORIZED = in_every_convention(_EXERCISE)
