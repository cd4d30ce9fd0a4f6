"""The student finds how far a prediction is from the true distribution."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import permutations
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
    _,
    show,
)
from grader.courses.basics.softmax import entropy
from grader.courses.common import softmax
from grader.courses.common.inputs import large_arrays, probing_check

_EPSILONS = (1e-5, 1e-6, 1e-7, *softmax.TINY_EPSILONS)


def _positive_pairs(rng: Rng) -> Inputs:
    yield np.array([0.5, 0.5]), rng.permutation([0.2, 0.8])
    for C in (3, 4, 7):
        # Opposite orders of size, and one large share in each, keep the divergence well above rounding.
        p, q = np.sort(np.round(entropy.distributions(rng, 2, C) / 2 + 0.5 * np.eye(C)[0], 3))
        order = rng.permutation(C)
        yield p[order], q[::-1][order]
    yield np.array([0.6, 0.399, 0.001]), np.array([entropy.UNLIKELY, 0.1 - entropy.UNLIKELY, 0.9])


def _zeros_in_p(rng: Rng) -> Inputs:
    yield np.array([0.0, 1.0]), np.array([0.75, 0.25])
    yield np.array([0.3, 0.0, 0.7]), rng.permutation([0.1, 0.4, 0.5])
    yield np.array([0.6, 0.0, 0.4]), np.array([entropy.UNLIKELY, 0.2 - entropy.UNLIKELY, 0.8])


def _zeros_in_both(rng: Rng) -> Inputs:
    yield np.array([0.0, 0.5, 0.5]), np.array([0.0, *rng.permutation([0.1, 0.9])])
    yield np.array([0.6, 0.0, 0.0, 0.4]), np.array([entropy.UNLIKELY, 0.0, 0.2 - entropy.UNLIKELY, 0.8])


def _extremes(rng: Rng) -> Inputs:
    p = np.array([0.2, 0.5, 0.3])
    for q in ([0.6, 0.3, 0.1], [1e-18, 0.5, 0.5], [1e-307, 0.5, 0.5], [0.2001, 0.4999, 0.3], p):
        yield p, np.array(q)
    yield np.array([1e-18, 1.0]), np.array([1e-300, 1.0])
    yield np.array([1 - 1e-9, 1e-9]), np.array([1.0, 1e-300])  # All but a sliver of p comes first.
    yield np.ones(1), np.ones(1)
    yield from permutations((p, p[::-1].copy(), np.full(3, 1 / 3), np.array([0.0, 1, 0])), 2)
    for p, q in large_arrays(rng, "C", "C"):
        yield p**2 / np.sum(p**2), (1 + q**2) / np.sum(1 + q**2)


def _is_valid(p: Array, q: Array) -> bool:
    return bool(entropy.is_distribution(p) and entropy.is_distribution(q) and q[p > 0].min() > 0)


def _model(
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


def _working(p: Array, q: Array) -> Iterator[str]:
    for j, (true, predicted) in enumerate(zip(p, q, strict=True)):
        if true > 0:
            term = true * np.log(true / predicted)
            yield _("class {0}: {1} · log({2} / {3}) = {4}").format(
                j, show(true), show(true), show(predicted), show(term)
            )
        else:
            yield _("class {0}: p is 0, so it adds 0").format(j)
    yield _("their sum = {0}").format(show(reference.softmax.kl_divergence(p, q)))


_MISTAKES = [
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
    entropy.ENTROPY_ZERO_TIMES_LOG_ZERO.with_forms({"keep": lambda p, q: p >= 0}, {"keep": lambda p, q: q > 0}),
    softmax.SOFTMAX_LOG_BASE.with_forms({"log": np.log2}, {"log": np.log10}),
    entropy.SOFTMAX_LARGE_EPSILON.with_forms(
        *({"ratio": lambda p, q, epsilon=epsilon: (p + epsilon) / (q + epsilon)} for epsilon in _EPSILONS),
        *({"ratio": lambda p, q, epsilon=epsilon: p / (q + epsilon)} for epsilon in _EPSILONS),
    ),
]

KL_DIVERGENCE = Exercise(
    id="kl_divergence",
    title="How far a prediction is from the true distribution",
    reference=reference.softmax.kl_divergence,
    takes={"p": "C", "q": "C"},
    returns="divergence",
    valid=_is_valid,
    checks=[
        Check("divergence", 5, _positive_pairs),
        Check("zeros in p", 2, _zeros_in_p),
        Check("zeros in both", 1, _zeros_in_both),
        probing_check(_extremes),
        KeepsArguments(),
    ],
    model=_model,
    mistakes=_MISTAKES,
    working={"divergence": _working},
    hints=[
        "Write the formula out for two classes. Which distribution gives the weights?",
        "What does NumPy make of 0 * np.log(0)? Such classes have to be left out before the logarithm.",
        "The mask p > 0 picks the classes that count. Index both p and q with it, and apply the formula to those.",
    ],
)
