"""The student takes central differences. A large h tells them from other ways to reach the same slope."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.authoring import (
    Array,
    Check,
    Exercise,
    Fragility,
    Inputs,
    KeepsArguments,
    Mistake,
    Rng,
    show,
)
from grader.courses.basics.optimization import drivers
from grader.courses.common.inputs import PAST_A_BYTE, extreme_numbers, far_from_zero, probing_check
from reference import optimization

Function = Callable[[Any], float]

_LEFT_OUT = "left out"  # in place of h
_DEFAULT_H = 1e-5


def _point(rng: Rng, *shape: int) -> Array:
    """The entries have both signs, and neither they nor their sum is near 0."""
    x = rng.uniform(1.2, 2, size=shape)
    x.flat[1:2] *= -0.25
    return x


def _vectors(rng: Rng) -> Inputs:
    yield "sum(x**2)", _point(rng, 3), 1e-3
    yield "prod(x)", _point(rng, 2), 1e-4
    yield "sum(x)**3", _point(rng, 4), 1e-5


def _large_steps(rng: Rng) -> Inputs:
    yield "sum(x**3)", _point(rng, 2), 0.5
    yield "sum(x)**4", _point(rng, 3), rng.uniform(0.1, 0.3)
    yield "sum(sin(10000 * x))", np.pi / 10000 * rng.integers(1, 9, size=2), _LEFT_OUT


def _other_shapes(rng: Rng) -> Inputs:
    yield "sum(x @ x)", _point(rng, 2, 2), 1e-4
    yield "sum(x[0])**3 + sum(x**2)", _point(rng, 2, 3), 1e-5
    yield "prod(x)", _point(rng, 2, 1, 2), 1e-4
    yield "sum(x**2)", _point(rng, 1), 1e-3


def _extremes(rng: Rng) -> Inputs:
    yield from extreme_numbers(("sum(x**3) + sum(x[0])**3", _point(rng, 2, 3), 0.25), (0, 1, 1))
    for factor in ("1e-18", "1e15"):
        yield f"{factor} * sum(x**3)", _point(rng, 2), 0.25
    yield "sum(x**3)", np.array([0.0, 2.0, 2.0, 0.0]).reshape(1, 2, 1, 2), 8.0
    yield "sum(sin(x))", far_from_zero(rng, 2), 0.5
    yield "sum(sin(x))", np.array([2.0**42, -(2.0**42)]), 0.5
    yield "sum(abs(x))", np.array([0.0, 0.125, -3.0]), 0.5  # The steps reach across a kink.
    yield "sum(abs(x) - x)", np.array([0.125, 3.0, -1.0]), 0.5  # The first entry has a slope on one side only.
    yield "sum(abs(x) + x)", np.array([-0.125, -3.0, 1.0]), 0.5
    yield "x[-1] * x[-2]", np.array([*range(1, 30), 0.0]), 0.5  # f is 0 here, and flat along most entries.
    yield "2**40 + sum(x**2)", np.array([1.0, -2.0]), 0.5
    yield "x @ x", _point(rng, PAST_A_BYTE), 0.5


def _is_valid(formula: str, x: Array, h: Any) -> bool:
    """Outside these bounds, the result depends on the order in which the step is added and taken away."""
    size, step = np.abs(x).max(), _DEFAULT_H if h == _LEFT_OUT else h
    is_exact = step == 0.5 and size < 2**50 and (x == x.round()).all()
    return bool(is_exact or 1e-8 * size < step < 1e6 * max(size, 1))


def _integers(rng: Rng) -> Inputs:
    yield "sum(x**2)", np.array([1, -2, 3]), 1e-3


def _model(
    f: Function,
    x: Array,
    h: float = _DEFAULT_H,
    *,
    step: Callable[[float], float] = lambda h: h,
    points: tuple[int, int] = (1, -1),  # in steps from x
    rise: Callable[[float, float], float] = lambda above, below: above - below,
    run: Callable[[float], float] = lambda h: 2 * h,
    moved: Callable[[tuple[int, ...]], Any] = lambda index: index,
    left_at: int = 0,
    alone: bool = False,
    flat: bool = False,
) -> Array:
    x, h, grad = x.astype(float), step(h), np.zeros(x.shape)
    for index in np.ndindex(x.shape):
        nudge = np.zeros(x.shape)
        nudge[moved(index)] = h
        above, below = (x + steps * nudge for steps in points)
        if alone:
            above, below = above[index], below[index]
        grad[index] = rise(f(above), f(below)) / run(h)
        x = x + left_at * nudge
    return grad.ravel() if flat else grad


def _working(formula: str, x: Array, h: float | str) -> Iterator[str]:
    # This hands back the f that the student's code is given.
    f = drivers.differentiate_formula(lambda f, *rest: f, formula, x, h)
    h = _DEFAULT_H if isinstance(h, str) else h
    for index in np.ndindex(x.shape):
        nudge = np.zeros(x.shape)
        nudge[index] = h
        above, below = f(x + nudge), f(x - nudge)
        yield f"grad{list(index)} = (f({show(x + nudge, 7)}) - f({show(x - nudge, 7)})) / {show(2 * h)}"
        subtracted = show(below, 8) if below >= 0 else f"({show(below, 8)})"
        yield f"  = ({show(above, 8)} - {subtracted}) / {show(2 * h)} = {show((above - below) / (2 * h))}"


NUMGRAD_ONE_SIDED = Mistake(
    "numgrad_one_sided",
    "It compares f at x itself with f on one side, which is far less accurate than a step to each side. Look at "
    "your two points: after adding h, taking h away only leads back to x.",
    {"points": (1, 0), "run": lambda h: h},
    {"points": (0, -1), "run": lambda h: h},
    {"points": (1, 0)},
    by_hand="That is a one-sided difference. The central one goes from $x - h$ to $x + h$.",
)

NUMGRAD_WRONG_RUN = Mistake(
    "numgrad_wrong_run",
    "The change in f is not divided by the distance between the two points, so it is not a slope. Look at how "
    "far apart they are, and at the brackets: a / 2 * h multiplies by h.",
    {"run": lambda h: h},
    {"run": lambda h: 2 / h},
    {"run": lambda h: 2},
    {"run": lambda h: 1},
    by_hand="The two points are $2h$ apart, and that is what to divide by.",
)

NUMGRAD_SIGN = Mistake(
    "numgrad_sign",
    "Every slope has the wrong sign, so the gradient points downhill. Look at which value of f is subtracted.",
    {"rise": lambda above, below: below - above},
    by_hand="The two sides are exchanged.",
)

NUMGRAD_SAME_POINT = Mistake(
    "numgrad_same_point",
    "Every slope is 0, as if f were given the same point twice. `above = x` makes a second name for the same "
    "array, not a copy. Look at what f really receives, and at whether you store the slope.",
    {"points": (0, 0)},
    by_hand="That is the value at $x$ itself.",
)

_MISTAKES = [
    NUMGRAD_ONE_SIDED,
    NUMGRAD_WRONG_RUN,
    NUMGRAD_SIGN,
    Mistake(
        "numgrad_all_at_once",
        "Several entries of x move together, so their slopes come out added up. A partial derivative moves one "
        "entry and holds the rest still. Look at what x + h does, or x[i] += h when x is a matrix.",
        {"moved": lambda index: ...},
        {"moved": lambda index: index[0]},
    ),
    Mistake(
        "numgrad_not_restored",
        "An entry stays moved after its turn, so later slopes are measured at the wrong point. Look at what your "
        "array holds at the end of one pass through the loop.",
        {"left_at": -1},
        {"left_at": 1},
    ),
    NUMGRAD_SAME_POINT,
    Mistake(
        "numgrad_entry_alone",
        "f is given one entry on its own, but it is a function of the whole array, in which entries may affect "
        "each other. Look at what you pass to f.",
        {"alone": True},
    ),
    Mistake(
        "numgrad_h_ignored",
        "The step has a fixed size, whatever h is, so the caller cannot choose it. Look for a number where h belongs.",
        *({"step": lambda h, fixed=fixed: fixed} for fixed in (1e-4, 1e-5, 1e-6)),
    ),
    Mistake(
        "numgrad_flattened",
        "The slopes come back as one long row, so they cannot be matched with the entries of x. Look at the shape "
        "of what you return.",
        {"flat": True},
    ),
]

NUMERICAL_GRADIENT = Exercise(
    id="numerical_gradient",
    title="A gradient by nudging each entry",
    reference=optimization.numerical_gradient,
    takes={"f(x)": "", "x": "N", "h": ""},
    returns="grad",
    valid=_is_valid,
    driver=drivers.differentiate_formula,
    checks=[
        Check("the slope along each entry", 3, _vectors),
        Check("central differences with the given h", 3, _large_steps),
        Check("x of any shape", 2, _other_shapes),
        probing_check(_extremes, longest=2048),
        KeepsArguments(),
    ],
    model=_model,
    mistakes=_MISTAKES,
    fragilities=[
        Fragility(
            "integer_input",
            "It goes wrong when x holds integers, because a copy of x then does too, and cannot hold x + h. That is "
            "not graded here.",
            _integers,
        )
    ],
    working={"grad": _working},
    terms=lambda *args: {"grad": {"the slope": drivers.differentiate_formula(optimization.numerical_gradient, *args)}},
    hints=[
        "Take one entry of x. At which two points do you need f, and how far apart are they?",
        "`for index in np.ndindex(x.shape)` visits every entry of an array of any shape, and x[index] is that entry.",
        "For each index make two copies of x. Raise that entry by h in one and lower it by h in the other, call f on "
        "both whole arrays, and store the slope in grad[index].",
    ],
)
