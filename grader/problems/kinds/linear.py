"""A linear classifier's scores, and the line on which two of them are equal."""

from __future__ import annotations

from random import Random

import numpy as np

from grader.language import _, listed
from grader.problems.figures import Figure, Plot
from grader.problems.kinds._parts import (
    EASY,
    Draft,
    Given,
    Kind,
    Matrix,
    Vector,
    class_names,
    distinct,
    integers,
    miscounts,
    require,
    tenths,
    these,
)
from grader.problems.notation import (
    eq,
    frac,
    let,
    mat,
    num,
    plus,
    polynomial,
    products,
    result,
    root,
    squares,
    term,
    vec,
)
from grader.problems.precision import HUNDREDTHS, TENTHS, WHOLE
from reference.linear import decision_boundary, linear_predict, linear_scores
from reference.linear_algebra import dot, vector_norm


def one_sample_story(names: list[str]) -> str:
    story = _("A linear classifier scores one sample as $s = Wx + b$, with a row of $W$ for each class: {names}.")
    return story.format(names=listed(names))


def _draw_scores(rng: Random, level: int) -> Given:
    D = 2 + level
    W = [integers(rng, D, 4) if level == EASY else tenths(rng, D, -2, 2) for _class in range(3)]
    x, b = integers(rng, D, 4 + level), integers(rng, 3, 4)
    require(distinct(linear_scores([x], np.transpose(W), b)[0]))
    return {"W": W, "x": x, "b": b}


def _scores(W: Matrix, x: Vector, b: Vector) -> Draft:
    names = class_names(len(W))
    draft = Draft([one_sample_story(names), let(W=mat(W), x=mat(zip(x)), b=mat(zip(b)))])
    arguments = [x], np.transpose(W), b
    scores = linear_scores(*arguments)[0]
    for j, name in enumerate(names):
        terms = np.multiply(W[j], x)
        draft.number(
            _("Find the score for {name}.").format(name=name),
            scores[j],
            TENTHS,
            [eq(f"s_{j + 1}", f"{products(W[j], x)} + {term(b[j])}", plus([*terms, b[j]]), num(scores[j]))],
            slips=these(linear_bias_missing=terms.sum(), linear_bias_subtracted=terms.sum() - b[j]),
            maybe=miscounts([*terms, b[j]]),
        )
    last, middle, best = np.argsort(scores).tolist()
    draft.choice(
        _("Which class is predicted?"),
        names,
        linear_predict(*arguments),
        [_("The highest score is {score}, for {name}.").format(score=f"${num(scores[best])}$", name=names[best])],
        slips=these(predict_lowest_score=last),
        maybe=these(predict_by_magnitude=np.abs(scores).argmax(), linear_bias_missing=(scores - b).argmax()),
        follows="argmax(@a; @b; @c)",
    )
    if len(x) > 2:
        gap = scores[best] - scores[last]
        draft.number(
            _("By how much must the bias of the class with the lowest score rise for it to tie for first place?"),
            gap,
            TENTHS,
            [_("A bias moves its own score alone."), eq(f"{num(scores[best])} - {term(scores[last])}", num(gap))],
            slips=these(gap_to_wrong_class=scores[middle] - scores[last]),
            follows="max(@a; @b; @c) + max(-@a; -@b; -@c)",
        )
    return draft


def _draw_boundary(rng: Random, level: int) -> Given:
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


def _boundary(W: Matrix, b: Vector, point: Vector, asks: list[str]) -> Draft:
    names = class_names(2)
    draft = Draft([one_sample_story(names), let(W=mat(W), b=mat(zip(b)), p=vec(point)), _plane(point)])
    w, c = decision_boundary(np.transpose(W), b, 0, 1)
    w1, w2 = w.tolist()
    scores = [polynomial((row[0], "x_1"), (row[1], "x_2"), (bias, "")) for row, bias in zip(W, b, strict=True)]
    draft.number(
        _("Write $s_1 - s_2$ as $w_1 x_1 + w_2 x_2 + c$, and give $(w_1, w_2, c)$."),
        [w1, w2, c],
        WHOLE,
        [eq("s_1 - s_2", f"({scores[0]}) - ({scores[1]})", polynomial((w1, "x_1"), (w2, "x_2"), (c, "")))],
        slips=these(boundary_sides_swapped=[-w1, -w2, -c], boundary_classes_added=[*np.sum(W, axis=0), sum(b)]),
        maybe=these(boundary_bias_missing=[w1, w2, 0]),
    )
    draft.number(
        _("At which $x_2$ does the decision boundary cross the $x_2$ axis?"),
        -c / w2,
        HUNDREDTHS,
        [
            _("The boundary is where $s_1 - s_2 = 0$, and on that axis $x_1 = 0$."),
            eq("x_2", frac("-c", "w_2"), frac(num(-c), num(w2)), result(-c / w2, HUNDREDTHS)),
        ],
        slips=these(
            boundary_sign=c / w2, boundary_upside_down=-w2 / c, boundary_wrong_axis=-c / w1, boundary_bias_missing=0
        ),
        follows="-@a3 / @a2",
    )
    lead = dot(w, point) + c
    winner = int(linear_predict([point], np.transpose(W), b)[0])
    draft.choice(
        _("Which class is predicted at $p$?"),
        names,
        winner,
        [
            eq("s_1 - s_2", f"{products(w, point)} + {term(c)}", num(lead)),
            _("So {name} has the higher score.").format(name=names[winner]),
        ],
        slips=these(predict_lowest_score=1 - winner),
        follows=f"step(-(@a1 * {term(point[0])} + @a2 * {term(point[1])} + @a3))",
        figure=_plane(point, [w1, w2, c], names[winner]),
    )
    if "slope" in asks:
        draft.number(
            _("Find the slope of the decision boundary, with $x_2$ as a function of $x_1$."),
            -w1 / w2,
            HUNDREDTHS,
            [eq(frac("-w_1", "w_2"), frac(num(-w1), num(w2)), result(-w1 / w2, HUNDREDTHS))],
            slips=these(boundary_sign=w1 / w2, boundary_upside_down=-w2 / w1),
            follows="-@a1 / @a2",
        )
    if "distance" in asks:
        distance = abs(lead) / vector_norm(w)
        draft.number(
            _("How far is $p$ from the decision boundary?"),
            distance,
            HUNDREDTHS,
            [eq(frac("|s_1 - s_2|", r"\|w\|"), frac(num(abs(lead)), root(squares(w))), result(distance, HUNDREDTHS))],
            slips=these(
                boundary_not_normalised=abs(lead),
                norm_no_sqrt=abs(lead) / dot(w, w),
                boundary_bias_missing=abs(lead - c) / vector_norm(w),
            ),
            follows=f"abs(@a1 * {term(point[0])} + @a2 * {term(point[1])} + @a3) / sqrt(@a1^2 + @a2^2)",
        )
    return draft


KINDS = [
    Kind("linear-scores", "linear", _("Scores of a linear classifier"), _draw_scores, _scores),
    Kind("decision-boundary", "linear", _("The decision boundary"), _draw_boundary, _boundary),
]
