"""Trains the linear lab's classifiers, with settings that are cut down for slow code."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from grader.labs.context import LabContext
from grader.labs.datasets import Samples
from grader.labs.descent import Batch, Features, Trained, descend, price_per_step, shades
from grader.labs.progress import track
from grader.labs.records import Picture, Pictures
from grader.language import _
from reference.linear import weight_templates

SWEEP_RUNS = 5  # Three learning rates and three penalties have one run in common.
BATCHES_PER_GUESS = 4


class Settings(NamedTuple):
    svm_lr: float
    softmax_lr: float
    reg: float
    batch_size: int
    steps: int
    downscale: int = 1  # Images get this many times fewer pixels a side.

    @property
    def sweep_steps(self) -> int:
        return self.steps // 3

    @property
    def guesses(self) -> int:
        return self.steps // 5


_SETTINGS = {"cifar10": Settings(1e-7, 5e-7, 1e4, 200, 1500), "digits": Settings(1e-5, 2e-5, 30, 100, 600)}
_SMALLEST_SIDE = 8

# Each triple divides an image's side, the batch and the steps. They go from the least work to the most.
# Pixels are given up before steps, because a linear classifier gains little from fine detail.
_CUTS = ((4, 20, 10), (4, 10, 5), (4, 8, 3), (4, 4, 2), (4, 4, 1), (4, 2, 1), (2, 2, 1), (1, 2, 1), (1, 1, 1))


class Trainer:
    def __init__(self, context: LabContext) -> None:
        self._context = context
        self.settings = _affordable(context)
        self.features = Features(context.data.train, self.settings.downscale)
        self.shape = (self.features.size, len(context.data.classes))
        self._seed = int(context.rng.integers(2**32))

    def batches(self, samples: Samples) -> Iterator[Batch]:
        """Give every run the same batches, so that runs differ by their settings alone."""
        return self.features.batches(samples, self.settings.batch_size, np.random.default_rng(self._seed))

    def train(self, what: str, loss: str, samples: Samples, lr: float, reg: float, steps: int) -> Trained:
        batches = (batch for _step, batch in zip(track(range(steps), what), self.batches(samples), strict=False))
        return descend(self._context.functions, loss, np.zeros(self.shape), batches, lr, reg)

    def templates(self, caption: str, trained: Trained) -> Pictures:
        """The last row of W is the bias, which is no pixel."""
        images = weight_templates(trained.W[:-1], self.features.image_shape)
        pictures = list(map(Picture, shades(images), self._context.data.classes))
        return Pictures(caption, [pictures[start : start + 5] for start in range(0, len(pictures), 5)])


def _affordable(context: LabContext) -> Settings:
    full, side = _SETTINGS[context.data.id], context.data.train.images.shape[1]
    options = [
        full._replace(
            downscale=min(downscale, side // _SMALLEST_SIDE),
            batch_size=full.batch_size // batch,
            steps=full.steps // steps,
        )
        for downscale, batch, steps in _CUTS
    ]
    chosen = context.largest_affordable(options, lambda option: _price(context, option))
    context.note_shrinking(side, chosen.downscale)
    if chosen.batch_size < full.batch_size:
        message = _("Training takes {steps:,} steps of {batch} images, in place of {full_steps:,} of {full_batch}.")
        sizes = {"batch": chosen.batch_size, "full_batch": full.batch_size}
        context.subsampled.append(message.format(steps=chosen.steps, full_steps=full.steps, **sizes))
    return chosen


def _price(context: LabContext, settings: Settings) -> float:
    samples = context.data.train.take(slice(settings.batch_size))
    features = Features(samples, settings.downscale)
    W = np.zeros((features.size, len(context.data.classes)))
    batch = features.of(samples.images), samples.labels
    svm, softmax = (price_per_step(context.functions, loss, W, batch) for loss in ("svm_loss", "softmax_loss"))
    svm_steps = settings.steps + SWEEP_RUNS * settings.sweep_steps + BATCHES_PER_GUESS * settings.guesses
    return svm_steps * svm + settings.steps * softmax
