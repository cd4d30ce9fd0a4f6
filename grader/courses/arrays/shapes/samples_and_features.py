"""The student reads the number of samples and their size from a shape."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from grader.authoring import Array, Check, Exercise, Inputs, KeepsArguments, Mistake, Rng, long_shapes
from grader.courses.common.inputs import mixed_signs, probing_check
from reference import arrays


def _batches(rng: Rng) -> Inputs:
    for shape in ((3, 2, 4), (5, 3), (2, 3, 2, 5), (4, 4, 4), (3, 2, 2, 3, 2)):
        yield (mixed_signs(rng, *shape),)


def _thin_batches(rng: Rng) -> Inputs:
    for shape in ((1, 3, 4), (4, 1), (3, 1, 5), (2, 4, 1), (1, 1)):
        yield (mixed_signs(rng, *shape),)


def _extremes(rng: Rng) -> Inputs:
    for shape in long_shapes(3):
        yield (mixed_signs(rng, *shape),)
    yield (np.zeros((2, 3, 4)),)


def _model(
    X: Array, *, count: Callable[[Array], int] = len, features: Callable[[Array], int] = lambda X: X[0].size
) -> tuple[int, int]:
    return count(X), features(X)


_MISTAKES = [
    Mistake(
        "features_one_axis",
        "D is the length of a single axis, but a sample may have several, as an image has. Look at what happens to "
        "the other entries of the shape.",
        {"features": lambda X: X.shape[1]},
        {"features": lambda X: X.shape[-1]},
    ),
    Mistake(
        "whole_shape_returned",
        "It returns the whole shape, which is (N, D) only if X has two axes. Look at how to make one number of all "
        "the lengths after the first.",
        lambda X: X.shape,
    ),
    Mistake(
        "features_three_axes",
        "It takes for granted that X has three axes, but it may have two, or four, or more. Look for a way that does "
        "not name each axis.",
        {"features": lambda X: X.shape[1] * X.shape[2]},
    ),
    Mistake(
        "features_whole_batch",
        "D counts the values of the whole batch, not those of one sample. Look at what `size` counts.",
        {"features": np.size},
    ),
    Mistake(
        "features_lengths_added",
        "The lengths of the axes are added up, but 4 rows of 3 hold 12 values, not 7. Look at how you combine them.",
        {"features": lambda X: sum(X.shape[1:])},
    ),
    Mistake(
        "samples_miscounted",
        "N is not the length of the first axis. `size` counts every value, `ndim` counts the axes, and the first axis "
        "has the number 0.",
        {"count": np.size},
        {"count": np.ndim},
        {"count": lambda X: X.shape[1]},
    ),
]

SAMPLES_AND_FEATURES = Exercise(
    id="samples_and_features",
    title="Read a shape",
    reference=arrays.samples_and_features,
    takes={"X": "N"},
    returns=("N", "D"),
    checks=[
        Check("the number of samples", 3, _batches, ["N"]),
        Check("the values in each sample", 4, _batches, ["D"]),
        Check("an axis of length 1", 1, _thin_batches),
        probing_check(_extremes),
        KeepsArguments(),
    ],
    model=_model,
    mistakes=_MISTAKES,
    hints=[
        "Print X.shape, X.size and X[0].shape. Which of them holds N?",
        "X[0] is one sample, however many axes it has. How many values does it hold?",
    ],
)
