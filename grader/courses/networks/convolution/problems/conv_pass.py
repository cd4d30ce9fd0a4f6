"""The student goes forward and back through a convolution with one channel and one filter."""

from __future__ import annotations

from random import Random
from typing import Any

import numpy as np

from grader.authoring import Array, _
from grader.authoring.problems import (
    Draft,
    Given,
    Matrix,
    ProblemKind,
    distinct,
    integers,
    require,
    results_of,
    sum_slips,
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
)
from grader.authoring.problems.precision import WHOLE
from grader.courses.networks.by_hand import counted_from_one
from grader.courses.networks.convolution.conv_backward_naive import CONV_GRAD_ASSIGNED
from grader.courses.networks.convolution.conv_forward_naive import CONV_FILTER_FLIPPED, CONV_FORWARD_NAIVE
from grader.courses.networks.convolution.sliding import WINDOW_STEP_NOT_STRIDE
from grader.courses.networks.layers.affine_forward import BIAS_LEFT_OUT
from grader.courses.networks.passes import GRADIENT_AVERAGED, UPSTREAM_IGNORED
from reference import convolution

# Each level has a side of the image and of the filter, a stride and a padding, and each gives an output of 2 × 2.
_LAYERS = ((3, 2, 1, 0), (4, 2, 2, 0), (3, 3, 2, 1))


def _draw(rng: Random, level: int) -> Given:
    side, kernel, stride, pad = _LAYERS[level]
    x = [[rng.randint(1, 5) for _j in range(side)] for _i in range(side)]
    w, dout = [integers(rng, kernel, 3) for _i in range(kernel)], [integers(rng, 2, 3) for _i in range(2)]
    require(distinct(dout[0] + dout[1]))
    return {"x": x, "w": w, "b": integers(rng, 1, 4)[0], "stride": stride, "pad": pad, "dout": dout}


def _batch(image: Matrix) -> Array:
    return np.array([[image]], dtype=float)


def _pose(x: Matrix, w: Matrix, b: float, stride: int, pad: int, dout: Matrix) -> Draft:
    story = _(
        "A convolution layer slides the filter $w$ over the image $x$, without flipping it, and adds the bias $b$. "
        "The stride is {stride}, and the padding of zeros is {pad} on every side."
    )
    upstream = _("The loss's gradient for the output is {gradient}.")
    draft = Draft(
        [
            story.format(stride=stride, pad=pad),
            definitions(x=mat(x), w=mat(w), b=num(b)),
            upstream.format(gradient=f"${derivative('L', 'y')} = {mat(dout)}$"),
            counted_from_one(),
        ]
    )
    layer: tuple[Any, ...] = _batch(x), _batch(w), np.array([b]), {"stride": stride, "pad": pad}
    out, cache = convolution.conv_forward_naive(*layer)
    padded = convolution.zero_pad(_batch(x), pad)[0, 0]
    windows = list(convolution.windows(padded.shape, len(w), len(w), stride))
    working = []
    for i, j, rows, columns in windows:
        window = padded[rows, columns]
        products = sum_of_products(window[window != 0], np.array(w)[window != 0])
        working.append(equation(f"y_{{{i + 1},{j + 1}}}", f"{products} + {operand(b)}", num(out[0, 0, i, j])))
    wrong = results_of(CONV_FORWARD_NAIVE, [CONV_FILTER_FLIPPED, WINDOW_STEP_NOT_STRIDE], *layer)
    draft.ask_number(
        _("Find the output $y$."),
        out[0, 0],
        WHOLE,
        working,
        slips={BIAS_LEFT_OUT: out - b},
        optional_slips=[(mistake, result) for mistake, (result, _cache) in wrong],
    )

    dx, dw, db = convolution.conv_backward_naive(_batch(dout), cache)
    slopes, last = np.ravel(dout), len(w)
    _ask_sum(draft, "b", db[0], _("The bias goes into every output."), np.ones(len(slopes)), slopes)
    pixels = np.array([padded[rows, columns][-1, -1] for _i, _j, rows, columns in windows])
    reason = _("This weight meets the bottom right pixel of each window. Any pixel of the padding is 0.")
    _ask_sum(draft, f"w_{{{last},{last}}}", dw[0, 0, -1, -1], reason, pixels, slopes)
    if stride < len(w):
        middle = pad + 1
        weights = np.array([w[middle - rows.start][middle - columns.start] for _i, _j, rows, columns in windows])
        reason = _("The middle pixel lies in all four windows, and meets a different weight in each.")
        _ask_sum(draft, "x_{2,2}", dx[0, 0, 1, 1], reason, weights, slopes)
    return draft


def _ask_sum(draft: Draft, name: str, gradient: float, reason: str, local: Array, upstream: Array) -> None:
    """A value that is used in every window has a local derivative in each."""
    shares = local * upstream
    working = sum_of(upstream) if (local == 1).all() else sum_of_products(local, upstream)
    draft.ask_number(
        _("Find {gradient}.").format(gradient=f"${derivative('L', name)}$"),
        gradient,
        WHOLE,
        [reason, equation(derivative("L", name), working, num(gradient))],
        optional_slips=[
            (CONV_GRAD_ASSIGNED, shares[-1]),
            (UPSTREAM_IGNORED, local.sum()),
            (GRADIENT_AVERAGED, shares.mean()),
            *sum_slips(shares),
        ],
    )


KIND = ProblemKind("conv-pass", "Forward and back through a convolution", _draw, _pose)
