"""The student goes forward and back through one sigmoid unit."""

from __future__ import annotations

from random import Random

import numpy as np

from grader.authoring import _
from grader.authoring.problems import (
    EASY,
    HARD,
    Draft,
    Given,
    ProblemKind,
    Vector,
    integers,
    require,
    results_of,
    sum_slips,
    tenths,
)
from grader.authoring.problems.notation import (
    definitions,
    derivative,
    equation,
    final_value,
    frac,
    num,
    operand,
    sum_of_products,
    vec,
)
from grader.authoring.problems.precision import HUNDREDTHS, TENTHS, THOUSANDTHS
from grader.courses.common.gates import MULTIPLY_GATE_OWN_INPUT
from grader.courses.networks.by_hand import about, counted_from_one, shortened
from grader.courses.networks.layers import sigmoid_backward as backward
from grader.courses.networks.layers import sigmoid_forward as forward
from grader.courses.networks.layers.affine_forward import BIAS_LEFT_OUT
from grader.courses.networks.passes import UPSTREAM_IGNORED
from reference import layers

_IN_OUTPUT = [forward.SIGMOID_MIRRORED, forward.SIGMOID_BRACKETS_MISSING]
_IN_GRADIENT = [
    UPSTREAM_IGNORED,
    backward.SIGMOID_SLOPE_FROM_INPUT,
    backward.SIGMOID_APPLIED_TWICE,
    backward.SIGMOID_SLOPE_ONE_FACTOR,
]


def _draw(rng: Random, level: int) -> Given:
    size = 3 if level == HARD else 2
    x, w, (b,) = integers(rng, size, 3), tenths(rng, size, -1.5, 1.5), tenths(rng, 1, -1, 1)
    (da,) = integers(rng, 1, 5)
    require(all(w) and b and abs(x[0]) > 1 and abs(da) > 1 and 0.25 < abs(np.dot(x, w) + b) < 2.5)
    return {"x": x, "w": w, "b": b, "da": da, "asks": ["w_1", "x_1"][: level - EASY]}


def _pose(x: Vector, w: Vector, b: float, da: float, asks: list[str]) -> Draft:
    z = np.dot(x, w) + b
    a = layers.sigmoid_forward(z)[0]
    dz = float(layers.sigmoid_backward(np.array(da), a))
    draft = Draft(
        [
            _(r"A unit computes $z = x \cdot w + b$ and then the sigmoid $a = 1 / (1 + e^{-z})$."),
            definitions(x=vec(x), w=vec(w), b=num(b)),
            _("The loss's gradient for the output is {gradient}.").format(gradient=f"${derivative('L', 'a')} = {da}$"),
        ]
    )
    if asks:
        draft.statement.append(counted_from_one())
    draft.ask_number(
        _("Find $z$."),
        z,
        TENTHS,
        [equation("z", f"{sum_of_products(x, w)} + {operand(b)}", num(z))],
        slips=[(BIAS_LEFT_OUT, z - b), *sum_slips([*np.multiply(x, w), b])],
    )
    draft.ask_number(
        _("Find $a$."),
        a,
        THOUSANDTHS,
        [equation("a", frac(1, f"1 + e^{{{num(-z)}}}"), final_value(float(a), THOUSANDTHS))],
        slips=[(mistake, out) for mistake, (out, _cache) in results_of(forward.SIGMOID_FORWARD, _IN_OUTPUT, z)],
        follows="1 / (1 + exp(-@a))",
    )
    shown = num(shortened(float(a)))
    slope = about(rf"{operand(da)} \cdot {shown} \cdot (1 - {shown})", float(a))
    draft.ask_number(
        _("Find {gradient}.").format(gradient=f"${derivative('L', 'z')}$"),
        dz,
        HUNDREDTHS,
        [_("The sigmoid's slope is $a(1 - a)$."), equation(derivative("L", "z"), slope, final_value(dz, HUNDREDTHS))],
        slips=results_of(backward.SIGMOID_BACKWARD, _IN_GRADIENT, np.array(da), a),
        follows=f"{da} * @b * (1 - @b)",
    )
    for name in asks:
        own, other = (w[0], x[0]) if name == "w_1" else (x[0], w[0])
        product = about(rf"{operand(other)} \cdot {operand(shortened(dz))}", dz)
        draft.ask_number(
            _("Find {gradient}.").format(gradient=f"${derivative('L', name)}$"),
            other * dz,
            HUNDREDTHS,
            [equation(derivative("L", name), product, final_value(other * dz, HUNDREDTHS))],
            slips={MULTIPLY_GATE_OWN_INPUT: own * dz, UPSTREAM_IGNORED: other},
            follows=f"{other} * @c",
        )
    return draft


KIND = ProblemKind("sigmoid-neuron", "Forward and back through a sigmoid unit", _draw, _pose)
