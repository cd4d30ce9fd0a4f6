"""The student backpropagates through a linear layer."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.authoring import (
    Array,
    Check,
    Exercise,
    Inputs,
    KeepsArguments,
    Mistake,
    Rng,
    shapes,
    show,
    sizes,
)
from grader.courses.common import gates
from grader.courses.common.by_hand import operand, sum_of_products
from grader.courses.common.inputs import extreme_numbers, large_arrays, mixed_signs, probing_check, square_arrays
from reference import backprop


def _layer(rng: Rng, N: int, D: int, C: int) -> tuple[Array, Array, Array]:
    return rng.normal(size=(N, C)), rng.normal(size=(N, D)), rng.normal(size=(D, C))


def _layers(rng: Rng) -> Inputs:
    for shape in shapes(rng, 3):
        yield _layer(rng, *shape)


def _thin_layers(rng: Rng) -> Inputs:
    N, D, C = sizes(rng, 3)
    for shape in ((1, D, C), (N, 1, C), (N, D, 1)):
        yield _layer(rng, *shape)


def _extremes(rng: Rng) -> Inputs:
    layer = mixed_signs(rng, 3, 4), mixed_signs(rng, 3, 2), mixed_signs(rng, 2, 4)
    yield from extreme_numbers(layer, (1, 0, 0), (0, 1, 1))
    yield from square_arrays(rng, "N C", "N D", "D C")
    yield from large_arrays(rng, "N C", "N D", "D C")


def _model(
    dS: Array,
    X: Array,
    W: Array,
    *,
    dX: Callable[[Array, Array], Array] = lambda dS, W: dS @ W.T,
    dW: Callable[[Array, Array], Array] = lambda dS, X: X.T @ dS,
    db: Callable[[Array], Any] = lambda dS: dS.sum(axis=0),
    averaged: tuple[int, ...] = (),
    order: tuple[int, ...] = (0, 1, 2),
) -> tuple[Array, ...]:
    parts = dX(dS, W), dW(dS, X), db(dS)
    return tuple(parts[i] / (len(X) if i in averaged else 1) for i in order)


def _dX_working(dS: Array, X: Array, W: Array) -> Iterator[str]:
    for i, d in np.ndindex(X.shape):
        yield f"dX[{i}, {d}] = {sum_of_products(dS[i], W[d])} = {show(dS[i] @ W[d])}"


def _dW_working(dS: Array, X: Array, W: Array) -> Iterator[str]:
    for d, c in np.ndindex(W.shape):
        yield f"dW[{d}, {c}] = {sum_of_products(dS[:, c], X[:, d])} = {show(dS[:, c] @ X[:, d])}"


def _db_working(dS: Array, X: Array, W: Array) -> Iterator[str]:
    for c, column in enumerate(dS.T):
        yield f"db[{c}] = {' + '.join(map(operand, column))} = {show(column.sum())}"


_MISTAKES = [
    Mistake(
        "backward_transposed",
        "A gradient comes out transposed. It needs the shape of the array that it belongs to, entry for entry. Look "
        "at the order of the two factors, and at which one you transpose.",
        {"dW": lambda dS, X: dS.T @ X},
        {"dX": lambda dS, W: W @ dS.T},
        drill="two_products",
    ),
    Mistake(
        "backward_averaged",
        "A gradient is divided by N, but S = X @ W + b takes no mean. If the loss does, that factor is already in dS. "
        "Look for a mean or a division.",
        *({"averaged": parts} for parts in ((2,), (1,), (1, 2), (0, 1, 2))),
    ),
    Mistake(
        "bias_grad_wrong_axis",
        "db is summed over the classes, but each class has a bias of its own, which all samples share. Look at which "
        "axis of dS has to disappear.",
        {"db": lambda dS: dS.sum(axis=1)},
        {"db": np.sum},
        drill="sums_and_means",
    ),
    Mistake(
        "bias_grad_not_summed",
        "db does not gather the shares of all the samples. b is added to every row of S, which is a fork. Look at "
        "what happens to gradients at a fork.",
        {"db": lambda dS: dS},
        {"db": lambda dS: dS[0]},
        {"db": lambda dS: dS[-1]},
    ),
    Mistake(
        "bias_grad_extra_axis",
        "db has the right numbers, but the shape (1, C), so a step would turn b into a matrix. Look at keepdims.",
        {"db": lambda dS: dS.sum(axis=0, keepdims=True)},
        drill="sums_and_means",
    ),
    gates.CHAIN_RULE_MISSING.with_forms(
        {"db": lambda dS: np.ones(dS.shape[1])},
        {"db": lambda dS: np.ones_like(dS).sum(axis=0)},
        {"dX": lambda dS, W: W.T, "dW": lambda dS, X: X.T},
        {"dX": lambda dS, W: W, "dW": lambda dS, X: X},
    ),
    Mistake(
        "backward_results_swapped",
        "The three gradients come in the wrong order. Look at the order that the stub asks for.",
        {"order": (1, 0, 2)},
        {"order": (1, 2, 0)},
    ),
]

LINEAR_BACKWARD = Exercise(
    id="linear_backward",
    title="Backpropagation through a linear layer",
    reference=backprop.linear_backward,
    takes={"dS": "N C", "X": "N D", "W": "D C"},
    returns=("dX", "dW", "db"),
    checks=[
        Check("dX", 2, _layers, ["dX"]),
        Check("dW", 3, _layers, ["dW"]),
        Check("db", 2, _layers, ["db"]),
        Check("one sample, feature or class", 1, _thin_layers),
        probing_check(_extremes),
        KeepsArguments(),
    ],
    model=_model,
    mistakes=_MISTAKES,
    working={"dX": _dX_working, "dW": _dW_working, "db": _db_working},
    terms=lambda *args: {
        part: {"the gradient": gradient}
        for part, gradient in zip(("dX", "dW", "db"), backprop.linear_backward(*args), strict=True)
    },
    hints=[
        "Write out one score. Which scores does W[d, c] affect, and how fast? Ask the same of X[i, d] and b[c].",
        "A sum of products over a shared index is a matrix product. Each gradient has the shape of its array, and "
        "there is just one way to get (D, C) from X and dS.",
        "dX is a product of dS and W, and dW one of X and dS, each with one transpose. b is added to every row, so db "
        "adds up the rows of dS.",
    ],
)
