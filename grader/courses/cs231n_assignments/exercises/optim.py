"""Update rules, with the signatures of CS231n's assignments. Each returns (next_w, config)."""

import numpy as np


def sgd(w, dw, config=None):
    """A step against the gradient."""
    if config is None:
        config = {}
    config.setdefault("learning_rate", 1e-2)
    # START OF YOUR CODE
    return w, config


def sgd_momentum(w, dw, config=None):
    """The new velocity is momentum * velocity - learning_rate * dw, and is added to w."""
    if config is None:
        config = {}
    config.setdefault("learning_rate", 1e-2)
    config.setdefault("momentum", 0.9)
    v = config.get("velocity", np.zeros_like(w))
    next_w = None
    # START OF YOUR CODE
    config["velocity"] = v
    return next_w, config


def rmsprop(w, dw, config=None):
    """Divides the step by the root of cache, a running mean of the squared gradient."""
    if config is None:
        config = {}
    config.setdefault("learning_rate", 1e-2)
    config.setdefault("decay_rate", 0.99)
    config.setdefault("epsilon", 1e-8)
    config.setdefault("cache", np.zeros_like(w))
    next_w = None
    # START OF YOUR CODE
    return next_w, config


def adam(w, dw, config=None):
    """Running means m and v of the gradient and its square, with bias correction. Raise t before you use it."""
    if config is None:
        config = {}
    config.setdefault("learning_rate", 1e-3)
    config.setdefault("beta1", 0.9)
    config.setdefault("beta2", 0.999)
    config.setdefault("epsilon", 1e-8)
    config.setdefault("m", np.zeros_like(w))
    config.setdefault("v", np.zeros_like(w))
    config.setdefault("t", 0)
    next_w = None
    # START OF YOUR CODE
    return next_w, config
