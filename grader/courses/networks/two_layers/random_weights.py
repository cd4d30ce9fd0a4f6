"""Random weights are judged by their shape, mean, spread and kind, and never by which numbers were drawn."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from grader.authoring import Array, Check, Mistake, Rng

SHAPES = "shapes of self.params"
_MEANS = "means of the weights"
_SPREADS = "standard deviations of the weights"
_KINDS = "kind of numbers in the weights"
_CONSTANTS = "starting values of the other parameters"

ENOUGH = 2000  # With this many draws, fair ones break a bound below less than once in 10^10 runs.

Draw = Callable[[Rng, tuple[int, ...], float], Array]
Shapes = Mapping[str, tuple[int, ...]]


def spread(W: Array, likely: Iterable[float]) -> float:
    """Returns the first of the likely deviations that fits, so that all draws of one kind give the same number."""
    measured = float(W.std())
    return next((std for std in (*likely, 0.0) if abs(measured - std) <= 0.12 * std + 1e-14), float(f"{measured:.2g}"))


def mean(W: Array) -> str:
    is_centred = abs(W.mean()) <= 7 * W.std() / np.sqrt(W.size)
    return "0" if is_centred else "above 0" if W.mean() > 0 else "below 0"


def kind(W: Array) -> str:
    """Goes by the third and fourth moments, which are 0 and 3 for normal draws, and 0 and 1.8 for uniform ones."""
    if np.count_nonzero(np.diff(np.sort(W, axis=None))) < 0.9 * W.size:
        return "repeated"
    z = (W - W.mean()) / W.std()
    squares = z * z
    return "normal" if 2.35 < np.mean(squares * squares) < 5 and abs(np.mean(squares * z)) < 0.5 else "not normal"


def observe_params(params: Any, shapes: Shapes, weight_scale: float) -> dict[str, Any]:
    """A parameter that is missing, or has the wrong shape, costs only the check of the shapes."""
    arrays = {name: np.asarray(values, dtype=float) for name, values in params.items()}
    facts: dict[str, Any] = {SHAPES: {name: list(values.shape) for name, values in arrays.items()}}
    weights = [arrays[name] for name in shapes if name in arrays and name.startswith("W")]
    likely = (weight_scale, 1.0, weight_scale**0.5, weight_scale**2, weight_scale / 12**0.5, 1e-2, 1e-3, 1e-4)
    if min(np.prod(shape) for name, shape in shapes.items() if name.startswith("W")) >= ENOUGH:
        large = [W for W in weights if W.size >= ENOUGH]
        facts[_SPREADS] = _all_of(spread(W, likely) for W in large)
        facts[_MEANS] = _all_of(mean(W) for W in large)
        facts[_KINDS] = _all_of(kind(W) for W in large)
    others = [name for name in shapes if name in arrays and not name.startswith("W")]
    facts[_CONSTANTS] = {
        letters: _all_of(_constant(arrays[name]) for name in others if name.rstrip("0123456789") == letters)
        for letters in sorted({name.rstrip("0123456789") for name in others})
    }
    return facts


def _all_of(facts: Iterable[Any]) -> Any:
    """Returns the fact that all layers share, or else the different ones."""
    different = sorted(set(facts), key=str)
    return different[0] if len(different) == 1 else different


def _constant(values: Array) -> float | str:
    return float(values.flat[0]) if values.size and values.flat[0] in (0, 1) and not np.ptp(values) else "other"


def init_checks(cases: Callable[[Rng], Any], boundaries: Callable[[Rng], Any]) -> list[Check]:
    return [
        Check("keys and shapes", 4, cases, [SHAPES]),
        Check("normal weights at the right scale", 3, cases, [_MEANS, _SPREADS, _KINDS]),
        Check("the parameters that are not random", 2, cases, [_CONSTANTS]),
        Check("unusual shapes", 1, boundaries),
    ]


def normal(rng: Rng, shape: tuple[int, ...], scale: float) -> Array:
    return scale * rng.normal(size=shape)


def dense_shapes(sizes: Sequence[int]) -> dict[str, tuple[int, ...]]:
    shapes: dict[str, tuple[int, ...]] = {}
    for i in range(1, len(sizes)):
        shapes |= {f"W{i}": (sizes[i - 1], sizes[i]), f"b{i}": (sizes[i],)}
    return shapes


def start(
    shapes: Shapes,
    weight_scale: float,
    *,
    draw: Draw = normal,
    scale: Callable[[float], float] = lambda weight_scale: weight_scale,
    weight_shape: Callable[[tuple[int, ...]], tuple[int, ...]] = lambda shape: shape,
    bias_shape: Callable[[tuple[int, ...], tuple[int, ...]], tuple[int, ...]] = lambda own, of_weights: own,
    bias: Draw = lambda rng, shape, scale: np.zeros(shape),
    gamma_and_beta: tuple[float, float] = (1.0, 0.0),
    layout: Callable[[Shapes], Shapes] = lambda shapes: shapes,
) -> dict[str, Any]:
    """This is the model of every constructor, given the shapes that its parameters should have."""
    rng, params, shapes = np.random.default_rng(0), {}, layout(shapes)
    for name, shape in shapes.items():
        if name.startswith("W"):
            params[name] = draw(rng, weight_shape(shape), scale(weight_scale))
        elif name[1:].isdigit() and name[0] == "b":
            params[name] = bias(rng, bias_shape(shape, shapes["W" + name[1:]]), weight_scale)
        else:
            params[name] = np.full(shape, gamma_and_beta[name.startswith("beta")])
    return {"params": params}


WEIGHTS_ALIKE = Mistake(
    "init_weights_alike",
    "All weights of a layer start at one value, so its units compute the same thing, get the same gradient and "
    "never come to differ. Look at where the random numbers come in.",
    {"draw": lambda rng, shape, scale: np.zeros(shape)},
    {"draw": lambda rng, shape, scale: np.full(shape, scale)},
)

UNIFORM = Mistake(
    "init_not_normal",
    "The weights are spread evenly over a range, and not drawn from a normal distribution. Look at which random "
    "function you call: rand and random are uniform, from 0 to 1.",
    {"draw": lambda rng, shape, scale: scale * rng.random(shape)},
    {"draw": lambda rng, shape, scale: scale * 3**0.5 * rng.uniform(-1, 1, shape)},
    lines=[r"rand"],
)

TRANSPOSED = Mistake(
    "init_weights_transposed",
    "The weights are laid out as (outputs, inputs), so X @ W does not fit. Look at the order of the two sizes.",
    {"weight_shape": lambda shape: shape[::-1] if len(shape) == 2 else shape},
    lines=[r"rand"],
)

SCALE_IGNORED = Mistake(
    "init_scale_ignored",
    "The spread of the weights does not follow the scale that is asked for. Look at what you multiply the draws by.",
    {"scale": lambda weight_scale: 1.0},
    lines=[r"rand"],
)

VARIANCE_FOR_STD = Mistake(
    "init_variance_for_std",
    "A variance and a standard deviation are mixed up: one is the square of the other. Multiplying draws by a number "
    "multiplies their standard deviation by it. Look at which of the two you are given.",
    {"scale": lambda weight_scale: weight_scale**2},
)

INIT_BIAS_SIZED_BY_INPUT = Mistake(
    "init_bias_sized_by_input",
    "A bias has an entry for each of its layer's inputs, but it is added to the outputs. Look at the size that "
    "you give it.",
    {"bias_shape": lambda own, of_weights: of_weights[:1] if len(of_weights) == 2 else of_weights[1:2]},
    by_hand="A layer has a bias for each output, and not for each input.",
    lines=[r"zeros.*input", r"zeros"],
)

PARAMS_MISTAKES = [
    WEIGHTS_ALIKE,
    UNIFORM,
    TRANSPOSED,
    SCALE_IGNORED.with_forms(*({"scale": lambda _scale, std=std: std} for std in (1.0, 1e-2, 1e-3))),
    VARIANCE_FOR_STD.with_forms(*VARIANCE_FOR_STD.forms, {"scale": np.sqrt}),
    INIT_BIAS_SIZED_BY_INPUT,
    Mistake(
        "init_bias_not_zero",
        "The biases do not start at 0. The random weights already make the units differ. Look at how you fill them.",
        {"bias": normal},
        {"bias": lambda rng, shape, scale: np.ones(shape)},
    ),
]

BIAS_AS_ROW = Mistake(
    "init_bias_as_row",
    "A bias is a matrix with one row, but it should have a single axis, as its gradient will. Look at its shape.",
    {"bias_shape": lambda own, of_weights: (1, *own)},
)


def _without_last_layer(shapes: Shapes) -> Shapes:
    last = sum(name.startswith("W") for name in shapes)
    return {name: shape for name, shape in shapes.items() if name not in (f"W{last}", f"b{last}")}


LAST_LAYER_MISSING = Mistake(
    "init_last_layer_missing",
    "Only the hidden layers get parameters. One more layer has to turn the last of them into scores. Look at the "
    "range of your loop.",
    {"layout": _without_last_layer},
    lines=[r"^\W*for\b"],
)
