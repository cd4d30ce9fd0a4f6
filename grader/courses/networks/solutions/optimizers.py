"""Optimisers."""

import numpy as np


def sgd(w, dw, config=None):
    config = {"learning_rate": 0.01, **(config or {})}  # what the caller gives overrides the default
    step = config["learning_rate"] * dw
    return w - step, config


def sgd_momentum(w, dw, config=None):
    defaults = {"learning_rate": 0.01, "momentum": 0.9, "velocity": np.zeros_like(w)}
    config = {**defaults, **(config or {})}
    velocity = config["momentum"] * config["velocity"] - config["learning_rate"] * dw
    config["velocity"] = velocity
    return w + velocity, config


def rmsprop(w, dw, config=None):
    defaults = {"learning_rate": 0.01, "decay_rate": 0.99, "epsilon": 1e-8, "cache": np.zeros_like(w)}
    config = {**defaults, **(config or {})}
    decay = config["decay_rate"]
    cache = decay * config["cache"] + (1 - decay) * dw**2
    config["cache"] = cache
    step = config["learning_rate"] * dw / (np.sqrt(cache) + config["epsilon"])
    return w - step, config


def adam(w, dw, config=None):
    defaults = {"learning_rate": 0.001, "beta1": 0.9, "beta2": 0.999, "epsilon": 1e-8}
    state = {"m": np.zeros_like(w), "v": np.zeros_like(w), "t": 0}
    config = {**defaults, **state, **(config or {})}
    beta1, beta2 = config["beta1"], config["beta2"]
    t = config["t"] + 1
    m = beta1 * config["m"] + (1 - beta1) * dw
    v = beta2 * config["v"] + (1 - beta2) * dw**2
    config["t"], config["m"], config["v"] = t, m, v
    # After t steps, the weights of the gradients in a running mean add up to only 1 - beta^t.
    m_hat = m / (1 - beta1**t)
    v_hat = v / (1 - beta2**t)
    step = config["learning_rate"] * m_hat / (np.sqrt(v_hat) + config["epsilon"])
    return w - step, config
