"""Optimisers.

Plain gradient descent has one learning rate for every direction. In a narrow valley it zigzags across the steep sides
and crawls along the floor. The rules here do better by remembering earlier gradients.

    momentum    keeps a velocity: pushes that alternate cancel, and those that agree add up
    RMSProp     keeps each weight's mean squared gradient, and takes smaller steps where that is large
    Adam        does both, and corrects both means for having started at 0

They share one interface, so that a training loop can take any of them. Each array of weights has a config of its own:

    w, config = rule(w, dw, config)

config is a dict of the rule's settings and of its *state*, which is what it remembers between steps. It may be None,
or lack any entry: use the default then. Return a dict that has the new state, and the settings that you were given.

w and dw are floats of one shape, which may be any. Every operation is entry by entry. You may overwrite w and config.
"""

import numpy as np


def sgd(w, dw, config=None):
    """One step of plain gradient descent: next_w = w - learning_rate * dw.

    config: "learning_rate" (default 0.01).
    Returns (next_w, config).

    Example: w = [1, 2], dw = [10, -5] and learning_rate 0.1 give next_w = [0, 2.5].
    """
    raise NotImplementedError  # replace this line with your code


def sgd_momentum(w, dw, config=None):
    """One step of gradient descent with momentum.

        velocity = momentum * velocity - learning_rate * dw
        next_w   = w + velocity

    config: "learning_rate" (default 0.01), "momentum" (0.9), and the state "velocity" (zeros like w).
    Returns (next_w, config), with the new velocity in config.

    Example: w = [1], dw = [10], velocity [2], learning_rate 0.1 and momentum 0.9 give velocity [0.8] and
    next_w = [1.8].
    """
    raise NotImplementedError  # replace this line with your code


def rmsprop(w, dw, config=None):
    """One step of RMSProp.

        cache  = decay_rate * cache + (1 - decay_rate) * dw^2
        next_w = w - learning_rate * dw / (sqrt(cache) + epsilon)

    config: "learning_rate" (default 0.01), "decay_rate" (0.99), "epsilon" (1e-8), and the state "cache" (zeros like w).
    Returns (next_w, config), with the new cache in config.

    epsilon keeps 0 / 0 away where the gradient has always been 0. Inside the root it is right too.

    Example: w = [1], dw = [4], cache [0], learning_rate 0.1 and decay_rate 0.75 give cache [4] and next_w = [0.8].
    """
    raise NotImplementedError  # replace this line with your code


def adam(w, dw, config=None):
    """One step of Adam.

        t      = t + 1
        m      = beta1 * m + (1 - beta1) * dw          m_hat = m / (1 - beta1^t)
        v      = beta2 * v + (1 - beta2) * dw^2        v_hat = v / (1 - beta2^t)
        next_w = w - learning_rate * m_hat / (sqrt(v_hat) + epsilon)

    config: "learning_rate" (default 0.001), "beta1" (0.9), "beta2" (0.999), "epsilon" (1e-8), and the state "m" and
    "v" (zeros like w) and "t" (0).
    Returns (next_w, config), with the new t, m and v in config. Store m and v, not m_hat and v_hat.

    epsilon keeps 0 / 0 away. Inside the root, or added before the correction, it is right too.

    Example: the first step from w = [1, 1] with dw = [4, -20] and learning_rate 0.1 gives next_w = [0.9, 1.1].
    """
    raise NotImplementedError  # replace this line with your code
