"""The student goes forward and back through a two-layer network."""

from __future__ import annotations

from random import Random
from typing import NamedTuple

import numpy as np

from grader.authoring import Array, Mistake, _
from grader.authoring.problems import EASY, HARD, Draft, Given, Matrix, ProblemKind, Vector, integers, require
from grader.authoring.problems.notation import (
    definitions,
    derivative,
    equation,
    final_value,
    frac,
    mat,
    num,
    operand,
    sum_of_products,
    vec,
)
from grader.authoring.problems.precision import HUNDREDTHS, THOUSANDTHS, WHOLE
from grader.courses.common.gates import MULTIPLY_GATE_OWN_INPUT
from grader.courses.common.penalty import REG_GRAD_MISSING
from grader.courses.common.softmax import SOFTMAX_GRAD_REVERSED, SOFTMAX_ONEHOT_MISSING
from grader.courses.networks.by_hand import about, counted_from_one, shortened, weighted
from grader.courses.networks.layers.affine_forward import BIAS_LEFT_OUT
from grader.courses.networks.passes import GRADIENT_AVERAGED, UPSTREAM_IGNORED
from grader.courses.networks.two_layers.network_mistakes import REG_NO_HALF, RELU_MISSING, RELU_ON_SCORES
from reference import layers

_INPUTS, _HIDDEN, _CLASSES = 2, 3, 2

WRONG_CLASS = Mistake("onehot_wrong_class", "The 1 is taken off at the true class, and not at the other.")
ONE_PATH = Mistake("hidden_one_path", "A hidden unit feeds every score, and the gradients of all of them add up.")


class _Passes(NamedTuple):
    z: Array
    h: Array
    scores: Array
    dscores: Array


def _passes(x: Vector, W1: Matrix, b1: Vector, W2: Matrix, b2: Vector, label: int) -> _Passes:
    z = layers.affine_forward(np.array([x]), np.array(W1), np.array(b1))[0]
    h = layers.relu_forward(z)[0]
    scores = layers.affine_forward(h, np.array(W2), np.array(b2))[0]
    return _Passes(z[0], h[0], scores[0], layers.softmax_loss(scores, np.array([label]))[1][0])


def _draw(rng: Random, level: int) -> Given:
    x, b1 = integers(rng, _INPUTS, 3), integers(rng, _HIDDEN, 3)
    W1 = [integers(rng, _HIDDEN, 2) for _i in range(_INPUTS)]
    z = np.array(x) @ W1 + b1
    require(abs(x[0]) > 1 and z.all() and z.max() < 6 and (z > 0).sum() == _HIDDEN - 1 and z.max() > 1)
    W2, unit = [integers(rng, _CLASSES, 2) for _i in range(_HIDDEN)], int(z.argmax())
    # The last bias is chosen so that the scores are close, or the gradients would round to 0.
    first, second = (np.maximum(z, 0) @ W2).tolist()
    b2 = integers(rng, 1, 3)
    b2.append(first + b2[0] - second + integers(rng, 1, 2)[0])
    require(0 < abs(b2[1]) < 6 and W2[unit][0] != W2[unit][1])
    given = {"x": x, "W1": W1, "b1": b1, "W2": W2, "b2": b2, "label": rng.randrange(_CLASSES), "unit": unit}
    return given | {"asks_W1": level > EASY, "reg": rng.choice((0.1, 0.2, 0.5)) if level == HARD else 0}


def _pose(
    x: Vector, W1: Matrix, b1: Vector, W2: Matrix, b2: Vector, label: int, unit: int, asks_W1: bool, reg: float
) -> Draft:
    passes = _passes(x, W1, b1, W2, b2, label)
    story = _(
        r"A network computes $h = \max(0, xU + b)$ and the scores $s = hV + c$. Its loss $L$ is the softmax loss of "
        "one sample, whose true class is number {label} of 2."
    )
    draft = Draft(
        [story.format(label=label + 1), definitions(x=vec(x), U=mat(W1), b=vec(b1)), definitions(V=mat(W2), c=vec(b2))]
    )
    if reg:
        penalty = _(r"$L$ also has a penalty: $\lambda / 2$ times the sum of the squares in $U$ and $V$, with {reg}.")
        draft.statement.append(penalty.format(reg=rf"$\lambda = {num(reg)}$"))
    draft.statement.append(counted_from_one())
    _ask_forward(draft, passes, x, np.array(W1), b1, np.array(W2), b2)
    _ask_score_gradient(draft, passes, label)
    slope, h = passes.dscores[0], passes.h[unit]
    _ask_weight(draft, f"V_{{{unit + 1},1}}", W2[unit][0], reg, (h, f"@a{unit + 1}"), (slope, "@c1"))
    if asks_W1:
        dh = _ask_hidden_gradient(draft, passes, W2[unit], unit)
        _ask_weight(draft, f"U_{{1,{unit + 1}}}", W1[0][unit], reg, (x[0], operand(x[0])), (dh, "@e"))
    return draft


def _ask_forward(draft: Draft, passes: _Passes, x: Vector, W1: Array, b1: Vector, W2: Array, b2: Vector) -> None:
    z, h, scores, _dscores = passes
    draft.ask_number(
        _("Find $h$."),
        h,
        WHOLE,
        [
            equation(f"h_{j + 1}", rf"\max(0, {sum_of_products(x, W1[:, j])} + {operand(b1[j])})", num(h[j]))
            for j in range(len(h))
        ],
        slips={RELU_MISSING: z, BIAS_LEFT_OUT: np.maximum(0, z - b1)},
    )
    hidden = [f"@a{j + 1}" for j in range(len(h))]
    draft.ask_number(
        _("Find the scores."),
        scores,
        WHOLE,
        [
            equation(f"s_{k + 1}", f"{sum_of_products(h, W2[:, k])} + {operand(b2[k])}", num(scores[k]))
            for k in range(len(scores))
        ],
        slips={RELU_MISSING: z @ W2 + b2, BIAS_LEFT_OUT: scores - b2},
        optional_slips={RELU_ON_SCORES: np.maximum(0, scores)},
        follows=[f"{weighted(W2[:, k], hidden)} + {operand(b2[k])}" for k in range(len(scores))],
    )


def _ask_score_gradient(draft: Draft, passes: _Passes, label: int) -> None:
    powers, one_hot = [f"e^{{{num(score)}}}" for score in passes.scores], np.eye(_CLASSES, dtype=int)[label]
    p, taken_off = passes.dscores + one_hot, [" - 1" if is_true else "" for is_true in one_hot]
    draft.ask_number(
        _("Find {gradient}.").format(gradient=f"${derivative('L', 's')}$"),
        passes.dscores,
        THOUSANDTHS,
        [
            _("It is the probabilities, with 1 taken off at the true class."),
            *(
                equation(
                    derivative("L", f"s_{k + 1}"),
                    frac(powers[k], " + ".join(powers)) + taken_off[k],
                    final_value(passes.dscores[k], THOUSANDTHS),
                )
                for k in range(_CLASSES)
            ),
        ],
        slips={
            SOFTMAX_ONEHOT_MISSING: p,
            SOFTMAX_GRAD_REVERSED: -passes.dscores,
            WRONG_CLASS: p - one_hot[::-1],
        },
        follows=[f"exp(@b{k + 1}) / (exp(@b1) + exp(@b2)){taken_off[k]}" for k in range(_CLASSES)],
    )


def _ask_hidden_gradient(draft: Draft, passes: _Passes, weights: Vector, unit: int) -> float:
    shares, name = passes.dscores * weights, derivative("L", f"h_{unit + 1}")
    dh, working = float(shares.sum()), sum_of_products(weights, map(shortened, passes.dscores))
    draft.ask_number(
        _("Find {gradient}.").format(gradient=f"${name}$"),
        dh,
        HUNDREDTHS,
        [
            equation(name, about(working, *passes.dscores), final_value(dh, HUNDREDTHS)),
            _("This unit is active, so its ReLU passes that gradient back as it is."),
        ],
        slips=[(ONE_PATH, share) for share in shares],
        optional_slips={UPSTREAM_IGNORED: sum(weights), GRADIENT_AVERAGED: dh / len(shares)},
        follows=weighted(weights, ["@c1", "@c2"]),
    )
    return dh


def _ask_weight(
    draft: Draft, name: str, weight: float, reg: float, source: tuple[float, str], upstream: tuple[float, str]
) -> None:
    """`source` is the value that the weight multiplies. It and `upstream` each come with their formula."""
    (value, value_formula), (slope, slope_formula) = source, upstream
    penalty = reg * weight
    gradient = value * slope + penalty
    working = rf"{operand(value)} \cdot {operand(shortened(slope))}"
    reasons = [_("A weight's gradient is its input times its output's gradient.")]
    if reg:
        reasons.append(_(r"The penalty adds $\lambda$ times the weight."))
        working += rf" + {num(reg)} \cdot {operand(weight)}"
    draft.ask_number(
        _("Find {gradient}.").format(gradient=f"${derivative('L', name)}$"),
        gradient,
        HUNDREDTHS,
        [*reasons, equation(derivative("L", name), about(working, slope), final_value(gradient, HUNDREDTHS))],
        optional_slips={
            REG_GRAD_MISSING: gradient - penalty,
            REG_NO_HALF: gradient + penalty,
            MULTIPLY_GATE_OWN_INPUT: weight * slope + penalty,
            UPSTREAM_IGNORED: value + penalty,
        },
        follows=f"{value_formula} * {slope_formula} + {operand(penalty)}",
    )


KIND = ProblemKind("network-pass", "Forward and back through a two-layer network", _draw, _pose)
