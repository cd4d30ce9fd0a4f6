"""Norms, dot products and matrix products."""

from __future__ import annotations

import math
from random import Random

import numpy as np

from grader.language import _
from grader.problems.kinds._parts import (
    EASY,
    HARD,
    Draft,
    Given,
    Kind,
    Matrix,
    Results,
    Vector,
    integers,
    miscounts,
    require,
    safe_root,
    these,
)
from grader.problems.notation import eq, frac, let, mat, num, plus, products, result, root, squares, term, vec
from grader.problems.precision import HUNDREDTHS, WHOLE
from reference.linear_algebra import cosine_alignment, dot, frobenius_norm, matmul, vector_norm


def _draw_norms(rng: Random, level: int) -> Given:
    rows, columns = ((2, 2), (2, 3), (3, 3))[level]
    given: Given = {"x": integers(rng, 2 + level, 6), "c": -rng.randint(2, 5)}
    given["A"] = [integers(rng, columns, 4) for _i in range(rows)]
    if level > EASY:
        given["y"] = integers(rng, 2 + level, 6)
    return given


def _norm_steps(name: str, values: Vector, norm: float) -> list[str]:
    return [eq(name, root(squares(values)), root(num(dot(values, values))), result(norm, HUNDREDTHS))]


def _norm_slips(values: Vector) -> Results:
    return these(norm_no_sqrt=dot(values, values), norm_root_before_sum=sum(map(abs, values)))


def _norm_miscounts(values: Vector) -> Results:
    yield "square_keeps_sign", safe_root(sum(v * abs(v) for v in values))
    yield "norm_square_after_sum", abs(sum(values))
    yield "square_as_double", math.sqrt(sum(2 * abs(v) for v in values))
    yield from miscounts([v * v for v in values], math.sqrt, signed=False)


def _norms(x: Vector, c: int, A: Matrix, y: Vector = ()) -> Draft:
    draft = Draft([let(x=vec(x), **({"y": vec(y)} if y else {}), A=mat(A))])
    length, entries = vector_norm(x), [entry for row in A for entry in row]
    draft.number(
        _(r"Find the Euclidean norm $\|x\|$."),
        length,
        HUNDREDTHS,
        _norm_steps(r"\|x\|", x, length),
        slips=_norm_slips(x),
        maybe=_norm_miscounts(x),
    )
    scaled = vector_norm(c * np.array(x))
    draft.number(
        _("Find {norm}.").format(norm=rf"$\|{c}x\|$"),
        scaled,
        HUNDREDTHS,
        [eq(rf"\|{c}x\|", rf"|{c}| \cdot \|x\|", f"{-c} {root(num(dot(x, x)))}", result(scaled, HUNDREDTHS))],
        slips=these(norm_scale_signed=c * length, norm_scale_squared=c * c * length, norm_scale_ignored=length),
        follows=f"{-c} * @a",
    )
    draft.number(
        _(r"Find the Frobenius norm $\|A\|_F$."),
        frobenius_norm(A),
        HUNDREDTHS,
        _norm_steps(r"\|A\|_F", entries, frobenius_norm(A)),
        slips=[*_norm_slips(entries), ("norm_lengths_added", sum(map(vector_norm, A)))],
        maybe=_norm_miscounts(entries),
    )
    if y:
        total, bound = np.add(x, y).tolist(), length + vector_norm(y)
        roots = f"{root(num(dot(x, x)))} + {root(num(dot(y, y)))}"
        draft.number(
            _(r"Find $\|x + y\|$."),
            vector_norm(total),
            HUNDREDTHS,
            [
                eq("x + y", vec(total)),
                *_norm_steps(r"\|x + y\|", total, vector_norm(total)),
                _("As the triangle inequality says, that is no more than {bound}.").format(
                    bound=eq(r"\|x\| + \|y\|", roots, result(bound, HUNDREDTHS))
                ),
            ],
            slips=[*these(norm_additive=bound, norm_pythagoras=vector_norm([*x, *y])), *_norm_slips(total)],
            maybe=_norm_miscounts(total),
        )
    return draft


def _draw_dot(rng: Random, level: int) -> Given:
    a, b = integers(rng, 2 + level, 5), integers(rng, 2 + level, 5)
    # Products of both signs, so that neither kind of angle is the likelier.
    require(0.1 < abs(cosine_alignment(a, b)) < 0.98 and min(np.multiply(a, b)) < 0 < max(np.multiply(a, b)))
    return {"a": a, "b": b} | ({"c": integers(rng, 3, 5)} if level == HARD else {})


def _dot(a: Vector, b: Vector, c: Vector = ()) -> Draft:
    draft = Draft([let(a=vec(a), b=vec(b))])
    terms, product, cosine = np.multiply(a, b).tolist(), dot(a, b), cosine_alignment(a, b)
    draft.number(
        _(r"Find the element-wise product $a \odot b$."),
        terms,
        WHOLE,
        [eq(r"a \odot b", vec((products([p], [q]) for p, q in zip(a, b, strict=True)), str), vec(terms))],
        slips=these(entries_added=np.add(a, b), dot_signs_dropped=np.abs(terms)),
    )
    draft.number(
        _(r"Find the dot product $a \cdot b$."),
        product,
        WHOLE,
        [eq(r"a \cdot b", plus(terms), num(product))],
        slips=these(dot_signs_dropped=sum(map(abs, terms)), dot_of_sums=sum(a) * sum(b), entries_added=sum([*a, *b])),
        maybe=miscounts(terms),
        follows=" + ".join(f"@a{i + 1}" for i in range(len(a))),
    )
    lengths = vector_norm(a), vector_norm(b)
    draft.number(
        _("Find the cosine of the angle between $a$ and $b$."),
        cosine,
        HUNDREDTHS,
        [
            eq(r"\|a\|", root(squares(a)), root(num(dot(a, a)))),
            eq(r"\|b\|", root(squares(b)), root(num(dot(b, b)))),
            eq(
                r"\cos \theta",
                frac(r"a \cdot b", r"\|a\| \cdot \|b\|"),
                frac(num(product), rf"{root(num(dot(a, a)))} \cdot {root(num(dot(b, b)))}"),
                result(cosine, HUNDREDTHS),
            ),
        ],
        slips=these(
            cosine_wrong_length=product / dot(a, a) / dot(b, b),
            cosine_lengths_added=product / sum(lengths),
            cosine_one_length=product / lengths[0],
            cosine_not_normalized=product,
        ),
        maybe=these(cosine_one_length=product / lengths[1]),
        follows=f"@b / sqrt({num(dot(a, a) * dot(b, b))})",
    )
    draft.choice(
        _("What is the angle between $a$ and $b$?"),
        [_("acute"), _("obtuse")],
        int(product < 0),
        [
            _("The dot product is negative, so the vectors point more against each other than with each other.")
            if product < 0
            else _("The dot product is positive, so the vectors point more with each other than against each other.")
        ],
        slips=these(alignment_reversed=int(product > 0)),
        follows="step(-@b)",
    )
    if c:
        rest = dot(a[:-1], c)
        t = -rest / a[-1]
        draft.number(
            _("For which $t$ is {vector} orthogonal to $a$?").format(vector=f"${vec([*map(num, c), 't'], str)}$"),
            t,
            HUNDREDTHS,
            [
                _("Orthogonal vectors have a dot product of 0."),
                eq("0", f"{products(a[:-1], c)} + {term(a[-1])} t", f"{num(rest)} + {term(a[-1])} t"),
                eq("t", frac(num(-rest), num(a[-1])), result(t, HUNDREDTHS)),
            ],
            slips=these(orthogonal_sign=-t, orthogonal_not_divided=-rest),
            maybe=miscounts(np.multiply(a[:-1], c), lambda total: -total / a[-1]),
        )
    return draft


def _draw_product(rng: Random, level: int) -> Given:
    outer, inner = ((2, 2), (2, 3), (3, 3))[level]
    return {
        "A": [integers(rng, inner, 3 + level) for _i in range(outer)],
        "B": [integers(rng, outer, 3 + level) for _i in range(inner)],
        "entry": rng.sample(range(outer), 2),
        "sizes": rng.sample([3, 4, 5, 8, 10, 12, 20, 32, 50, 100], 3),
    }


def _product(A: Matrix, B: Matrix, entry: list[int], sizes: list[int]) -> Draft:
    draft = Draft([let(A=mat(A), B=mat(B))])
    AB, BA, columns = matmul(A, B), matmul(B, A), np.transpose(B)
    draft.number(
        _("Find $AB$."),
        AB,
        WHOLE,
        [
            _("Entry $(i, j)$ is row $i$ of $A$ times column $j$ of $B$."),
            *(
                eq(f"(AB)_{{{i + 1}{j + 1}}}", products(A[i], columns[j]), num(value))
                for i, row in enumerate(AB.tolist())
                for j, value in enumerate(row)
            ),
        ],
        slips=[
            ("matmul_transposed", AB.T),
            *(these(matmul_elementwise=np.multiply(A, B), matmul_order_reversed=BA) if AB.shape == BA.shape else ()),
        ],
    )
    i, j = entry
    column = [row[j] for row in A]
    draft.number(
        _("Find the entry in row {row} and column {column} of $BA$.").format(row=i + 1, column=j + 1),
        BA[i, j],
        WHOLE,
        [eq(f"(BA)_{{{i + 1}{j + 1}}}", products(B[i], column), num(BA[i, j]))],
        slips=these(matmul_order_reversed=AB[i, j], matmul_transposed=BA[j, i], matmul_elementwise=B[i][j] * A[i][j]),
        maybe=miscounts(np.multiply(B[i], column)),
    )
    N, D, C = sizes
    shapes = {"first": f"${vec([N, D])}$", "second": f"${vec([D, C])}$"}
    draft.number(
        _("$X$ has shape {first} and $W$ has shape {second}. What is the shape of $XW$?").format(**shapes),
        matmul(np.zeros((N, D)), np.zeros((D, C))).shape,
        WHOLE,
        [_("The inner sizes agree and are summed over, which leaves {shape}.").format(shape=f"${vec([N, C])}$")],
        slips=[("matmul_transposed", (C, N)), *(("matmul_inner_size", shape) for shape in ((D, D), (N, D), (D, C)))],
    )
    draft.number(
        _("How many multiplications does a product of shapes {first} and {second} take?").format(**shapes),
        N * D * C,
        WHOLE,
        [_("Each entry of the result is one dot product."), eq(rf"{N} \cdot {C} \cdot {D}", num(N * D * C))],
        slips=these(matmul_cost_per_entry=N * C, matmul_inner_size=N * D * D * C, sizes_added=N + D + C),
        follows=f"@c1 * @c2 * {D}",
    )
    return draft


KINDS = [
    Kind("norms", "linear_algebra", _("Norms"), _draw_norms, _norms),
    Kind("dot-product", "linear_algebra", _("The dot product"), _draw_dot, _dot),
    Kind("matrix-product", "linear_algebra", _("Matrix products"), _draw_product, _product),
]
