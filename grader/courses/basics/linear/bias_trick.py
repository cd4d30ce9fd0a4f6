"""The student makes the bias the weight of a feature that is always 1."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from grader.authoring import (
    Array,
    Check,
    Exercise,
    KeepsArguments,
    Mistake,
    _,
    show,
)
from grader.courses.basics.linear import classifiers
from grader.courses.common.inputs import probing_check
from reference import linear


def _model(
    X: Array,
    W: Array,
    b: Array,
    *,
    filler: float = 1.0,
    extend_X: Callable[[Array, float], Array] = lambda X, filler: np.insert(X, X.shape[1], filler, axis=1),
    extend_W: Callable[[Array, Array], Array] = lambda W, b: np.vstack([W, b]),
    swapped: bool = False,
) -> tuple[Array, Array]:
    X1, W1 = extend_X(X, filler), extend_W(W, b)
    return (W1, X1) if swapped else (X1, W1)


_ONES_FIRST = {"extend_X": lambda X, filler: np.insert(X, 0, filler, axis=1)}
_BIAS_FIRST = {"extend_W": lambda W, b: np.vstack([b, W])}

_MISTAKES = [
    Mistake(
        "trick_added_in_front",
        "The new column or row comes first. Some books put both there, but the stub puts both last, and the ones "
        "have to meet the bias in the product. Look at the order of the pieces that you join.",
        _ONES_FIRST | _BIAS_FIRST,
        _ONES_FIRST,
        _BIAS_FIRST,
    ),
    Mistake(
        "trick_zeros_for_ones",
        "The new feature is 0, so the product multiplies the bias away. Look at which number would let it "
        "through unchanged.",
        {"filler": 0.0},
    ),
    Mistake(
        "trick_wrong_axis",
        "An array grows along the wrong axis, gaining a sample or a class where it should gain a feature. Look at "
        "which axis has length D: it is not the same one in X as in W.",
        {"extend_X": lambda X, filler: np.insert(X, len(X), filler, axis=0)},
        {"extend_W": lambda W, b: np.column_stack([W, b])},
        drill="append_column",
    ),
    Mistake(
        "trick_flattened",
        "A matrix comes back as one long vector. Look at what np.append does when it has no axis.",
        {"extend_W": np.append},
        {"extend_X": lambda X, filler: np.append(X, np.full(len(X), filler))},
        {"extend_X": lambda X, filler: np.append(X, np.full(len(X), filler)), "extend_W": np.append},
        drill="append_column",
    ),
    Mistake(
        "trick_not_extended",
        "An array comes back no larger than it was, but both need one more feature. NumPy's joining functions "
        "return a new array and leave the old one alone: look at whether you keep their result.",
        {"extend_X": lambda X, filler: X},
        {"extend_W": lambda W, b: W},
        {"extend_X": lambda X, filler: X, "extend_W": lambda W, b: W},
        {"extend_W": np.add},
    ),
    Mistake(
        "trick_bias_lost",
        "The new row of weights is a constant, so b is lost and the scores change. Look at what the new feature "
        "has to be multiplied by, for each class.",
        {"extend_W": lambda W, b: np.vstack([W, np.ones_like(b)])},
        {"extend_W": lambda W, b: np.vstack([W, np.zeros_like(b)])},
    ),
    Mistake(
        "trick_results_swapped",
        "The weights come first and the samples second, the opposite of what the caller expects. Look at the "
        "order in your return.",
        {"swapped": True},
    ),
]

BIAS_TRICK = Exercise(
    id="bias_trick",
    title="Fold the bias into the weights",
    reference=linear.bias_trick,
    takes=classifiers.TAKES,
    returns=("X1", "W1"),
    checks=[
        Check("the extended samples", 3, classifiers.batches, ["X1"]),
        Check("the extended weights", 3, classifiers.batches, ["W1"]),
        Check("one sample, one feature or one class", 2, classifiers.thin_batches),
        probing_check(classifiers.extremes),
        KeepsArguments(),
    ],
    model=_model,
    mistakes=_MISTAKES,
    working={
        "X1": lambda X, W, b: (
            _("X1[{0}] = {1}, then 1 = {2}").format(i, show(x), show([*x, 1])) for i, x in enumerate(X)
        ),
        "W1": lambda X, W, b: [
            _("W1 = the rows of {0}, then {1} = {2}").format(show(W), show(b), show(np.vstack([W, b])))
        ],
    },
    hints=[
        "If every sample had one more feature that is always 1, what would that feature's weights do to the scores?",
        "Features are the columns of X but the rows of W. So X gains a column, and W gains a row.",
        "np.hstack joins X and an array of ones of shape (N, 1) side by side. np.vstack puts b underneath W.",
    ],
)
