"""The student backpropagates through dropout. The gradient is held against the mask of their own forward pass."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from grader.authoring import Array, Check, Exercise, FollowThrough, Inputs, Mistake, Rng, unchanged
from grader.courses.common.inputs import mixed_signs
from grader.courses.networks import drivers, passes
from grader.courses.networks.normalization import dropout_forward as forward
from reference import normalization

_SAME_UNITS = "the gradient passes just the units that survived"
_FACTOR = "the factor on their gradient"


def _observe(keep: forward.Keep, result: dict[str, Any], x: Array, param: forward.Param, dout: Array) -> dict[str, Any]:
    """A gradient that is scaled as the student's own output is counts as scaled rightly."""
    dx, out = result["dx"], np.asarray(result["out"])
    if not isinstance(dx, np.ndarray) or dx.shape != x.shape:
        return {"dx": dx}
    follows_output = dx.any() and np.allclose(dx * x, dout * out)
    if param["mode"] == "test":
        return {"dx": dout if follows_output else dx}
    factors = (dx / dout)[dx != 0]
    factor = float(factors[0]) if factors.size and np.allclose(factors, factors[0]) else None
    passed, kept = dx[x != 0] != 0, out[x != 0] != 0
    has_mask = kept.any() and not kept.all()
    passes_zeros = x.all() or (dx[x == 0].any() and not dx[x == 0].all())  # The output cannot show their mask.
    return {
        _SAME_UNITS: bool(has_mask and np.array_equal(passed, kept) and passes_zeros),
        _FACTOR: 1 / keep(param["p"]) if follows_output else factor,
    }


def _model(
    dout: Array,
    mask: Array,
    *,
    training: Callable[[Array, Array], Array | None] = np.multiply,
    testing: Callable[[Array], Array | None] = unchanged,
) -> Array | None:
    return testing(dout) if mask.all() else training(dout, mask)


DROPOUT_BACKWARD_SCALE = Mistake(
    "dropout_backward_scale",
    "The gradient passes the right units, but not with the factor that the forward pass gave them. Look at whether "
    "your mask holds that factor already: it has to come in exactly once.",
    {"training": lambda dout, mask: dout * (mask > 0)},
    {"training": lambda dout, mask: dout * mask * mask},
    {"training": lambda dout, mask: dout * (mask > 0) / mask.max()},
    by_hand="The gradient gets the same factor as the forward pass gave.",
)

DROPOUT_BACKWARD_OTHER_MASK = Mistake(
    "dropout_backward_other_mask",
    "The gradient does not pass just the units that survived. A dropped unit had no effect, so it gets none. "
    "Look at whether you use the very mask of the forward pass.",
    {"training": lambda dout, mask: dout},
    {"training": lambda dout, mask: dout * np.roll(mask, 1)},
    {"training": lambda dout, mask: dout * (mask == 0)},
    by_hand="A dropped unit had no effect, so it gets no gradient.",
)

_MISTAKES = [
    DROPOUT_BACKWARD_SCALE,
    DROPOUT_BACKWARD_OTHER_MASK,
    passes.UPSTREAM_IGNORED.with_forms({"training": lambda dout, mask: mask}),
    Mistake(
        "dropout_backward_none_in_test",
        "At test time it returns no gradient. The layer then does nothing, so look at what passes back through it.",
        {"testing": lambda dout: None},
    ),
]


def _with_zeros(rng: Rng) -> Inputs:
    x, param = next(forward.training(rng))
    yield np.maximum(0, x), param, mixed_signs(rng, *x.shape)


def _is_valid(x: Array, param: forward.Param, dout: Array) -> bool:
    """Zeros, if there are any, are so many that a fair mask is sure to keep some of them and of the rest."""
    zeros = np.mean(x == 0)
    return forward.is_valid(dout, param) and dout.shape == x.shape and bool(zeros == 0 or 0.25 < zeros < 0.75)


def _exercise(forward_pass: Exercise, keep: forward.Keep) -> Exercise:
    training = passes.with_dout(forward_pass, forward.training)
    return Exercise(
        id="dropout_backward",
        title="Back through dropout",
        reference=normalization.dropout_backward,
        takes={**forward_pass.takes, "dout": "N D"},
        returns="dx",
        driver=drivers.dropout_both_ways,
        uses={forward_pass.id: forward_pass.reference},
        follow_through=FollowThrough(forward_pass, drivers.dropout_alone, lambda *args: ()),
        observe=partial(_observe, keep),
        valid=_is_valid,
        checks=[
            Check("the same mask", 4, training, [_SAME_UNITS]),
            Check("the same scale", 3, training, [_FACTOR]),
            Check("test time", 1, passes.with_dout(forward_pass, forward.testing)),
            Check("arrays of any shape", 1, passes.with_dout(forward_pass, forward.other_shapes)),
            passes.backward_extremes(forward_pass, _with_zeros),
            passes.KEEPS_ARGUMENTS,
        ],
        model=_model,
        mistakes=_MISTAKES,
        skeletons=[{"training": lambda dout, mask: None}],
        hints=[
            "In training the output is x times an array of constants. What is the slope of that?",
            "Use the mask from the cache. A new draw would drop other units.",
            "Multiply dout by the mask, with the scale in it. At test time, hand dout back as it is.",
        ],
    )


DROPOUT_BACKWARD = _exercise(forward.DROPOUT_FORWARD, unchanged)
DROPOUT_BACKWARD_P_DROPS = _exercise(forward.DROPOUT_FORWARD_P_DROPS, forward.opposite)
