"""The student goes forward and back through max pooling."""

from __future__ import annotations

from random import Random

import numpy as np

from grader.authoring import _
from grader.authoring.problems import Draft, Given, Matrix, ProblemKind, integers, require, results_of
from grader.authoring.problems.notation import definitions, derivative, equation, mat, num, sum_of
from grader.authoring.problems.precision import WHOLE
from grader.courses.networks.convolution import max_pool_backward_naive as backward
from grader.courses.networks.convolution import max_pool_forward_naive as forward
from grader.courses.networks.convolution.sliding import WINDOW_STEP_NOT_STRIDE
from grader.courses.networks.passes import UPSTREAM_IGNORED
from reference import convolution

_WINDOW = 2
_LAYERS = ((2, 4, 2), (3, 3, 1), (3, 4, 1))  # Each level has a height, a width and a stride.
_IN_OUTPUT = [forward.POOL_AVERAGES, forward.POOL_MAX_STARTS_AT_ZERO, WINDOW_STEP_NOT_STRIDE]
_IN_GRADIENT = [
    backward.POOL_GRAD_ASSIGNED,
    backward.POOL_GRAD_TO_WHOLE_WINDOW,
    backward.POOL_GRAD_TIMES_VALUE,
    UPSTREAM_IGNORED,
]


def _draw(rng: Random, level: int) -> Given:
    height, width, stride = _LAYERS[level]
    x = np.reshape(rng.sample(range(-9, 10), height * width), (height, width))
    out = convolution.max_pool_forward_naive(x[None, None], _param(stride))[0][0, 0]
    require(stride == _WINDOW or 1 < len(np.unique(out)) < out.size)  # Some windows share a maximum, but not all.
    return {"x": x, "stride": stride, "dout": [integers(rng, len(row), 6) for row in out]}


def _param(stride: int) -> dict[str, int]:
    return {"pool_height": _WINDOW, "pool_width": _WINDOW, "stride": stride}


def _pose(x: Matrix, stride: int, dout: Matrix) -> Draft:
    images, upstream = np.array([[x]], dtype=float), np.array([[dout]], dtype=float)
    out, cache = convolution.max_pool_forward_naive(images, _param(stride))
    draft = Draft(
        [
            _("Max pooling of 2 × 2 with stride {stride} gets the image $x$.").format(stride=stride),
            definitions(x=mat(x)),
            _("The loss's gradient for the output is {gradient}.").format(
                gradient=f"${derivative('L', 'y')} = {mat(dout)}$"
            ),
        ]
    )
    maxima = [
        equation(
            f"y_{{{i + 1},{j + 1}}}",
            rf"\max({', '.join(map(num, images[0, 0, rows, columns].flat))})",
            num(out[0, 0, i, j]),
        )
        for i, j, rows, columns in convolution.windows(images.shape, _WINDOW, _WINDOW, stride)
    ]
    wrong = results_of(forward.MAX_POOL_FORWARD_NAIVE, _IN_OUTPUT, images, _param(stride))
    draft.ask_number(
        _("Find the output $y$."),
        out[0, 0],
        WHOLE,
        maxima,
        optional_slips=[(mistake, result) for mistake, (result, _cache) in wrong],
    )
    dx = convolution.max_pool_backward_naive(upstream, cache)[0, 0]
    winners = [
        equation(derivative("L", f"x_{{{i + 1},{j + 1}}}"), sum_of(upstream[out == x[i][j]]), num(dx[i, j]))
        for i, j in np.ndindex(dx.shape)
        if x[i][j] in out
    ]
    draft.ask_number(
        _("Find {gradient}.").format(gradient=f"${derivative('L', 'x')}$"),
        dx,
        WHOLE,
        [_("Each window sends its gradient to its maximum. The other pixels get 0."), *winners],
        optional_slips=results_of(backward.MAX_POOL_BACKWARD_NAIVE, _IN_GRADIENT, upstream, cache),
    )
    return draft


KIND = ProblemKind("max-pool", "Forward and back through max pooling", _draw, _pose)
