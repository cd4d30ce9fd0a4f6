"""In assignment 2, FullyConnectedNet also has dropout and norms. Each option has a check of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from grader.authoring import Array, Check, Exercise, Inputs, Mistake, Rng
from grader.courses.common.inputs import PAST_A_BYTE, extreme_check
from grader.courses.cs231n_assignments import drivers, fc_net
from grader.courses.networks.two_layers import (
    fully_connected_net_init,
    fully_connected_net_loss,
    network_cases,
    network_model,
    random_weights,
)
from grader.courses.networks.two_layers.network_mistakes import without
from grader.courses.networks.two_layers.network_model import BACKWARD
from grader.courses.networks.two_layers.random_weights import Shapes
from reference import networks, normalization
from reference.networks import Params

_PLAIN_INIT, _PLAIN_LOSS = fc_net.WITHOUT_OPTIONS
_BATCHES = fc_net.DEEP_BATCHES
_AXIS = {"batchnorm": 0, "layernorm": 1}
_NORM_NAMES = {"batchnorm": "batch norm", "layernorm": "layer norm"}

Cases = Callable[[Rng], Iterable[tuple[Any, ...]]]


def _followed_by(cases: Cases, *options: Any) -> Cases:
    return lambda rng: ((*args, *options) for args in cases(rng))


def _norm_shapes(widths: Sequence[int], names: Sequence[str] = ("gamma", "beta")) -> Shapes:
    return {f"{name}{i}": (width,) for i, width in enumerate(widths, start=1) for name in names}


def _start(
    hidden_dims: list[int],
    input_dim: int,
    num_classes: int,
    weight_scale: float,
    norm: str | None,
    *,
    normalized: slice = slice(1, -1),
    names: Sequence[str] = ("gamma", "beta"),
    ignored: Sequence[str] = (),
    **steps: Any,
) -> Any:
    sizes = [input_dim, *hidden_dims, num_classes]
    of_norms = _norm_shapes(sizes[normalized], names) if norm and norm not in ignored else {}
    return random_weights.start({**random_weights.dense_shapes(sizes), **of_norms}, weight_scale, **steps)


def _observe(seen: Any, hidden_dims: list[int], D: int, C: int, weight_scale: float, norm: str | None) -> Any:
    shapes = {**random_weights.dense_shapes([D, *hidden_dims, C]), **_norm_shapes(hidden_dims if norm else [])}
    return random_weights.observe_params(seen["params"], shapes, weight_scale)


def _small_sizes(rng: Rng) -> Inputs:
    yield from (([4, 3], 5, 2, 0.5), ([2], 3, 4, 0.5), ([3, 5, 4], 2, 6, 0.5), ([3, 3], 3, 3, 0.5))


def _mask(dropout: bool) -> networks.Mask | None:
    return drivers.fixed_mask if dropout else None


def _training(params: Params) -> list[dict[str, Any]]:
    return [{"mode": "train"} for _layer in range(networks.depth(params))]


def _at_test_time(norm: str | None) -> dict[str, Any]:
    return drivers.AT_TEST_TIME if norm == "batchnorm" else {}


def _reference(params: Params, X: Array, y: Array, reg: float, norm: str | None, dropout: bool) -> dict[str, Any]:
    norm_params = _training(params)
    loss, grads = networks.network_loss(params, X, y, reg, norm, norm_params, _mask(dropout))
    scores, _caches = networks.forward(params, X, norm, [one | _at_test_time(norm) for one in norm_params])
    return {"scores": scores, "loss": loss, "grads": grads}


def _model(
    params: Params,
    X: Array,
    y: Array,
    reg: float,
    norm: str | None,
    dropout: bool,
    *,
    for_batchnorm: str | None = "batchnorm",
    for_layernorm: str | None = "layernorm",
    has_dropout: bool = True,
    undoes_layernorm: bool = True,
    **steps: Any,
) -> dict[str, Any]:
    used = {"batchnorm": for_batchnorm, "layernorm": for_layernorm, None: None}[norm]
    if used == "layernorm" and not undoes_layernorm:
        steps["undone"] = without(BACKWARD, "norm")
    steps.setdefault("at_test_time", _at_test_time(norm))
    result = network_model.network(params, X, y, reg, used, _mask(dropout and has_dropout), **steps)
    return result | {"grads": {name: grad for name, grad in result["grads"].items() if name in params}}


def _is_valid(params: Params, X: Array, y: Array, reg: float, norm: str | None, dropout: bool) -> bool:
    if not (norm or dropout):
        return network_cases.is_valid(params, X, y, reg)
    scores, caches = networks.forward(params, X, norm, _training(params), _mask(dropout))
    has_spread = not norm or all(cache["norm"].x.std(axis=_AXIS[norm]).min() > 0.1 for cache in caches[:-1])
    return has_spread and network_cases.is_graded(scores, [cache["relu"] for cache in caches[:-1]], y, reg)


def _draw(rng: Rng, sizes: list[int], reg: float, norm: str | None, dropout: bool) -> tuple[Any, ...]:
    N, *widths = sizes
    while True:
        params, X, _y, _reg = network_cases.draw_case(rng, N, widths, reg)
        for name, shape in _norm_shapes(widths[1:-1] if norm else []).items():
            params[name] = rng.uniform(0.6, 1.4, shape) if name.startswith("gamma") else rng.uniform(-0.5, 0.5, shape)
        scores, caches = networks.forward(params, X, norm, _training(params), _mask(dropout))
        case = params, X, network_cases.draw_labels(rng, scores), reg, norm, dropout
        if network_cases.is_lively(scores, [cache["relu"] for cache in caches[:-1]]) and _is_valid(*case):
            return case


def _with_option(rng: Rng, norm: str | None = None, dropout: bool = False) -> Inputs:
    for sizes in (4 + rng.permutation(4), 4 + rng.permutation(5), np.full(5, 5)):
        yield _draw(rng, sizes.tolist(), 0.0, norm, dropout)
    if norm:  # Batch norm takes a long batch as a whole, and layer norm needs only one sample.
        yield _draw(rng, [PAST_A_BYTE if norm == "batchnorm" else 1, 3, 5, 2], 0.0, norm, dropout)


def _together(rng: Rng, norms: Sequence[str]) -> Inputs:
    return (_draw(rng, (4 + rng.permutation(5)).tolist(), rng.uniform(0.3, 0.8), norm, dropout=True) for norm in norms)


def _is_not_a_bias(name: str, depth: int) -> bool:
    return name.startswith(("W", "gamma", "beta"))


_BEFORE_AFFINE = Mistake(
    "norm_before_affine",
    "The norm comes before its affine layer, and so has the size of that layer's input. A hidden layer is affine, "
    "norm, ReLU, dropout. Look at the order, and at the sizes of gamma and beta.",
    {"hidden": ("norm", "affine", "relu", "dropout"), "undone": ("dropout", "relu", "affine", "norm")},
    lines=[r"(norm|bn|ln)\w*_forward", r"gamma"],
)
_ON_OUTPUT = Mistake(
    "norm_on_output_layer",
    "The last layer has a norm too, which fixes the spread of the scores. Only the hidden layers have one. Look at "
    "the range of your loop.",
    {"last": ("affine", "norm")},
    lines=[r"^\W*scores\b.*(norm|bn|ln)\w*_forward", r"(norm|bn|ln)\w*_forward", r"gamma"],
)
_IGNORES_BATCHNORM = Mistake(
    "net_ignores_batchnorm",
    "Asking for batch norm makes no difference. Each hidden layer then needs one, with its gamma and beta, between "
    "the affine layer and the ReLU. Look at where you read that option.",
    {"for_batchnorm": None},
)
_IGNORES_LAYERNORM = Mistake(
    "net_ignores_layernorm",
    "Asking for layer norm makes no difference. It goes just where batch norm does, with a gamma and a beta of its "
    "own. Look at what you compare self.normalization with.",
    {"for_layernorm": None},
    lines=[r"(batchnorm|bn)\w*_forward", r"gamma"],
)

_INIT_MISTAKES = [
    _BEFORE_AFFINE.with_forms({"normalized": slice(0, -2)}, {"normalized": slice(0, -1)}),
    _ON_OUTPUT.with_forms({"normalized": slice(1, None)}),
    _IGNORES_BATCHNORM.with_forms({"ignored": list(_NORM_NAMES)}),
    Mistake(
        "init_gamma_beta_values",
        "gamma has to start at 1 and beta at 0, so that the norm's output is at first left as it is. Look at how you "
        "fill each.",
        *({"gamma_and_beta": values} for values in ((0.0, 0.0), (0.0, 1.0), (1.0, 1.0))),
    ),
    Mistake(
        "param_keys_renamed",
        "The norms' parameters are stored under other keys than gamma1, beta1, gamma2 and so on, which the stub asks "
        "for. Look at how you spell them.",
        *({"names": names} for names in (("gamma_", "beta_"), ("g", "be"), ("scale", "shift"))),
        lines=[r"np\.ones"],
    ),
]

_LOSS_MISTAKES = [
    _IGNORES_BATCHNORM,
    Mistake(
        "net_ignores_dropout",
        "Asking for dropout makes no difference. It follows the ReLU of each hidden layer, and is undone on the way "
        "back. Look at where you read self.use_dropout.",
        {"has_dropout": False},
    ),
    _BEFORE_AFFINE,
    _ON_OUTPUT,
    Mistake(
        "norm_after_relu",
        "The norm comes after the ReLU. A hidden layer here is affine, norm, ReLU, dropout. Look at the order.",
        {"hidden": ("affine", "relu", "norm", "dropout"), "undone": ("dropout", "norm", "relu", "affine")},
        lines=[r"(norm|bn|ln)\w*_forward"],
    ),
    Mistake(
        "dropout_before_norm",
        "Dropout comes before the norm, whose statistics then count the dropped units. A hidden layer here is affine, "
        "norm, ReLU, dropout. Look at the order.",
        {"hidden": ("affine", "dropout", "norm", "relu"), "undone": ("relu", "norm", "dropout", "affine")},
        lines=[r"dropout_forward"],
    ),
    Mistake(
        "dropout_on_scores",
        "Dropout follows the last layer too, and so sets some of the scores to 0. Only the hidden layers have it. "
        "Look at what you do last to the scores.",
        {"last": ("affine", "dropout")},
        {"last": ("affine", "dropout"), "last_undone": ("affine",)},
        lines=[r"scores.*dropout_forward|dropout_forward.*scores", r"dropout_forward"],
    ),
    Mistake(
        "backward_order_swapped",
        "The backward pass undoes a hidden layer's steps in the wrong order. What came last going forward comes first "
        "going back: dropout, ReLU, norm, affine. Look at the order of your calls.",
        {"undone": ("relu", "norm", "dropout", "affine")},
        {"undone": ("norm", "relu", "dropout", "affine")},
        {"undone": ("dropout", "norm", "relu", "affine")},
        lines=[r"(norm|bn|ln)\w*_backward", r"relu\w*_backward"],
    ),
    Mistake(
        "net_dropout_not_undone",
        "The gradient goes back past dropout as if it were not there, so units that were dropped still pass it on. "
        "Look at whether you call dropout_backward, and keep what it returns.",
        {"undone": without(BACKWARD, "dropout")},
        lines=[r"dropout_backward", r"relu\w*_backward"],
    ),
    Mistake(
        "net_batchnorm_stays_in_training",
        "Without labels, batch norm still uses the statistics of the batch, and not its running averages. Look at "
        "which bn_param each layer is given.",
        {"at_test_time": {"mode": "train"}},
    ),
    Mistake(
        "net_norms_share_averages",
        "Several layers are given the same bn_param, so they mix their running averages. Each hidden layer has one of "
        "its own. Look at the index into self.bn_params.",
        {"own_settings": lambda i: 0},
        lines=[r"bn_params\["],
    ),
    Mistake(
        "reg_on_gamma_and_beta",
        "The norms' gamma and beta are penalised too. The penalty is on the weights alone. Look at which parameters "
        "it covers.",
        {"in_loss": _is_not_a_bias, "in_grads": _is_not_a_bias},
        {"in_loss": lambda name, depth: True, "in_grads": lambda name, depth: True},
    ),
]

_LAYERNORM_MISTAKES = [
    _IGNORES_LAYERNORM,
    Mistake(
        "net_batchnorm_for_layernorm",
        "Asked for layer norm, it applies batch norm. Look at whether you test which norm is asked for, or only that "
        "one is.",
        {"for_layernorm": "batchnorm"},
        lines=[r"(batchnorm|bn)\w*_forward"],
    ),
    Mistake(
        "net_layernorm_backward_missing",
        "Layer norm is applied going forward, but not undone going back, so its gamma and beta get no gradient. Look "
        "at which norms your backward pass knows.",
        {"undoes_layernorm": False},
        lines=[r"(batchnorm|bn)\w*_backward"],
    ),
]


def _init(norms: Sequence[str]) -> Exercise:
    sizes = _followed_by(fully_connected_net_init.sizes, None)
    plain = random_weights.init_checks(sizes, _followed_by(fully_connected_net_init.boundaries, None))
    points = (3, 2, 1, 1, *((2, 1) if len(norms) > 1 else (3,)))
    of_norms = [
        Check(_NORM_NAMES[norm], 0, _followed_by(_small_sizes, norm), needs=[f"{norm}_forward"]) for norm in norms
    ]
    layernorm = [_IGNORES_LAYERNORM.with_forms({"ignored": ["layernorm"]})] if "layernorm" in norms else []
    return replace(
        _PLAIN_INIT,
        reference=_start,
        takes={**_PLAIN_INIT.takes, "normalization": ""},
        valid=lambda *args: fully_connected_net_init.is_valid(*args[:-1]),
        observe=_observe,
        checks=[replace(check, points=share) for check, share in zip([*plain, *of_norms], points, strict=True)],
        model=_start,
        mistakes=[*_PLAIN_INIT.mistakes, *_INIT_MISTAKES, *layernorm],
    )


def _loss(norms: Sequence[str]) -> Exercise:
    plain = _followed_by(_BATCHES.without_penalty, None, False)
    layers = {
        f"{norm}_{way}": getattr(normalization, f"{norm}_{way}") for norm in norms for way in ("forward", "backward")
    }
    axes = {f"{name}{i}": f"H{i}" for i in (1, 2) for name in ("gamma", "beta")}
    of_norms = [
        Check(_NORM_NAMES[norm], 1, partial(_with_option, norm=norm), needs=[f"{norm}_forward"]) for norm in norms
    ]
    return replace(
        _PLAIN_LOSS,
        title="Any depth, with dropout and norms",
        reference=_reference,
        takes={**_PLAIN_LOSS.takes, "params": fully_connected_net_loss.AXES | axes, "normalization": "", "dropout": ""},
        valid=_is_valid,
        builds_on={**network_cases.LAYERS, **layers, "batchnorm_backward_alt": normalization.batchnorm_backward},
        checks=[
            Check("scores", 1, plain, ["scores"]),
            Check("loss and gradients without a penalty", 2, plain, ["loss", "grads"]),
            Check("loss and gradients with a penalty", 1, _followed_by(_BATCHES.with_penalty, None, False)),
            Check("unusual shapes", 1, _followed_by(_BATCHES.boundaries, None, False)),
            Check("dropout", 3 - len(norms), partial(_with_option, dropout=True), needs=["dropout_forward"]),
            *of_norms,
            Check(
                "dropout, a norm and a penalty at once",
                1,
                partial(_together, norms=norms),
                needs=["dropout_forward", *(f"{norm}_forward" for norm in norms)],
            ),
            extreme_check(_followed_by(_BATCHES.extremes, None, False)),
        ],
        model=_model,
        mistakes=[*_PLAIN_LOSS.mistakes, *_LOSS_MISTAKES, *(_LAYERNORM_MISTAKES if "layernorm" in norms else [])],
        fragilities=[replace(one, cases=_followed_by(one.cases, None, False)) for one in _PLAIN_LOSS.fragilities],
        terms=network_cases.terms_of(_reference),
        hints=[
            *_PLAIN_LOSS.hints[1:],
            "Add one option at a time. Each is one more step in the loop, with a cache of its own, and one more step "
            "in the mirrored place on the way back.",
        ],
    )


WITH_BATCHNORM = [_init(["batchnorm"]), _loss(["batchnorm"])]
WITH_EITHER_NORM = [_init(list(_NORM_NAMES)), _loss(list(_NORM_NAMES))]
