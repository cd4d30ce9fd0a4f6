"""The student writes a fully connected layer."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import prod

import numpy as np

from grader.authoring import Array, Check, Inputs, Mistake, Rng, long_shapes, shapes, show, sizes
from grader.courses.common.by_hand import operand, sum_of_products
from grader.courses.common.inputs import length_probing_check
from grader.courses.networks.extremes import scaled, special
from grader.courses.networks.passes import forward_exercise
from reference import layers


def _layer(rng: Rng, shape: tuple[int, ...], M: int) -> tuple[Array, Array, Array]:
    return rng.normal(size=shape), rng.normal(size=(prod(shape[1:]), M)), rng.normal(size=M)


def rows(rng: Rng) -> Inputs:
    for N, D, M in shapes(rng, 3):
        yield _layer(rng, (N, D), M)


def images(rng: Rng) -> Inputs:
    for shape, M in (((2, 2, 2), 3), ((4, 2, 3), 5), ((3, 2, 4, 2), 2), ((3, 1, 4), 2)):
        yield _layer(rng, shape, M)


def thin_layers(rng: Rng) -> Inputs:
    N, D, M = sizes(rng, 3)
    for shape, outputs in (((1, D), M), ((N, 1), M), ((N, D), 1)):
        yield _layer(rng, shape, outputs)


def _extremes(rng: Rng) -> Inputs:
    yield from scaled(_layer(rng, (3, 4), 2), (1, 0, 1), (0, 1, 1))
    yield from special([3 * array for array in _layer(rng, (3, 4), 2)])
    x, w, b = _layer(rng, (2, 3, 2), 2)
    yield x.copy("F"), w, b
    for N, D, M in long_shapes(3):
        yield _layer(rng, (N, D), M)


def as_rows(x: Array) -> Array:
    return x.reshape(len(x), -1)


def _model(
    x: Array,
    w: Array,
    b: Array,
    *,
    flatten: Callable[[Array], Array] = as_rows,
    bias: Callable[[Array], Array | float] = lambda b: b,
) -> tuple[Array, None]:
    return flatten(x) @ w + bias(b), None


def _working(x: Array, w: Array, b: Array) -> Iterator[str]:
    for i, m in np.ndindex(len(x), len(b)):
        row = x[i].ravel()
        yield f"out[{i}, {m}] = {sum_of_products(row, w[:, m])} + {operand(b.item(m))} = {show(row @ w[:, m] + b[m])}"


BIAS_LEFT_OUT = Mistake(
    "layer_bias_left_out",
    "The bias is never added, so the output does not depend on b. Look at where b comes in.",
    by_hand="The bias is left out.",
)

INPUT_NOT_FLATTENED = Mistake(
    "affine_input_not_flattened",
    "x is used as it comes, which works only if it has two axes. A sample may be an image of any shape, and has to "
    "become one row first. Look at the shape of x in the product.",
    {"flatten": lambda x: x},
    drill="as_rows",
)

FLATTENED_OUT_OF_ORDER = Mistake(
    "affine_flattened_out_of_order",
    "The rows have the right length, but not each sample's own numbers in their own order. A reshape never moves "
    "numbers, so it cannot stand in for a transpose. Look at the shape that you ask for, and at the order.",
    {"flatten": lambda x: x.reshape(-1, len(x)).T},
    {"flatten": lambda x: x.reshape(len(x), -1, order="F")},
    drill="channels_first",
)

AFFINE_FORWARD = forward_exercise(
    id="affine_forward",
    title="A fully connected layer",
    reference=layers.affine_forward,
    takes={"x": "N D", "w": "D M", "b": "M"},
    valid=lambda x, w, b: w.shape == (x[0].size, len(b)),
    checks=[
        Check("samples that are rows", 4, rows),
        Check("samples with several axes", 4, images),
        Check("one sample, input or output", 1, thin_layers),
        length_probing_check(_extremes),
    ],
    model=_model,
    mistakes=[
        BIAS_LEFT_OUT.with_forms({"bias": lambda b: 0.0}),
        INPUT_NOT_FLATTENED,
        FLATTENED_OUT_OF_ORDER,
        Mistake(
            "affine_bias_per_sample",
            "The bias runs down the samples, but each output has a bias of its own, which all samples share. Look at "
            "the shape of b where you add it.",
            {"bias": lambda b: b[:, None]},
            drill="scale_and_shift",
        ),
    ],
    working={"out": _working},
    hints=[
        "Suppose first that x is (N, D). Which product of x and w has the shape (N, M)?",
        "reshape can work out one length for you, if you give it as -1. Which length has to stay?",
        "Reshape x to (N, -1), multiply by w and add b. Keep x in its first shape for the cache: dx needs that shape.",
    ],
)
