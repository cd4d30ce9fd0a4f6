from pathlib import Path

import numpy as np

from grader.authoring import Chapter, Check, Course, Exercise, KeepsArguments, Mistake


def squared_hinge(scores, y, *, power=2, delta=1):
    margins = np.maximum(0, scores - scores[np.arange(len(y)), y][:, None] + delta)
    return (margins**power).sum(axis=1) - delta**power


def batches(rng):
    for N, C in [(9, 4), (3, 3), (1, 6)]:
        yield 2 * rng.normal(size=(N, C)), rng.integers(C, size=N)


def slope(f, x, h, *, width=2):
    return (f(x + h) - f(x - h)) / (width * h)


def on_a_polynomial(function, coefficients, x):
    return function(lambda t: np.polyval(coefficients, t), x, 0.5)


def polynomials(rng):
    for K in (2, 3, 4):
        yield rng.uniform(1, 2, size=K), float(rng.uniform(1, 2))


SQUARED_HINGE = Exercise(
    id="squared_hinge",
    reference=squared_hinge,
    takes={"scores": "N C", "y": "N < C"},
    returns="losses",
    checks=[Check("losses", 9, batches), KeepsArguments(1)],
    hints=["Leave out the true class."],
    model=squared_hinge,
    mistakes=[Mistake("hinge_not_squared", "The margins are added as they are.", {"power": 1})],
)
SLOPE = Exercise(
    id="slope",
    reference=slope,
    takes={"coefficients": "K", "x": ""},
    returns="slope",
    driver=on_a_polynomial,
    checks=[Check("slope", 10, polynomials)],
    model=slope,
    mistakes=[Mistake("slope_doubled", "The two points are further apart than h.", {"width": 1})],
)
COURSE = Course(name="mine", folder=Path(__file__).parent, chapters=[Chapter("own.py", "Ours", [SQUARED_HINGE, SLOPE])])
