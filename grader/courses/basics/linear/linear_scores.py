"""The student finds a score for every sample and class."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from grader.authoring import (
    Array,
    Check,
    Exercise,
    KeepsArguments,
    Mistake,
    show,
)
from grader.courses.basics.linear import classifiers
from grader.courses.common.by_hand import operand, sum_of_products
from grader.courses.common.inputs import probing_check
from reference import linear


def _working(X: Array, W: Array, b: Array) -> Iterator[str]:
    for i, x in enumerate(X):
        for c, bias in enumerate(b):
            yield f"scores[{i}, {c}] = {sum_of_products(x, W[:, c])} + {operand(bias)} = {show(x @ W[:, c] + bias)}"


def _terms(X: Array, W: Array, b: Array) -> dict[str, dict[str, Array]]:
    return {"scores": {"the product X @ W": X @ W, "the bias": np.tile(b, (len(X), 1))}}


_MISTAKES = [
    *classifiers.BIAS_MISTAKES,
    Mistake(
        "linear_bias_per_sample",
        "The bias is added down the rows, so each sample gets one entry of b. Each class should, and the classes "
        "are the columns. Look at the shape or the index that you give b.",
        {"bias": lambda b, D: b[:, None]},
        drill="scale_and_shift",
    ),
    Mistake(
        "linear_bias_repeated",
        "The bias is added once for every feature, but it belongs in each score just once. Look at which loop or "
        "sum it is inside.",
        {"bias": lambda b, D: D * b},
    ),
    Mistake(
        "linear_bias_shared",
        "Every class gets the same bias, which can never change which of them wins. Look at which entry of b "
        "goes with which score.",
        {"bias": lambda b, D: b.sum()},
        {"bias": lambda b, D: b[0]},
    ),
    Mistake(
        "linear_bias_in_weights",
        "The bias is added to the weights before the product, so it is multiplied by the features too. Look at "
        "your brackets.",
        lambda X, W, b: X @ (W + b),
    ),
    Mistake(
        "linear_elementwise",
        "X and W are multiplied entry by entry, so nothing is added up over the features. A score is a dot "
        "product. Look at the difference between * and @.",
        {"product": np.multiply},
        drill="two_products",
    ),
    Mistake(
        "linear_classes_as_rows",
        "The product treats each row of W as a class, as books do that write s = Wx + b. Here each class is a "
        "column. Write down the shapes of your two factors, and see which sizes meet.",
        {"product": lambda X, W: X @ W.T},
        {"product": lambda X, W: W @ X},
        {"product": lambda X, W: W @ X.T},
        drill="two_products",
    ),
    Mistake(
        "linear_scores_transposed",
        "The result has a row for each class, where it should have one for each sample. Look at the order of "
        "your factors, and for a transpose.",
        {"finish": np.transpose},
        drill="two_products",
    ),
]

LINEAR_SCORES = Exercise(
    id="linear_scores",
    title="A score for every sample and class",
    reference=linear.linear_scores,
    takes=classifiers.TAKES,
    returns="scores",
    checks=[
        Check("scores", 6, classifiers.batches),
        Check("one sample, one feature or one class", 2, classifiers.thin_batches),
        probing_check(classifiers.extremes),
        KeepsArguments(),
    ],
    model=classifiers.scores_model,
    mistakes=_MISTAKES,
    working={"scores": _working},
    terms=_terms,
    hints=[
        "One score is a dot product plus a number. Which operation gives all N · C dot products at once?",
        "In a matrix product the inner sizes have to match: (N, D) with (D, C) gives (N, C).",
        "Multiply with @. Adding a vector of shape (C,) to the result adds it to every row, with no reshaping.",
    ],
)
