"""Linear classifiers."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.authoring import Chapter, Check, Exercise, KeepsArguments, Mistake, show
from grader.courses.basics._bias_trick import BIAS_TRICK
from grader.courses.basics._by_hand import mixed, operand, unchanged
from grader.courses.basics._inputs import Array, Inputs, Rng, sizes
from grader.courses.basics._linear_scores import LINEAR_PREDICT, LINEAR_SCORES
from grader.language import _
from reference import linear

Shape = tuple[int, ...]


def _weights_of(rng: Rng, *layouts: tuple[int, Shape]) -> Inputs:
    for C, image_shape in layouts:
        yield mixed(rng, math.prod(image_shape), C), image_shape


def _colour_weights(rng: Rng) -> Inputs:
    return _weights_of(rng, (2, (1, 2, 3)), (2, (2, 2, 2)), (5, (2, 4, 3)), (3, (3, 3, 3)), (4, (3, 2, 3)))


def _thin_weights(rng: Rng) -> Inputs:
    return _weights_of(rng, (1, (2, 4, 3)), (2, (2, 2, 1)), (4, (3, 2, 1)))


def _templates_model(
    W: Array,
    image_shape: Shape,
    *,
    rows: Callable[[Array], Array] = np.transpose,
    fold: Callable[[Array, Shape], Array] = lambda rows, shape: rows.reshape(-1, *shape),
    finish: Callable[[Array], Array] = unchanged,
) -> Array:
    return finish(fold(rows(W), image_shape))


def _templates_working(W: Array, image_shape: Shape) -> Iterator[str]:
    for c, column in enumerate(W.T):
        yield _("templates[{0}] = the column {1} as an image = {2}").format(
            c, show(column), show(column.reshape(image_shape))
        )


WEIGHT_TEMPLATES = Exercise(
    id="weight_templates",
    title="Each class's weights as an image",
    reference=linear.weight_templates,
    takes={"W": "D C", "image_shape": ""},
    returns="templates",
    valid=lambda W, image_shape: len(W) == math.prod(image_shape),
    checks=[
        Check("one template for each class", 6, _colour_weights),
        Check("one class or one channel", 3, _thin_weights),
        KeepsArguments(),
    ],
    model=_templates_model,
    mistakes=[
        Mistake(
            "templates_not_transposed",
            "Each template is a mixture of several classes' weights. reshape reads W row by row, but a class's "
            "weights run down a column. Look at what has to happen before the reshape.",
            {"rows": unchanged},
        ),
        Mistake(
            "templates_class_axis_last",
            "The classes are on the last axis, so templates[c] is not class c's image. Look at where C stands in the "
            "shape that the stub asks for.",
            {"finish": lambda templates: np.moveaxis(templates, 0, -1)},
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
        ),
        Mistake(
            "templates_rescaled",
            "The weights are stretched to a range that suits a screen. You would do that to display them, but the "
            "stub asks for the weights as they are. Look for a minimum and a maximum.",
            {"finish": lambda templates: 255 * (templates - templates.min()) / np.ptp(templates)},
            {"finish": lambda templates: (templates - templates.min()) / np.ptp(templates)},
        ),
    ],
    working={"templates": _templates_working},
    hints=[
        "This undoes flatten_images. Where in W are the D weights of one class?",
        "W[:, c].reshape(image_shape) is one template. A loop over the classes will do.",
        "With no loop: W.T has a row for each class, so it can be reshaped to C followed by the three sizes of an "
        "image. W itself cannot, because reshape reads along rows.",
    ],
)


def _pairs_of(rng: Rng, *pairs: tuple[int, int, int, int]) -> Inputs:
    for D, C, i, j in pairs:
        # Biases well apart, so that no offset is 0 by chance.
        yield mixed(rng, D, C), rng.permutation(2 * np.arange(C) - C + rng.uniform(0.2, 0.8, size=C)), i, j


def _class_pairs(rng: Rng) -> Inputs:
    D, C = sizes(rng, 2, smallest=4)
    return _pairs_of(rng, (2, 3, 0, 2), (D, C, C - 1, 1), (4, 4, 1, 3), (6, 3, 2, 0), (3, 5, 2, 1))


def _small_pairs(rng: Rng) -> Inputs:
    return _pairs_of(rng, (3, 2, 0, 1), (2, 2, 1, 0), (1, 3, 1, 2))


def _boundary_model(
    W: Array,
    b: Array,
    i: int,
    j: int,
    *,
    weights: Callable[[Array, int], Array] = lambda W, k: W[:, k],
    normal: Callable[[Array, Array], Array] = np.subtract,
    offset: Callable[[Any, Any], Any] = np.subtract,
    finish: Callable[[Array, Any], tuple[Any, Any]] = lambda w, c: (w, c),
) -> tuple[Any, Any]:
    return finish(normal(weights(W, i), weights(W, j)), offset(b[i], b[j]))


def _reversed(first: Any, second: Any) -> Any:
    return second - first


def _first(first: Any, second: Any) -> Any:
    return first


DECISION_BOUNDARY = Exercise(
    id="decision_boundary",
    title="The hyperplane on which two classes tie",
    reference=linear.decision_boundary,
    takes={"W": "D C", "b": "C", "i": "< C", "j": "< C"},
    returns=("w", "c"),
    valid=lambda W, b, i, j: i != j and 0 <= i < len(b) and 0 <= j < len(b),
    checks=[
        Check("the direction w", 4, _class_pairs, ["w"]),
        Check("the offset c", 3, _class_pairs, ["c"]),
        Check("two classes or one feature", 2, _small_pairs),
        KeepsArguments(),
    ],
    model=_boundary_model,
    mistakes=[
        Mistake(
            "boundary_sides_swapped",
            "It describes s_j - s_i. That is the same hyperplane, but with its sides exchanged: w · x + c should be "
            "positive where class i leads. Look at the order of the two classes.",
            {"normal": _reversed, "offset": _reversed},
            {"normal": _reversed},
        ),
        Mistake(
            "boundary_offset_sign",
            "c has the wrong sign, as if the equation were w · x = c. Here c stands on the same side as w · x. Write "
            "out s_i - s_j, and look at the terms without x.",
            {"offset": _reversed},
        ),
        Mistake(
            "boundary_bias_missing",
            "c is 0, so the boundary always passes through the origin. The scores have biases too: look at what "
            "becomes of them in s_i - s_j.",
            {"offset": lambda first, second: 0.0},
        ),
        Mistake(
            "boundary_rows_for_columns",
            "It takes rows of W, but a row belongs to a feature. Look at which axis of W has an entry for each class.",
            {"weights": lambda W, k: W[k]},
        ),
        Mistake(
            "boundary_classes_added",
            "The two classes' numbers are added. Their scores tie where the difference is 0, not the sum. Look at "
            "the sign between them.",
            {"normal": np.add, "offset": np.add},
            {"normal": np.add},
            {"offset": np.add},
        ),
        Mistake(
            "boundary_one_class",
            "Class j is left out of w or c, as if the boundary were where class i scores 0. It is where class i "
            "scores as much as class j. Look at where j comes into each.",
            {"normal": _first, "offset": _first},
            {"normal": _first},
            {"offset": _first},
        ),
        Mistake(
            "boundary_normalized",
            "w is scaled to length 1. That suits measuring distances, but then w · x + c is no longer the difference "
            "of the two scores, as the stub asks. Look for a division.",
            {"finish": lambda w, c: (w / np.linalg.norm(w), c / np.linalg.norm(w))},
            {"finish": lambda w, c: (w / np.linalg.norm(w), c)},
        ),
        Mistake(
            "boundary_results_swapped",
            "The number comes first and the vector second, the opposite of what the caller expects. Look at the "
            "order in your return.",
            {"finish": lambda w, c: (c, w)},
        ),
    ],
    working={
        "w": lambda W, b, i, j: [
            f"s_{i} - s_{j} = ({show(W[:, i])} · x + {operand(b[i])}) - ({show(W[:, j])} · x + {operand(b[j])})",
            f"w = {show(W[:, i])} - {show(W[:, j])} = {show(W[:, i] - W[:, j])}",
        ],
        "c": lambda W, b, i, j: [f"c = {show(b[i])} - {operand(b[j])} = {show(b[i] - b[j])}"],
    },
    terms=lambda W, b, i, j: {
        "w": {"class i's weights": W[:, i], "class j's weights": -W[:, j]},
        "c": {"class i's bias": b[i], "class j's bias": -b[j]},
    },
    hints=[
        "Write out s_i and s_j for a sample x, on paper, and subtract one from the other.",
        "x · p - x · q = x · (p - q). Whatever multiplies x is w, and whatever is left over is c.",
        "Class i's weights are the column W[:, i]. Subtract class j's from them, and the biases in the same order.",
    ],
)

CHAPTER = Chapter(
    "linear.py", "Linear classifiers", [LINEAR_SCORES, LINEAR_PREDICT, BIAS_TRICK, WEIGHT_TEMPLATES, DECISION_BOUNDARY]
)
