"""These run in the worker, beside the learner's code, so they hold no answers.

Each network is built as its own signature asks, whatever the edition. They let pass what works in the course's
notebooks and solver: biases kept as (1, H), keys in another case, and entries of `params` that nothing uses.
"""

from __future__ import annotations

import contextlib
import copy
import inspect
import re
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any

import numpy as np

Params = dict[str, np.ndarray]

DROPOUT = 0.5  # Here the chance to keep and the chance to drop agree.
AT_TEST_TIME = {"mode": "test", "eps": 1e-12}  # Right layers differ on whether eps is then inside the root.

_USUAL_KEY = re.compile(r"(w|b|gamma|beta)(\d+)", re.I)


def _options(Net: Any, normalization: str | None, dropout: bool) -> dict[str, Any]:
    """Leaves out what is off, since the editions differ on the value that says so."""
    parameters = inspect.signature(Net).parameters
    options: dict[str, Any] = {"dtype": np.float64} if "dtype" in parameters else {}
    if normalization:
        options |= {"use_batchnorm": True} if "use_batchnorm" in parameters else {"normalization": normalization}
    if dropout:
        options["dropout_keep_ratio" if "dropout_keep_ratio" in parameters else "dropout"] = DROPOUT
    return options


def _usual(key: Any) -> Any:
    match = _USUAL_KEY.fullmatch(str(key))
    return match[1].lower().replace("w", "W") + match[2] if match else key


def _is_row(name: str, value: Any) -> bool:
    return not str(name).startswith("W") and np.ndim(value) == 2 and len(value) == 1


def two_layer_params(Net: Any, input_dim: int, hidden_dim: int, num_classes: int, weight_scale: float) -> Any:
    net = Net(input_dim=input_dim, hidden_dim=hidden_dim, num_classes=num_classes, weight_scale=weight_scale)
    return _starting_params(net, (input_dim,), normalized_layers=0)


def deep_params(
    Net: Any,
    hidden_dims: list[int],
    input_dim: int,
    num_classes: int,
    weight_scale: float,
    normalization: str | None = None,
) -> Any:
    options = _options(Net, normalization, dropout=False)
    net = Net(list(hidden_dims), input_dim=input_dim, num_classes=num_classes, weight_scale=weight_scale, **options)
    return _starting_params(net, (input_dim,), normalized_layers=len(hidden_dims) if normalization else 0)


def conv_params(Net: Any, input_dim: tuple[int, ...], *sizes: Any) -> Any:
    names = ("num_filters", "filter_size", "hidden_dim", "num_classes", "weight_scale")
    net = Net(input_dim=tuple(input_dim), **dict(zip(names, sizes, strict=True)))
    return _starting_params(net, input_dim, normalized_layers=0)


def _starting_params(net: Any, sample_shape: tuple[int, ...], normalized_layers: int) -> dict[str, Any]:
    def is_asked_for(key: Any) -> bool:
        match = _USUAL_KEY.fullmatch(str(key))
        return match is not None and (match[1] in "wWbB" or 1 <= int(match[2]) <= normalized_layers)

    kept = {key for key in net.params if is_asked_for(key)}
    if kept != set(net.params):
        with contextlib.suppress(Exception):
            grads = net.loss(np.random.randn(6, *sample_shape), np.zeros(6, dtype=int))[1]
            kept |= {key for key in grads if np.any(grads[key])}
    params = {_usual(key): value for key, value in net.params.items() if key in kept}
    return {"params": {name: value[0] if _is_row(name, value) else value for name, value in params.items()}}


class _Network:
    """This is any of the assignments' networks, with the given parameters in place of its own."""

    def __init__(
        self, Net: Any, params: Params, X: Any, reg: float, normalization: str | None = None, dropout: bool = False
    ) -> None:
        self.net, self.loss = self._made(Net, params, X, reg, _options(Net, normalization, dropout))
        self.given, self.own = params, dict(self.net.params)
        self.keys = {name: name for name in params} | {_usual(key): key for key in self.own if _usual(key) in params}
        self._find_renamed("gamma", 1)
        self._find_renamed("beta", 0)
        for name, values in params.items():
            is_row = _is_row(name, self.own.get(self.keys[name]))
            self.net.params[self.keys[name]] = values[None].copy() if is_row else values.copy()
        self.dropout = _fixed_dropout(Net) if dropout else contextlib.nullcontext()

    @staticmethod
    def _made(Net: Any, params: Params, X: Any, reg: float, options: dict[str, Any]) -> tuple[Any, Callable[..., Any]]:
        """Returns the network, and its loss as a function of X and y."""
        *hidden, classes = (len(values) for name, values in params.items() if re.fullmatch(r"b\d+", name))
        D, parameters = len(params["W1"]), inspect.signature(Net).parameters
        net: Any
        if not hasattr(Net, "loss"):  # In 2015 it is handed its parameters.
            net = SimpleNamespace(params={})
            return net, lambda X, y: Net(X, net.params, y, reg)
        if "input_size" in parameters:
            net = Net(D, *hidden, classes)
            return net, lambda X, y: net.loss(X, y=y, reg=reg)
        if params["W1"].ndim == 4:
            options |= {"input_dim": X.shape[1:], "num_filters": hidden[0], "filter_size": params["W1"].shape[2]}
            options |= {"hidden_dim": hidden[1]}
        else:
            options |= {"input_dim": D}
            options |= {"hidden_dims": hidden} if "hidden_dims" in parameters else {"hidden_dim": hidden[0]}
        net = Net(num_classes=classes, reg=reg, **options)
        return net, net.loss

    def _find_renamed(self, letters: str, start: int) -> None:
        """Other names for gamma and beta are a fault of the constructor, and not of the loss as well."""
        absent = [name for name in self.given if name.startswith(letters) and self.keys[name] not in self.own]
        spare = [key for key in self.own if key not in self.keys.values() and np.all(self.own[key] == start)]
        self.keys.update(zip(absent, spare, strict=False))

    def call(self, X: Any, y: Any) -> Any:
        """A norm in another place has other sizes, so it is tried with the learner's own gamma and beta too."""
        keys = [self.keys[name] for name in self.given if name.startswith(("gamma", "beta"))]
        misfits = [key for key in keys if key in self.own and np.size(self.own[key]) != self.net.params[key].size]
        if misfits:
            bn_params = copy.deepcopy(getattr(self.net, "bn_params", None))
            with contextlib.suppress(ValueError):
                return self.loss(X, y)
            self.net.bn_params = bn_params
            self.net.params.update({key: self.own[key] for key in misfits})
        return self.loss(X, y)

    def loss_and_grads(self, X: Any, y: Any) -> tuple[Any, Any]:
        result = self.call(X, y)
        if not isinstance(result, tuple | list) or len(result) != 2:
            return result, None
        loss, grads = result
        if isinstance(grads, dict):
            grads = {name: self._gradient(name, grads[key]) for name, key in self.keys.items() if key in grads}
        return loss.item() if isinstance(loss, np.ndarray) and loss.size == 1 else loss, grads

    def _gradient(self, name: str, value: Any) -> Any:
        return value[0] if _is_row(name, value) and _is_row(name, self.net.params[self.keys[name]]) else value

    def enter_test_mode(self) -> None:
        """The starter code of 2016 fails to do this."""
        settings = getattr(self.net, "bn_params", ())
        for bn_param in settings.values() if isinstance(settings, dict) else settings:
            if isinstance(bn_param, dict):
                bn_param.update(AT_TEST_TIME)


def scores(Net: Any, params: Params, X: Any, y: Any, reg: float, *options: Any) -> Any:
    """A batch of training comes first, since batch norm needs running averages."""
    network = _Network(Net, params, X, reg, *options)
    with network.dropout:
        if "batchnorm" in options:
            with contextlib.suppress(Exception):
                network.call(X.copy(), y)
            network.enter_test_mode()
        return network.call(X, None)


def loss(Net: Any, params: Params, X: Any, y: Any, reg: float, *options: Any) -> Any:
    network = _Network(Net, params, X, reg, *options)
    with network.dropout:
        return network.loss_and_grads(X, y)[0]


def grads(Net: Any, params: Params, X: Any, y: Any, reg: float, *options: Any) -> Any:
    """Training calls a network again and again, and tests it in between. Nothing of one call may reach the next."""
    network = _Network(Net, params, X, reg, *options)
    with network.dropout:
        network.call(-X, y.copy())
        if any(options):
            with contextlib.suppress(Exception):  # A fault at test time costs the scores.
                network.call(-X, None)
        return network.loss_and_grads(X, y)[1]


def predict(Net: Any, params: Params, X: Any) -> Any:
    return _Network(Net, params, X, 0.0).net.predict(X)


def fixed_mask(shape: tuple[int, ...]) -> np.ndarray:
    rows, columns = np.indices(shape)
    return np.asarray(((rows + 2 * columns + shape[1]) % 3 > 0) / DROPOUT)


def _dropout_forward(x: Any, dropout_param: dict[str, Any]) -> tuple[Any, Any]:
    mask = fixed_mask(x.shape) * DROPOUT / dropout_param["p"] if dropout_param["mode"] == "train" else None
    return x if mask is None else x * mask, (dropout_param, mask)


def _dropout_backward(dout: Any, cache: Any) -> Any:
    _dropout_param, mask = cache
    return dout if mask is None else dout * mask


@contextlib.contextmanager
def _fixed_dropout(Net: Any) -> Iterator[None]:
    """No mask can be told from the seed, so the network's calls of dropout get one that depends on the shape alone."""
    fixed = {"dropout_forward": _dropout_forward, "dropout_backward": _dropout_backward}
    swapped = [
        (namespace, name, value)
        for namespace in _namespaces(Net)
        for name, value in namespace.items()
        if inspect.isfunction(value) and value.__name__ in fixed
    ]
    for namespace, name, value in swapped:
        namespace[name] = fixed[value.__name__]
    try:
        yield
    finally:
        for namespace, name, value in swapped:
            namespace[name] = value


def _namespaces(Net: Any) -> list[dict[str, Any]]:
    """Returns the globals of the network's file, and of each of the learner's files that it imports from."""
    found = [Net.loss.__globals__]
    for namespace in found:
        for value in list(namespace.values()):
            other = vars(value) if inspect.ismodule(value) else value.__globals__ if inspect.isfunction(value) else {}
            if other.get("__builtins__") is found[0]["__builtins__"] and not any(other is one for one in found):
                found.append(other)
    return found


def train_and_note_batches(
    Net: Any, X: Any, y: Any, learning_rate: float, reg: float, num_iters: int, batch_size: int
) -> Any:
    """Trains with a loss that notes each batch, and all parameters at that step as one column.

    The loss and its gradient are those that the linear classifier gets.
    """
    net, size = Net(X.shape[1], 2, int(y.max()) + 1), reg
    shapes = {key: np.shape(values) for key, values in net.params.items()}
    X_val, y_val = X[:2].copy(), y[:2].copy()
    calls: list[list[Any]] = []

    def column() -> np.ndarray:
        return np.concatenate([np.ravel(net.params[key]) for key in shapes])[:, None]

    def loss(X: Any, y: Any = None, reg: float = 0.0) -> Any:
        if X is X_val or (y is None and X is not None):  # Measuring how training goes is not a step.
            return np.zeros((len(X), 2)) if y is None else (1.0, {})
        call: list[Any] = [np.array(X), np.array(y), reg, column()]
        if not calls or not all(map(np.array_equal, call, calls[-1])):  # Asking the same again is not another step.
            calls.append([*call, (size or 1) * (1.0 + np.arange(len(call[-1]))[:, None] + len(calls))])
        pieces = np.split(calls[-1][-1].copy(), np.cumsum([np.prod(shape) for shape in shapes.values()]))
        grads = {key: piece.reshape(shapes[key]) for key, piece in zip(shapes, pieces, strict=False)}
        return size * (1 if len(calls) % 3 else 20) / len(calls), grads

    net.loss, net.predict = loss, lambda X: np.zeros(np.shape(X)[:1] or 1)
    settings = {"learning_rate": learning_rate, "learning_rate_decay": 1.0, "reg": reg}
    net.train(X, y, X_val, y_val, num_iters=num_iters, batch_size=batch_size, **settings)
    return {"W": column(), "calls": calls, "losses": None}


def run_trainer(Trainer: Any, w: Any, gradients: Any, learning_rate: float, momentum: float, update: str) -> Any:
    """Takes a step for each row of `gradients`. The model has two parameters, and the second is to mirror the first."""
    model, waiting = {"W1": w.copy(), "b1": -w}, list(gradients)

    def loss_function(X: Any, model: Params, y: Any = None, reg: float = 0.0) -> Any:
        if y is None:
            return np.zeros((len(X), 2))
        gradient = waiting.pop(0)
        return 1.0, {"W1": gradient.copy(), "b1": -gradient}

    X, y = np.zeros((4, 2)), np.zeros(4, dtype=int)
    settings = {"learning_rate": learning_rate, "momentum": momentum, "learning_rate_decay": 1.0, "update": update}
    Trainer().train(X, y, X, y, model, loss_function, sample_batches=False, num_epochs=len(waiting), **settings)
    return model["W1"], model["b1"]
