"""The student counts the windows that fit along an axis."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import product

from grader.authoring import Check, Exercise, Inputs, Mistake, Rng
from grader.courses.common.inputs import extreme_check
from reference import convolution


def _layer(rng: Rng, kernel: int, stride: int, pad: int, rest: int = 0) -> tuple[int, int, int, int]:
    return int(rng.integers(4, 60)) * stride + kernel - 2 * pad + rest, kernel, stride, pad


def _no_padding(rng: Rng) -> Inputs:
    for kernel, stride in ((3, 1), (5, 1), (1, 1), (2, 2), (5, 2), (11, 4)):
        yield _layer(rng, kernel, stride, 0)
    yield 5, 5, 3, 0


def _padding(rng: Rng) -> Inputs:
    for kernel, stride, pad in ((3, 1, 1), (5, 1, 2), (3, 1, 2), (7, 2, 3), (4, 3, 1)):
        yield _layer(rng, kernel, stride, pad)
    yield 1, 3, 1, 1


def _extremes(rng: Rng) -> Inputs:
    """Right code may count the windows one by one."""
    yield from ((70_001, 3, 1, 1), (7, 2053, 2, 1031), (1031 * 1031 + 520, 521, 1031, 0), (1, 1, 1, 0))
    for kernel, stride, pad in product((1, 2, 3, 4), (1, 2), (0, 1, 2, 3)):
        yield _layer(rng, kernel, stride, pad)


def _remainders(rng: Rng) -> Inputs:
    for kernel, stride, pad, rest in ((3, 2, 0, 1), (3, 2, 1, 1), (2, 4, 0, 3), (5, 3, 2, 1), (1, 3, 0, 2)):
        yield _layer(rng, kernel, stride, pad, rest)


def _model(
    size: int,
    kernel: int,
    stride: int,
    pad: int,
    *,
    sides: int = 2,
    first: int = 1,
    steps: Callable[[int, int], float] = lambda room, stride: room // stride,
) -> float:
    return first + steps(size + sides * pad - kernel, stride)


def _working(size: int, kernel: int, stride: int, pad: int) -> Iterator[str]:
    yield f"1 + ({size} + 2 · {pad} - {kernel}) // {stride} = {convolution.conv_output_size(size, kernel, stride, pad)}"


PADDING_MISCOUNTED = Mistake(
    "conv_padding_miscounted",
    "The output size does not count the padding on both sides. Look at the factor on pad.",
    {"sides": 1},
    {"sides": 0},
    by_hand="The padding is added on both sides, so it counts twice.",
)

FIRST_WINDOW_NOT_COUNTED = Mistake(
    "conv_first_window_not_counted",
    "The output size counts the steps from one window to the next, and leaves out the window where they start. Look at "
    "what a window as large as the input should give.",
    {"first": 0},
    by_hand="That counts the steps between windows. Add 1 for the first window.",
)

STRIDE_NOT_IN_SIZE = Mistake(
    "conv_stride_not_in_size",
    "The stride has no part in the output size, but longer steps leave fewer windows. Look at what it should divide.",
    {"steps": lambda room, stride: room},
    by_hand="The room that the window can move is divided by the stride.",
)

CONV_OUTPUT_SIZE = Exercise(
    id="conv_output_size",
    title="The size of a convolution's output",
    reference=convolution.conv_output_size,
    takes={"size": "", "kernel": "", "stride": "", "pad": ""},
    returns="count",
    valid=lambda size, kernel, stride, pad: min(size, kernel, stride) >= 1 and pad >= 0 and kernel <= size + 2 * pad,
    checks=[
        Check("no padding", 3, _no_padding),
        Check("padding", 4, _padding),
        Check("a stride that leaves a remainder", 2, _remainders),
        extreme_check(_extremes),
    ],
    model=_model,
    mistakes=[
        PADDING_MISCOUNTED,
        FIRST_WINDOW_NOT_COUNTED,
        STRIDE_NOT_IN_SIZE,
        Mistake(
            "conv_partial_window_counted",
            "A window that hangs over the edge counts, in whole or in part. Only those that fit do. Look at how the "
            "division rounds.",
            {"steps": lambda room, stride: room / stride},
            {"steps": lambda room, stride: -(-room // stride)},
        ),
    ],
    working={"count": _working},
    hints=[
        "Draw 7 pixels and a window of 3. How far can the window move, and how many places does that make?",
        "Padding lengthens the axis at both ends. With a stride, only every so many of those places count.",
        "Divide the room that the window can move by the stride, with //, and add 1 for the place where it starts.",
    ],
)
