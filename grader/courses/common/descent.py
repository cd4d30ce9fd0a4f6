"""These mistakes can be made wherever weights take a step downhill.

Their forms need a model whose step is `keep * W + sign * rate(lr) * dW`, and which has `stale` if it loops.
Those without forms get them from each exercise.
"""

from __future__ import annotations

from grader.authoring import Mistake

GD_UPHILL = Mistake(
    "gd_uphill",
    "It steps along the gradient, which is the direction in which the loss rises fastest. Look at the sign.",
    {"sign": 1},
    by_hand="That step goes along the gradient, which is uphill. Subtract it.",
)

GD_NO_LEARNING_RATE = Mistake(
    "gd_no_learning_rate",
    "Each step is the whole gradient, whatever the learning rate is. The gradient gives the direction; look at "
    "what should set the length.",
    {"rate": lambda lr: 1},
    by_hand="That step is the whole gradient. Scale it by the learning rate.",
)

GD_DIVIDES_BY_RATE = Mistake(
    "gd_divides_by_rate",
    "It divides by lr, so a small learning rate gives a huge step. Look at how the two should combine.",
    {"rate": lambda lr: 1 / lr},
    by_hand="The gradient should be multiplied by the learning rate, not divided by it.",
)

GD_RETURNS_STEP = Mistake(
    "gd_returns_step",
    "Each step replaces the parameters instead of moving them, so all earlier progress is lost. Look at whether "
    "the old value appears in the new one.",
    {"keep": 0},
    by_hand="That is the step alone. Add it to the old value.",
)

GD_NO_STEP = Mistake(
    "gd_no_step",
    "The parameters end where they started. If you calculate new ones, look at whether you keep them, and where.",
    by_hand="That belongs to the weights before the step.",
)

GD_GRADIENT_STALE = Mistake(
    "gd_gradient_stale",
    "Every step uses the gradient at the starting point, which soon points the wrong way. Look at whether the "
    "loop works it out again, and whether from the parameters that you update or from a copy.",
    {"stale": True},
    by_hand="The second step reuses the first gradient. Work it out again at the new point.",
)

GD_STEPS_OFF_BY_ONE = Mistake(
    "gd_steps_off_by_one",
    "It takes one step too many or too few. Look at the range of the loop, or at when you leave it.",
)
