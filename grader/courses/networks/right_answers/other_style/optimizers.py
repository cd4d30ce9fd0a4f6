import numpy as np


def with_defaults(config, **defaults):
    if config is None:
        config = {}
    for key, value in defaults.items():
        config.setdefault(key, value)
    return config


def sgd(w, dw, config=None):
    config = with_defaults(config, learning_rate=1e-2)
    w -= config["learning_rate"] * dw
    return w, config


def sgd_momentum(w, dw, config=None):
    config = with_defaults(config, learning_rate=1e-2, momentum=0.9, velocity=np.zeros(w.shape))
    config["velocity"] *= config["momentum"]
    config["velocity"] -= config["learning_rate"] * dw
    w += config["velocity"]
    return w, config


def rmsprop(x, dx, config=None):
    config = with_defaults(config, learning_rate=1e-2, decay_rate=0.99, epsilon=1e-8, cache=np.zeros(x.shape))
    config["cache"] += (1 - config["decay_rate"]) * (dx * dx - config["cache"])
    x -= config["learning_rate"] * dx / np.sqrt(config["cache"] + config["epsilon"])
    return x, config


def adam(x, dx, config=None):
    c = with_defaults(config, learning_rate=1e-3, beta1=0.9, beta2=0.999, epsilon=1e-8, m=0, v=0, t=1)
    c["t"] += 1
    c["m"] = c["beta1"] * c["m"] + (1 - c["beta1"]) * dx
    c["v"] = c["beta2"] * c["v"] + (1 - c["beta2"]) * dx * dx
    rate = c["learning_rate"] * np.sqrt(1 - c["beta2"] ** c["t"]) / (1 - c["beta1"] ** c["t"])
    x -= rate * c["m"] / np.sqrt(c["v"] + c["epsilon"])
    return x, c
