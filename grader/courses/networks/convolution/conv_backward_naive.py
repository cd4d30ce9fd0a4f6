"""The student backpropagates through a convolution."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from grader.authoring import Array, Check, Mistake, unchanged
from grader.courses.networks import drivers, passes
from grader.courses.networks.convolution import conv_forward_naive as forward
from grader.courses.networks.convolution import sliding
from grader.courses.networks.convolution.conv_forward_naive import CONV_FORWARD_NAIVE
from grader.courses.networks.convolution.sliding import Geometry
from reference import convolution

Unpad = Callable[[Array, Geometry], Array]

_plain = passes.with_dout(CONV_FORWARD_NAIVE, forward.plain)


def _unpadded(dpadded: Array, g: Geometry) -> Array:
    return dpadded[:, :, g.pad : g.pad + g.H, g.pad : g.pad + g.W]


def _negative_end(dpadded: Array, g: Geometry) -> Array:
    return dpadded[:, :, g.pad : -g.pad, g.pad : -g.pad]


def _one_pixel(dpadded: Array, g: Geometry) -> Array:
    return dpadded[:, :, 1:-1, 1:-1]


def _returned_or_copied(unpad: Unpad) -> Iterator[dict[str, Unpad]]:
    """Yields the forms of a wrong cut: returned as it is, or copied into a ready dx, where it raises."""

    def copied(axes: int, adds: bool) -> Unpad:
        def into_dx(dpadded: Array, g: Geometry) -> Array:
            dx, cut = np.zeros((*dpadded.shape[:2], g.H, g.W)), unpad(dpadded, g)
            for index in np.ndindex(dx.shape[:axes]):
                dx[index] = np.add(dx[index], cut[index], out=dx[index]) if adds else cut[index]
            return dx

        return into_dx

    yield {"unpad": unpad}
    for axes, adds in ((0, False), (1, False), (1, True), (2, False)):
        yield {"unpad": copied(axes, adds)}


def _model(
    dout: Array,
    cache: convolution.ConvCache,
    *,
    unpad: Unpad = _unpadded,
    filters: Callable[[Array], Array] = unchanged,
    dx_kept: int = 1,
    dx_filters: slice = slice(None),
    dw_kept: int = 1,
    dw_samples: slice = slice(None),
    db: Callable[[Array], Any] = lambda dout: dout.sum(axis=(0, 2, 3)),
    db_in_loops: bool = False,
    averaged: tuple[int, ...] = (),
    order: tuple[int, ...] = (0, 1, 2),
    **steps: Any,
) -> tuple[Array, ...]:
    x, w, conv_param = cache
    g = forward.geometry(x, w, conv_param)
    padded = convolution.zero_pad(x, g.pad)
    dpadded, dw = np.zeros(padded.shape), np.zeros(w.shape)
    for i, j, rows, columns in sliding.windows(g, **steps):
        upstream = dout[:, :, i, j, None, None, None]
        dpadded[:, :, rows, columns] *= dx_kept
        dpadded[:, :, rows, columns] += (upstream * filters(w))[:, dx_filters].sum(axis=1)
        dw *= dw_kept
        dw += (upstream * padded[:, None, :, rows, columns])[dw_samples].sum(axis=0)
    height, width = steps["size"](g) if db_in_loops else dout.shape[2:]
    parts = unpad(dpadded, g), dw, db(dout[:, :, :height, :width])
    return tuple(parts[i] / (len(x) if i in averaged else 1) for i in order)


def _wherever_db_is_summed(forms: Sequence[Any]) -> list[Any]:
    """Loops of the wrong length spoil db too, if it is summed inside them."""
    return [*forms, *({**form, "db_in_loops": True} for form in forms if "size" in form)]


_LAST = slice(-1, None)

CONV_GRAD_ASSIGNED = Mistake(
    "conv_grad_assigned",
    "A window's gradient overwrites what is there. A weight serves every window, and a pixel every filter and "
    "often several windows, so their shares add up. Look at how you write into dx and dw.",
    {"dx_kept": 0, "dx_filters": _LAST},
    {"dx_kept": 0},
    {"dw_kept": 0, "dw_samples": _LAST},
    {"dw_kept": 0},
    {"dw_samples": _LAST},
    {"dx_kept": 0, "dx_filters": _LAST, "dw_kept": 0, "dw_samples": _LAST},
    by_hand="That is one window's share. The shares of all windows add up.",
)

_MISTAKES = [
    Mistake(
        "conv_unpad_empty_at_pad0",
        "The border is cut off dx with the slice pad:-pad. When pad is 0 that is 0:0, which leaves nothing. Look for "
        "an end that counts from the start of the axis.",
        *_returned_or_copied(_negative_end),
        drill="crop",
    ),
    Mistake(
        "conv_dx_zero_at_pad0",
        "Without padding, dx stays all zeros: it is filled only where there is a border to cut off. Look at what "
        "happens when pad is 0.",
        {"unpad": lambda dpadded, g: _unpadded(dpadded, g) * (g.pad > 0)},
    ),
    forward.CONV_PAD_HARDCODED_1.with_forms(
        *_returned_or_copied(_one_pixel), {"unpad": lambda dpadded, g: dpadded[:, :, 1 : g.H + 1, 1 : g.W + 1]}
    ),
    Mistake(
        "conv_dx_border_kept",
        "dx is not the middle of the padded gradient: the border is still on it, or is cut off unevenly. Look at where "
        "x lies in the padded image.",
        {"unpad": lambda dpadded, g: dpadded},
        {"unpad": lambda dpadded, g: dpadded[:, :, : g.H, : g.W]},
        {"unpad": lambda dpadded, g: dpadded[:, :, g.pad :, g.pad :]},
        {"unpad": lambda dpadded, g: dpadded[:, :, g.pad : g.H, g.pad : g.W]},
    ),
    forward.CONV_HEIGHT_FOR_WIDTH.with_forms(
        *_wherever_db_is_summed(sliding.HEIGHT_FOR_WIDTH),
        *_returned_or_copied(lambda dpadded, g: _unpadded(dpadded, g._replace(W=g.H))),
        {"unpad": lambda dpadded, g: _unpadded(dpadded, g._replace(H=g.W, W=g.H))},
    ),
    CONV_GRAD_ASSIGNED,
    forward.CONV_FILTER_FLIPPED,
    sliding.WINDOW_STEP_NOT_STRIDE,
    sliding.LAST_WINDOWS_SKIPPED.with_forms(*_wherever_db_is_summed(sliding.LAST_WINDOWS_SKIPPED.forms)),
    Mistake(
        "conv_db_wrong_sum",
        "db is not the sum of dout over all samples and all positions. A filter's bias goes into every one of its "
        "outputs. Look at which axis alone should be left, and at whether you add or overwrite.",
        {"db": lambda dout: dout.sum(axis=0)},
        {"db": lambda dout: dout.sum(axis=(2, 3))},
        {"db": lambda dout: dout.sum(axis=(1, 2, 3))},
        {"db": lambda dout: dout.sum(axis=(0, 2, 3), keepdims=True)},
        {"db": lambda dout: dout[-1].sum(axis=(1, 2))},
        {"db": lambda dout: dout[-1, :, -1, -1]},
        {"db": lambda dout: dout.sum(axis=(0, 2, 3)) * dout[0, 0].size},
    ),
    passes.GRADIENT_AVERAGED.with_forms(
        {"db": lambda dout: dout.mean(axis=(0, 2, 3))}, *({"averaged": parts} for parts in ((1,), (2,), (1, 2)))
    ),
    passes.GRADIENTS_SWAPPED,
]

CONV_BACKWARD_NAIVE = passes.backward_exercise(
    CONV_FORWARD_NAIVE,
    id="conv_backward_naive",
    title="Back through a convolution",
    reference=convolution.conv_backward_naive,
    dout="N F H_out W_out",
    returns=("dx", "dw", "db"),
    driver=drivers.backward_pass_from_inputs,
    checks=[
        Check("dx", 2, _plain, ["dx"]),
        Check("dw", 2, _plain, ["dw"]),
        Check("db", 1, _plain, ["db"]),
        Check("other strides", 2, passes.with_dout(CONV_FORWARD_NAIVE, forward.strides)),
        Check("other paddings", 1, passes.with_dout(CONV_FORWARD_NAIVE, forward.paddings)),
        Check(sliding.NOT_SQUARE, 1, passes.with_dout(CONV_FORWARD_NAIVE, forward.oblongs)),
    ],
    model=_model,
    mistakes=_MISTAKES,
    hints=[
        "Each output is a small affine layer on one window. What does it send back to that window, and to its filter?",
        "Keep the loops of the forward pass. Gather dx in an array of the padded size, and add every share with +=.",
        "A window gets w[f] * dout[n, f, i, j], and dw[f] gets the window times the same number. At the end cut the "
        "border off with pad:pad + H, which also works when pad is 0.",
    ],
)
