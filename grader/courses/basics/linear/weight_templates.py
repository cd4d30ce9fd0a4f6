"""The student reshapes each class's weights into an image."""

from __future__ import annotations

import math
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
from grader.courses.common.inputs import extreme_numbers, mixed_signs, probing_check
from reference import linear

Shape = tuple[int, ...]


def _weights_of(rng: Rng, *layouts: tuple[int, Shape]) -> Inputs:
    for C, image_shape in layouts:
        yield mixed_signs(rng, math.prod(image_shape), C), image_shape


def _colour_weights(rng: Rng) -> Inputs:
    return _weights_of(rng, (2, (2, 2, 2)), (5, (2, 4, 3)), (3, (3, 3, 3)), (4, (3, 2, 3)))


def _thin_weights(rng: Rng) -> Inputs:
    return _weights_of(rng, (2, (1, 2, 3)), (1, (2, 4, 3)), (2, (2, 2, 1)), (4, (3, 2, 1)))


def _extremes(rng: Rng) -> Inputs:
    yield from extreme_numbers((mixed_signs(rng, 12, 4), (2, 3, 2)))
    yield from _weights_of(rng, (10, (32, 32, 3)), (1031, (2, 1, 2)), (2, (3, 1, 5)), (12, (2, 2, 3)))
    yield from _weights_of(rng, (2, (3, 8, 8)), (2, (70, 80, 3)), (3, (2, 2, 4)))


def _model(
    W: Array,
    image_shape: Shape,
    *,
    rows: Callable[[Array], Array] = np.transpose,
    fold: Callable[[Array, Shape], Array] = lambda rows, shape: rows.reshape(-1, *shape),
    finish: Callable[[Array], Array] = unchanged,
) -> Array:
    return finish(fold(rows(W), image_shape))


def _working(W: Array, image_shape: Shape) -> Iterator[str]:
    for c, column in enumerate(W.T):
        yield _("templates[{0}] = the column {1} as an image = {2}").format(
            c, show(column), show(column.reshape(image_shape))
        )


_MISTAKES = [
    Mistake(
        "templates_not_transposed",
        "Each template is a mixture of several classes' weights. reshape reads W row by row, but a class's "
        "weights run down a column. Look at what has to happen before the reshape.",
        {"rows": unchanged},
        drill="channels_first",
    ),
    Mistake(
        "templates_class_axis_last",
        "The classes are on the last axis, so templates[c] is not class c's image. Look at where C stands in the "
        "shape that the stub asks for.",
        {"finish": lambda templates: np.moveaxis(templates, 0, -1)},
        drill="channels_first",
    ),
    Mistake(
        "templates_still_flat",
        "Each class's weights are still one flat vector, which cannot be shown as a picture. Look at whether you "
        "use image_shape, and whether you keep what reshape returns.",
        {"fold": lambda rows, shape: rows},
    ),
    Mistake(
        "templates_wrong_order",
        "The weights are laid out in another order than flatten_images reads pixels in, so they do not sit on the "
        "pixels that they multiply. Look at the order of the sizes, and at any transpose after the reshape.",
        {"fold": lambda rows, shape: rows.reshape(-1, *shape[::-1]).transpose(0, 3, 2, 1)},
        {"fold": lambda rows, shape: rows.reshape(-1, shape[2], *shape[:2]).transpose(0, 2, 3, 1)},
        {"fold": lambda rows, shape: rows.reshape(-1, shape[1], shape[0], shape[2])},
        {"finish": lambda templates: templates.transpose(0, 3, 2, 1)},
        drill="channels_first",
    ),
    Mistake(
        "templates_rescaled",
        "The weights are stretched to a range that suits a screen. You would do that to display them, but the "
        "stub asks for the weights as they are. Look for a minimum and a maximum.",
        {"finish": lambda templates: 255 * (templates - templates.min()) / np.ptp(templates)},
        {"finish": lambda templates: (templates - templates.min()) / np.ptp(templates)},
    ),
]

WEIGHT_TEMPLATES = Exercise(
    id="weight_templates",
    title="Each class's weights as an image",
    reference=linear.weight_templates,
    takes={"W": "D C", "image_shape": ""},
    returns="templates",
    valid=lambda W, image_shape: len(W) == math.prod(image_shape),
    checks=[
        Check("one template for each class", 6, _colour_weights),
        Check("one class or one channel", 2, _thin_weights),
        probing_check(_extremes),
        KeepsArguments(),
    ],
    model=_model,
    mistakes=_MISTAKES,
    working={"templates": _working},
    hints=[
        "This undoes flatten_images. Where in W are the D weights of one class?",
        "W[:, c].reshape(image_shape) is one template. A loop over the classes will do.",
        "With no loop: W.T has a row for each class, so it can be reshaped to C followed by the three sizes of an "
        "image. W itself cannot, because reshape reads along rows.",
    ],
)
