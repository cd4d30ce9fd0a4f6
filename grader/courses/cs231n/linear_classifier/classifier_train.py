"""The learner writes LinearClassifier.train. It is given a loss of ours, so the learner's own plays no part."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from grader.authoring import (
    Array,
    Check,
    Exercise,
    Fragility,
    Inputs,
    KeepsArguments,
    Mistake,
    Rng,
)
from grader.courses.common import descent
from grader.courses.common.inputs import extreme_check
from grader.courses.cs231n.linear_classifier import conventions, drivers

_STEPS = "number of steps"
_SIZE = "shapes of the batches are right"
_PAIRED = "every sample comes with its own label"
_VARIED = "the batch changes between steps"
_COVERED = "every sample gets used"
_UPDATE = "each step, as a multiple of the gradient"
_MOVED = "number of steps that change the weights"
_REG = "reg as the loss got it"
_LOSSES = "the losses that it returns"


# Each is N, D, batch_size and num_iters. The third is long enough that no fair way of sampling misses a sample.
_ORDINARY = ((24, 3, 20, 2), (7, 9, 4, 5), (12, 2, 6, 55))
# The notebook takes 1,500 steps.
_LONG = ((12, 2, 6, 1543), (1031, 2, 300, 2), (7, 521, 4, 2), (20011, 1, 3, 40))


def _runs(rng: Rng, axis: int, settings: Sequence[tuple[int, ...]] = _ORDINARY) -> Inputs:
    for N, D, batch_size, num_iters in settings:
        X = rng.permutation(N * D).reshape(N, D).astype(float)
        y = rng.permutation(np.arange(N) % 6)
        yield np.moveaxis(X, 0, axis), y, rng.uniform(0.05, 0.2), rng.uniform(0.3, 0.6), num_iters, batch_size


def _extremes(rng: Rng, axis: int) -> Inputs:
    X, y, _rate, _reg, num_iters, batch_size = next(_runs(rng, axis, [(7, 3, 4, 3)]))
    for factor, rate, reg in ((1, 0.1, 0.5), (1, 1e-7, 2.5e4), (1e15, 1e9, 1e-18), (1, 1e-7 / 3, 1e9)):
        yield factor * (X + 0.5), 60 * y, rate, reg, num_iters, batch_size
    yield X, 0 * y, 0.1, 0.0, 520, batch_size  # Every label is the same, and the loss stays at 0.
    yield from _runs(rng, axis, _LONG)


def _large_batch(rng: Rng, axis: int) -> Inputs:
    yield np.moveaxis(np.arange(8.0).reshape(4, 2), 0, axis), np.array([0, 1, 2, 1]), 0.1, 0.5, 2, 7


def _is_valid(X: Array, y: Array, rate: float, reg: float, num_iters: int, batch_size: int, *, axis: int) -> bool:
    are_distinct = np.unique(X, axis=axis).shape == X.shape
    are_settings_valid = rate > 0 and reg >= 0 and num_iters >= 1 and 1 <= batch_size <= len(y)
    return bool(are_distinct and y.min() >= 0 and are_settings_valid)


def _observe(
    seen: Any, X: Array, y: Array, learning_rate: float, reg: float, num_iters: int, batch_size: int, *, axis: int
) -> dict[str, Any]:
    batches, labels, regs, weights, gradients = zip(*seen["calls"], strict=True)
    samples = np.moveaxis(X, axis, 0)
    shape = (batch_size, samples.shape[1]) if axis == 0 else (samples.shape[1], batch_size)
    is_shaped = all(
        np.shape(b) == shape and np.shape(some) == (batch_size,) for b, some in zip(batches, labels, strict=True)
    )
    facts = {_STEPS: len(batches), _SIZE: is_shaped, _PAIRED: is_shaped, _VARIED: is_shaped, _COVERED: is_shaped}
    if is_shaped:
        drawn = np.moveaxis(np.concatenate(batches, axis=axis), axis, 0)
        is_sample = np.asarray(np.isclose(drawn[:, None], samples).all(axis=2))
        facts[_PAIRED] = bool((is_sample & (np.concatenate(labels)[:, None] == y)).any(axis=1).all())
        chance_of_missing_a_sample = len(y) * (1 - 1 / len(y)) ** (batch_size * num_iters)
        if chance_of_missing_a_sample < 1e-11 and 2 * batch_size <= len(y):
            facts[_VARIED] = bool(is_sample.any(axis=0).sum() > batch_size)
            facts[_COVERED] = bool(is_sample.any(axis=0).all())
        elif num_iters >= 40:  # Each step has an even chance, or a better one, of reaching the second half.
            facts[_COVERED] = bool(is_sample[:, len(y) // 2 :].any())
    moves = np.diff([*weights, seen["W"]], axis=0) / gradients
    return {
        **facts,
        _MOVED: moves.any(axis=(1, 2)).sum(),
        _UPDATE: moves.flat[np.abs(moves + learning_rate).argmax()],
        _REG: next((given for given in regs if given != reg), reg),
        _LOSSES: seen["losses"],
    }


class Trainer:
    """This is the reference, with a keyword for each step that can go wrong."""

    W: Any = None
    loss: Callable[..., tuple[float, Array]]

    def __init__(
        self,
        *,
        axis: int,
        pick: Callable[[Rng, int, int], Any] = lambda rng, N, size: rng.choice(N, size),
        pick_again: bool = False,
        sign: int = -1,
        rate: Callable[[float], float] = lambda learning_rate: learning_rate,
        last_only: bool = False,
    ) -> None:
        self.axis, self.pick, self.pick_again = axis, pick, pick_again
        self.sign, self.rate, self.last_only = sign, rate, last_only

    def train(self, X: Array, y: Array, learning_rate: float, reg: float, num_iters: int, batch_size: int) -> Any:
        self.W = np.moveaxis(np.zeros((X.shape[1 - self.axis], y.max() + 1)), 0, self.axis)
        losses = []
        for X_batch, y_batch, factor in self.steps(X, y, learning_rate, num_iters, batch_size):
            loss, dW = self.loss(X_batch, y_batch, reg)
            losses.append(loss)
            self.W = self.W + factor * dW
        return losses

    def steps(self, X: Array, y: Array, learning_rate: float, num_iters: int, batch_size: int) -> Inputs:
        """Yields each batch, and the multiple of its gradient that is added."""
        rng = np.random.default_rng(0)
        for step in range(num_iters):
            rows = self.pick(rng, len(y), batch_size)
            others = self.pick(rng, len(y), batch_size) if self.pick_again else rows
            is_taken = not self.last_only or step == num_iters - 1
            factor = self.sign * self.rate(learning_rate) if is_taken else 0.0
            # The starter code draws no batch.
            yield (None, None, factor) if rows is None else (X.take(rows, self.axis), y[others], factor)


_MISTAKES = [
    descent.GD_UPHILL,
    descent.GD_NO_LEARNING_RATE,
    descent.GD_NO_STEP.with_forms({"sign": 0, "rate": lambda learning_rate: 0.0}),
    Mistake(
        "gd_step_after_loop",
        "The weights change just once, after the last batch, so nothing is learnt from the others. Look at the "
        "indentation of the update.",
        {"last_only": True},
    ),
    Mistake(
        "batch_labels_drawn_apart",
        "The samples and the labels of a batch are drawn separately, so they do not belong together. Look at how "
        "often you draw the indices.",
        {"pick_again": True},
    ),
    Mistake(
        "batch_from_few_samples",
        "Every batch comes from the same batch_size samples, so the rest are never learnt from. Look at the range "
        "that you draw from, and at whether you draw in every step.",
        {"pick": lambda rng, N, size: rng.choice(size, size)},
    ),
]


def _with_samples_along(axis: int) -> Exercise:
    """The samples lie along this axis of X: 0 in most editions, and 1 in 2015."""
    runs, trainer = partial(_runs, axis=axis), partial(Trainer, axis=axis)
    return Exercise(
        id="classifier_train",
        title="Stochastic gradient descent",
        target="LinearClassifier.train",
        reference=trainer,
        takes={
            "X": "N D" if axis == 0 else "D N",
            "y": "N",
            "learning_rate": "",
            "reg": "",
            "num_iters": "",
            "batch_size": "",
        },
        returns="the list of losses",
        valid=partial(_is_valid, axis=axis),
        driver=drivers.train_and_note_batches,
        observe=partial(_observe, axis=axis),
        checks=[
            Check("batches of samples with their labels", 3, runs, [_SIZE, _PAIRED]),
            Check("random batches from all of the data", 2, runs, [_VARIED, _COVERED]),
            Check("a step downhill for each batch", 3, runs, [_STEPS, _MOVED, _UPDATE, _REG]),
            Check("the list of losses", 1, runs, [_LOSSES]),
            extreme_check(partial(_extremes, axis=axis)),
            KeepsArguments(0),
        ],
        model=trainer,
        mistakes=_MISTAKES,
        skeletons=[{"pick": lambda rng, N, size: None, "sign": 0}],
        fragilities=[
            Fragility(
                "batch_larger_than_data",
                "It fails when batch_size is more than the number of samples. That is not graded.",
                partial(_large_batch, axis=axis),
            )
        ],
        hints=[
            "Each step sees a few rows of X, and the labels that go with them.",
            "Draw the indices once with np.random.choice, and use them for both X and y. Then move self.W against "
            "the gradient.",
        ],
        convention="" if axis == 0 else conventions.SAMPLES_IN_COLUMNS,
    )


CLASSIFIER_TRAIN = replace(_with_samples_along(axis=0), alternatives=[_with_samples_along(axis=1)])
