"""The student goes forward and back through an affine layer and a ReLU."""

from __future__ import annotations

from random import Random
from typing import Any

import numpy as np

from grader.authoring import Array, _
from grader.authoring.problems import (
    EASY,
    HARD,
    Draft,
    Given,
    Matrix,
    ProblemKind,
    Vector,
    integers,
    require,
    results_of,
)
from grader.authoring.problems.notation import (
    definitions,
    derivative,
    equation,
    mat,
    num,
    operand,
    sum_of,
    sum_of_products,
    vec,
)
from grader.authoring.problems.precision import WHOLE
from grader.courses.networks.by_hand import weighted
from grader.courses.networks.layers import relu_backward, relu_forward
from grader.courses.networks.layers.affine_backward import AFFINE_DB_NOT_SUMMED
from grader.courses.networks.layers.affine_forward import BIAS_LEFT_OUT
from grader.courses.networks.layers.relu_backward import RELU_GATE_ALWAYS_OPEN
from grader.courses.networks.passes import GRADIENT_AVERAGED, UPSTREAM_IGNORED
from reference import layers

_INPUTS, _OUTPUTS = 2, 3

_IN_RELU = [relu_forward.RELU_KEEPS_NEGATIVES, relu_forward.RELU_RETURNS_MASK, relu_forward.RELU_ABSOLUTE_VALUE]
_IN_RELU_GRADIENT = [
    RELU_GATE_ALWAYS_OPEN,
    UPSTREAM_IGNORED,
    relu_backward.RELU_VALUE_FOR_SLOPE,
    relu_backward.RELU_GATE_ON_DOUT,
    relu_backward.RELU_GATE_REVERSED,
]


def _draw(rng: Random, level: int) -> Given:
    samples = 2 if level == HARD else 1
    x, W = ([integers(rng, size, 4) for _i in range(rows)] for rows, size in ((samples, _INPUTS), (_INPUTS, _OUTPUTS)))
    b, dh = integers(rng, _OUTPUTS, 5), [integers(rng, _OUTPUTS, 4) for _i in range(samples)]
    z = np.array(x) @ W + b
    require(samples == 1 or x[0] != x[1])
    require(z.all() and ((z > 0).sum(axis=1) == _OUTPUTS - 1).all())
    return {"x": x, "W": W, "b": b, "dh": dh, "asks_dx": level > EASY}


def _as_asked(rows: Array) -> Any:
    """One sample is a vector, and a batch is a matrix."""
    return rows[0] if len(rows) == 1 else rows


def _shown(rows: Array) -> str:
    return vec(rows[0]) if len(rows) == 1 else mat(rows)


def _entry(name: str, rows: Array, i: int, j: int) -> str:
    return f"{name}_{j + 1}" if len(rows) == 1 else f"{name}_{{{i + 1},{j + 1}}}"


def _pose(x: Matrix, W: Matrix, b: Vector, dh: Matrix, asks_dx: bool) -> Draft:
    inputs, weights, bias, upstream = (np.array(given, dtype=float) for given in (x, W, b, dh))
    z, cache = layers.affine_forward(inputs, weights, bias)
    h, dz = layers.relu_forward(z)[0], layers.relu_backward(upstream, z)
    dx, dW, db = layers.affine_backward(dz, cache)
    ungated_dx, ungated_dW, ungated_db = layers.affine_backward(upstream, cache)
    draft = Draft(
        [
            _(r"A layer computes $z = xW + b$ and then $h = \max(0, z)$. Each sample is a row."),
            definitions(x=_shown(inputs), W=mat(W), b=vec(b)),
            _("The loss's gradient for the output is {gradient}.").format(
                gradient=f"${derivative('L', 'h')} = {_shown(upstream)}$"
            ),
        ]
    )
    draft.ask_number(
        _("Find $z$."),
        _as_asked(z),
        WHOLE,
        [
            equation(
                _entry("z", z, i, j), f"{sum_of_products(x[i], weights[:, j])} + {operand(b[j])}", num(z.item(i, j))
            )
            for i, j in np.ndindex(z.shape)
        ],
        slips={BIAS_LEFT_OUT: z - bias},
    )
    draft.ask_number(
        _("Find $h$."),
        _as_asked(h),
        WHOLE,
        [_("The negative entries of $z$ become 0."), equation("h", _shown(h))],
        slips=[(mistake, out) for mistake, (out, _cache) in results_of(relu_forward.RELU_FORWARD, _IN_RELU, z)],
        follows=[f"max(0; @a{place + 1})" for place in range(z.size)],
    )
    draft.ask_number(
        _("Find {gradient}.").format(gradient=f"${derivative('L', 'z')}$"),
        _as_asked(dz),
        WHOLE,
        [_("The gradient passes where $z$ is positive."), equation(derivative("L", "z"), _shown(dz))],
        slips=results_of(relu_backward.RELU_BACKWARD, _IN_RELU_GRADIENT, upstream, z),
        follows=[f"{operand(slope)} * step(@a{place})" for place, slope in enumerate(upstream.flat, 1)],
    )
    dz_names = np.array([f"@c{place + 1}" for place in range(dz.size)]).reshape(dz.shape)
    draft.ask_number(
        _("Find {gradient}.").format(gradient=f"${derivative('L', 'W')}$"),
        dW,
        WHOLE,
        [
            _("A weight's gradient is its input times its output's gradient, summed over the samples."),
            *(
                equation(
                    derivative("L", _entry("W", dW, d, j)), sum_of_products(inputs[:, d], dz[:, j]), num(dW.item(d, j))
                )
                for d, j in np.ndindex(dW.shape)
            ),
        ],
        slips={RELU_GATE_ALWAYS_OPEN: ungated_dW},
        optional_slips={GRADIENT_AVERAGED: dW / len(x)},
        follows=[weighted(inputs[:, d], dz_names[:, j]) for d, j in np.ndindex(dW.shape)],
    )
    if asks_dx:
        draft.ask_number(
            _("Find {gradient}.").format(gradient=f"${derivative('L', 'x')}$"),
            _as_asked(dx),
            WHOLE,
            [
                _("An input reaches every output, each through one weight of its row of $W$."),
                *(
                    equation(derivative("L", _entry("x", dx, i, d)), sum_of_products(W[d], dz[i]), num(dx.item(i, d)))
                    for i, d in np.ndindex(dx.shape)
                ),
            ],
            slips={RELU_GATE_ALWAYS_OPEN: ungated_dx},
            follows=[weighted(W[d], dz_names[i]) for i, d in np.ndindex(dx.shape)],
        )
    if len(x) > 1:
        draft.ask_number(
            _("Find {gradient}.").format(gradient=f"${derivative('L', 'b')}$"),
            db,
            WHOLE,
            [equation(derivative("L", f"b_{j + 1}"), sum_of(dz[:, j]), num(db[j])) for j in range(len(b))],
            slips=[
                (GRADIENT_AVERAGED, db / len(x)),
                (RELU_GATE_ALWAYS_OPEN, ungated_db),
                *((AFFINE_DB_NOT_SUMMED, row) for row in dz),
            ],
            follows=[" + ".join(column) for column in dz_names.T],
        )
    return draft


KIND = ProblemKind("layer-pass", "Forward and back through a layer", _draw, _pose)
