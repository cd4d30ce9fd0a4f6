"""Every layer is two exercises, its forward pass and its backward pass. These declare what all of them share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from grader.authoring import Array, Check, Exercise, FollowThrough, Inputs, KeepsArguments, Mistake, Rng
from grader.courses.common.inputs import length_probing_check, mixed_signs
from grader.courses.networks import drivers
from grader.courses.networks.extremes import is_whole, scaled, special

_SAME_SLOPE = 1e-5

# Many right layers work in the arrays that they are given, so that is only a note.
KEEPS_ARGUMENTS = KeepsArguments(0)

CACHE_NOT_RETURNED = Mistake(
    "cache_not_returned",
    "It does not return the pair (out, cache). All that the backward pass will need from this call goes into that one "
    "cache. Look at the return line.",
)

GRADIENTS_SWAPPED = Mistake(
    "gradients_swapped",
    "The three gradients come in the wrong order. They follow the order of the forward pass's arguments.",
    {"order": (1, 0, 2)},
    {"order": (0, 2, 1)},
    {"order": (1, 2, 0)},
)

UPSTREAM_IGNORED = Mistake(
    "upstream_ignored",
    "That is the layer's own slope, with no part for dout. The chain rule multiplies the two. Look at where dout "
    "comes in.",
    by_hand="That is the local derivative alone. Multiply it by the gradient from above.",
)

GRADIENT_AVERAGED = Mistake(
    "gradient_averaged",
    "A gradient is a mean where it should be a sum. If the loss takes a mean, that factor is already in dout. Look "
    "for a mean or a division.",
    by_hand="The shares of a gradient are added up, and not averaged.",
)


def forward_exercise(
    *, reference: Callable[..., Any], checks: Sequence[Check], mistakes: Sequence[Mistake], **fields: Any
) -> Exercise:
    """Only `out` is judged. The cache stays in the worker, and may hold anything."""
    return Exercise(
        reference=reference,
        checks=[*checks, KEEPS_ARGUMENTS],
        mistakes=[*mistakes, CACHE_NOT_RETURNED.with_forms(lambda *args: reference(*args)[0])],
        **{"returns": "out", "driver": drivers.forward_pass, **fields},
    )


def backward_exercise(
    forward: Exercise,
    *,
    reference: Callable[..., Any],
    dout: str,
    checks: Sequence[Check],
    valid: Callable[..., bool] = lambda *args: True,
    from_output: Callable[..., Iterable[Any]] | None = None,
    **fields: Any,
) -> Exercise:
    """A case is the forward pass's arguments and then dout, which has these axes. One point is for extreme cases.

    If the student's forward pass is wrong, its exact gradient is right too. A layer that caches what it has worked out
    also has `from_output(out, *args)`: what the usual formulas make of the wrong values that such a pass caches.
    """

    def results(seen: tuple[Array, list[Array]], *args: Any) -> Iterator[Any]:
        out, gradients = seen
        yield tuple(gradients) if len(gradients) > 1 else gradients[0]
        if from_output:
            yield from from_output(out, *args)
            *inputs, dout = args
            right = reference(dout, _forward_pass(forward, inputs)[1])
            if not np.allclose(
                gradients[0], right[0] if len(gradients) > 1 else right, rtol=_SAME_SLOPE, atol=_SAME_SLOPE
            ):
                yield None  # Right code may mix those wrong values with right ones, in any way.

    def is_valid(*args: Any) -> bool:
        *inputs, dout = args
        is_allowed = forward.valid is None or forward.valid(*inputs)
        return is_allowed and dout.shape == _forward_pass(forward, inputs)[0].shape and valid(*args)

    return Exercise(
        reference=reference,
        valid=is_valid,
        takes={**forward.takes, "dout": dout},
        checks=[*checks, backward_extremes(forward), KEEPS_ARGUMENTS],
        uses={forward.id: forward.reference},
        follow_through=FollowThrough(forward, drivers.forward_with_slopes, results),
        **{"driver": drivers.backward_pass, **fields},
    )


def with_dout(forward: Exercise, inputs: Callable[[Rng], Iterable[Any]]) -> Callable[[Rng], Inputs]:
    """Turns a generator of the forward pass's cases into one of the backward pass's."""

    def cases(rng: Rng) -> Inputs:
        for args in inputs(rng):
            yield *args, mixed_signs(rng, *_forward_pass(forward, args)[0].shape)

    return cases


def backward_extremes(forward: Exercise, *own: Callable[[Rng], Inputs]) -> Check:
    """Takes the extreme cases of the forward pass, and adds the first with a tiny, a huge and a special dout."""
    (check,) = (check for check in forward.checks if isinstance(check, Check) and check.extreme)

    def cases(rng: Rng) -> Inputs:
        first, *others = with_dout(forward, check.cases)(rng)
        yield from scaled(first, [0] * (len(first) - 1) + [1])
        yield from special(first, len(first) - 1)
        yield from ((*inputs, dout.round() if is_whole(inputs) else dout) for *inputs, dout in others)

    return length_probing_check(cases, *own)


def _forward_pass(forward: Exercise, inputs: Sequence[Any]) -> Any:
    """Runs the reference on a copy of each dict, since batch norm writes into its own."""
    return forward.reference(*(dict(arg) if isinstance(arg, dict) else arg for arg in inputs))
