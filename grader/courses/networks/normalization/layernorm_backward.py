"""The student backpropagates through layer norm."""

from __future__ import annotations

from typing import Any

from grader.authoring import Array
from grader.courses.networks import passes
from grader.courses.networks.normalization import gradients, norms
from grader.courses.networks.normalization import layernorm_forward as forward
from grader.courses.networks.normalization.layernorm_forward import LAYERNORM_FORWARD
from reference import normalization


def _model(dout: Array, cache: normalization.NormCache, **steps: Any) -> tuple[Array, ...]:
    return gradients.model(dout, cache.x, cache.gamma[None], cache.eps, (1,), **steps)


LAYERNORM_BACKWARD = passes.backward_exercise(
    LAYERNORM_FORWARD,
    id="layernorm_backward",
    title="Back through layer norm",
    reference=normalization.layernorm_backward,
    dout="N D",
    returns=norms.RETURNS,
    valid=lambda x, *others: norms.has_spread(x, (1,)),
    from_output=lambda out, x, gamma, beta, param, dout: gradients.from_output(out, x, gamma[None], beta, dout, (1,)),
    builds_on=norms.BATCHNORM,
    checks=gradients.checks(LAYERNORM_FORWARD, forward.batches, forward.eps_matters),
    model=_model,
    mistakes=[
        *gradients.MISTAKES,
        gradients.LAYERNORM_GAMMA_OUTSIDE_SUMS,
        gradients.NORM_PARAM_GRAD_ROW_SHAPE,
        gradients.NORM_BACKWARD_WRONG_COUNT.with_forms(
            *gradients.NORM_BACKWARD_WRONG_COUNT.forms, {"count": lambda x, axes: len(x)}
        ),
        gradients.NORM_BACKWARD_WRONG_AXIS.with_forms(
            {"summed": lambda terms, gamma: terms.sum(axis=1)}, {"dx_axes": (0,)}
        ),
    ],
    working=gradients.working(axis=1),
    hints=[
        "Start from your batchnorm_backward. Which of its sums undo the mean, and which undo gamma's broadcast?",
        "dgamma and dbeta still sum over the samples. The sums in dx now run along each row, and divide by D.",
        "Form dx_hat = dout * gamma first: gamma varies along a row, so it cannot be taken out of the sums.",
    ],
)
