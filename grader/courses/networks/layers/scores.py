"""Both losses start from scores, with no weights and no penalty, and end in a mean over the samples."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.authoring import Array, Check, Inputs, Rng, shapes, show
from grader.courses.common import averaging
from grader.courses.common.inputs import length_probing_check
from grader.courses.networks.extremes import LONG, scaled, special

TAKES = {"x": "N C", "y": "N < C"}
RETURNS = ("loss", "dx")
GRADIENTS = {"dx": ("loss", "x")}

Draw = Callable[[Rng, int, int], tuple[Array, Array]]


def checks(draw: Draw, *fixed: tuple[Array, Array]) -> list[Check]:
    """`draw(rng, N, C)` gives scores and labels. The `fixed` cases settle what luck otherwise would."""

    def batches(rng: Rng) -> Inputs:
        for N, C in shapes(rng, 2, smallest=3):
            yield draw(rng, N, C)
        yield from fixed

    def boundaries(rng: Rng) -> Inputs:
        yield draw(rng, 1, 4)
        yield draw(rng, 5, 2)
        yield from fixed

    def extremes(rng: Rng) -> Inputs:
        yield from scaled(draw(rng, 3, 4))
        yield from ((0.75 * x, y) for x, y in special(draw(rng, 3, 4)))  # Whole scores often meet a margin exactly.
        for labels in ([0, 0, 0], [3, 3, 3], [1, 2, 3], [0, 1, 1]):
            yield draw(rng, 3, 4)[0], np.array(labels)
        yield np.array([[0.25, 0.75], [0.625, 0.375]]), np.array([0, 0])  # These scores look like probabilities.
        yield draw(rng, LONG, 3)
        x, y = draw(rng, 3, LONG)[0], np.array([LONG - 1, 0, 300])
        x[range(3), y] = 1.5  # Among so many, a true class could otherwise be too unlikely.
        yield x, y

    return [
        Check("loss", 4, batches, ["loss"]),
        Check("gradient", 4, batches, ["dx"]),
        Check("one sample or two classes", 1, boundaries),
        length_probing_check(extremes),
    ]


def mean(
    losses: Array,
    dx: Array,
    *,
    loss_over: Callable[[int, int], int] = lambda N, C: N,
    gradient_over: Callable[[int, int], int] = lambda N, C: N,
) -> tuple[Any, Array]:
    return losses.sum() / loss_over(*dx.shape), dx / gradient_over(*dx.shape)


def mean_working(losses: Array) -> Iterator[str]:
    if len(losses) > 1:
        yield f"loss = ({' + '.join(map(show, losses))}) / {len(losses)} = {show(losses.mean())}"


_WRONG_COUNTS = (lambda N, C: C, lambda N, C: N * C)

MEAN_MISTAKES = [
    averaging.LOSS_NOT_AVERAGED.with_forms({"loss_over": lambda N, C: 1}),
    averaging.GRAD_NOT_AVERAGED.with_forms({"gradient_over": lambda N, C: 1}),
    averaging.MEAN_OVER_WRONG_COUNT.reworded(
        "A total is divided by something other than the number of samples: by C, or by N·C, as a mean over a whole "
        "matrix does. Look at which shape you take the count from."
    ).with_forms(
        *({"loss_over": count, "gradient_over": count} for count in _WRONG_COUNTS),
        *({"loss_over": count} for count in _WRONG_COUNTS),
        *({"gradient_over": count} for count in _WRONG_COUNTS),
    ),
]
