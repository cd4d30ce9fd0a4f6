"""These mistakes can be made in any mean over samples. Each exercise gives them its own forms."""

from __future__ import annotations

from grader.authoring import Mistake

LOSS_NOT_AVERAGED = Mistake(
    "loss_not_averaged",
    "The samples' losses are added up but not averaged, so the loss grows with the size of the batch. "
    "Look at where N comes in.",
    by_hand="That is the sum over the samples. Divide by their number.",
)

GRAD_NOT_AVERAGED = Mistake(
    "grad_not_averaged",
    "The samples' gradients are added up but not averaged, so the data's share of the gradient is N times too "
    "large. Whatever scales the loss scales its gradient too. Look at where N comes into the gradient.",
    by_hand="That is the sum over the samples. The gradient of a mean is a mean too.",
)

MEAN_OVER_WRONG_COUNT = Mistake(
    "mean_over_wrong_count",
    "A total is divided by something other than the number of samples: by D, by C, or by N·C, as a mean over "
    "a whole matrix does. Look at which shape you take the count from.",
    by_hand="The total is divided by something other than the number of samples.",
)
