"""This is the model of every network's `loss`: the reference again, with a keyword for each step that can go wrong."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from grader.authoring import Array, unchanged
from reference import convolution, layers, networks
from reference.networks import Mask, Params

FORWARD = ("affine", "norm", "relu", "pool", "dropout")
BACKWARD = FORWARD[::-1]

Penalised = Callable[[str, int], bool]  # It gets a parameter's name, and the number of layers.


def weights(name: str, depth: int) -> bool:
    return name.startswith("W")


class _Pass:
    """Runs a layer's steps in any order, and undoes them in any other."""

    def __init__(self, params: Params, norm: str | None, norm_params: Sequence[Any], mask: Mask | None) -> None:
        self.params, self.norm, self.norm_params, self.mask = params, norm, norm_params, mask
        self.caches: dict[tuple[str, int], Any] = {}
        self.grads: Params = {}

    def forward(self, step: str, i: int, x: Array) -> Array:
        W, b = self.params[f"W{i}"], self.params[f"b{i}"]
        cache: Any
        if step == "affine" and W.ndim == 4:
            x, cache = convolution.conv_forward_naive(x, W, b, {"stride": 1, "pad": W.shape[2] // 2})
        elif step == "affine":
            x, cache = layers.affine_forward(x, W, b)
        elif step == "relu":
            x, cache = layers.relu_forward(x)
        elif step == "pool" and W.ndim == 4:
            x, cache = convolution.max_pool_forward_naive(x, networks.POOL)
        elif step == "norm" and self.norm:
            gamma, beta = self._scale_and_shift(i, x)
            x, cache = networks.NORMS[self.norm][0](x, gamma, beta, self.norm_params[i - 1])
        elif step == "dropout" and self.mask:
            cache = self.mask(x.shape)
            x = x * cache
        else:
            return x
        self.caches[step, i] = cache
        return x

    def _scale_and_shift(self, i: int, x: Array) -> tuple[Array, Array]:
        """A norm in the wrong place keeps the ones and zeros that the student's constructor gave it."""
        if f"gamma{i}" in self.params and self.params[f"gamma{i}"].shape == x.shape[1:]:
            return self.params[f"gamma{i}"], self.params[f"beta{i}"]
        return np.ones(x.shape[1]), np.zeros(x.shape[1])

    def backward(self, step: str, i: int, dout: Array) -> Array:
        cache, grads = self.caches.get((step, i)), self.grads
        if cache is None:
            return dout
        if step == "affine":
            undo: Any = convolution.conv_backward_naive if self.params[f"W{i}"].ndim == 4 else layers.affine_backward
            dout, grads[f"W{i}"], grads[f"b{i}"] = undo(dout, cache)
        elif step == "relu":
            dout = layers.relu_backward(dout, cache)
        elif step == "pool":
            dout = convolution.max_pool_backward_naive(dout, cache)
        elif step == "norm" and self.norm:
            dout, grads[f"gamma{i}"], grads[f"beta{i}"] = networks.NORMS[self.norm][1](dout, cache)
        else:
            dout = dout * cache
        return dout


def network(
    params: Params,
    X: Array,
    y: Array,
    reg: float,
    norm: str | None = None,
    mask: Mask | None = None,
    *,
    hidden: Sequence[str] = FORWARD,
    last: Sequence[str] = ("affine",),
    undone: Sequence[str] = BACKWARD,
    last_undone: Sequence[str] = BACKWARD,
    used: Callable[[Params], Params] = unchanged,
    gate: Callable[[Array, Array], Array] = layers.relu_backward,
    returned: Callable[[Array], Array] = unchanged,
    at_test_time: Mapping[str, Any] = {},
    own_settings: Callable[[int], int] = unchanged,
    loss_share: Callable[[int], float] = lambda N: 1,
    grad_share: Callable[[int], float] = lambda N: 1,
    bias_share: Callable[[int], float] = lambda N: 1,
    penalty: Callable[[Array, float, int], float] = lambda W, reg, N: 0.5 * reg * (W * W).sum(),
    dpenalty: Callable[[Array, float, int], Any] = lambda W, reg, N: reg * W,
    in_loss: Penalised = weights,
    in_grads: Penalised = weights,
) -> dict[str, Any]:
    """The scores are those at test time, after one batch of training has left its running averages."""
    depth, N = networks.depth(params), len(X)
    settings = [{"mode": "train"} for _layer in range(depth)]
    norm_params = [settings[own_settings(layer)] for layer in range(depth)]
    steps = [(step, i) for i in range(1, depth + 1) for step in (hidden if i < depth else last)]

    def scores_of(one_pass: _Pass) -> Array:
        out = X
        for step, i in steps:
            out = one_pass.forward(step, i, out)
        return out

    def steps_back() -> Iterator[tuple[str, int]]:
        return ((step, i) for i in range(depth, 0, -1) for step in (undone if i < depth else last_undone))

    training = _Pass(used(params), norm, norm_params, mask)
    scores = scores_of(training)
    loss, dout = layers.softmax_loss(scores, y)
    loss, dout = loss * loss_share(N), dout * grad_share(N)
    for step, i in steps_back():
        is_gate = step == "relu" and (step, i) in training.caches
        dout = gate(dout, training.caches[step, i]) if is_gate else training.backward(step, i, dout)

    grads = training.grads | {f"b{i}": training.grads[f"b{i}"] * bias_share(N) for i in range(1, depth + 1)}
    loss += sum(penalty(values, reg, N) for name, values in params.items() if in_loss(name, depth))
    grads |= {name: grads[name] + dpenalty(params[name], reg, N) for name in grads if in_grads(name, depth)}
    if norm or mask:
        for norm_param in norm_params:
            norm_param.update(at_test_time)
        scores = scores_of(_Pass(used(params), norm, norm_params, None))
    return {"scores": returned(scores), "loss": loss, "grads": grads}
