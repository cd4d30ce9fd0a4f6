"""The student writes group norm."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from grader.authoring import Array, Check, Exercise, Inputs, Mistake, Rng
from grader.courses.common.inputs import length_probing_check
from grader.courses.networks import passes
from grader.courses.networks.extremes import LONG
from grader.courses.networks.normalization import norms
from reference import normalization
from reference.normalization import EPS, Axes

AXES = (2, 3, 4)  # of an array (N, G, C / G, H, W)


def in_groups(array: Array, G: int) -> Array:
    """Takes (N, C, H, W), or (1, C, 1, 1) or (C,) for gamma and beta."""
    N, C, H, W = array.shape if array.ndim == 4 else (1, len(array), 1, 1)
    return array.reshape(N, G, C // G, H, W)


def _layer(rng: Rng, shape: Sequence[int], spread: float = norms.WIDE) -> tuple[Any, ...]:
    N, G, size, H, W = shape
    x = norms.spread_out(rng, shape, AXES, spread).reshape(N, G * size, H, W)
    return x, *(array.reshape(1, -1, 1, 1) for array in norms.scale_and_shift(rng, G * size)), G


def batches(rng: Rng) -> Inputs:
    for shape in ((1, 2, 2, 1, 3), (2, 2, 3, 2, 2), (4, 3, 2, 2, 3), (2, 2, 2, 2, 2)):
        yield *_layer(rng, shape), {"eps": norms.TINY_EPS}


def one_group_or_channel(rng: Rng) -> Inputs:
    for shape in ((2, 1, 3, 3, 1), (2, 3, 1, 2, 2)):
        yield *_layer(rng, shape), {"mode": "train", "eps": norms.TINY_EPS}


def eps_matters(rng: Rng) -> Inputs:
    for H, (spread, param) in enumerate(norms.EPS_MATTERS, start=1):
        yield *_layer(rng, (2, 2, 2, H, 2), spread), dict(param)
    x, *others = _layer(rng, (2, 2, 2, 1, 2))
    x[0, :2] = 2.0
    yield x, *others, {}


def _extremes(rng: Rng) -> Inputs:
    yield from norms.extremes(rng, _layer, [(2, 2, 2, 1, 3), (LONG, 2, 2, 1, 2), (2, LONG, 2, 1, 2), (1, 2, 2, 16, 17)])
    for *arrays, _param in one_group_or_channel(rng):
        yield *arrays, {"eps": 0.5}


def _is_valid(x: Array, gamma: Array, beta: Array, G: int, param: dict[str, Any]) -> bool:
    return G > 0 and x.shape[1] == gamma.size and x.shape[1] % G == 0 and norms.is_valid(in_groups(x, G), AXES, param)


def _model(
    x: Array,
    gamma: Array,
    beta: Array,
    G: int,
    gn_param: dict[str, Any],
    *,
    groups: Callable[[int, int], int] = lambda G, C: G,
    axes: Axes = AXES,
    **steps: Any,
) -> tuple[Array, None]:
    grouped, scale, shift = (in_groups(array, groups(G, x.shape[1])) for array in (x, gamma, beta))
    out = norms.normalized(grouped, scale, shift, gn_param.get("eps", EPS), axes, **steps)
    return out.reshape(x.shape), None


def _with_vectors(cases: Callable[[Rng], Iterable[Any]]) -> Callable[[Rng], Inputs]:
    return lambda rng: ((x, gamma.ravel(), beta.ravel(), *others) for x, gamma, beta, *others in cases(rng))


def with_gamma_as_vector(exercise: Exercise) -> Exercise:
    """Returns the exercise for code that takes gamma and beta as (C,), as CS231n's docstring has them up to 2020."""
    generators = {check.cases: _with_vectors(check.cases) for check in exercise.checks if isinstance(check, Check)}
    return replace(
        exercise,
        takes={**exercise.takes, "gamma": "C", "beta": "C"},
        checks=[replace(c, cases=generators[c.cases]) if isinstance(c, Check) else c for c in exercise.checks],
        convention="It takes gamma and beta as vectors (C,), and not as (1, C, 1, 1). Either is right.",
    )


_EXERCISE = passes.forward_exercise(
    id="spatial_groupnorm_forward",
    title="Group norm",
    reference=normalization.spatial_groupnorm_forward,
    takes={"x": "N C H W", "gamma": "", "beta": "", "G": "", "gn_param": ""},
    valid=_is_valid,
    builds_on=norms.BATCHNORM_AND_LAYERNORM,
    checks=[
        Check("the output", 6, batches),
        Check("one group, or one channel in each", 2, one_group_or_channel),
        Check(norms.OWN_EPS_CHECK, 1, eps_matters),
        length_probing_check(_extremes),
    ],
    model=_model,
    mistakes=[
        Mistake(
            "groupnorm_wrong_axes",
            "The mean and the variance are not taken over one whole group of one sample, with all of its channels and "
            "all of their pixels. Look at the axes that you average over, and at the shape that x has there.",
            *({"axes": axes} for axes in ((3, 4), (2,), (0, 2, 3, 4), (1, 2, 3, 4), (1, 3, 4), (0, 3, 4), (1,))),
            drill="sums_and_means",
        ),
        Mistake(
            "groupnorm_transpose_not_undone",
            "The normalised numbers are reshaped to (N, C, H, W) while they are still transposed, so they land in the "
            "wrong places. Look at whether each step on the way there is undone on the way back.",
            {"laid_out": lambda x_hat: x_hat.reshape(-1, x_hat[0, 0].size).T.reshape(x_hat.shape)},
            drill="channels_first",
        ),
        Mistake(
            "groupnorm_size_for_count",
            "G is taken for the number of channels in a group, but it is the number of groups. Look at the reshape.",
            {"groups": lambda G, C: C // G},
        ),
        *norms.FORWARD_MISTAKES,
    ],
    skeletons=[lambda *args: (None, None)],
    hints=[
        "How many means are there in all, and how many numbers go into each?",
        "A group's channels lie next to each other, so a reshape to (N, G, -1) gathers each group with no transpose.",
        "Normalise along the last axis of that, and reshape back to x.shape before gamma and beta come in.",
    ],
)

SPATIAL_GROUPNORM_FORWARD = replace(_EXERCISE, alternatives=[with_gamma_as_vector(_EXERCISE)])
