"""The student writes batch norm, in training and at test time."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from grader.authoring import Array, Check, Inputs, Mistake, Rng, shapes, show
from grader.courses.common.inputs import length_probing_check, mixed_signs
from grader.courses.networks import drivers, passes
from grader.courses.networks.extremes import LONG
from grader.courses.networks.normalization import norms
from reference import normalization
from reference.normalization import EPS, MOMENTUM, Axes

Param = dict[str, Any]
Shapes = Callable[[Rng], Sequence[Sequence[int]]]

_RUNNING = ("running_mean", "running_var")
_TRAINING = {"mode": "train", "eps": norms.TINY_EPS}
_UNTRAINED = {"mode": "test", "eps": 1.0}  # With a variance of 0, this eps does the same inside the root and outside.


def _axes(x: Array) -> Axes:
    """The features are along axis 1, in a matrix and in a batch of images alike."""
    return (0, *range(2, x.ndim))


def _layer(rng: Rng, shape: Sequence[int], spread: float = norms.WIDE) -> tuple[Array, Array, Array]:
    return norms.spread_out(rng, shape, _axes(np.empty(shape)), spread), *norms.scale_and_shift(rng, shape[1])


def _running(rng: Rng, D: int) -> Param:
    return {"running_mean": mixed_signs(rng, D), "running_var": rng.uniform(16, 50, size=D)}


def matrices(rng: Rng) -> list[list[int]]:
    return list(shapes(rng, 2, smallest=3))


def first_batches(shapes: Shapes, rng: Rng) -> Inputs:
    for shape in shapes(rng):
        yield *_layer(rng, shape), dict(_TRAINING)


def _any_batches(shapes: Shapes, rng: Rng) -> Inputs:
    for number, shape in enumerate(shapes(rng)):
        settings: Sequence[Param] = (
            {"momentum": 0.7, **_running(rng, shape[1])},
            {},
            _running(rng, shape[1]),
            {"momentum": 0.25},
        )
        yield *_layer(rng, shape), {**_TRAINING, **settings[number % len(settings)]}


def _tests(shapes: Shapes, rng: Rng) -> Inputs:
    for number, shape in enumerate(shapes(rng)):
        x, gamma, beta = _layer(rng, shape)
        yield x if number else x[:1], gamma, beta, {**_TRAINING, "mode": "test", **_running(rng, shape[1])}


def eps_matters(shapes: Shapes, rng: Rng) -> Inputs:
    for (spread, param), shape in zip(norms.EPS_MATTERS, shapes(rng), strict=False):
        yield *_layer(rng, shape, spread), {"mode": "train", **param}
    x, gamma, beta = _layer(rng, shapes(rng)[0])
    x[:, 0] = 2.0
    yield x, gamma, beta, {"mode": "train"}


def _eps_matters_in_either_mode(shapes: Shapes, rng: Rng) -> Inputs:
    training = list(eps_matters(shapes, rng))
    yield from training
    x, gamma, beta, _param = training[-1]
    running = _running(rng, len(gamma))
    running["running_mean"][0], running["running_var"][0] = 2.0, 0.0
    yield x, gamma, beta, {**_TRAINING, "mode": "test", **running}


def _extreme_settings(shapes: Shapes, rng: Rng) -> Inputs:
    yield *_layer(rng, shapes(rng)[0]), dict(_UNTRAINED)
    for momentum, shape in zip((0.0, 1.0), shapes(rng), strict=False):
        yield *_layer(rng, shape, norms.VERY_WIDE), {**_TRAINING, "momentum": momentum, **_running(rng, shape[1])}


def _is_valid(x: Array, gamma: Array, beta: Array, param: Param) -> bool:
    if param["mode"] == "train":
        is_state = 0 <= param.get("momentum", MOMENTUM) <= 1 and np.min(param.get("running_var", 0)) >= 0
        return is_state and norms.is_valid(x, _axes(x), param)
    if "running_var" not in param:
        return param == _UNTRAINED
    # At test time eps may be inside the root or outside it, so it must not matter which.
    is_at_mean = (np.moveaxis(x, 1, -1) == param["running_mean"]).reshape(-1, x.shape[1]).all(axis=0)
    var = param["running_var"]
    return param["eps"] == norms.TINY_EPS and bool(((var >= 1) | ((var == 0) & is_at_mean)).all())


def _blend(old: Array, new: Array, momentum: float) -> Array:
    return momentum * old + (1 - momentum) * new


def model(
    x: Array,
    gamma: Array,
    beta: Array,
    bn_param: Param,
    *,
    axes: Axes = (0,),
    blend: Callable[[Array, Array, float], Array] = _blend,
    tracked: Callable[[Array, float], Array] | None = None,
    start: float = 0.0,
    stores: bool = True,
    running_in: Sequence[str] = ("test",),
    updates_in: Sequence[str] = ("train",),
    in_test: Mapping[str, Any] = {},  # These steps differ at test time.
    **steps: Any,
) -> tuple[Array, None]:
    mode, eps, momentum = bn_param["mode"], bn_param.get("eps", EPS), bn_param.get("momentum", MOMENTUM)
    mean = bn_param.get("running_mean", np.zeros(x.shape[1]))
    var = bn_param.get("running_var", np.full(x.shape[1], start))
    if mode in updates_in:
        batch_var = tracked(x, eps) if tracked else steps.get("variance", norms.variance_of)(x, axes).ravel()
        mean, var = blend(mean, x.mean(axes).ravel(), momentum), blend(var, batch_var, momentum)
    if stores:
        bn_param["running_mean"], bn_param["running_var"] = mean, var
    if mode == "test":
        steps |= in_test
    return norms.normalized(x, gamma, beta, eps, axes, (mean, var) if mode in running_in else None, **steps), None


def _in_either_mode(mistake: Mistake) -> Mistake:
    """The two modes are written apart, so a slip may be in both or in just one."""
    forms: list[Any] = list(mistake.forms)
    in_training = [{**form, "in_test": {"std": norms.std_of}} for form in forms if "std" in form]
    in_test = [{"in_test": form} for form in forms if "affine" in form]
    return mistake.with_forms(*forms, *in_training, *in_test)


def _out_working(x: Array, gamma: Array, beta: Array, param: Param) -> Iterator[str]:
    if param["mode"] == "train":
        yield from norms.forward_working(x, _axes(x), param.get("eps", EPS))
    else:
        yield f"std = sqrt(running_var + eps) = {show(np.sqrt(param['running_var']))}"
        yield "out = gamma · (x - running_mean) / std + beta"


def _running_working(key: str, x: Array, gamma: Array, beta: Array, param: Param) -> Iterator[str]:
    if param["mode"] == "train":
        momentum, old = param.get("momentum", MOMENTUM), param.get(key, np.zeros(len(gamma)))
        new = x.mean(_axes(x)) if key == "running_mean" else x.var(_axes(x))
        yield f"{key} = {show(momentum)} · {show(old)} + {show(1 - momentum)} · {show(new)}"


BATCHNORM_MOMENTUM_SWAPPED = Mistake(
    "batchnorm_momentum_swapped",
    "The running averages give the weight momentum to the batch, and the rest to their old value. PyTorch's setting "
    "means that, but here it is the share that is kept. Look at which term gets which factor.",
    {"blend": lambda old, new, momentum: _blend(new, old, momentum)},
    by_hand="The two weights are swapped: the momentum belongs to the old average.",
)

BATCHNORM_TEST_USES_BATCH = Mistake(
    "batchnorm_test_uses_batch",
    "At test time it normalises with the batch's own statistics, so a sample's output depends on its neighbours, and a "
    "single sample gives just beta. Look at which mean and variance that branch uses.",
    {"running_in": ()},
    by_hand="At test time the running averages take the place of the batch's own statistics.",
)

BATCHNORM_RUNNING_NOT_AVERAGED = Mistake(
    "batchnorm_running_not_averaged",
    "A running average does not blend its old value with the batch's in the shares that momentum sets. Look at both "
    "terms, and at where momentum comes from.",
    {"blend": lambda old, new, momentum: new},
    {"blend": lambda old, new, momentum: momentum * old + new},
    {"blend": lambda old, new, momentum: old + _blend(old, new, momentum)},
    {"blend": lambda old, new, momentum: _blend(old, new, MOMENTUM)},
    by_hand="A running average blends its old value and the batch's, with weights that add up to 1.",
)

MISTAKES = [
    *map(_in_either_mode, norms.FORWARD_MISTAKES),
    BATCHNORM_MOMENTUM_SWAPPED,
    BATCHNORM_TEST_USES_BATCH,
    Mistake(
        "batchnorm_training_uses_running",
        "In training it normalises with the running averages. Those are only collected then, for use at test time. "
        "Look at which mean and variance that branch uses.",
        {"running_in": ("train", "test")},
    ),
    Mistake(
        "batchnorm_running_not_updated",
        "bn_param does not get new running averages in training, so test time has nothing to go by. Look at whether "
        "you work them out, and at whether they are written into the dict.",
        {"updates_in": ()},
        {"stores": False},
    ),
    Mistake(
        "batchnorm_running_updated_in_test",
        "The running averages change at test time too, so test data leaks into the model. Look at which branch the "
        "update is in.",
        {"updates_in": ("train", "test")},
    ),
    BATCHNORM_RUNNING_NOT_AVERAGED,
    Mistake(
        "batchnorm_running_var_other_quantity",
        "running_var does not follow the batch's plain variance, but its root, or a variance with eps or a correction "
        "in it. Look at what goes into that update.",
        {"tracked": lambda x, eps: x.std(axis=0)},
        {"tracked": lambda x, eps: np.sqrt(x.var(axis=0) + eps)},
        {"tracked": lambda x, eps: x.var(axis=0) + eps},
        {"tracked": lambda x, eps: x.var(axis=0, ddof=1)},
    ),
    Mistake(
        "batchnorm_running_var_starts_at_one",
        "running_var starts at 1, as in some libraries. Here both running averages start at 0. Look at the default.",
        {"start": 1.0},
    ),
    Mistake(
        "batchnorm_test_denominator",
        "At test time it does not divide by sqrt(running_var + eps): the root or eps is missing. Compare that branch "
        "with the one for training.",
        {"in_test": {"std": np.add}},
        {"in_test": {"std": lambda variance, eps: np.sqrt(variance)}},
    ),
]


def checks(shapes: Shapes, extreme_shapes: Sequence[Sequence[int]]) -> list[Check]:
    batches, tests = partial(_any_batches, shapes), partial(_tests, shapes)
    return [
        Check("the output in training", 3, batches, ["out"]),
        Check("the running averages", 2, batches, _RUNNING),
        Check("test time", 3, tests),
        Check(norms.OWN_EPS_CHECK, 1, partial(_eps_matters_in_either_mode, shapes)),
        length_probing_check(
            partial(norms.extremes, layer=_layer, shapes=extreme_shapes), partial(_extreme_settings, shapes)
        ),
    ]


# Each exercise that is declared with this adds its own id, title, reference, axes, checks, mistakes and hints.
batchnorm_exercise = partial(
    passes.forward_exercise,
    returns=("out", *_RUNNING),
    driver=drivers.batchnorm_pass,
    valid=_is_valid,
    working={"out": _out_working, **{key: partial(_running_working, key) for key in _RUNNING}},
    skeletons=[lambda *args: (None, None)],
)

BATCHNORM_FORWARD = batchnorm_exercise(
    id="batchnorm_forward",
    title="Batch norm",
    reference=normalization.batchnorm_forward,
    takes={"x": "N D", "gamma": "D", "beta": "D", "bn_param": dict.fromkeys(_RUNNING, "D")},
    checks=checks(matrices, [(4, 3), (LONG, 2), (3, LONG)]),
    model=model,
    mistakes=[*MISTAKES, norms.NORM_WRONG_AXIS.with_forms({"axes": (0, 1)})],
    hints=[
        "Each feature gets a mean and a variance of its own. Which axis disappears, and what shape is left?",
        "The two modes differ only in where the mean and the variance come from. Only training changes bn_param.",
        "Take x.mean(axis=0) and x.var(axis=0), blend each into its running average, and write those into bn_param. "
        "Cache x_hat, gamma and sqrt(var + eps).",
    ],
)
