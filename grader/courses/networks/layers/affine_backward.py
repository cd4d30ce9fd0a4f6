"""The student backpropagates through a fully connected layer."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.authoring import Array, Check, Mistake, show
from grader.courses.common.by_hand import operand, sum_of_products
from grader.courses.networks import drivers, passes
from grader.courses.networks.layers import affine_forward as forward
from grader.courses.networks.layers.affine_forward import AFFINE_FORWARD, as_rows
from reference import layers

_rows = passes.with_dout(AFFINE_FORWARD, forward.rows)


def _model(
    dout: Array,
    cache: tuple[Array, Array],
    *,
    flatten: Callable[[Array], Array] = as_rows,
    shaped: Callable[[Array, Array], Array] = lambda dx, x: dx.reshape(x.shape),
    dw: Callable[[Array, Array], Array] = lambda dout, rows: rows.T @ dout,
    db: Callable[[Array], Any] = lambda dout: dout.sum(axis=0),
    averaged: tuple[int, ...] = (),
    order: tuple[int, ...] = (0, 1, 2),
) -> tuple[Array, ...]:
    x, w = cache
    parts = shaped(dout @ w.T, x), dw(dout, flatten(x)), db(dout)
    return tuple(parts[i] / (len(x) if i in averaged else 1) for i in order)


def _dx_working(x: Array, w: Array, b: Array, dout: Array) -> Iterator[str]:
    for i, d in np.ndindex(len(x), len(w)):
        entry = ", ".join(map(str, (i, *np.unravel_index(d, x.shape[1:]))))
        yield f"dx[{entry}] = {sum_of_products(dout[i], w[d])} = {show(dout[i] @ w[d])}"


def _dw_working(x: Array, w: Array, b: Array, dout: Array) -> Iterator[str]:
    for d, m in np.ndindex(w.shape):
        column = as_rows(x)[:, d]
        yield f"dw[{d}, {m}] = {sum_of_products(dout[:, m], column)} = {show(dout[:, m] @ column)}"


def _db_working(x: Array, w: Array, b: Array, dout: Array) -> Iterator[str]:
    for m, column in enumerate(dout.T):
        yield f"db[{m}] = {' + '.join(map(operand, column))} = {show(column.sum())}"


AFFINE_DB_NOT_SUMMED = Mistake(
    "affine_db_not_summed",
    "db does not gather the shares of all the samples. b is added to every row of the output, which is a fork. "
    "Look at what happens to gradients at a fork.",
    {"db": lambda dout: dout},
    {"db": lambda dout: dout[0]},
    {"db": lambda dout: dout[-1]},
    by_hand="The bias is added to every sample, so all of their gradients add up.",
)

_MISTAKES = [
    Mistake(
        "affine_dx_left_flat",
        "dx has the right numbers, but each sample is still one row. The layer before needs a gradient in the shape "
        "of its own output. Look at the shape that x came in, and at whether your cache still has it.",
        {"shaped": lambda dx, x: dx},
        drill="as_rows",
    ),
    Mistake(
        "affine_dw_transposed",
        "dw comes out transposed. It needs the shape of w, entry for entry. Look at the order of the two factors, "
        "and at which one you transpose.",
        {"dw": lambda dout, rows: dout.T @ rows},
        drill="two_products",
    ),
    forward.INPUT_NOT_FLATTENED,
    forward.FLATTENED_OUT_OF_ORDER,
    passes.GRADIENT_AVERAGED.with_forms(*({"averaged": parts} for parts in ((2,), (1,), (1, 2), (0, 1, 2)))),
    Mistake(
        "affine_db_wrong_axis",
        "db is summed over the outputs, but each output has a bias of its own, which all samples share. Look at "
        "which axis of dout has to disappear.",
        {"db": lambda dout: dout.sum(axis=1)},
        {"db": np.sum},
        drill="sums_and_means",
    ),
    AFFINE_DB_NOT_SUMMED,
    Mistake(
        "affine_db_extra_axis",
        "db has the right numbers, but the shape (1, M), so a step would turn b into a matrix. Look at keepdims.",
        {"db": lambda dout: dout.sum(axis=0, keepdims=True)},
        drill="sums_and_means",
    ),
    passes.UPSTREAM_IGNORED.with_forms(
        {"db": lambda dout: np.ones(dout.shape[1])}, {"db": lambda dout: np.ones_like(dout).sum(axis=0)}
    ),
    passes.GRADIENTS_SWAPPED,
]

AFFINE_BACKWARD = passes.backward_exercise(
    AFFINE_FORWARD,
    id="affine_backward",
    title="Back through a fully connected layer",
    reference=layers.affine_backward,
    dout="N M",
    returns=("dx", "dw", "db"),
    driver=drivers.backward_pass_from_inputs,
    checks=[
        Check("dx", 2, _rows, ["dx"]),
        Check("dw", 2, _rows, ["dw"]),
        Check("db", 2, _rows, ["db"]),
        Check("samples with several axes", 2, passes.with_dout(AFFINE_FORWARD, forward.images)),
        Check("one sample, input or output", 1, passes.with_dout(AFFINE_FORWARD, forward.thin_layers)),
    ],
    model=_model,
    mistakes=_MISTAKES,
    working={"dx": _dx_working, "dw": _dw_working, "db": _db_working},
    hints=[
        "Each gradient has the shape of its array. With x as rows (N, D), how can dout (N, M) give (D, M), and (N, D)?",
        "dx is a product of dout and w, and dw one of x and dout, each with one transpose. b is added to every row.",
        "Flatten x as the forward pass did before you form dw, and reshape dx to x.shape. db adds up the rows of dout.",
    ],
)
