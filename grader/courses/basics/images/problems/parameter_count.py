"""The student works out how large an image classifier is."""

from __future__ import annotations

from random import Random

import numpy as np

from grader.authoring import Mistake, _
from grader.authoring.problems import EASY, HARD, Draft, Given, ProblemKind
from grader.authoring.problems.notation import equation, final_value, frac, num
from grader.authoring.problems.precision import TENTHS, WHOLE
from grader.courses.common.arithmetic import COST_IGNORES_DIMENSION, ONE_TEMPLATE, SIZES_ADDED
from reference.images import flatten_images, parameter_count

CHANNELS_FORGOTTEN = Mistake("channels_forgotten", "Each pixel holds one value for each channel.")
BIAS_OMITTED = Mistake("bias_omitted", "The bias is left out.")
BIAS_SHARED = Mistake("bias_shared", "There is one bias for each class, not one in all.")
BIAS_PER_WEIGHT = Mistake("bias_per_weight", "There is one bias for each class, not one for each input or weight.")
BYTES_PER_VALUE = Mistake("bytes_per_value", "Check the size of one value: 32 bits are 4 bytes.")


def _draw(rng: Random, level: int) -> Given:
    sides = (range(4, 13), range(8, 41, 4), range(24, 97, 8))[level]
    given: Given = {"shape": [rng.choice(sides), rng.choice(sides), 3], "classes": rng.randint(4, 10 + 5 * level)}
    if level > EASY:
        given["images"] = rng.randrange(2_000, 60_001, 2_000)
    return given | ({"bits": 32} if level == HARD else {})


def _pose(shape: list[int], classes: int, images: int = 0, bits: int = 0) -> Draft:
    height, width, channels = shape
    story = _(
        "Colour images are {height} pixels high and {width} wide, with {channels} channels. There are {C} classes."
    )
    draft = Draft([story.format(height=height, width=width, channels=channels, C=classes)])
    D, total = flatten_images(np.zeros((1, *shape))).size, parameter_count(shape, classes)
    draft.ask_number(
        _("How many values does one image hold?"),
        D,
        WHOLE,
        [equation("D", rf"{height} \cdot {width} \cdot {channels}", num(D))],
        slips={CHANNELS_FORGOTTEN: height * width, SIZES_ADDED: sum(shape)},
    )
    draft.ask_number(
        _("How many parameters does a linear classifier $s = Wx + b$ have?"),
        total,
        WHOLE,
        [
            _("Each class has one weight for each value, and one bias."),
            equation(r"C \cdot (D + 1)", rf"{classes} \cdot ({num(D)} + 1)", num(total)),
        ],
        slips=[
            (BIAS_OMITTED, parameter_count(shape, classes, bias=False)),
            (BIAS_SHARED, D * classes + 1),
            (BIAS_PER_WEIGHT, D * classes + D),
            (BIAS_PER_WEIGHT, 2 * D * classes),
            (ONE_TEMPLATE, D + 1),
        ],
        follows=f"{classes} * (@a + 1)",
    )
    if images:
        draft.ask_number(
            _(
                "How many values must a nearest-neighbour classifier store for {N} training images, not counting "
                "their labels?"
            ).format(N=f"${num(images)}$"),
            images * D,
            WHOLE,
            [_("It keeps every image."), equation(r"N \cdot D", rf"{num(images)} \cdot {num(D)}", num(images * D))],
            slips={CHANNELS_FORGOTTEN: images * height * width, COST_IGNORES_DIMENSION: images},
            follows=f"{images} * @a",
        )
    if bits:
        size = total * bits / 8 / 1000
        draft.ask_number(
            _("How many kilobytes (of 1000 bytes) do the linear classifier's parameters take as 32-bit floats?"),
            size,
            TENTHS,
            [equation(frac(rf"{num(total)} \cdot 4", 1000), final_value(size, TENTHS))],
            slips=[(BYTES_PER_VALUE, size * factor) for factor in (8, 2, 0.25)],
            follows="@b * 4 / 1000",
        )
    return draft


_CIFAR_COUNT = {"shape": [32, 32, 3], "classes": 10, "images": 50_000}
KIND = ProblemKind("parameter-count", "Counting values and parameters", _draw, _pose, classic=_CIFAR_COUNT)
