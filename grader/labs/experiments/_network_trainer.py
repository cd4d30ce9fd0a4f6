"""Trains the network lab's network by each update rule, from the same weights and on the same batches."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from grader.labs import network
from grader.labs.context import LabContext
from grader.labs.datasets import Samples
from grader.labs.descent import running_mean
from grader.labs.network import Inputs, Params
from grader.labs.progress import track
from grader.labs.records import Array
from grader.language import _

PLAIN_SGD = "sgd"  # This rule is the lab's own, so that the lab opens before the chapter on optimisers.
HIDDEN_UNITS, BATCH_SIZE, WEIGHT_SCALE = 40, 100, 1e-3


class _Settings(NamedTuple):
    steps: int
    reg: float
    rates: dict[str, float]  # Each was the better of two on validation images.


_SETTINGS = {
    "cifar10": _Settings(600, 0.03, {PLAIN_SGD: 0.06, "sgd_momentum": 0.01, "rmsprop": 3e-4, "adam": 6e-4}),
    "digits": _Settings(300, 0.003, {PLAIN_SGD: 0.3, "sgd_momentum": 0.1, "rmsprop": 3e-3, "adam": 1e-2}),
}
_MEASUREMENTS = 10  # Accuracy is measured this many times after the start.
_MOST_TO_MEASURE = 1_000
_SMALLEST_SIDE = 8
_CUTS = ((4, 10), (4, 3), (4, 1), (2, 1), (1, 1))  # Each divides an image's side and the steps, the least work first.


class TrainingRun(NamedTuple):
    rule: str
    lr: float
    params: Params
    losses: Array  # Each is the loss of one batch, before its step.
    measured_at: list[int]  # The accuracies are taken after so many steps.
    train_accuracies: list[float]
    val_accuracies: list[float]
    test_accuracy: float

    @property
    def final_loss(self) -> float:
        return float(running_mean("", self.losses).y[-1])


class NetworkTrainer:
    def __init__(self, context: LabContext) -> None:
        self._context, self._settings = context, _SETTINGS[context.data.id]
        self.rules = [rule for rule in self._settings.rates if rule == PLAIN_SGD or rule in context.functions.names]
        self.unfinished_rules = [rule for rule in self._settings.rates if rule not in self.rules]
        order = context.rng.permutation(context.data.train.size)
        held_out = min(len(order) // 5, _MOST_TO_MEASURE)
        self.val, self.train = map(context.data.train.take, np.split(order, [held_out]))
        self.measured = self.train.take(slice(_MOST_TO_MEASURE))
        self._weight_seed, self._batch_seed = context.rng.integers(2**32, size=2)
        self.reg = self._settings.reg
        self.inputs, self.steps = self._affordable()

    def run(self, rule: str, name: str) -> TrainingRun:
        functions, lr = self._context.functions, self._settings.rates[rule]
        params = self._first_params(self.inputs)
        configs = {key: {"learning_rate": lr} for key in params}
        batches = self.inputs.batches(self.train, BATCH_SIZE, np.random.default_rng(self._batch_seed))
        measured_at = list(range(0, self.steps + 1, self.steps // _MEASUREMENTS))

        def accuracy(samples: Samples) -> float:
            return network.accuracy(functions, params, self.inputs, samples)

        losses, on_train, on_val = [], [accuracy(self.measured)], [accuracy(self.val)]
        for step in track(range(1, self.steps + 1), _("Training: {model}").format(model=name)):
            loss, grads = network.loss_and_gradients(functions, params, self.reg, next(batches))
            losses.append(loss)
            if rule == PLAIN_SGD:
                params = {key: w - lr * grads[key] for key, w in params.items()}
            else:
                params, configs = network.update(functions, rule, params, grads, configs)
            if step in measured_at:
                on_train.append(accuracy(self.measured))
                on_val.append(accuracy(self.val))
        on_test = accuracy(self._context.data.test)
        return TrainingRun(rule, lr, params, np.array(losses), measured_at, on_train, on_val, on_test)

    def _first_params(self, inputs: Inputs) -> Params:
        rng, num_classes = np.random.default_rng(self._weight_seed), len(self._context.data.classes)
        return {
            "W1": WEIGHT_SCALE * rng.standard_normal((np.prod(inputs.image_shape), HIDDEN_UNITS)),
            "b1": np.zeros(HIDDEN_UNITS),
            "W2": WEIGHT_SCALE * rng.standard_normal((HIDDEN_UNITS, num_classes)),
            "b2": np.zeros(num_classes),
        }

    def _affordable(self) -> tuple[Inputs, int]:
        side, full = self.train.images.shape[1], self._settings.steps
        cuts = [(min(downscale, side // _SMALLEST_SIDE), full // divisor) for downscale, divisor in _CUTS]
        downscale, steps = self._context.largest_affordable(cuts, lambda cut: self._price(*cut))
        self._context.note_shrinking(side, downscale)
        if steps < full:
            message = _("Training takes {steps:,} steps, not {full:,}.")
            self._context.subsampled.append(message.format(steps=steps, full=full))
        return Inputs(self.train, downscale), steps

    def _price(self, downscale: int, steps: int) -> float:
        functions, samples = self._context.functions, self.train.take(slice(BATCH_SIZE))
        inputs = Inputs(samples, downscale)
        params = self._first_params(inputs)
        per_batch = network.price_per_batch(functions, params, (inputs.of(samples.images), samples.labels))
        measured = (_MEASUREMENTS + 1) * (self.measured.size + self.val.size) + self._context.data.test.size
        batches = steps + measured / samples.size / 2  # Measuring needs no backward pass.
        updates = sum(network.price_per_update(functions, rule, params) for rule in self.rules if rule != PLAIN_SGD)
        return len(self.rules) * batches * per_batch + steps * updates
