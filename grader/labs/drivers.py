"""These run in the worker, and call the student's code as its stub promises. They import nothing of ours."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np


def on_floats(function: Callable[..., Any], *args: Any) -> Any:
    """Data travels in narrow types, but the stubs promise float64 for all except labels."""
    # Once glibc has freed a block this large, it reuses memory for smaller ones instead of asking the kernel each
    # time. A loop that makes temporary arrays ran ten times slower without this.
    np.empty(30 * 2**20, np.uint8)
    return function(*(a.astype(float) if isinstance(a, np.ndarray) and a.dtype != np.int64 else a for a in args))


def network_loss(network_class: Callable[..., Any], params: dict[str, Any], reg: float, *batch: Any) -> Any:
    """The weights that the class draws are replaced, so that every right answer starts from the same ones."""
    network = network_class(len(params["W1"]), len(params["b1"]), len(params["b2"]), reg=reg)
    network.params.update(params)
    return on_floats(network.loss, *batch)


def update_each(rule: Callable[..., Any], params: dict[str, Any], grads: dict[str, Any], configs: Any) -> Any:
    return {name: on_floats(rule, params[name], grads[name], dict(configs[name])) for name in params}
