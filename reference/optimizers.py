"""Update rules. Each takes (w, dw, config) and returns (next_w, config), with its state in the new config."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from reference._types import Floats

Config = dict[str, Any]

SGD_DEFAULTS = {"learning_rate": 1e-2}
MOMENTUM_DEFAULTS = {"learning_rate": 1e-2, "momentum": 0.9}
RMSPROP_DEFAULTS = {"learning_rate": 1e-2, "decay_rate": 0.99, "epsilon": 1e-8}
ADAM_DEFAULTS = {"learning_rate": 1e-3, "beta1": 0.9, "beta2": 0.999, "epsilon": 1e-8}


def sgd(w: Floats, dw: Floats, config: Mapping[str, Any] | None = None) -> tuple[Floats, Config]:
    """A step against the gradient."""
    c: Config = {**SGD_DEFAULTS, **(config or {})}
    return w - c["learning_rate"] * dw, c


def sgd_momentum(w: Floats, dw: Floats, config: Mapping[str, Any] | None = None) -> tuple[Floats, Config]:
    """The gradient changes a velocity, and the velocity moves w."""
    c: Config = {**MOMENTUM_DEFAULTS, "velocity": 0.0, **(config or {})}
    c["velocity"] = c["momentum"] * c["velocity"] - c["learning_rate"] * dw
    return w + c["velocity"], c


def rmsprop(w: Floats, dw: Floats, config: Mapping[str, Any] | None = None) -> tuple[Floats, Config]:
    """Each entry's step is divided by the root of a running mean of its squared gradients."""
    c: Config = {**RMSPROP_DEFAULTS, "cache": 0.0, **(config or {})}
    c["cache"] = c["decay_rate"] * c["cache"] + (1 - c["decay_rate"]) * dw**2
    return w - c["learning_rate"] * dw / (np.sqrt(c["cache"]) + c["epsilon"]), c


def adam(w: Floats, dw: Floats, config: Mapping[str, Any] | None = None) -> tuple[Floats, Config]:
    """RMSProp on a running mean of the gradient, with both means corrected for starting at 0."""
    c: Config = {**ADAM_DEFAULTS, "m": 0.0, "v": 0.0, "t": 0, **(config or {})}
    c["t"] = c["t"] + 1
    c["m"] = c["beta1"] * c["m"] + (1 - c["beta1"]) * dw
    c["v"] = c["beta2"] * c["v"] + (1 - c["beta2"]) * dw**2
    m_hat = c["m"] / (1 - c["beta1"] ** c["t"])
    v_hat = c["v"] / (1 - c["beta2"] ** c["t"])
    return w - c["learning_rate"] * m_hat / (np.sqrt(v_hat) + c["epsilon"]), c
