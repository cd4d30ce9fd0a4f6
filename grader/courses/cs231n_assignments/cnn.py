"""The learner joins layers into a small convolutional network, in cnn.py."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from grader.authoring import Array, Chapter, Check, Inputs, Mistake, Rng
from grader.courses.common.inputs import extreme_check
from grader.courses.cs231n_assignments import drivers, networks
from grader.courses.networks.two_layers import network_cases, network_mistakes, random_weights
from grader.courses.networks.two_layers.two_layer_net_init import TWO_LAYER_NET_INIT
from grader.courses.networks.two_layers.two_layer_net_loss import TWO_LAYER_NET_LOSS
from reference import convolution, layers
from reference.networks import POOL, Params, conv_network

_NAIVE: dict[str, Callable[..., Any]] = {
    "conv_forward_naive": convolution.conv_forward_naive,
    "conv_backward_naive": convolution.conv_backward_naive,
    "max_pool_forward_naive": convolution.max_pool_forward_naive,
    "max_pool_backward_naive": convolution.max_pool_backward_naive,
}
# The supplied fast layers need Cython, so naive ones take their place.
_FAST = {name.replace("naive", "fast"): layer for name, layer in _NAIVE.items()}
_FAST |= {f"conv_{way}_im2col": _NAIVE[f"conv_{way}_naive"] for way in ("forward", "backward")}


def _shapes(
    input_dim: tuple[int, int, int],
    num_filters: int,
    filter_size: int,
    hidden_dim: int,
    num_classes: int,
    pooled: Callable[[int, int], int] = lambda H, W: (H // 2) * (W // 2),
) -> dict[str, tuple[int, ...]]:
    C, H, W = input_dim
    shapes = random_weights.dense_shapes([C, num_filters, hidden_dim, num_classes])
    return shapes | {"W1": (num_filters, C, filter_size, filter_size), "W2": (num_filters * pooled(H, W), hidden_dim)}


def _start(*args: Any, pooled: Any = None, **steps: Any) -> Any:
    *sizes, weight_scale = args
    return random_weights.start(_shapes(*sizes, *filter(None, [pooled])), weight_scale, **steps)


def _sizes(rng: Rng) -> Inputs:
    yield (3, 6, 6), 29 + int(rng.integers(4)), 5, 45, 50, rng.uniform(0.19, 0.21)
    yield (6, 4, 4), 41, 3, 52 + int(rng.integers(4)), 47, rng.uniform(0.047, 0.053)


def _other_sizes(rng: Rng) -> Inputs:
    yield from (((1, 4, 6), 2, 3, 5, 3, 0.5), ((2, 8, 2), 1, 1, 3, 4, 0.5), ((2, 2, 2), 2, 5, 2, 2, 0.5))


def _are_sizes_valid(input_dim: tuple[int, int, int], *others: Any) -> bool:
    (C, H, W), (*sizes, weight_scale) = input_dim, others
    is_even = H % 2 == W % 2 == 0 and sizes[1] % 2 == 1
    return is_even and min(C, H, W, *sizes) >= 1 and max(C, H, W, *sizes) <= 100 and 1e-9 < weight_scale < 1e9


_INIT = networks.init_exercise(
    TWO_LAYER_NET_INIT,
    drivers.conv_params,
    id="ThreeLayerConvNet.__init__",
    title="A convolutional network's starting parameters",
    target="ThreeLayerConvNet.__init__",
    reference=_start,
    takes=dict.fromkeys(("input_dim", "num_filters", "filter_size", "hidden_dim", "num_classes", "weight_scale"), ""),
    valid=_are_sizes_valid,
    observe=lambda seen, *args: random_weights.observe_params(seen["params"], _shapes(*args[:-1]), args[-1]),
    checks=random_weights.init_checks(_sizes, _other_sizes),
    model=_start,
    mistakes=[
        *random_weights.PARAMS_MISTAKES,
        Mistake(
            "init_pooled_size",
            "W2 does not have a row for each number that the pooling leaves. The convolution keeps the image's size, "
            "and the pooling halves both its height and its width. Look at how you count W2's inputs.",
            {"pooled": lambda H, W: H * W},
            {"pooled": lambda H, W: H * W // 2},
        ),
        Mistake(
            "init_image_taken_for_square",
            "W2's size uses one side of the image twice, which fits only a square one. Look at where H and W come in.",
            {"pooled": lambda H, W: (H // 2) ** 2},
            {"pooled": lambda H, W: (W // 2) ** 2},
        ),
    ],
    hints=["W1 holds the filters, as (F, C, size, size). How many numbers does one image have after the pooling?"],
)


def _before_relus(params: Params, X: Array) -> tuple[Array, Array]:
    conv_param = {"stride": 1, "pad": params["W1"].shape[2] // 2}
    maps, _cache = convolution.conv_forward_naive(X, params["W1"], params["b1"], conv_param)
    pooled, _pool_cache = convolution.max_pool_forward_naive(np.maximum(0, maps), POOL)
    return maps, layers.affine_forward(pooled, params["W2"], params["b2"])[0]


def _reference(params: Params, X: Array, y: Array, reg: float) -> dict[str, Any]:
    return dict(zip(("scores", "loss", "grads"), conv_network(params, X, y, reg), strict=True))


def _is_valid(params: Params, X: Array, y: Array, reg: float) -> bool:
    """Where a window's maximum is tied, right answers differ."""
    maps, hidden = _before_relus(params, X)
    has_no_ties = bool(np.diff(np.sort(maps[maps > 0])).all())
    return has_no_ties and network_cases.is_graded(conv_network(params, X, y, reg)[0], [maps, hidden], y, reg)


def _draw(rng: Rng, N: int, image: tuple[int, int, int], sizes: tuple[int, int, int, int], reg: float) -> Any:
    shapes = _shapes(image, *sizes)
    while True:
        params = network_cases.draw_params(rng, [1, sizes[0], *sizes[2:]])
        for name, fan_in in (("W1", np.prod(shapes["W1"][1:])), ("W2", shapes["W2"][0])):
            params[name] = rng.normal(scale=fan_in**-0.5, size=shapes[name])
        X = rng.normal(size=(N, *image))
        scores = conv_network(params, X, np.zeros(N, dtype=int), reg)[0]
        if network_cases.is_lively(scores, _before_relus(params, X)):
            return params, X, network_cases.draw_labels(rng, scores), reg


def _batches(rng: Rng, strength: float) -> Inputs:
    yield _draw(rng, 3, (1, 4, 4), (2, 3, 5, 4), strength * rng.uniform(0.3, 0.8))
    yield _draw(rng, 2, (3, 4, 4), (2, 3, 4, 5), strength * rng.uniform(0.3, 0.8))


def _boundaries(rng: Rng) -> Inputs:
    yield _draw(rng, 1, (2, 2, 4), (3, 3, 4, 2), 0.7)
    yield _draw(rng, 2, (1, 6, 6), (2, 5, 3, 3), 0.0)


def _extremes(rng: Rng) -> Inputs:
    yield _draw(rng, 521, (1, 2, 2), (2, 3, 3, 2), 1e-3)
    yield _draw(rng, 4, (4, 4, 4), (4, 3, 4, 4), 0.5)  # No axis can be told from its length.
    params, X, y, _reg = _draw(rng, 3, (1, 4, 4), (2, 3, 5, 4), 0.0)
    yield from network_cases.rescaled(params, X, y)
    params, X = params | {"W1": params["W1"] / 200}, 100 * np.abs(X)  # These are pixels.
    yield params, X, network_cases.draw_labels(rng, conv_network(params, X, y, 0.0)[0]), 0.5


_plain, _penalised = partial(_batches, strength=0.0), partial(_batches, strength=1.0)

_LOSS = networks.loss_exercise(
    TWO_LAYER_NET_LOSS,
    [
        Check("scores", 3, _plain, ["scores"]),
        Check("loss without a penalty", 1, _plain, ["loss"]),
        Check("gradients without a penalty", 2, _plain, ["grads"]),
        Check("loss with a penalty", 1, _penalised, ["loss"]),
        Check("gradients with a penalty", 1, _penalised, ["grads"]),
        Check("unusual shapes", 1, _boundaries),
        extreme_check(_extremes),
    ],
    id="ThreeLayerConvNet.loss",
    title="A convolutional network's loss and gradients",
    target="ThreeLayerConvNet.loss",
    reference=_reference,
    takes={"params": {"W2": "P M", "b2": "M", "W3": "M K", "b3": "K"}, "X": "N C H W", "y": "N < K", "reg": ""},
    valid=_is_valid,
    builds_on=network_cases.LAYERS | _NAIVE,
    replaces=_FAST,
    mistakes=[*network_mistakes.OF_ANY_NETWORK, network_mistakes.REG_LAST_LAYER_ONLY],
    fragilities=[],
    terms=network_cases.terms_of(_reference),
    hints=["layer_utils.py has the first three steps as one layer, and the next two as another. Undo them in reverse."],
)

CHAPTER = Chapter("cnn.py", "A convolutional network", [_INIT, _LOSS], topic="convolution")
# The stub asks for the 0.5 in the penalty only from 2018.
CHAPTER_UNTIL_2017 = replace(CHAPTER, exercises=[_INIT, networks.with_either_penalty(_LOSS)])
