"""The student finds the loss of predicted probabilities."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import reference.softmax
from grader.authoring import (
    Array,
    Check,
    Exercise,
    Inputs,
    KeepsArguments,
    Mistake,
    Rng,
    extremes_of,
    shapes,
    show,
)
from grader.courses.basics.softmax import entropy
from grader.courses.common import averaging, softmax
from grader.courses.common.inputs import large_arrays, probing_check


def _shuffled(rng: Rng, probs: list[list[float]], y: list[int]) -> tuple[Array, Array]:
    order = rng.permutation(len(probs[0]))
    return np.array(probs)[:, order], np.argsort(order)[y]


def _batches(rng: Rng) -> Inputs:
    yield _shuffled(rng, [[0.2, 0.5, 0.3], [0.1, 0.1, 0.8]], [0, 2])
    for N, C in shapes(rng, 2):
        yield entropy.distributions(rng, N, C), rng.integers(C, size=N)
    yield _shuffled(rng, [[entropy.UNLIKELY, 1 - entropy.UNLIKELY], [0.6, 0.4]], [0, 0])


def _one_sample(rng: Rng) -> Inputs:
    yield _shuffled(rng, [[0.2, 0.8]], [0])
    yield _shuffled(rng, [[entropy.UNLIKELY, 1 - entropy.UNLIKELY]], [0])


def _ruled_out(rng: Rng) -> Inputs:
    yield _shuffled(rng, [[0.0, 0.25, 0.75], [0.5, 0.5, 0.0]], [1, 0])
    yield _shuffled(rng, [[0.0, 1.0, 0.0], [entropy.UNLIKELY, 0.0, 1 - entropy.UNLIKELY]], [1, 0])


def _extremes(rng: Rng) -> Inputs:
    yield from extremes_of((entropy.distributions(rng, 3, 4), np.array([2, 0, 1])))
    for small in (1e-18, 1e-307, 1 - 1e-9, 1.0):
        yield np.array([[small, 1 - small]] * 2), np.array([0, 0])
    for probs in (
        np.full((3, 3), 1 / 3),
        np.array([[0.2, 0.3, 0.5]] * 3),
        np.array([[1, 0, 0], *[[0.5, 0.4, 0.1]] * 2]),
    ):
        yield from ((probs, np.array(y)) for y in ([0, 0, 0], [0, 1, 2]))
    for (scores,) in large_arrays(rng, "N C"):
        N, C = scores.shape
        weights = 1 / (1 + np.abs(scores)) ** 4
        yield weights / weights.sum(axis=1, keepdims=True), C - 1 - rng.integers(2, size=N)


def _true_probs(probs: Array, y: Array) -> Any:
    return probs[np.arange(len(y)), y]


def _is_valid(probs: Array, y: Array) -> bool:
    return bool(entropy.is_distribution(probs) and y.min() >= 0 and _true_probs(probs, y).min() > 0)


def _model(
    probs: Array,
    y: Array,
    *,
    prepare: Callable[[Array], Array] = np.asarray,
    gather: Callable[[Array, Array], Array] = _true_probs,
    cost: Callable[[Array], Array] = lambda p: -np.log(p),
    combine: Callable[[Array, int], Any] = lambda losses, C: losses.mean(),
) -> Any:
    return combine(cost(gather(prepare(probs), y)), probs.shape[1])


def _working(probs: Array, y: Array) -> Iterator[str]:
    losses = -np.log(_true_probs(probs, y))
    for i, label in enumerate(y):
        yield f"L[{i}] = -log(probs[{i}, {label}]) = -log({show(probs[i, label])}) = {show(losses[i])}"
    if len(y) > 1:
        yield f"loss = ({' + '.join(map(show, losses))}) / {len(y)} = {show(losses.mean())}"


_MISTAKES = [
    softmax.SOFTMAX_LOSS_SIGN,
    softmax.SOFTMAX_NO_LOG.with_forms({"cost": np.negative}, {"cost": np.positive}, {"cost": lambda p: 1 - p}),
    softmax.SOFTMAX_LOG_BASE,
    entropy.SOFTMAX_LARGE_EPSILON,
    averaging.LOSS_NOT_AVERAGED.with_forms({"combine": lambda losses, C: losses.sum()}),
    averaging.MEAN_OVER_WRONG_COUNT.with_forms(
        {"combine": lambda losses, C: losses.sum() / C}, {"combine": lambda losses, C: losses.mean() / C}
    ),
    Mistake(
        "entropy_per_sample",
        "It returns a loss for each sample, where one number for the batch is asked for. Look at the last step of "
        "the formula.",
        {"combine": lambda losses, C: losses},
    ),
    Mistake(
        "entropy_softmax_again",
        "It applies softmax to numbers that are probabilities already, which flattens them: even a perfect "
        "prediction then has a loss. Look at what the argument holds.",
        {"prepare": reference.softmax.softmax},
    ),
    Mistake(
        "entropy_true_prob_not_gathered",
        "It does not take exactly one probability from each row, that of the row's own true class. Print what goes "
        "into the logarithm: it has to have shape (N,), and to depend on y.",
        {"gather": lambda probs, y: probs[:, y]},
        {"gather": lambda probs, y: probs[y]},
        {"gather": lambda probs, y: probs},
        drill="pick_per_row",
    ),
    Mistake(
        "entropy_of_prediction",
        "It takes each row's largest probability, whichever class that belongs to, so a confident wrong answer "
        "costs almost nothing. Look at where y comes in.",
        {"gather": lambda probs, y: probs.max(axis=1)},
    ),
    Mistake(
        "entropy_log_of_mean",
        "The probabilities are averaged before the logarithm, so good predictions hide a terrible one. Look at the "
        "order of the two steps.",
        {"gather": lambda probs, y: _true_probs(probs, y).mean(keepdims=True)},
    ),
    entropy.ENTROPY_ZERO_TIMES_LOG_ZERO.with_forms(
        {"gather": lambda probs, y: np.where(probs.min(axis=1) == 0, np.nan, _true_probs(probs, y))}
    ),
]

CROSS_ENTROPY = Exercise(
    id="cross_entropy",
    title="The loss of predicted probabilities",
    reference=reference.softmax.cross_entropy,
    takes={"probs": "N C", "y": "N < C"},
    returns="loss",
    valid=_is_valid,
    checks=[
        Check("loss of a batch", 4, _batches),
        Check("one sample", 2, _one_sample),
        Check("a wrong class with probability 0", 2, _ruled_out),
        probing_check(_extremes),
        KeepsArguments(),
    ],
    model=_model,
    mistakes=_MISTAKES,
    working={"loss": _working},
    hints=[
        "Only one number in each row matters. Which?",
        "Pick out the N true classes' probabilities before you take any logarithm: the others may be 0.",
        "probs[np.arange(N), y] has shape (N,). Take -np.log of it, and then the mean.",
    ],
)
