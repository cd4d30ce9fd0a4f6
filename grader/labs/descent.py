"""Trains a linear classifier, with one call of the loss and one of gd_step for each batch."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from grader.labs.datasets import Samples
from grader.labs.functions import Functions, failure, require_finite
from grader.labs.prices import price_of_call
from grader.labs.records import Array, Curve
from grader.language import _
from reference.training import minibatches

Batch = tuple[Array, Array]

_BLOCK = 2_000  # This many images are turned into floats at once.


class Features:
    """Turns images into rows for a linear classifier: it subtracts the mean image, and adds a 1 for the bias."""

    def __init__(self, train: Samples, downscale: int = 1) -> None:
        self._mean = train.images.mean(axis=0).astype(np.float32)
        self._downscale = downscale
        height, width, channels = self._mean.shape
        self.image_shape = (height // downscale, width // downscale, channels)
        self.size = int(np.prod(self.image_shape)) + 1

    def of(self, images: Array) -> Array:
        centred = images - self._mean
        if self._downscale > 1:
            # A square's sum over its side keeps the length of a smooth image, so the same lr and reg still suit.
            height, width, channels = self.image_shape
            squares = centred.reshape(-1, height, self._downscale, width, self._downscale, channels)
            centred = squares.sum(axis=2).sum(axis=3) / self._downscale
        return np.hstack([centred.reshape(len(images), -1), np.ones((len(images), 1), np.float32)])

    def batches(self, samples: Samples, size: int, rng: np.random.Generator) -> Iterator[Batch]:
        """Yield batches epoch after epoch, without end."""
        while True:
            for batch in minibatches(samples.size, size, rng):
                if len(batch) == min(size, samples.size):  # A short batch would put a spike in the curve.
                    yield self.of(samples.images[batch]), samples.labels[batch]

    def predict(self, W: Array, images: Array) -> Array:
        starts = range(0, len(images), _BLOCK)
        return np.concatenate([(self.of(images[i : i + _BLOCK]) @ W).argmax(axis=1) for i in starts])

    def accuracy(self, W: Array, samples: Samples) -> float:
        return float(np.mean(self.predict(W, samples.images) == samples.labels))


class Trained(NamedTuple):
    W: Array
    losses: Array  # Each is the loss of one batch, before its step.

    @property
    def final_loss(self) -> float:
        return float(self.running_mean("").y[-1])

    def running_mean(self, name: str) -> Curve:
        return running_mean(name, self.losses)


def running_mean(name: str, losses: Array) -> Curve:
    """Its window starts short, so that the first fall is not blurred."""
    ends = np.arange(1, len(losses) + 1)
    windows = np.minimum(1 + ends // 5, max(len(losses) // 25, 1))
    totals = np.concatenate([[0], np.cumsum(losses)])
    return Curve(name, ends - 1, (totals[ends] - totals[ends - windows]) / windows)


def shades(weights: Array) -> Array:
    """Turn weights into pixels, with mid-grey for 0. A few outliers are clipped, so that the rest show."""
    scale = np.quantile(np.abs(weights), 0.998) or 1
    return np.asarray(np.clip(127.5 * (1 + weights / scale), 0, 255))


def loss_and_gradient(functions: Functions, loss: str, W: Array, batch: Batch, reg: float) -> tuple[float, Array]:
    """`loss` is svm_loss or softmax_loss."""
    result = functions.call(loss, W, *batch, reg)
    if not isinstance(result, list | tuple) or len(result) != 2:
        raise failure(functions, loss, _("It did not return the pair (loss, dW)."))
    return float(require_finite(functions, loss, result[0], ())), require_finite(functions, loss, result[1], W.shape)


def price_per_step(functions: Functions, loss: str, W: Array, batch: Batch) -> float:
    X, y = batch
    steps = functions.count_steps(loss, W, X, y, 1.0)
    in_loops = min(steps * len(W), len(X) * W.size)  # A step of a loop works on one row at most.
    update = price_of_call(functions.count_steps("gd_step", W, W, 1.0), 3 * W.size)
    return price_of_call(steps, X.size + 2 * W.size + in_loops) + update


def descend(functions: Functions, loss: str, W: Array, batches: Iterable[Batch], lr: float, reg: float) -> Trained:
    losses = []
    for batch in batches:
        value, dW = loss_and_gradient(functions, loss, W, batch, reg)
        W = require_finite(functions, "gd_step", functions.call("gd_step", W, dW, lr), W.shape)
        losses.append(value)
    return Trained(W, np.array(losses))
