"""These call the layers of several chapters. They run in the worker, beside the student's code, and hold no answers.

A backward pass is given the forward pass's arguments and then dout, and the student's forward pass as a keyword.
"""

from __future__ import annotations

import copy
from collections.abc import Callable
from typing import Any

import numpy as np

Layer = Callable[..., Any]

NO_PAIR = "no pair (out, cache)"
_STEP = 1e-6


def forward_pass(forward: Layer, *inputs: Any) -> Any:
    return _out_of(forward(*inputs))


def _out_of(result: Any) -> Any:
    if _is_pair(result):
        return result[0]
    return None if result is None else NO_PAIR


def _is_pair(result: Any) -> bool:
    return isinstance(result, tuple | list) and len(result) == 2


def backward_pass(backward: Layer, *args: Any, **uses: Layer) -> Any:
    (*inputs, dout), (forward,) = args, uses.values()
    result = forward(*copy.deepcopy(inputs))
    return backward(dout, result[1] if _is_pair(result) else None)


def backward_pass_from_inputs(backward: Layer, *args: Any, **uses: Layer) -> Any:
    """Most caches of these layers are just the inputs, so a backward pass can be tried though its forward one fails."""
    (*inputs, dout), (forward,) = args, uses.values()
    try:
        result = forward(*copy.deepcopy(inputs))
    except Exception:
        result = None
    usual_cache = tuple(inputs) if len(inputs) > 1 else inputs[0]
    return backward(dout, result[1] if _is_pair(result) else usual_cache)


def forward_alone(backward: Layer, *args: Any, **uses: Layer) -> Any:
    """Returns the output of the student's forward pass, and raises unless a backward pass could start from it."""
    (*inputs, dout), (forward,) = args, uses.values()
    out = np.asarray(_out_of(forward(*copy.deepcopy(inputs))), dtype=float)
    if out.shape != dout.shape or not np.isfinite(out).all():
        raise ValueError("the forward pass gives nothing that dout fits")
    return out


def forward_with_slopes(backward: Layer, *args: Any, **uses: Layer) -> tuple[Any, list[Any]]:
    """Also returns the gradient of sum(out * dout) for each input that is an array, by central differences."""
    *inputs, dout = args

    def total(position: int, index: tuple[int, ...], step: float) -> Any:
        moved = [*inputs[:position], inputs[position].copy(), *inputs[position + 1 :]]
        moved[position][index] += step
        return (forward_alone(backward, *moved, dout, **uses) * dout).sum()

    def gradient(position: int) -> Any:
        shape = inputs[position].shape
        rises = [total(position, index, _STEP) - total(position, index, -_STEP) for index in np.ndindex(shape)]
        return np.reshape(rises, shape) / (2 * _STEP)

    out = forward_alone(backward, *args, **uses)
    return out, [gradient(position) for position, arg in enumerate(inputs) if isinstance(arg, np.ndarray)]


def batchnorm_pass(forward: Layer, x: Any, gamma: Any, beta: Any, bn_param: dict[str, Any]) -> tuple[Any, ...]:
    """Returns the output and the running averages, which may be kept in any shape that broadcasts rightly."""
    bn_param = copy.deepcopy(bn_param)
    out = _out_of(forward(x, gamma, beta, bn_param))
    if out is None:
        return None, None, None
    unwritten = np.zeros(x.shape[1]) if bn_param.get("mode") == "test" else None  # A test need not write the defaults.
    return out, *(_as_vector(bn_param.get(key, unwritten)) for key in ("running_mean", "running_var"))


def _as_vector(value: Any) -> Any:
    """Drops the axes that `keepdims` leaves in (1, C) or (1, C, 1, 1)."""
    is_kept = isinstance(value, np.ndarray) and value.ndim > 1 and value.size == value.shape[1]
    return value.ravel() if is_kept else value


def groupnorm_backward_pass(backward: Layer, *args: Any, **uses: Layer) -> Any:
    """dgamma and dbeta may be (C,) or (1, C, 1, 1), whichever gamma is."""
    result = backward_pass(backward, *args, **uses)
    if not isinstance(result, tuple | list) or len(result) != 3:
        return result
    gamma = args[1]
    shapes = (gamma.size,), (1, gamma.size, 1, 1)
    dx, *others = result
    return dx, *(one.reshape(gamma.shape) if getattr(one, "shape", None) in shapes else one for one in others)


def _drop(forward: Layer, x: Any, dropout_param: dict[str, Any]) -> Any:
    try:
        return _out_of(forward(x.copy(), dict(dropout_param)))
    except AttributeError as error:
        if str(error) == "'NoneType' object has no attribute 'astype'":  # Starter code casts an `out` that is None.
            return None
        raise


def dropout_twice(forward: Layer, x: Any, dropout_param: dict[str, Any]) -> dict[str, Any]:
    return {"out": _drop(forward, x, dropout_param), "again": _drop(forward, x, dropout_param)}


def dropout_both_ways(
    backward: Layer, x: Any, dropout_param: dict[str, Any], dout: Any, dropout_forward: Layer
) -> dict[str, Any]:
    out, cache = dropout_forward(x.copy(), dict(dropout_param))
    return {"dx": backward(dout, cache), "out": out}


def dropout_alone(backward: Layer, x: Any, dropout_param: dict[str, Any], dout: Any, dropout_forward: Layer) -> None:
    """Raises unless the output shows which units were dropped, since only then can a gradient be held against it."""
    out = forward_alone(backward, x, dropout_param, dout, forward=dropout_forward)
    if dropout_param["mode"] == "train" and (out.all() or not out.any()):
        raise ValueError("the forward pass drops all or nothing")
