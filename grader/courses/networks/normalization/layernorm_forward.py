"""The student writes layer norm."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from grader.authoring import Array, Check, Fragility, Inputs, Mistake, Rng, shapes
from grader.courses.common.inputs import length_probing_check
from grader.courses.networks import passes
from grader.courses.networks.extremes import LONG
from grader.courses.networks.normalization import norms
from reference import normalization
from reference.normalization import EPS, Axes


def _layer(rng: Rng, shape: Sequence[int], spread: float = norms.WIDE) -> tuple[Array, Array, Array]:
    return norms.spread_out(rng, shape, (1,), spread), *norms.scale_and_shift(rng, shape[1])


def batches(rng: Rng) -> Inputs:
    for shape in shapes(rng, 2, smallest=3):
        yield *_layer(rng, shape), {"eps": norms.TINY_EPS}


def _one_sample(rng: Rng) -> Inputs:
    yield *_layer(rng, (1, 4)), {"mode": "train", "eps": norms.TINY_EPS}


def _test_time(rng: Rng) -> Inputs:
    yield *_layer(rng, (2, 4)), {"mode": "test"}


def eps_matters(rng: Rng) -> Inputs:
    for spread, param in norms.EPS_MATTERS:
        yield *_layer(rng, (3, 4), spread), dict(param)
    x, gamma, beta = _layer(rng, (3, 4))
    x[0] = 2.0
    yield x, gamma, beta, {}


def _model(
    x: Array, gamma: Array, beta: Array, ln_param: dict[str, Any], *, axes: Axes = (1,), **steps: Any
) -> tuple[Array, None]:
    return norms.normalized(x, gamma, beta, ln_param.get("eps", EPS), axes, **steps), None


LAYERNORM_FORWARD = passes.forward_exercise(
    id="layernorm_forward",
    title="Layer norm",
    reference=normalization.layernorm_forward,
    takes={"x": "N D", "gamma": "D", "beta": "D", "ln_param": ""},
    valid=lambda x, gamma, beta, param: norms.is_valid(x, (1,), param),
    builds_on=norms.BATCHNORM,
    checks=[
        Check("the output", 7, batches),
        Check("one sample", 1, _one_sample),
        Check(norms.OWN_EPS_CHECK, 1, eps_matters),
        length_probing_check(partial(norms.extremes, layer=_layer, shapes=[(3, 4), (LONG, 3), (2, LONG)])),
    ],
    model=_model,
    mistakes=[
        *norms.FORWARD_MISTAKES,
        norms.NORM_WRONG_AXIS.with_forms({"axes": (0,)}, {"axes": (0, 1)}),
        Mistake(
            "layernorm_statistics_not_columns",
            "Each sample's mean or variance has the shape (N,), which broadcasts along the features, not down the "
            "samples. Look at keepdims.",
            {"centred": lambda x, mean: x - mean.ravel(), "std": lambda var, eps: norms.std_of(var.ravel(), eps)},
            {"centred": lambda x, mean: x - mean.ravel()},
            {"std": lambda var, eps: norms.std_of(var.ravel(), eps)},
            drill="normalize_rows",
        ),
    ],
    fragilities=[
        Fragility(
            "layernorm_depends_on_mode",
            'It goes wrong if ln_param has the mode "test", though layer norm is the same then. That is not graded.',
            _test_time,
        )
    ],
    working={"out": lambda x, gamma, beta, param: norms.forward_working(x, (1,), param.get("eps", EPS))},
    skeletons=[lambda *args: (None, None)],
    hints=[
        "Start from your batch norm in training. Which numbers share a mean now?",
        "The statistics belong to the rows, but gamma and beta still belong to the columns.",
        "Take the mean and the variance with axis=1 and keepdims=True. There are no running averages.",
    ],
)
