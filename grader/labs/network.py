"""Calls a two-layer network and the update rules, and checks what comes back."""

from __future__ import annotations

from typing import Any

import numpy as np

from grader.labs.datasets import Samples
from grader.labs.descent import Batch, Features
from grader.labs.functions import Functions, failure, require_finite
from grader.labs.prices import price_of_call
from grader.labs.records import Array
from grader.language import _

Params = dict[str, Array]
Configs = dict[str, dict[str, Any]]

LOSS = "TwoLayerNet.loss"
_PIXEL_SPREAD = 64  # Centred pixels have about this deviation.
_IMAGES_PER_CALL = 250
_TRIAL_IMAGES = 2


class Inputs(Features):
    """Turns images into rows of deviation near 1. A network has its own biases, so it needs no column of ones."""

    def of(self, images: Array) -> Array:
        return super().of(images)[:, :-1] / _PIXEL_SPREAD


def loss_and_gradients(functions: Functions, params: Params, reg: float, batch: Batch) -> tuple[float, Params]:
    match functions.call(LOSS, params, reg, *batch):
        case [loss, dict(grads)]:
            checked = {name: require_finite(functions, LOSS, grads.get(name), w.shape) for name, w in params.items()}
            return float(require_finite(functions, LOSS, loss, ())), checked
    raise failure(functions, LOSS, _("It did not return the pair (loss, grads)."))


def accuracy(functions: Functions, params: Params, inputs: Inputs, samples: Samples) -> float:
    right = 0
    for start in range(0, samples.size, _IMAGES_PER_CALL):
        images, labels = samples.take(slice(start, start + _IMAGES_PER_CALL))
        scores = functions.call(LOSS, params, 0.0, inputs.of(images))
        scores = require_finite(functions, LOSS, scores, (len(labels), len(params["b2"])))
        right += int(np.sum(scores.argmax(axis=1) == labels))
    return right / samples.size


def update(functions: Functions, rule: str, params: Params, grads: Params, configs: Configs) -> tuple[Params, Configs]:
    """Take one step by the rule of that exercise. Each array has a config of its own."""
    results = functions.call(rule, params, grads, configs)
    next_params, next_configs = {}, {}
    for name, w in params.items():
        match results.get(name) if isinstance(results, dict) else None:
            case [next_w, dict(config)]:
                next_params[name], next_configs[name] = require_finite(functions, rule, next_w, w.shape), config
            case _other:
                raise failure(functions, rule, _("It did not return the pair (next_w, config)."))
    return next_params, next_configs


def price_per_batch(functions: Functions, params: Params, batch: Batch) -> float:
    """Code that loops over every weight is too slow to count on a whole batch, so this goes by a few images."""
    X, y = batch
    steps = functions.count_steps(LOSS, params, 1.0, X[:_TRIAL_IMAGES], y[:_TRIAL_IMAGES])
    return price_of_call(steps * len(X) / _TRIAL_IMAGES, 2 * X.size + 10 * params["W1"].size)


def price_per_update(functions: Functions, rule: str, params: Params) -> float:
    steps = functions.count_steps(rule, params, params, {name: {} for name in params})
    return price_of_call(steps, 20 * params["W1"].size)
