"""The student finds how much of the input one output of a stack of layers sees."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from math import prod
from operator import mul

from grader.authoring import Check, Exercise, Inputs, Mistake, Rng
from grader.courses.common.inputs import extreme_check
from reference import convolution

Sizes = Sequence[int]


def _kernels(rng: Rng, count: int) -> list[int]:
    return [int(kernel) for kernel in 2 + rng.permutation(8)[:count]]


def _stride_one(rng: Rng) -> Inputs:
    for count in (2, 1, 3, 5):
        yield _kernels(rng, count), [1] * count
    yield [3, 1, 3], [1, 1, 1]


def _strides(rng: Rng) -> Inputs:
    for strides in ([2, 1], [1, 3], [2, 3, 1], [3, 1, 2, 2], [4]):
        yield _kernels(rng, len(strides)), strides
    yield [3, 1, 2, 3], [1, 2, 3, 1]


def _extremes(rng: Rng) -> Inputs:
    """Right code may call itself for each layer, or list the pixels."""
    yield from (([3] * 152, [1] * 152), ([3] * 16, [2] * 16), ([300, 2, 3], [521, 1, 2]))


def _is_valid(kernels: Sizes, strides: Sizes) -> bool:
    """The bound lets NumPy count in 32 bits, as its version 1 does on Windows."""
    return 0 < len(kernels) <= 200 and min(*kernels, *strides) >= 1 and prod(strides) * sum(kernels) < 10**9


def _jumps(strides: Sizes) -> list[int]:
    """Lists, for each layer, how many input pixels lie between neighbours in its input."""
    return list(accumulate(strides[:-1], mul, initial=1))


def _model(
    kernels: Sizes,
    strides: Sizes,
    *,
    jumps: Callable[[Sizes], Sizes] = _jumps,
    shared: int = 1,
    start: int = 1,
    order: int = 1,
) -> int:
    return start + sum((k - shared) * jump for k, jump in zip(kernels[::order], jumps(strides[::order]), strict=True))


def _working(kernels: Sizes, strides: Sizes) -> Iterator[str]:
    terms = " + ".join(f"({kernel} - 1) · {jump}" for kernel, jump in zip(kernels, _jumps(strides), strict=True))
    yield f"1 + {terms} = {convolution.receptive_field(kernels, strides)}"


FIELD_IGNORES_STRIDES = Mistake(
    "field_ignores_strides",
    "The strides have no effect. After a stride, neighbours in the next layer lie further apart in the input, so its "
    "window reaches further. Look at what each kernel - 1 is multiplied by.",
    {"jumps": lambda strides: [1] * len(strides)},
    by_hand="After a stride, each further pixel of a window reaches that many pixels further into the input.",
)

FIELD_WRONG_STRIDES = Mistake(
    "field_wrong_strides",
    "A layer's reach is not scaled by the product of all the strides before it, and of those alone. Look at how you "
    "update that product, and at whether you do so before or after you use it.",
    {"jumps": lambda strides: list(accumulate(strides, mul))},
    {"jumps": lambda strides: strides},
    {"jumps": lambda strides: [1, *strides[:-1]]},
    by_hand="A layer's reach is scaled by the product of the strides before it, without its own.",
)

FIELD_OVERLAP_COUNTED = Mistake(
    "field_overlap_counted",
    "Each layer adds its whole kernel, but the field so far covers one of its pixels already. Look at what a kernel of "
    "1 should add.",
    {"shared": 0},
    {"shared": 0, "start": 0},
    by_hand="Each layer adds its kernel less 1, since one of its pixels is covered already.",
)

RECEPTIVE_FIELD = Exercise(
    id="receptive_field",
    title="The receptive field of a stack of layers",
    reference=convolution.receptive_field,
    takes={"kernels": "L", "strides": "L"},
    returns="field",
    valid=_is_valid,
    checks=[Check("stride 1", 4, _stride_one), Check("other strides", 5, _strides), extreme_check(_extremes)],
    model=_model,
    mistakes=[
        FIELD_IGNORES_STRIDES,
        FIELD_WRONG_STRIDES,
        FIELD_OVERLAP_COUNTED,
        Mistake(
            "field_layers_reversed",
            "The layers are taken in the wrong order: a stride stretches the layers after it, not those before. "
            "Look at which end of the lists is nearest the input.",
            {"order": -1},
        ),
    ],
    working={"field": _working},
    hints=[
        "Draw two layers with windows of 3, first with strides of 1, and then with a stride of 2 in the first.",
        "Keep two numbers as you go: the field so far, and how many input pixels lie between two neighbours.",
        "Both start at 1. Each layer adds kernel - 1 times that distance to the field, and then multiplies the "
        "distance by its stride.",
    ],
)
