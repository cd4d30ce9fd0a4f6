"""The student multiplies matrices, and counts what that costs."""

from __future__ import annotations

from random import Random

import numpy as np

from grader.authoring import Mistake, _
from grader.authoring.problems import Draft, Given, Matrix, ProblemKind, integers, sum_slips
from grader.authoring.problems.notation import definitions, equation, mat, num, sum_of_products, vec
from grader.authoring.problems.precision import WHOLE
from grader.courses.basics.linear_algebra.matmul_loops import (
    MATMUL_ELEMENTWISE,
    MATMUL_INNER_SIZE,
    MATMUL_ORDER_REVERSED,
    MATMUL_TRANSPOSED,
)
from grader.courses.common.arithmetic import SIZES_ADDED
from reference.linear_algebra import matmul

MATMUL_COST_PER_ENTRY = Mistake(
    "matmul_cost_per_entry", "That counts the entries of the result. Each needs a whole dot product."
)


def _draw(rng: Random, level: int) -> Given:
    outer, inner = ((2, 2), (2, 3), (3, 3))[level]
    return {
        "A": [integers(rng, inner, 3 + level) for _i in range(outer)],
        "B": [integers(rng, outer, 3 + level) for _i in range(inner)],
        "entry": rng.sample(range(outer), 2),
        "sizes": rng.sample([3, 4, 5, 8, 10, 12, 20, 32, 50, 100], 3),
    }


def _pose(A: Matrix, B: Matrix, entry: list[int], sizes: list[int]) -> Draft:
    draft = Draft([definitions(A=mat(A), B=mat(B))])
    AB, BA, columns = matmul(A, B), matmul(B, A), np.transpose(B)
    slips = {MATMUL_TRANSPOSED: AB.T}
    if AB.shape == BA.shape:
        slips |= {MATMUL_ELEMENTWISE: np.multiply(A, B), MATMUL_ORDER_REVERSED: BA}
    draft.ask_number(
        _("Find $AB$."),
        AB,
        WHOLE,
        [
            _("Entry $(i, j)$ is row $i$ of $A$ times column $j$ of $B$."),
            *(
                equation(f"(AB)_{{{i + 1}{j + 1}}}", sum_of_products(A[i], columns[j]), num(value))
                for i, row in enumerate(AB.tolist())
                for j, value in enumerate(row)
            ),
        ],
        slips=slips,
    )
    i, j = entry
    column = [row[j] for row in A]
    draft.ask_number(
        _("Find the entry in row {row} and column {column} of $BA$.").format(row=i + 1, column=j + 1),
        BA[i, j],
        WHOLE,
        [equation(f"(BA)_{{{i + 1}{j + 1}}}", sum_of_products(B[i], column), num(BA[i, j]))],
        slips={MATMUL_ORDER_REVERSED: AB[i, j], MATMUL_TRANSPOSED: BA[j, i], MATMUL_ELEMENTWISE: B[i][j] * A[i][j]},
        optional_slips=sum_slips(np.multiply(B[i], column)),
    )
    N, D, C = sizes
    shapes = {"first": f"${vec([N, D])}$", "second": f"${vec([D, C])}$"}
    draft.ask_number(
        _("$X$ has shape {first} and $W$ has shape {second}. What is the shape of $XW$?").format(**shapes),
        matmul(np.zeros((N, D)), np.zeros((D, C))).shape,
        WHOLE,
        [_("The inner sizes agree and are summed over, which leaves {shape}.").format(shape=f"${vec([N, C])}$")],
        slips=[(MATMUL_TRANSPOSED, (C, N)), *((MATMUL_INNER_SIZE, shape) for shape in ((D, D), (N, D), (D, C)))],
    )
    draft.ask_number(
        _("How many multiplications does a product of shapes {first} and {second} take?").format(**shapes),
        N * D * C,
        WHOLE,
        [_("Each entry of the result is one dot product."), equation(rf"{N} \cdot {C} \cdot {D}", num(N * D * C))],
        slips={MATMUL_COST_PER_ENTRY: N * C, MATMUL_INNER_SIZE: N * D * D * C, SIZES_ADDED: N + D + C},
        follows=f"@c1 * @c2 * {D}",
    )
    return draft


KIND = ProblemKind("matrix-product", "Matrix products", _draw, _pose)
