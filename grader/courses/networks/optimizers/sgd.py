"""The student writes plain gradient descent as an update rule."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from grader.authoring import Array, Check, Inputs, Rng, unchanged
from grader.courses.common import descent
from grader.courses.common.inputs import length_probing_check
from grader.courses.networks.optimizers import drivers, steps
from reference import optimizers


def _steps(rng: Rng) -> Inputs:
    for shape, rate in zip((*steps.SHAPES, *steps.OTHER_SHAPES), (0.1, 0.5, 2.0, 0.3, 1e-6), strict=True):
        yield *steps.weights_and_gradient(rng, shape, rate), {"learning_rate": rate}


def _defaults(rng: Rng) -> Inputs:
    for config in (None, steps.Config()):
        yield *steps.weights_and_gradient(rng, (2, 3), 0.01), config


def _model(
    w: Array,
    dw: Array,
    config: steps.Config | None = None,
    *,
    ignored: Sequence[str] = (),
    keep: int = 1,
    sign: int = -1,
    rate: Callable[[float], float] = unchanged,
) -> tuple[Array, steps.Config]:
    c = steps.settings(optimizers.SGD_DEFAULTS, config, ignored)
    return keep * w + sign * rate(c["learning_rate"]) * dw, config or {}


SGD = steps.rule_exercise(
    id="sgd",
    title="Gradient descent as an update rule",
    reference=optimizers.sgd,
    state=(),
    returns="next_w",
    driver=drivers.sgd_step,
    valid=lambda w, dw, config: steps.has_fractions(config),
    checks=[Check("a step", 7, _steps), Check("the defaults", 2, _defaults), length_probing_check(steps.extremes)],
    model=_model,
    mistakes=[
        descent.GD_UPHILL,
        descent.GD_NO_LEARNING_RATE,
        descent.GD_RETURNS_STEP,
        steps.SETTING_IGNORED.with_forms({"ignored": ["learning_rate"]}),
    ],
    skeletons=[lambda w, dw, config=None: (w, config or {})],
    hints=[
        "config may be None, or a dict that lacks the learning rate. What should each case become?",
        "config.setdefault(key, value) sets an entry only if it is not there yet.",
        "Replace None by a new dict, set the default, and return w minus the rate times dw, together with config.",
    ],
)
