"""Cross-entropy and KL divergence, which compare predicted probabilities with the truth.

A distribution stops being one when a single entry changes, so the shrinker can do little here. The inputs are
small and round from the start.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.authoring import Mistake, show
from grader.courses.basics import _linear_loss as linear
from grader.courses.basics import _softmax_loss as loss
from grader.courses.basics._borrowing import borrow
from grader.courses.basics._inputs import Array, Inputs, Rng, shapes
from grader.language import _
from reference import softmax

# The least probability of any case. As in softmax_loss, it decides that an epsilon of 1e-8 passes and 1e-7 does not.
_UNLIKELY = 0.0005
_EPSILONS = (1e-5, 1e-6, 1e-7)


def _distributions(rng: Rng, N: int, C: int) -> Array:
    """In whole per cent, none below 5."""
    return np.asarray((5 + rng.multinomial(100 - 5 * C, rng.dirichlet(np.ones(C), size=N))) / 100)


def _is_distribution(probs: Array) -> bool:
    return bool(probs.min() >= 0 and np.abs(probs.sum(axis=-1) - 1).max() < 1e-9)


def _shuffled(rng: Rng, probs: list[list[float]], y: list[int]) -> tuple[Array, Array]:
    order = rng.permutation(len(probs[0]))
    return np.array(probs)[:, order], np.argsort(order)[y]


def batches(rng: Rng) -> Inputs:
    yield _shuffled(rng, [[0.2, 0.5, 0.3], [0.1, 0.1, 0.8]], [0, 2])
    for N, C in shapes(rng, 2):
        yield _distributions(rng, N, C), rng.integers(C, size=N)
    yield _shuffled(rng, [[_UNLIKELY, 1 - _UNLIKELY], [0.6, 0.4]], [0, 0])


def one_sample(rng: Rng) -> Inputs:
    yield _shuffled(rng, [[0.2, 0.8]], [0])
    yield _shuffled(rng, [[_UNLIKELY, 1 - _UNLIKELY]], [0])


def ruled_out(rng: Rng) -> Inputs:
    yield _shuffled(rng, [[0.0, 0.25, 0.75]], [1])
    yield _shuffled(rng, [[0.0, 1.0, 0.0], [_UNLIKELY, 0.0, 1 - _UNLIKELY]], [1, 0])


def is_valid_batch(probs: Array, y: Array) -> bool:
    return bool(_is_distribution(probs) and y.min() >= 0 and _true(probs, y).min() >= _UNLIKELY)


def _true(probs: Array, y: Array) -> Any:
    return probs[np.arange(len(y)), y]


def cross_entropy_model(
    probs: Array,
    y: Array,
    *,
    prepare: Callable[[Array], Array] = np.asarray,
    gather: Callable[[Array, Array], Array] = _true,
    cost: Callable[[Array], Array] = lambda p: -np.log(p),
    combine: Callable[[Array, int], Any] = lambda losses, C: losses.mean(),
) -> Any:
    return combine(cost(gather(prepare(probs), y)), probs.shape[1])


_ZERO_TIMES_LOG = (
    "A probability of 0 reaches the logarithm, which gives -inf, and 0 times that is nan, not 0. Multiplying by 0 "
    "afterwards is too late. Look at which entries you take the logarithm of."
)
_LARGE_EPSILON = (
    "A small number is added inside the logarithm, and it is large enough to change the result when a "
    "probability is small. Look at which entries can be 0, and at whether they need a logarithm at all."
)

CROSS_ENTROPY_MISTAKES = [
    borrow(loss.MISTAKES, "softmax_loss_sign"),
    borrow(loss.MISTAKES, "softmax_no_log", {"cost": np.negative}, {"cost": np.positive}, {"cost": lambda p: 1 - p}),
    borrow(loss.MISTAKES, "softmax_log_base"),
    borrow(loss.MISTAKES, "softmax_large_epsilon", message=_LARGE_EPSILON),
    borrow(
        linear.MISTAKES,
        "loss_not_averaged",
        {"combine": lambda losses, C: losses.sum()},
        message="The samples' losses are added up but not averaged, so the loss grows with the size of the batch. "
        "Look at where N comes in.",
    ),
    borrow(
        linear.MISTAKES,
        "mean_over_wrong_count",
        {"combine": lambda losses, C: losses.sum() / C},
        {"combine": lambda losses, C: losses.mean() / C},
        message="The total is divided by something other than the number of samples: by C, or by N·C, as a mean "
        "over a whole matrix does. Look at which shape you take the count from.",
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
        {"prepare": softmax.softmax},
    ),
    Mistake(
        "entropy_true_prob_not_gathered",
        "It does not take exactly one probability from each row, that of the row's own true class. Print what goes "
        "into the logarithm: it has to have shape (N,), and to depend on y.",
        {"gather": lambda probs, y: probs[:, y]},
        {"gather": lambda probs, y: probs[y]},
        {"gather": lambda probs, y: probs},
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
        {"gather": lambda probs, y: _true(probs, y).mean(keepdims=True)},
    ),
    Mistake(
        "entropy_zero_times_log_zero",
        _ZERO_TIMES_LOG,
        {"gather": lambda probs, y: np.where(probs.min(axis=1) == 0, np.nan, _true(probs, y))},
    ),
]


def cross_entropy_working(probs: Array, y: Array) -> Iterator[str]:
    losses = -np.log(_true(probs, y))
    for i, label in enumerate(y):
        yield f"L[{i}] = -log(probs[{i}, {label}]) = -log({show(probs[i, label])}) = {show(losses[i])}"
    if len(y) > 1:
        yield f"loss = ({' + '.join(map(show, losses))}) / {len(y)} = {show(losses.mean())}"


def positive_pairs(rng: Rng) -> Inputs:
    yield np.array([0.5, 0.5]), rng.permutation([0.2, 0.8])
    for C in (3, 4, 7):
        # Opposite orders of size, and one large share in each, keep the divergence well above rounding.
        p, q = np.sort(np.round(_distributions(rng, 2, C) / 2 + 0.5 * np.eye(C)[0], 3))
        order = rng.permutation(C)
        yield p[order], q[::-1][order]
    yield np.array([0.6, 0.399, 0.001]), np.array([_UNLIKELY, 0.1 - _UNLIKELY, 0.9])


def zeros_in_p(rng: Rng) -> Inputs:
    yield np.array([0.0, 1.0]), np.array([0.75, 0.25])
    yield np.array([0.3, 0.0, 0.7]), rng.permutation([0.1, 0.4, 0.5])
    yield np.array([0.6, 0.0, 0.4]), np.array([_UNLIKELY, 0.2 - _UNLIKELY, 0.8])


def zeros_in_both(rng: Rng) -> Inputs:
    yield np.array([0.0, 0.5, 0.5]), np.array([0.0, *rng.permutation([0.1, 0.9])])
    yield np.array([0.6, 0.0, 0.0, 0.4]), np.array([_UNLIKELY, 0.0, 0.2 - _UNLIKELY, 0.8])


def is_valid_pair(p: Array, q: Array) -> bool:
    return bool(_is_distribution(p) and _is_distribution(q) and q[p > 0].min() >= _UNLIKELY)


def kl_model(
    p: Array,
    q: Array,
    *,
    swapped: bool = False,
    keep: Callable[[Array, Array], Array] = lambda p, q: p > 0,
    weight: Callable[[Array, Array], Any] = lambda p, q: p,
    ratio: Callable[[Array, Array], Array] = np.divide,
    log: Callable[[Array], Array] = np.log,
    combine: Callable[[Array, int], Any] = lambda terms, C: terms.sum(),
) -> Any:
    if swapped:
        p, q = q, p
    C, kept = len(p), keep(p, q)
    p, q = p[kept], q[kept]
    return combine(weight(p, q) * log(ratio(p, q)), C)


KL_MISTAKES = [
    Mistake(
        "kl_reversed",
        "It gives KL(q || p), which is another number: the divergence is not symmetric. Look at which "
        "distribution weights the terms, and which is on top of the fraction.",
        {"swapped": True},
    ),
    Mistake(
        "kl_sign",
        "The result has the wrong sign, and a divergence is never negative. Look at which way up the fraction is, "
        "and at any minus in front.",
        {"ratio": lambda p, q: q / p},
    ),
    Mistake(
        "kl_is_cross_entropy",
        "It gives the cross-entropy, which is above 0 even when q equals p. The two agree only for a one-hot p. "
        "Look at what goes into the logarithm.",
        {"ratio": lambda p, q: 1 / q},
    ),
    Mistake(
        "kl_wrong_weights",
        "The logarithms are not weighted by p, so a class does not count as often as it really occurs. Look at the "
        "factor in front of each logarithm.",
        {"weight": lambda p, q: 1.0},
        {"weight": lambda p, q: q},
    ),
    Mistake(
        "kl_ratio_of_logs",
        "It divides one logarithm by the other, but the logarithm of a fraction is their difference. Look at where "
        "the brackets are.",
        lambda p, q: (p[p > 0] * np.log(p[p > 0]) / np.log(q[p > 0])).sum(),
    ),
    Mistake(
        "kl_not_summed",
        "The classes' terms are averaged, or returned as they are. The weights p already make their sum an "
        "average. Look at your last step.",
        {"combine": lambda terms, C: terms.mean()},
        {"combine": lambda terms, C: terms.sum() / C},
        {"combine": lambda terms, C: terms},
    ),
    Mistake(
        "kl_negative_terms_altered",
        "Negative terms are dropped or made positive. A term is rightly negative where q is above p; only the "
        "total never is. Look for an abs, a max or a condition on the terms.",
        {"combine": lambda terms, C: np.abs(terms).sum()},
        {"combine": lambda terms, C: np.maximum(terms, 0).sum()},
    ),
    Mistake(
        "kl_stops_at_zero",
        "The sum ends at the first class with p = 0, so the classes after it are lost. Look at whether you skip "
        "that class or leave the loop.",
        {"keep": lambda p, q: np.cumprod(p > 0).astype(bool)},
    ),
    Mistake(
        "entropy_zero_times_log_zero", _ZERO_TIMES_LOG, {"keep": lambda p, q: p >= 0}, {"keep": lambda p, q: q > 0}
    ),
    borrow(loss.MISTAKES, "softmax_log_base", {"log": np.log2}, {"log": np.log10}),
    borrow(
        loss.MISTAKES,
        "softmax_large_epsilon",
        *({"ratio": lambda p, q, epsilon=epsilon: (p + epsilon) / (q + epsilon)} for epsilon in _EPSILONS),
        *({"ratio": lambda p, q, epsilon=epsilon: p / (q + epsilon)} for epsilon in _EPSILONS),
        message=_LARGE_EPSILON,
    ),
]


def kl_working(p: Array, q: Array) -> Iterator[str]:
    for j, (true, predicted) in enumerate(zip(p, q, strict=True)):
        if true > 0:
            term = true * np.log(true / predicted)
            yield _("class {0}: {1} · log({2} / {3}) = {4}").format(
                j, show(true), show(true), show(predicted), show(term)
            )
        else:
            yield _("class {0}: p is 0, so it adds 0").format(j)
    yield _("their sum = {0}").format(show(softmax.kl_divergence(p, q)))
