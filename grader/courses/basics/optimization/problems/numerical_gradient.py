"""The student estimates a derivative by a central difference."""

from __future__ import annotations

from random import Random

from grader.authoring import Mistake, _
from grader.authoring.problems import EASY, HARD, Draft, Given, ProblemKind, Vector, integers, sum_slips
from grader.authoring.problems.notation import equation, final_value, frac, num, operand, polynomial, sum_of
from grader.authoring.problems.precision import HUNDREDTHS, THOUSANDTHS, WHOLE
from grader.courses.basics.backprop.Value import POWER_RULE
from grader.courses.basics.optimization.numerical_gradient import (
    NUMGRAD_ONE_SIDED,
    NUMGRAD_SAME_POINT,
    NUMGRAD_SIGN,
    NUMGRAD_WRONG_RUN,
)
from reference.backprop import Value
from reference.optimization import numerical_gradient

NUMGRAD_IS_ANALYTIC = Mistake(
    "numgrad_is_analytic", "That is the exact derivative. The estimate differs from it a little."
)


def _draw(rng: Random, level: int) -> Given:
    # A cubic, because the central difference of a quadratic is exact and would hide the method's error.
    a, b, c = integers(rng, 1, 2 + level)[0], *integers(rng, 2, 5)
    coefficients = [a, 0 if level == EASY else b, c]
    h = rng.choice(((1.0, 0.5), (0.5,), (0.1, 0.2))[level])
    return {"coefficients": coefficients, "x": integers(rng, 1, 3 if level == HARD else 4)[0], "h": h}


def _pose(coefficients: Vector, x: float, h: float) -> Draft:
    a, b, c = coefficients

    def f(at: float) -> float:
        return a * at**3 + b * at**2 + c * at

    story = _("Estimate the derivative of {f} at {x}, with the step {h}.")
    formula = polynomial((a, "x^3"), (b, "x^2"), (c, "x"))
    draft = Draft([story.format(f=f"$f(x) = {formula}$", x=f"$x = {x}$", h=f"$h = {num(h)}$")])
    for name, at in (("f(x + h)", x + h), ("f(x - h)", x - h)):
        powers = [(k, power) for k, power in ((a, 3), (b, 2), (c, 1)) if k]
        terms = [k * at**power for k, power in powers]
        exponents = {3: "^3", 2: "^2", 1: ""}
        written = " + ".join(rf"{operand(k)} \cdot {operand(at)}{exponents[power]}" for k, power in powers)
        draft.ask_number(
            _("Find {value}.").format(value=f"${name}$"),
            f(at),
            THOUSANDTHS,
            [equation(f"f({num(at)})", written, sum_of(terms), num(f(at)))],
            slips={NUMGRAD_SAME_POINT: f(x), NUMGRAD_SIGN: f(2 * x - at)},
            optional_slips=sum_slips(terms),
        )
    estimate = numerical_gradient(lambda at: f(at[0]), [x], h)[0]
    variable = Value(x)
    (a * variable**3 + b * variable**2 + c * variable).backward()
    exact = variable.grad
    draft.ask_number(
        _("Find the central-difference estimate of $f'(x)$."),
        estimate,
        HUNDREDTHS,
        [
            equation(
                frac("f(x + h) - f(x - h)", "2h"),
                frac(f"{num(f(x + h))} - {operand(f(x - h))}", num(2 * h)),
                final_value(estimate, HUNDREDTHS),
            )
        ],
        slips=[
            (NUMGRAD_WRONG_RUN, 2 * estimate),
            (NUMGRAD_SIGN, -estimate),
            (NUMGRAD_ONE_SIDED, (f(x + h) - f(x)) / h),
            (NUMGRAD_ONE_SIDED, (f(x) - f(x - h)) / h),
        ],
        optional_slips={NUMGRAD_IS_ANALYTIC: exact, NUMGRAD_WRONG_RUN: 2 * h * estimate},
        follows=f"(@a - @b) / {2 * h}",
    )
    terms = [value for value in (3 * a * x**2, 2 * b * x, c) if value]
    draft.ask_number(
        _("Find the exact derivative $f'(x)$."),
        exact,
        WHOLE,
        [
            equation("f'(x)", polynomial((3 * a, "x^2"), (2 * b, "x"), (c, "")), sum_of(terms), num(exact)),
            _("The estimate is off by {error}, which shrinks with $h^2$.").format(
                error=f"${num(abs(estimate - exact))}$"
            ),
        ],
        slips={POWER_RULE: a * x**2 + b * x + c, NUMGRAD_SAME_POINT: f(x)},
        optional_slips=sum_slips(terms),
    )
    return draft


KIND = ProblemKind("numerical-gradient", "A numerical gradient", _draw, _pose)
