"""Convolution and pooling both slide a window over an image, and can go wrong in the same ways."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from grader.authoring import Fragility, Inputs, Mistake, Rng
from reference.convolution import conv_output_size

NOT_SQUARE = "images or windows that are not square"


class Geometry(NamedTuple):
    H: int
    W: int
    height: int
    width: int
    stride: int
    pad: int = 0

    @property
    def fits(self) -> bool:
        """Says whether the last window ends just at the edge, in both directions."""
        rooms = self.H + 2 * self.pad - self.height, self.W + 2 * self.pad - self.width
        return self.stride >= 1 and self.pad >= 0 and all(room >= 0 and room % self.stride == 0 for room in rooms)


Pair = Callable[[Geometry], tuple[int, int]]


def small_geometries() -> Iterator[Geometry]:
    """Yields every window and stride up to 3, each on an image that it could tile. Fast paths go wrong on a few."""
    for height, width, stride in product((1, 2, 3), repeat=3):
        yield Geometry(height * (stride + 1), width * (stride + 1), height, width, stride)


def output_size(g: Geometry) -> tuple[int, int]:
    return conv_output_size(g.H, g.height, g.stride, g.pad), conv_output_size(g.W, g.width, g.stride, g.pad)


def windows(
    g: Geometry,
    *,
    size: Pair = output_size,
    step: Pair = lambda g: (g.stride, g.stride),
    extent: Pair = lambda g: (g.height, g.width),
) -> Iterator[tuple[int, int, slice, slice]]:
    """This is the model of the loops. It yields each output position with the rows and the columns under it."""
    (down, across), (height, width) = step(g), extent(g)
    for i, j in np.ndindex(size(g)):
        yield i, j, slice(i * down, i * down + height), slice(j * across, j * across + width)


def remainder_note(cases: Callable[[Rng], Inputs]) -> Fragility:
    message = "It fails when the stride does not fit exactly, where libraries round the size down. That is not graded."
    return Fragility("stride_leaves_remainder", message, cases)


HEIGHT_FOR_WIDTH: Sequence[dict[str, Pair]] = (
    {"size": lambda g: output_size(g._replace(W=g.H, width=g.height))},
    {"size": lambda g: output_size(g._replace(W=g.H))},
    {"size": lambda g: output_size(g._replace(width=g.height))},
    {"size": lambda g: output_size(g._replace(H=g.W, height=g.width))},
    {"size": lambda g: output_size(g)[::-1]},
    {"extent": lambda g: (g.height, g.height)},
    {"extent": lambda g: (g.width, g.width)},
    {"extent": lambda g: (g.width, g.height)},
    {"size": lambda g: output_size(g._replace(width=g.height)), "extent": lambda g: (g.height, g.height)},
)

WINDOW_STEP_NOT_STRIDE = Mistake(
    "window_step_not_stride",
    "The windows do not start a stride apart: they move by one pixel, or by their own size. Look at how an output "
    "position turns into the first row and column of its window.",
    {"step": lambda g: (1, 1)},
    {"step": lambda g: (g.stride, 1)},
    {"step": lambda g: (1, g.stride)},
    {"step": lambda g: (g.height, g.width)},
    by_hand="The windows start a stride apart.",
)

LAST_WINDOWS_SKIPPED = Mistake(
    "last_windows_skipped",
    "The last row and the last column of windows are left out. The output size is 1 more than the number of steps. "
    "Look at that size, or at the range of the loops.",
    {"size": lambda g: (output_size(g)[0] - 1, output_size(g)[1] - 1)},
)
