"""The student finds the line on which two scores are equal."""

from __future__ import annotations

from random import Random

import numpy as np

from grader.authoring import Mistake, _
from grader.authoring.problems import EASY, Draft, Given, Matrix, ProblemKind, Vector, integers, require
from grader.authoring.problems.figures import Figure, Plot
from grader.authoring.problems.notation import (
    definitions,
    equation,
    final_value,
    frac,
    mat,
    num,
    operand,
    polynomial,
    root,
    sum_of_products,
    sum_of_squares,
    vec,
)
from grader.authoring.problems.precision import HUNDREDTHS, WHOLE
from grader.courses.basics.linear.decision_boundary import (
    BOUNDARY_BIAS_MISSING,
    BOUNDARY_CLASSES_ADDED,
    BOUNDARY_SIDES_SWAPPED,
)
from grader.courses.basics.linear.problems.linear_scores import one_sample_story
from grader.courses.basics.linear_algebra.norms import NORM_NO_SQRT
from grader.courses.common.prediction import PREDICT_LOWEST_SCORE
from grader.courses.common.score_tables import class_names
from reference.linear import decision_boundary, linear_predict
from reference.linear_algebra import dot, vector_norm

BOUNDARY_SIGN = Mistake("boundary_sign", "A term changes its sign when it moves to the other side of the equation.")
BOUNDARY_UPSIDE_DOWN = Mistake(
    "boundary_upside_down", "The fraction is upside down: divide by the coefficient of what you solve for."
)
BOUNDARY_WRONG_AXIS = Mistake("boundary_wrong_axis", "That is where the line crosses the other axis.")
BOUNDARY_NOT_NORMALISED = Mistake(
    "boundary_not_normalised", "Divide the difference of the scores by the length of the normal vector."
)


def _draw(rng: Random, level: int) -> Given:
    W, b, point = [integers(rng, 2, 3 + level) for _class in range(2)], integers(rng, 2, 5), integers(rng, 2, 4)
    w, c = decision_boundary(np.transpose(W), b, 0, 1)
    require(w.all() and c and abs(c / w[1]) <= 4 and dot(w, point) + c and (level > EASY or c % w[1] == 0))
    return {"W": W, "b": b, "point": point, "asks": ["intercept", "slope", "distance"][: level + 1]}


def _plane(point: Vector, line: Vector = (), side: str = "") -> Figure:
    description = _("The boundary, and the point p.") if line else _("Axes, with the point p.")
    plot = Plot(description, [(-4, -4), (4, 4)], ("x₁", "x₂"))
    if line:
        plot.straight(*line)
    plot.spot("cross", point, f"p: {side}" if side else "p")
    return plot.figure


def _pose(W: Matrix, b: Vector, point: Vector, asks: list[str]) -> Draft:
    names = class_names(2)
    draft = Draft([one_sample_story(names), definitions(W=mat(W), b=mat(zip(b)), p=vec(point)), _plane(point)])
    w, c = decision_boundary(np.transpose(W), b, 0, 1)
    w1, w2 = w.tolist()
    scores = [polynomial((row[0], "x_1"), (row[1], "x_2"), (bias, "")) for row, bias in zip(W, b, strict=True)]
    draft.ask_number(
        _("Write $s_1 - s_2$ as $w_1 x_1 + w_2 x_2 + c$, and give $(w_1, w_2, c)$."),
        [w1, w2, c],
        WHOLE,
        [equation("s_1 - s_2", f"({scores[0]}) - ({scores[1]})", polynomial((w1, "x_1"), (w2, "x_2"), (c, "")))],
        slips={BOUNDARY_SIDES_SWAPPED: [-w1, -w2, -c], BOUNDARY_CLASSES_ADDED: [*np.sum(W, axis=0), sum(b)]},
        optional_slips={BOUNDARY_BIAS_MISSING: [w1, w2, 0]},
    )
    draft.ask_number(
        _("At which $x_2$ does the decision boundary cross the $x_2$ axis?"),
        -c / w2,
        HUNDREDTHS,
        [
            _("The boundary is where $s_1 - s_2 = 0$, and on that axis $x_1 = 0$."),
            equation("x_2", frac("-c", "w_2"), frac(num(-c), num(w2)), final_value(-c / w2, HUNDREDTHS)),
        ],
        slips={
            BOUNDARY_SIGN: c / w2,
            BOUNDARY_UPSIDE_DOWN: -w2 / c,
            BOUNDARY_WRONG_AXIS: -c / w1,
            BOUNDARY_BIAS_MISSING: 0,
        },
        follows="-@a3 / @a2",
    )
    lead = dot(w, point) + c
    winner = int(linear_predict([point], np.transpose(W), b)[0])
    draft.ask_choice(
        _("Which class is predicted at $p$?"),
        names,
        winner,
        [
            equation("s_1 - s_2", f"{sum_of_products(w, point)} + {operand(c)}", num(lead)),
            _("So {name} has the higher score.").format(name=names[winner]),
        ],
        slips={PREDICT_LOWEST_SCORE: 1 - winner},
        follows=f"step(-(@a1 * {operand(point[0])} + @a2 * {operand(point[1])} + @a3))",
        figure=_plane(point, [w1, w2, c], names[winner]),
    )
    if "slope" in asks:
        draft.ask_number(
            _("Find the slope of the decision boundary, with $x_2$ as a function of $x_1$."),
            -w1 / w2,
            HUNDREDTHS,
            [equation(frac("-w_1", "w_2"), frac(num(-w1), num(w2)), final_value(-w1 / w2, HUNDREDTHS))],
            slips={BOUNDARY_SIGN: w1 / w2, BOUNDARY_UPSIDE_DOWN: -w2 / w1},
            follows="-@a1 / @a2",
        )
    if "distance" in asks:
        distance = abs(lead) / vector_norm(w)
        draft.ask_number(
            _("How far is $p$ from the decision boundary?"),
            distance,
            HUNDREDTHS,
            [
                equation(
                    frac("|s_1 - s_2|", r"\|w\|"),
                    frac(num(abs(lead)), root(sum_of_squares(w))),
                    final_value(distance, HUNDREDTHS),
                )
            ],
            slips={
                BOUNDARY_NOT_NORMALISED: abs(lead),
                NORM_NO_SQRT: abs(lead) / dot(w, w),
                BOUNDARY_BIAS_MISSING: abs(lead - c) / vector_norm(w),
            },
            follows=f"abs(@a1 * {operand(point[0])} + @a2 * {operand(point[1])} + @a3) / sqrt(@a1^2 + @a2^2)",
        )
    return draft


KIND = ProblemKind("decision-boundary", "The decision boundary", _draw, _pose)
