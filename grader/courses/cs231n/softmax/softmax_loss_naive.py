"""The learner finds the softmax loss and its gradient with loops."""

from __future__ import annotations

from grader.courses.common import softmax
from grader.courses.cs231n.loss_conventions import in_every_convention
from grader.courses.cs231n.softmax.checks import CHECKS, is_valid

_EXERCISE = softmax.loss_exercise(
    id="softmax_loss_naive",
    title="The softmax loss and its gradient, with loops",
    valid=is_valid,
    checks=CHECKS,
    hints=softmax.HINTS,
)
SOFTMAX_LOSS_NAIVE = in_every_convention(_EXERCISE)
SOFTMAX_LOSS_NAIVE_WITH_LOSS_GIVEN = in_every_convention(_EXERCISE, loss_is_given=True)
