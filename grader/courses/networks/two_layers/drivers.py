"""These run in the worker, beside the student's code, so they hold no answers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

Params = dict[str, np.ndarray]


def draw_weights(init_weights: Callable[..., Any], fan_in: int, fan_out: int, seed: int) -> Any:
    """Draws three times: twice from one generator, then from the same seed again."""
    rng = np.random.default_rng(seed)
    return {
        "W": np.array(init_weights(fan_in, fan_out, rng)),
        "second call": np.array(init_weights(fan_in, fan_out, rng)),
        "same seed": init_weights(fan_in, fan_out, np.random.default_rng(seed)),
    }


def two_layer_params(
    TwoLayerNet: Any, input_dim: int, hidden_dim: int, num_classes: int, weight_scale: float
) -> dict[str, Any]:
    return {"params": TwoLayerNet(input_dim, hidden_dim, num_classes, weight_scale=weight_scale).params}


def deep_params(
    FullyConnectedNet: Any, hidden_dims: list[int], input_dim: int, num_classes: int, weight_scale: float
) -> dict[str, Any]:
    return {"params": FullyConnectedNet(hidden_dims, input_dim, num_classes, weight_scale=weight_scale).params}


def _network(Net: Any, params: Params, reg: float, is_deep: bool) -> Any:
    """Makes a network of the right sizes, and puts these parameters in place of its own."""
    weights = [params[f"W{i}"] for i in range(1, len(params) // 2 + 1)]
    *hidden_dims, num_classes = (W.shape[1] for W in weights)
    if is_deep:
        net = Net(hidden_dims, len(weights[0]), num_classes, reg=reg)
    else:
        net = Net(len(weights[0]), *hidden_dims, num_classes, reg=reg)
    net.params = params
    return net


def _pair(result: Any) -> Any:
    if not isinstance(result, tuple | list) or len(result) != 2:
        return result, None
    return result


def two_layer_scores(TwoLayerNet: Any, params: Params, X: np.ndarray, y: np.ndarray, reg: float) -> Any:
    return _network(TwoLayerNet, params, reg, is_deep=False).loss(X)


def two_layer_loss(TwoLayerNet: Any, params: Params, X: np.ndarray, y: np.ndarray, reg: float) -> Any:
    return _pair(_network(TwoLayerNet, params, reg, is_deep=False).loss(X, y))[0]


def two_layer_grads(TwoLayerNet: Any, params: Params, X: np.ndarray, y: np.ndarray, reg: float) -> Any:
    return _second_call(_network(TwoLayerNet, params, reg, is_deep=False), X, y)[1]


def deep_scores(FullyConnectedNet: Any, params: Params, X: np.ndarray, y: np.ndarray, reg: float) -> Any:
    return _network(FullyConnectedNet, params, reg, is_deep=True).loss(X)


def deep_loss(FullyConnectedNet: Any, params: Params, X: np.ndarray, y: np.ndarray, reg: float) -> Any:
    return _pair(_network(FullyConnectedNet, params, reg, is_deep=True).loss(X, y))[0]


def deep_grads(FullyConnectedNet: Any, params: Params, X: np.ndarray, y: np.ndarray, reg: float) -> Any:
    return _second_call(_network(FullyConnectedNet, params, reg, is_deep=True), X, y)[1]


def _second_call(net: Any, X: np.ndarray, y: np.ndarray) -> Any:
    """Training calls a network again and again, so nothing of one call may reach the next."""
    net.loss(-X, y.copy())
    return _pair(net.loss(X, y))


def check_gradients(gradient_errors: Callable[..., Any], params: Params, grads: Params, h: float) -> Any:
    def f(params: Params) -> float:
        """Its cubes make h matter, and its square ties all entries together, but for those of "unused"."""
        used = [np.asarray(values) for name, values in params.items() if name != "unused"]
        return float(sum((values**3).sum() for values in used) + sum(values.sum() for values in used) ** 2 / 10)

    return gradient_errors(f, params, grads, h)


class _LeastSquares:
    """This stands for a network. It fits X @ W + b to y, and its gradients depend on all of its parameters."""

    def __init__(self, params: Params, classes: int) -> None:
        self.params, self._classes = params, classes

    def loss(self, X: Any, y: Any = None) -> Any:
        weights, bias = self.params
        if y is None:  # Code may ask for the scores, to report an accuracy. The label nearest to the fit wins.
            return -np.abs((X @ self.params[weights] + self.params[bias])[..., None] - np.arange(self._classes))
        X, y = np.asarray(X), np.asarray(y)
        if X.ndim != 2 or y.shape != X.shape[:1] or not len(y):
            raise ValueError(f"net.loss needs the shapes (B, D) and (B,), with B > 0, but got {X.shape} and {y.shape}")
        errors = (X @ self.params[weights] + self.params[bias] - y) / len(y)
        return float(len(y) * errors @ errors / 2), {weights: X.T @ errors, bias: errors.sum(keepdims=True)}


def train(train_network: Callable[..., Any], params: Params, X: np.ndarray, y: np.ndarray, *settings: float) -> Any:
    net = _LeastSquares({name: values.copy() for name, values in params.items()}, y.max(initial=4) + 1)
    return train_network(net, X, y, *settings), net.params
