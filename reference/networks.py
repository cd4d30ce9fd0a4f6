"""Whole networks. Their parameters are a dict: W1, b1, W2, b2, ..., and gamma1, beta1, ... where there is a norm."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from reference._types import Floats, Ints
from reference.convolution import (
    conv_backward_naive,
    conv_forward_naive,
    max_pool_backward_naive,
    max_pool_forward_naive,
)
from reference.layers import affine_backward, affine_forward, relu_backward, relu_forward, softmax_loss
from reference.normalization import batchnorm_backward, batchnorm_forward, layernorm_backward, layernorm_forward
from reference.optimization import gradient_check

Params = dict[str, Floats]
Mask = Callable[[tuple[int, ...]], Floats]  # dropout's mask, scale included, for activations of this shape

NORMS = {"batchnorm": (batchnorm_forward, batchnorm_backward), "layernorm": (layernorm_forward, layernorm_backward)}
POOL = {"pool_height": 2, "pool_width": 2, "stride": 2}


def init_weights(fan_in: int, fan_out: int, rng: np.random.Generator) -> Floats:
    """He's start for a layer before a ReLU: normal draws with variance 2 / fan_in. -> (fan_in, fan_out)."""
    return rng.normal(scale=np.sqrt(2 / fan_in), size=(fan_in, fan_out))


def init_params(sizes: Sequence[int], weight_scale: float) -> Params:
    """Normal weights and zero biases. sizes lists the width of the input, and then of each layer."""
    params = {}
    for i, (fan_in, fan_out) in enumerate(pairwise(sizes), start=1):
        params[f"W{i}"] = weight_scale * np.random.randn(fan_in, fan_out)
        params[f"b{i}"] = np.zeros(fan_out)
    return params


def depth(params: Mapping[str, Floats]) -> int:
    """The number of layers that have weights."""
    return sum(name.startswith("W") for name in params)


def forward(
    params: Params, X: Floats, norm: str | None = None, norm_params: Sequence[Any] = (), mask: Mask | None = None
) -> tuple[Floats, list[dict[str, Any]]]:
    """The scores (N, C), and each layer's caches. A hidden layer is affine, norm, ReLU, dropout; the last is affine."""
    out, caches = X, []
    for i in range(1, depth(params) + 1):
        cache: dict[str, Any] = {}
        out, cache["affine"] = affine_forward(out, params[f"W{i}"], params[f"b{i}"])
        if i < depth(params):
            if norm:
                out, cache["norm"] = NORMS[norm][0](out, params[f"gamma{i}"], params[f"beta{i}"], norm_params[i - 1])
            out, cache["relu"] = relu_forward(out)
            cache["mask"] = mask(out.shape) if mask else 1.0
            out = out * cache["mask"]
        caches.append(cache)
    return out, caches


def backward(dscores: Floats, caches: Sequence[Mapping[str, Any]], norm: str | None = None) -> Params:
    """The gradient of every parameter: the steps of `forward`, undone from last to first."""
    dout, grads = dscores, {}
    for i, cache in reversed(list(enumerate(caches, start=1))):
        if i < len(caches):
            dout = relu_backward(dout * cache["mask"], cache["relu"])
            if norm:
                dout, grads[f"gamma{i}"], grads[f"beta{i}"] = NORMS[norm][1](dout, cache["norm"])
        dout, grads[f"W{i}"], grads[f"b{i}"] = affine_backward(dout, cache["affine"])
    return grads


def with_penalty(loss: float, grads: Params, params: Params, reg: float) -> tuple[float, Params]:
    """Adds 0.5 * reg * sum(W²) for every W, and nothing for the other parameters."""
    weights = {name: W for name, W in params.items() if name.startswith("W")}
    penalty = 0.5 * reg * sum(float((W * W).sum()) for W in weights.values())
    return loss + penalty, grads | {name: grads[name] + reg * W for name, W in weights.items()}


def network_loss(
    params: Params,
    X: Floats,
    y: Ints,
    reg: float,
    norm: str | None = None,
    norm_params: Sequence[Any] = (),
    mask: Mask | None = None,
) -> tuple[float, Params]:
    """The mean softmax loss of a fully connected network plus its penalty, and the gradients. X (N, d1, ..., dk)."""
    scores, caches = forward(params, X, norm, norm_params, mask)
    loss, dscores = softmax_loss(scores, y)
    return with_penalty(loss, backward(dscores, caches, norm), params, reg)


def conv_network(params: Params, X: Floats, y: Ints, reg: float) -> tuple[Floats, float, Params]:
    """Scores, loss and gradients of: a convolution that keeps the size, ReLU, 2x2 max pooling, affine, ReLU, affine."""
    conv_param = {"stride": 1, "pad": (params["W1"].shape[2] - 1) // 2}
    out, conv = conv_forward_naive(X, params["W1"], params["b1"], conv_param)
    out, first_relu = relu_forward(out)
    out, pool = max_pool_forward_naive(out, POOL)
    out, hidden = affine_forward(out, params["W2"], params["b2"])
    out, second_relu = relu_forward(out)
    scores, last = affine_forward(out, params["W3"], params["b3"])

    grads: Params = {}
    loss, dout = softmax_loss(scores, y)
    dout, grads["W3"], grads["b3"] = affine_backward(dout, last)
    dout, grads["W2"], grads["b2"] = affine_backward(relu_backward(dout, second_relu), hidden)
    dout = relu_backward(max_pool_backward_naive(dout, pool), first_relu)
    _dX, grads["W1"], grads["b1"] = conv_backward_naive(dout, conv)
    return scores, *with_penalty(loss, grads, params, reg)


class FullyConnectedNet:
    def __init__(
        self, hidden_dims: Sequence[int], input_dim: int, num_classes: int, weight_scale: float = 1e-2, reg: float = 0.0
    ) -> None:
        self.params = init_params([input_dim, *hidden_dims, num_classes], weight_scale)
        self.reg = reg

    def loss(self, X: Floats, y: Ints | None = None) -> Any:
        """The scores without labels, and (loss, grads) with them."""
        return forward(self.params, X)[0] if y is None else network_loss(self.params, X, y, self.reg)


class TwoLayerNet(FullyConnectedNet):
    def __init__(
        self, input_dim: int, hidden_dim: int, num_classes: int, weight_scale: float = 1e-3, reg: float = 0.0
    ) -> None:
        super().__init__([hidden_dim], input_dim, num_classes, weight_scale, reg)


def gradient_errors(f: Callable[[Params], float], params: Params, grads: Params, h: float = 1e-5) -> dict[str, float]:
    """For each parameter, the relative error of its gradient against central differences of f."""

    def error(name: str) -> float:
        return gradient_check(lambda value: f(params | {name: value}), params[name], grads[name], h)

    return {name: error(name) for name in params}


def train_network(
    net: Any, X: Floats, y: Ints, lr: float, lr_decay: float, batch_size: int, num_epochs: int
) -> list[float]:
    """SGD on net.params, through the data in order, with a rate that decays after each epoch. Returns the losses."""
    losses = []
    for epoch in range(num_epochs):
        for start in range(0, len(X), batch_size):
            loss, grads = net.loss(X[start : start + batch_size], y[start : start + batch_size])
            losses.append(loss)
            for name in net.params:
                net.params[name] = net.params[name] - lr * lr_decay**epoch * grads[name]
    return losses
