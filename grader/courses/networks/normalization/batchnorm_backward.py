"""The student backpropagates through batch norm, one step at a time."""

from __future__ import annotations

from functools import partial
from typing import Any

from grader.authoring import Array
from grader.courses.networks import passes
from grader.courses.networks.normalization import batchnorm_forward as forward
from grader.courses.networks.normalization import gradients, norms
from grader.courses.networks.normalization.batchnorm_forward import BATCHNORM_FORWARD
from reference import normalization


def model(dout: Array, cache: normalization.NormCache, **steps: Any) -> tuple[Array, ...]:
    return gradients.model(dout, cache.x, cache.gamma[None], cache.eps, (0,), **steps)


MISTAKES = [
    *gradients.MISTAKES,
    gradients.NORM_PARAM_GRAD_ROW_SHAPE,
    gradients.NORM_BACKWARD_WRONG_COUNT.with_forms(
        *gradients.NORM_BACKWARD_WRONG_COUNT.forms,
        {"count": lambda x, axes: x.shape[1]},
        {"count": lambda x, axes: len(x) - 1},
    ),
]

BATCHNORM_BACKWARD = passes.backward_exercise(
    BATCHNORM_FORWARD,
    id="batchnorm_backward",
    title="Back through batch norm",
    reference=normalization.batchnorm_backward,
    dout="N D",
    returns=norms.RETURNS,
    valid=lambda x, gamma, beta, param, dout: param["mode"] == "train" and norms.has_spread(x, (0,)),
    from_output=lambda out, x, gamma, beta, param, dout: gradients.from_output(out, x, gamma[None], beta, dout, (0,)),
    checks=gradients.checks(
        BATCHNORM_FORWARD,
        partial(forward.first_batches, forward.matrices),
        partial(forward.eps_matters, forward.matrices),
    ),
    model=model,
    mistakes=[
        *MISTAKES,
        gradients.NORM_BACKWARD_WRONG_AXIS.with_forms({"summed": lambda terms, gamma: terms.sum(axis=1)}),
    ],
    working=gradients.working(axis=0),
    hints=[
        "Get dbeta and dgamma first. Then draw the graph from x to x_hat: by how many paths does x get there?",
        "Go back from dx_hat = dout * gamma to the variance, then to the mean. What was broadcast over the samples "
        "gets the sum of their gradients.",
        "dvar is the sum of dx_hat * (x - mean) * -0.5 * (var + eps) ** -1.5. x then gets dx_hat / std directly, "
        "dvar * 2 * (x - mean) / N through the variance, and dmean / N through the mean.",
    ],
)
