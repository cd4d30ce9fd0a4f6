"""These mistakes can be made in differentiating a squared error. Each exercise gives them its own forms."""

from __future__ import annotations

from grader.authoring import Mistake

MSE_GRAD_HALF = Mistake(
    "mse_grad_half",
    "A derivative is half of what it should be. That would suit a loss with 1/2 in front, but this one has "
    "none. Differentiate e² by hand, and compare.",
)

MSE_DM_INNER_FACTOR = Mistake(
    "mse_dm_inner_factor",
    "In dm, the errors are not weighted by how fast each changes with m. Tilting the line moves a far-out "
    "point's prediction more than a near one's. Look at what multiplies each error, before the mean.",
)
