"""The student works out how much of the input one output of a stack of layers sees."""

from __future__ import annotations

import math
from random import Random

from grader.authoring import Mistake, _
from grader.authoring.problems import DataTable, Draft, Given, ProblemKind, Slips, require, results_of
from grader.authoring.problems.notation import equation, num
from grader.authoring.problems.precision import WHOLE
from grader.courses.networks.convolution.receptive_field import (
    FIELD_IGNORES_STRIDES,
    FIELD_OVERLAP_COUNTED,
    FIELD_WRONG_STRIDES,
    RECEPTIVE_FIELD,
)
from reference.convolution import receptive_field

KERNELS_MULTIPLIED = Mistake(
    "field_kernels_multiplied", "Neighbouring windows overlap, so their sizes do not multiply."
)
LAST_KERNEL_ONLY = Mistake(
    "field_last_kernel_only", "That is the last window alone. Each value in it sees several pixels."
)


def _draw(rng: Random, level: int) -> Given:
    kernels = [rng.randint(2, 7) for _i in range(3 + level)]
    strides = [rng.randint(1, min(kernel, 3)) for kernel in kernels]
    require(1 < math.prod(strides[:-1]) <= 12)
    return {"kernels": kernels, "strides": strides}


def _slips(kernels: list[int], strides: list[int]) -> Slips:
    mistakes = [FIELD_IGNORES_STRIDES, FIELD_WRONG_STRIDES, FIELD_OVERLAP_COUNTED]
    yield from results_of(RECEPTIVE_FIELD, mistakes, kernels, strides)
    yield FIELD_WRONG_STRIDES, 1 + sum((k - 1) * stride for k, stride in zip(kernels, [1, *strides], strict=False))
    yield KERNELS_MULTIPLIED, math.prod(kernels)
    yield LAST_KERNEL_ONLY, kernels[-1]


def _pose(kernels: list[int], strides: list[int]) -> Draft:
    story = _(
        "An image goes through these convolutions in turn. A value's receptive field is the square of the image's "
        "pixels that can affect it, far from any edge."
    )
    rows = [[str(i), f"{k} × {k}", str(s)] for i, (k, s) in enumerate(zip(kernels, strides, strict=True), 1)]
    draft = Draft([story, DataTable([_("Layer"), _("Filter"), _("Stride")], rows)])
    for depth, earlier in zip(range(2, len(kernels) + 1), [str(kernels[0]), "@a", "@b", "@c"], strict=False):
        before, field = (receptive_field(kernels[:count], strides[:count]) for count in (depth - 1, depth))
        kernel, jump = kernels[depth - 1], math.prod(strides[: depth - 1])
        reason = _("The strides before this layer multiply to {jump}: its inputs lie that many pixels apart.")
        draft.ask_number(
            _("How many pixels wide is the receptive field of an output of layer {layer}?").format(layer=depth),
            field,
            WHOLE,
            [reason.format(jump=jump), equation(rf"{before} + ({kernel} - 1) \cdot {jump}", num(field))],
            optional_slips=_slips(kernels[:depth], strides[:depth]),
            follows=f"{earlier} + {(kernel - 1) * jump}" if depth > 2 else (),
        )
    return draft


_THREE_SMALL_FILTERS = {"kernels": [3, 3, 3], "strides": [1, 1, 1]}
KIND = ProblemKind("receptive-field", "Receptive fields", _draw, _pose, classic=_THREE_SMALL_FILTERS)
