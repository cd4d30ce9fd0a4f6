"""An activation acts on each entry alone, so all of them are tried on the same arrays."""

from __future__ import annotations

from collections.abc import Callable

from grader.authoring import Array, Inputs, Rng, long_shapes, shapes
from grader.courses.common.inputs import mixed_signs
from grader.courses.networks.extremes import scaled, special


def matrices(rng: Rng) -> Inputs:
    for shape in shapes(rng, 2):
        yield (mixed_signs(rng, *shape),)
    yield (mixed_signs(rng, 2, 3) / 5,)


def other_shapes(rng: Rng) -> Inputs:
    for shape in ((4,), (1, 4), (2, 3, 2), (2, 1, 3, 2)):
        yield (mixed_signs(rng, *shape),)


def extremes(rng: Rng) -> Inputs:
    yield from scaled([mixed_signs(rng, 2, 3)])
    yield from special([mixed_signs(rng, 2, 3)])
    for shape in long_shapes(2):
        yield (mixed_signs(rng, *shape),)


def giving(out: Callable[[Array], Array]) -> Callable[[Array], tuple[Array, None]]:
    """Returns a forward pass with this output, as the form of a mistake."""
    return lambda x: (out(x), None)
