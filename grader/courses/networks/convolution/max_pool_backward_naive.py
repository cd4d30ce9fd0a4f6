"""The student backpropagates through max pooling."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from grader.authoring import Array, Check, Fragility, Inputs, Mistake, Rng, unchanged
from grader.courses.networks import drivers, passes
from grader.courses.networks.convolution import max_pool_forward_naive as forward
from grader.courses.networks.convolution import sliding
from grader.courses.networks.convolution.max_pool_forward_naive import MAX_POOL_FORWARD_NAIVE
from reference import convolution


def _maxima(window: Array, axes: tuple[int, ...] = (2, 3)) -> Array:
    return np.asarray(window == window.max(axis=axes, keepdims=True))


def _has_no_ties(x: Array, pool_param: forward.Param, dout: Array) -> bool:
    windows = sliding.windows(forward.geometry(x, pool_param))
    return all(_maxima(x[:, :, rows, columns]).sum(axis=(2, 3)).max() == 1 for _i, _j, rows, columns in windows)


def _ties(rng: Rng) -> Inputs:
    yield np.zeros((1, 1, 2, 2)), {"pool_height": 2, "pool_width": 2, "stride": 2}, np.ones((1, 1, 1, 1))


def _model(
    dout: Array,
    cache: convolution.PoolCache,
    *,
    mask: Callable[[Array], Array] = _maxima,
    upstream: Callable[[Array], Array] = unchanged,
    kept: Callable[[Array], Any] = lambda mask: 1,
    **steps: Any,
) -> Array:
    x, pool_param = cache
    dx = np.zeros(x.shape)
    for i, j, rows, columns in sliding.windows(forward.geometry(x, pool_param), **steps):
        winners = mask(x[:, :, rows, columns])
        dx[:, :, rows, columns] *= kept(winners)
        dx[:, :, rows, columns] += winners * upstream(dout)[:, :, i, j, None, None]
    return dx


POOL_GRAD_ASSIGNED = Mistake(
    "pool_grad_assigned",
    "A window's gradient overwrites what is in dx. Where windows overlap, a pixel can be the maximum of "
    "several, and their gradients add up. Look at how you write into dx.",
    {"kept": lambda mask: 0},
    {"kept": lambda mask: mask == 0},
    by_hand="A pixel that is the maximum of several windows gets the sum of their gradients.",
)

POOL_GRAD_TO_WHOLE_WINDOW = Mistake(
    "pool_grad_to_whole_window",
    "Every pixel of a window gets some of its gradient, but only the largest had any effect on the output. "
    "Look at how you pick that one.",
    {"mask": np.ones_like},
    {"mask": lambda window: np.ones_like(window) / window[0, 0].size},
    by_hand="Only a window's largest pixel gets its gradient.",
)

POOL_GRAD_TIMES_VALUE = Mistake(
    "pool_grad_times_value",
    "The gradient is multiplied by the maximum itself. The output is that pixel unchanged, so its slope is 1. "
    "Look at what your mask holds.",
    {"mask": lambda window: window * _maxima(window)},
    by_hand="The maximum's slope is 1, and not its value.",
)

MAX_POOL_BACKWARD_NAIVE = passes.backward_exercise(
    MAX_POOL_FORWARD_NAIVE,
    id="max_pool_backward_naive",
    title="Back through max pooling",
    reference=convolution.max_pool_backward_naive,
    dout="N C H_out W_out",
    returns="dx",
    driver=drivers.backward_pass_from_inputs,
    valid=_has_no_ties,
    checks=[
        Check("windows that tile the image", 4, passes.with_dout(MAX_POOL_FORWARD_NAIVE, forward.plain)),
        Check(forward.OTHER_STRIDES, 2, passes.with_dout(MAX_POOL_FORWARD_NAIVE, forward.strides)),
        Check(sliding.NOT_SQUARE, 2, passes.with_dout(MAX_POOL_FORWARD_NAIVE, forward.oblongs)),
        Check(forward.NEGATIVE, 1, passes.with_dout(MAX_POOL_FORWARD_NAIVE, forward.negative_or_repeated)),
    ],
    model=_model,
    mistakes=[
        POOL_GRAD_ASSIGNED,
        forward.POOL_HEIGHT_FOR_WIDTH,
        forward.POOL_ASSUMES_TILING.with_forms({"extent": lambda g: (g.stride, g.stride)}),
        sliding.WINDOW_STEP_NOT_STRIDE,
        sliding.LAST_WINDOWS_SKIPPED,
        forward.POOL_ACROSS_CHANNELS.with_forms(
            *(
                {"mask": lambda window, axes=axes: _maxima(window, axes)}
                for axes in ((0, 1, 2, 3), (1, 2, 3), (0, 2, 3))
            )
        ),
        POOL_GRAD_TO_WHOLE_WINDOW,
        POOL_GRAD_TIMES_VALUE,
        passes.UPSTREAM_IGNORED.with_forms({"upstream": np.ones_like}),
    ],
    fragilities=[
        Fragility(
            "tied_maxima",
            "When a window's maximum is tied, the gradient does not go to the first of them alone. That is not graded. "
            "Any one may get it, or they may share it, but if each gets all of it, it is counted twice.",
            _ties,
        )
    ],
    hints=[
        "Nudge one pixel of a window. When does that window's output move?",
        "Keep the loops of the forward pass. window == window.max() marks the winner, and so does np.argmax.",
        "Add dout[n, c, i, j] to dx at the winner's place. Use +=, since windows may overlap.",
    ],
)
