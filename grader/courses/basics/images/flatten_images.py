"""The student turns a batch of images into a matrix with a row for each."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from grader.authoring import (
    Array,
    Check,
    Exercise,
    Inputs,
    KeepsArguments,
    Mistake,
    Rng,
    _,
    show,
    unchanged,
)
from grader.courses.basics.images import drivers
from grader.courses.common.inputs import extreme_numbers, probing_check, special_numbers
from reference import images

_DIFFERENCE = "X.min() - X.max()"


def _pixels(rng: Rng, *shape: int) -> Array:
    """The values all differ and cover the range, so that any other order or a narrower type shows."""
    count = int(np.prod(shape))
    values = np.linspace(1, 240, count).astype(int) + rng.integers(0, 9)
    return rng.permutation(values).reshape(shape).astype(np.uint8)


def _batches(rng: Rng) -> Inputs:
    for shape in ((2, 2, 2, 3), (4, 2, 5, 3), (3, 5, 4, 2)):
        yield (_pixels(rng, *shape),)
    yield (_pixels(rng, 2, 3, 2, 3) + rng.uniform(0.2, 0.8),)


def _thin_batches(rng: Rng) -> Inputs:
    for shape in ((1, 2, 4, 3), (3, 4, 2, 1), (2, 1, 1, 3)):
        yield (_pixels(rng, *shape),)


def _extremes(rng: Rng) -> Inputs:
    pixels = _pixels(rng, 2, 3, 4, 3)
    yield from extreme_numbers((pixels / 255,))
    yield (pixels.copy("F"),)
    yield (pixels % 2,)
    yield (255 * (pixels % 2),)
    for (special,) in special_numbers((_pixels(rng, 3, 3, 3, 3).astype(float),)):
        yield (np.abs(special).astype(int).astype(np.uint8),)
    yield (pixels[..., [0, 0, 0]],)  # These are grey, and the next have an alpha channel that hides nothing.
    yield (np.insert(pixels, 3, 255, axis=3),)
    yield (rng.integers(256, size=(2, 70, 80, 3), dtype=np.uint8),)
    for shape in ((1031, 2, 2, 3), (2, 3, 2, 4), (2, 3, 2, 521), (2, 32, 32, 3), (2, 521, 2, 1), (2, 2, 521, 1)):
        yield (rng.integers(256, size=shape, dtype=np.uint8),)


def _model(
    batch: Array,
    *,
    convert: Callable[[Array], Array] = lambda batch: batch.astype(float),
    order: tuple[int, ...] = (0, 1, 2, 3),
    reshape: Callable[[Array], Array] = lambda batch: batch.reshape(len(batch), -1),
) -> Array:
    return reshape(convert(batch).transpose(order))


def _working(batch: Array) -> Iterator[str]:
    for n, image in enumerate(batch):
        pixels = _(", then ").join(show(pixel) for row in image for pixel in row)
        yield _("X[{0}] = the pixels {1} = {2}").format(n, pixels, show(image.ravel()))


_MISTAKES = [
    Mistake(
        "flatten_still_uint8",
        "The result is still uint8, which cannot go below 0: 3 - 5 wraps around to 254, and every distance would "
        "be wrong. Look at its dtype. astype returns a new array, so its result has to be kept.",
        {"convert": unchanged},
        drill="pixel_difference",
    ),
    Mistake(
        "flatten_truncated",
        "The values are turned into integers, which cuts off the fractions of an image that came as floats. Look "
        "at the type that you convert to.",
        {"convert": lambda batch: batch.astype(int)},
    ),
    Mistake(
        "flatten_whole_batch",
        "All the images run together into one long vector, so nothing says where one ends and the next begins. "
        "Look at which axis has to survive.",
        {"reshape": np.ravel},
        {"reshape": lambda batch: batch.reshape(1, -1)},
        {"reshape": lambda batch: batch.reshape(-1, 1)},
        drill="as_rows",
    ),
    Mistake(
        "flatten_images_as_columns",
        "The result has N columns, where it should have N rows, one for each image. Look at the order of the "
        "sizes in your new shape.",
        {"reshape": lambda batch: batch.reshape(-1, len(batch))},
        {"reshape": lambda batch: batch.reshape(len(batch), -1).T},
        drill="as_rows",
    ),
    Mistake(
        "flatten_channels_kept",
        "The channels keep an axis of their own, so an image is not yet a single row. Look at how many values "
        "one image has, colours included.",
        {"reshape": lambda batch: batch.reshape(len(batch), -1, batch.shape[3])},
        {"reshape": lambda batch: batch.reshape(-1, batch.shape[3])},
        drill="as_rows",
    ),
    Mistake(
        "flatten_wrong_order",
        "Each row holds the right values in another order, so a feature would not mean the pixel that later "
        "chapters take it for. Look at which index changes fastest, and for a transpose that is not needed.",
        {"order": (0, 3, 1, 2)},
        {"order": (0, 2, 1, 3)},
        {"order": (0, 3, 2, 1)},
        drill="channels_first",
    ),
    Mistake(
        "flatten_three_channels",
        "It takes for granted that there are three channels, but a grey image has one. Look at where the length "
        "of a row comes from.",
        {"reshape": lambda batch: batch.reshape(-1, batch.shape[1] * batch.shape[2] * 3)},
        drill="samples_and_features",
    ),
    Mistake(
        "flatten_rescaled",
        "The values are scaled down to lie between 0 and 1. That is common elsewhere, but here only their type "
        "and their arrangement should change. Look for a division.",
        {"convert": lambda batch: batch / 255},
    ),
]

FLATTEN_IMAGES = Exercise(
    id="flatten_images",
    title="Each image as one row of floats",
    reference=images.flatten_images,
    takes={"images": "N H W C"},
    returns="X",
    valid=lambda batch: bool(batch.min() >= 0 and batch.max() <= 255),
    driver=drivers.flatten_and_subtract,
    observe=lambda result, batch: {"X": result["X"], _DIFFERENCE: result["difference"]},
    checks=[
        Check("one row for each image", 4, _batches, ["X"]),
        Check("one image, one pixel or one channel", 2, _thin_batches, ["X"]),
        Check("values that are safe to subtract", 2, _batches, [_DIFFERENCE]),
        probing_check(_extremes),
        KeepsArguments(),
    ],
    model=_model,
    mistakes=_MISTAKES,
    working={"X": _working},
    hints=[
        "Two things change: the shape and the type. For 10 images of 32 x 32 x 3, what shape should come out?",
        "reshape already reads values in the order that is asked for. Keep the first axis, and merge the other three.",
        "Give reshape the sizes N and -1, which stands for all the rest. Then convert with astype(float).",
    ],
)
