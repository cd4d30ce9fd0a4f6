"""How large an image classifier is, and what a prediction costs."""

from __future__ import annotations

from random import Random

import numpy as np

from grader.language import _
from grader.problems.kinds._parts import EASY, HARD, Draft, Given, Kind, require, these
from grader.problems.notation import eq, frac, num, result
from grader.problems.precision import TENTHS, WHOLE
from reference.images import flatten_images, parameter_count


def _draw_count(rng: Random, level: int) -> Given:
    sides = (range(4, 13), range(8, 41, 4), range(24, 97, 8))[level]
    given: Given = {"shape": [rng.choice(sides), rng.choice(sides), 3], "classes": rng.randint(4, 10 + 5 * level)}
    if level > EASY:
        given["images"] = rng.randrange(2_000, 60_001, 2_000)
    return given | ({"bits": 32} if level == HARD else {})


def _count(shape: list[int], classes: int, images: int = 0, bits: int = 0) -> Draft:
    height, width, channels = shape
    story = _(
        "Colour images are {height} pixels high and {width} wide, with {channels} channels. There are {C} classes."
    )
    draft = Draft([story.format(height=height, width=width, channels=channels, C=classes)])
    D, total = flatten_images(np.zeros((1, *shape))).size, parameter_count(shape, classes)
    draft.number(
        _("How many values does one image hold?"),
        D,
        WHOLE,
        [eq("D", rf"{height} \cdot {width} \cdot {channels}", num(D))],
        slips=these(channels_forgotten=height * width, sizes_added=sum(shape)),
    )
    draft.number(
        _("How many parameters does a linear classifier $s = Wx + b$ have?"),
        total,
        WHOLE,
        [
            _("Each class has one weight for each value, and one bias."),
            eq(r"C \cdot (D + 1)", rf"{classes} \cdot ({num(D)} + 1)", num(total)),
        ],
        slips=[
            ("bias_omitted", parameter_count(shape, classes, bias=False)),
            ("bias_shared", D * classes + 1),
            ("bias_per_weight", D * classes + D),
            ("bias_per_weight", 2 * D * classes),
            ("one_template", D + 1),
        ],
        follows=f"{classes} * (@a + 1)",
    )
    if images:
        draft.number(
            _(
                "How many values must a nearest-neighbour classifier store for {N} training images, not counting "
                "their labels?"
            ).format(N=f"${num(images)}$"),
            images * D,
            WHOLE,
            [_("It keeps every image."), eq(r"N \cdot D", rf"{num(images)} \cdot {num(D)}", num(images * D))],
            slips=these(channels_forgotten=images * height * width, cost_ignores_dimension=images),
            follows=f"{images} * @a",
        )
    if bits:
        size = total * bits / 8 / 1000
        draft.number(
            _("How many kilobytes (of 1000 bytes) do the linear classifier's parameters take as 32-bit floats?"),
            size,
            TENTHS,
            [eq(frac(rf"{num(total)} \cdot 4", 1000), result(size, TENTHS))],
            slips=[("bytes_per_value", size * factor) for factor in (8, 2, 0.25)],
            follows="@b * 4 / 1000",
        )
    return draft


def _draw_cost(rng: Random, level: int) -> Given:
    given: Given = {
        "images": rng.randrange(2_000, 60_001, 2_000) // (10 if level == EASY else 1),
        "values": rng.choice((100, 200, 300, 400, 600, 800, 1200) if level == EASY else (768, 784, 1024, 1200, 3072)),
        "k": rng.choice((3, 5, 7)),
        "queries": rng.choice((2_000, 4_000, 5_000, 10_000)),
    }
    require(given["images"] * given["values"] * given["queries"] >= 1e9)
    if level > EASY:
        given["classes"] = rng.choice((4, 5, 10, 20, 25))
    return given | ({"growth": [rng.randint(2, 9), rng.randint(2, 4)]} if level == HARD else {})


def _cost(images: int, values: int, k: int, queries: int, classes: int = 0, growth: list[int] | None = None) -> Draft:
    story = _(
        "A kNN classifier with {k} has {N} training images of {D} values each. It compares a test image with a "
        "training image in one operation for each value. Ignore the cost of sorting and voting."
    )
    draft = Draft([story.format(k=f"$k = {k}$", N=f"$N = {num(images)}$", D=f"$D = {num(values)}$")])
    each = images * values
    draft.number(
        _("How many operations does one prediction take?"),
        each,
        WHOLE,
        [
            _("Training only stored the images, so all of the work is done now."),
            eq(r"N \cdot D", rf"{num(images)} \cdot {num(values)}", num(each)),
        ],
        slips=[
            *these(cost_ignores_dimension=images, cost_ignores_training_set=values, cost_times_k=k * each),
            *these(cost_times_k=k * values, sizes_added=images + values),
        ],
    )
    seconds = each * queries / 1e9
    draft.number(
        _("At $10^9$ operations a second, how many seconds do {M} predictions take?").format(M=f"${num(queries)}$"),
        seconds,
        TENTHS,
        [eq(frac(rf"{num(queries)} \cdot {num(each)}", "10^9"), result(seconds, TENTHS))],
        slips=these(cost_one_query=each / 1e9, cost_times_k=k * seconds),
        follows=f"@a * {queries} / 1e9",
    )
    if classes:
        linear = parameter_count([values], classes, bias=False)
        draft.number(
            _(
                "A linear classifier for {C} classes takes one operation for each weight in $W$. How many times as "
                "many does a kNN prediction take?"
            ).format(C=classes),
            each // linear,
            WHOLE,
            [eq(frac(r"N \cdot D", r"C \cdot D"), frac(num(images), classes), num(each / linear))],
            slips=these(cost_ignores_classes=images, cost_times_k=k * each / linear),
            follows=f"@a / {linear}",
        )
    if growth:
        more, side = growth
        draft.number(
            _(
                "The training set becomes {more} times as large, and the images {side} times as wide and as high. How "
                "many times as long does a kNN prediction take?"
            ).format(more=more, side=side),
            more * side**2,
            WHOLE,
            [
                _("The cost grows in proportion to both $N$ and $D$."),
                eq(rf"{more} \cdot {side}^2", num(more * side**2)),
            ],
            slips=these(
                cost_side_not_squared=more * side,
                sizes_added=more + side**2,
                cost_ignores_dimension=more,
                cost_ignores_training_set=side**2,
            ),
        )
    return draft


_CIFAR_COUNT = {"shape": [32, 32, 3], "classes": 10, "images": 50_000}
_CIFAR_COST = {"images": 50_000, "values": 3072, "k": 5, "queries": 10_000, "classes": 10}
KINDS = [
    Kind("parameter-count", "images", _("Counting values and parameters"), _draw_count, _count, _CIFAR_COUNT),
    Kind("knn-cost", "knn", _("What kNN costs"), _draw_cost, _cost, _CIFAR_COST),
]
