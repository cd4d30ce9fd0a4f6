"""The student finds the lengths of vectors and of a matrix."""

from __future__ import annotations

import math
from random import Random

import numpy as np

from grader.authoring import Mistake, _
from grader.authoring.problems import EASY, Draft, Given, Matrix, ProblemKind, Slips, Vector, integers, sum_slips
from grader.authoring.problems.notation import definitions, equation, final_value, mat, num, root, sum_of_squares, vec
from grader.authoring.problems.precision import HUNDREDTHS
from grader.courses.basics.linear_algebra.frobenius_norm import NORM_LENGTHS_ADDED
from grader.courses.basics.linear_algebra.norms import NORM_NO_SQRT, NORM_ROOT_BEFORE_SUM, NORM_SQUARE_AFTER_SUM
from grader.courses.common.arithmetic import SQUARE_AS_DOUBLE, SQUARE_KEEPS_SIGN
from reference.linear_algebra import dot, frobenius_norm, vector_norm

NORM_SCALE_SIGNED = Mistake("norm_scale_signed", "A length is never negative: scaling by $c$ multiplies it by $|c|$.")
NORM_SCALE_SQUARED = Mistake(
    "norm_scale_squared", "The factor is squared under the root, so it comes out as $|c|$, not as $c^2$."
)
NORM_SCALE_IGNORED = Mistake("norm_scale_ignored", "Scaling a vector scales its length too.")
NORM_ADDITIVE = Mistake(
    "norm_additive", "Lengths add up only when the vectors point the same way. Add the vectors first."
)
NORM_PYTHAGORAS = Mistake("norm_pythagoras", "Pythagoras holds only for orthogonal vectors. Add the vectors first.")


def _draw(rng: Random, level: int) -> Given:
    rows, columns = ((2, 2), (2, 3), (3, 3))[level]
    given: Given = {"x": integers(rng, 2 + level, 6), "c": -rng.randint(2, 5)}
    given["A"] = [integers(rng, columns, 4) for _i in range(rows)]
    if level > EASY:
        given["y"] = integers(rng, 2 + level, 6)
    return given


def _norm_steps(name: str, values: Vector, norm: float) -> list[str]:
    return [equation(name, root(sum_of_squares(values)), root(num(dot(values, values))), final_value(norm, HUNDREDTHS))]


def _norm_slips(values: Vector) -> Slips:
    return [(NORM_NO_SQRT, dot(values, values)), (NORM_ROOT_BEFORE_SUM, sum(map(abs, values)))]


def _norm_sum_slips(values: Vector) -> Slips:
    signed_squares = sum(v * abs(v) for v in values)
    if signed_squares >= 0:
        yield SQUARE_KEEPS_SIGN, math.sqrt(signed_squares)
    yield NORM_SQUARE_AFTER_SUM, abs(sum(values))
    yield SQUARE_AS_DOUBLE, math.sqrt(sum(2 * abs(v) for v in values))
    yield from sum_slips([v * v for v in values], math.sqrt, signed=False)


def _pose(x: Vector, c: int, A: Matrix, y: Vector = ()) -> Draft:
    draft = Draft([definitions(x=vec(x), **({"y": vec(y)} if y else {}), A=mat(A))])
    length, entries = vector_norm(x), [entry for row in A for entry in row]
    draft.ask_number(
        _(r"Find the Euclidean norm $\|x\|$."),
        length,
        HUNDREDTHS,
        _norm_steps(r"\|x\|", x, length),
        slips=_norm_slips(x),
        optional_slips=_norm_sum_slips(x),
    )
    scaled = vector_norm(c * np.array(x))
    draft.ask_number(
        _("Find {norm}.").format(norm=rf"$\|{c}x\|$"),
        scaled,
        HUNDREDTHS,
        [
            equation(
                rf"\|{c}x\|", rf"|{c}| \cdot \|x\|", f"{-c} {root(num(dot(x, x)))}", final_value(scaled, HUNDREDTHS)
            )
        ],
        slips={NORM_SCALE_SIGNED: c * length, NORM_SCALE_SQUARED: c * c * length, NORM_SCALE_IGNORED: length},
        follows=f"{-c} * @a",
    )
    draft.ask_number(
        _(r"Find the Frobenius norm $\|A\|_F$."),
        frobenius_norm(A),
        HUNDREDTHS,
        _norm_steps(r"\|A\|_F", entries, frobenius_norm(A)),
        slips=[*_norm_slips(entries), (NORM_LENGTHS_ADDED, sum(map(vector_norm, A)))],
        optional_slips=_norm_sum_slips(entries),
    )
    if y:
        total, bound = np.add(x, y).tolist(), length + vector_norm(y)
        roots = f"{root(num(dot(x, x)))} + {root(num(dot(y, y)))}"
        draft.ask_number(
            _(r"Find $\|x + y\|$."),
            vector_norm(total),
            HUNDREDTHS,
            [
                equation("x + y", vec(total)),
                *_norm_steps(r"\|x + y\|", total, vector_norm(total)),
                _("As the triangle inequality says, that is no more than {bound}.").format(
                    bound=equation(r"\|x\| + \|y\|", roots, final_value(bound, HUNDREDTHS))
                ),
            ],
            slips=[(NORM_ADDITIVE, bound), (NORM_PYTHAGORAS, vector_norm([*x, *y])), *_norm_slips(total)],
            optional_slips=_norm_sum_slips(total),
        )
    return draft


KIND = ProblemKind("norms", "Norms", _draw, _pose)
