"""The student checks a dict of gradients against central differences."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from grader.authoring import Array, Check, Exercise, Inputs, KeepsArguments, Mistake, Rng, sizes
from grader.courses.common.inputs import extreme_check, mixed_signs
from grader.courses.networks.two_layers import drivers
from reference import networks
from reference.networks import Params

Norm = Callable[[Array], float]


def _true_gradients(params: Params) -> Params:
    """These belong to the driver's f."""
    total = sum(values.sum() for values in params.values())
    return {name: 3 * values**2 + total / 5 for name, values in params.items()}


def _claims(rng: Rng, params: Params, noise: float) -> Params:
    return {name: grad + noise * mixed_signs(rng, *grad.shape) for name, grad in _true_gradients(params).items()}


def _wrong_claims(rng: Rng) -> Inputs:
    for h in (0.3, 1e-5):
        D, H = sizes(rng, 2)
        params = {"W": mixed_signs(rng, D, H), "b": mixed_signs(rng, H)}
        yield params, _claims(rng, params, noise=3), h
    params = {"W": rng.uniform(-5, -4, size=(2, 2)), "b": rng.uniform(-0.3, 0.3, size=2)}  # f falls as b rises.
    yield params, _claims(rng, params, noise=1), 0.2


def _right_claims(rng: Rng) -> Inputs:
    params = {"W": mixed_signs(rng, 3, 3), "b": mixed_signs(rng, 3)}
    yield params, _true_gradients(params), rng.uniform(0.2, 0.4)


def _boundaries(rng: Rng) -> Inputs:
    params = {"filters": mixed_signs(rng, 2, 1, 3, 2), "gamma": mixed_signs(rng, 1)}
    grads = _claims(rng, params, noise=3)
    yield params | {"unused": np.ones(2)}, grads | {"unused": np.zeros(2)}, 0.25
    yield params | {"unused": np.zeros(2)}, grads | {"unused": np.ones(2), "gamma": np.zeros(1)}, 0.25


def _extremes(rng: Rng) -> Inputs:
    params = {"W": mixed_signs(rng, 2, 3), "b": mixed_signs(rng, 3)}
    grads = _claims(rng, params, noise=3)
    yield {name: values.copy("F") for name, values in params.items()}, grads, 0.25
    yield {"b": 1e-13 * np.abs(params["b"])}, {"b": 1e-13 * grads["b"]}, 1e-14
    yield {"b": 1e9 * params["b"]}, {"b": 1e18 * grads["b"]}, 1e9
    params = {"b": mixed_signs(rng, 521)}
    yield params, _claims(rng, params, noise=3), 0.25


def _is_valid(params: Params, grads: Params, h: float) -> bool:
    largest = max(np.abs(values).max() for values in params.values())
    is_small = sum(values.size for values in params.values()) < 600  # The work grows with the square of this.
    return is_small and all(grads[name].shape == params[name].shape for name in params) and h > 1e-6 * largest


def _model(
    f: Callable[[Params], float],
    params: Params,
    grads: Params,
    h: float,
    *,
    below: int = 1,
    width: int = 2,
    step: Callable[[float], float] = lambda h: h,
    restores: bool = True,
    compare: Callable[[Array, Array, Norm], tuple[float, float]] = (
        lambda claimed, numerical, norm: (norm(claimed - numerical), norm(claimed) + norm(numerical))
    ),
    norm: Norm = lambda values: float(np.linalg.norm(values)),
    if_zero: float = 0.0,
) -> dict[str, float]:
    params, errors, h = {name: values.copy() for name, values in params.items()}, {}, step(h)
    for name, values in params.items():
        numerical = np.zeros(values.shape)
        for index in np.ndindex(values.shape):
            old = values[index]
            values[index] = old + h
            raised = f(params)
            values[index] = old - below * h
            numerical[index] = (raised - f(params)) / (width * h)
            if restores:
                values[index] = old
        distance, size = compare(grads[name], numerical, norm)
        errors[name] = distance / size if size else if_zero
    return errors


_MISTAKES = [
    Mistake(
        "check_one_sided",
        "It compares f a step above with f at the point itself, which is off by an amount that grows with h. Look "
        "at the second point at which you call f.",
        {"below": 0, "width": 1},
        {"below": 0, "width": 2},
    ),
    Mistake(
        "check_divides_by_h",
        "The numerical gradient is twice too large. Look at how far apart your two points are.",
        {"below": 1, "width": 1},
    ),
    Mistake(
        "check_h_ignored",
        "The step is always the default, whatever h is given. Look at where you use h.",
        {"step": lambda h: 1e-5},
    ),
    Mistake(
        "check_entry_not_restored",
        "An entry stays lowered by h once it has had its turn, so later slopes are measured at another point. Look "
        "at what you do after the two calls of f.",
        {"restores": False},
    ),
    Mistake(
        "check_not_relative",
        "The distance is not divided by the sum of the two norms, so its size says little: 0.01 is a lot for a tiny "
        "gradient, and nothing for a huge one. Look at the denominator.",
        {"compare": lambda claimed, numerical, norm: (norm(claimed - numerical), 1.0)},
        {"compare": lambda claimed, numerical, norm: (norm(claimed - numerical), norm(claimed + numerical))},
        {"compare": lambda claimed, numerical, norm: (norm(claimed - numerical), norm(numerical))},
    ),
    Mistake(
        "check_wrong_norm",
        "Sizes are measured by something other than the root of the sum of the squares. Look at your norm.",
        {"norm": lambda values: np.abs(values).sum()},
        {"norm": lambda values: np.abs(values).max()},
        {"norm": lambda values: np.square(values).sum()},
    ),
    Mistake(
        "check_zero_by_zero",
        "Where both gradients are 0 it divides 0 by 0, although they agree perfectly. Look at that case in the stub.",
        {"if_zero": np.nan},
    ),
]

GRADIENT_ERRORS = Exercise(
    id="gradient_errors",
    title="A gradient check for every parameter",
    reference=networks.gradient_errors,
    takes={"params": {"W": "D H", "b": "H"}, "grads": {"W": "D H", "b": "H"}, "h": ""},
    returns="errors",
    valid=_is_valid,
    driver=drivers.check_gradients,
    checks=[
        Check("gradients that are wrong", 4, _wrong_claims),
        Check("gradients that are right", 2, _right_claims),
        Check("other shapes, and gradients of 0", 2, _boundaries),
        extreme_check(_extremes),
        KeepsArguments(),
    ],
    in_place=[],
    model=_model,
    mistakes=_MISTAKES,
    hints=[
        "There are two loops: one over the keys, and one over the entries of that key's array.",
        "For one entry, call f twice on parameters that differ from the given ones in that entry alone. If you "
        "change it in place, put the old number back.",
    ],
)
