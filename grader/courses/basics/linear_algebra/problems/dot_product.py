"""The student finds a dot product, and what it says about the angle."""

from __future__ import annotations

from random import Random

import numpy as np

from grader.authoring import Mistake, _
from grader.authoring.problems import HARD, Draft, Given, ProblemKind, Vector, integers, require, sum_slips
from grader.authoring.problems.notation import (
    definitions,
    equation,
    final_value,
    frac,
    num,
    operand,
    root,
    sum_of,
    sum_of_products,
    sum_of_squares,
    vec,
)
from grader.authoring.problems.precision import HUNDREDTHS, WHOLE
from grader.courses.basics.linear_algebra.cosine_alignment import (
    COSINE_LENGTHS_ADDED,
    COSINE_NOT_NORMALIZED,
    COSINE_ONE_LENGTH,
    COSINE_WRONG_LENGTH,
    DOT_OF_SUMS,
)
from reference.linear_algebra import cosine_alignment, dot, vector_norm

DOT_SIGNS_DROPPED = Mistake(
    "dot_signs_dropped", "You seem to have dropped the products' signs. Entries that disagree count against it."
)
ENTRIES_ADDED = Mistake("entries_added", "Matching entries are added where they should be multiplied.")
ALIGNMENT_REVERSED = Mistake(
    "alignment_reversed", "A positive dot product means an acute angle, and a negative one an obtuse angle."
)
ORTHOGONAL_SIGN = Mistake("orthogonal_sign", "The sign is lost in solving: the missing term has to cancel the others.")
ORTHOGONAL_NOT_DIVIDED = Mistake(
    "orthogonal_not_divided", "That is the missing term. Divide it by the number that multiplies $t$."
)


def _draw(rng: Random, level: int) -> Given:
    a, b = integers(rng, 2 + level, 5), integers(rng, 2 + level, 5)
    # Products of both signs, so that neither kind of angle is the likelier.
    require(0.1 < abs(cosine_alignment(a, b)) < 0.98 and min(np.multiply(a, b)) < 0 < max(np.multiply(a, b)))
    return {"a": a, "b": b} | ({"c": integers(rng, 3, 5)} if level == HARD else {})


def _pose(a: Vector, b: Vector, c: Vector = ()) -> Draft:
    draft = Draft([definitions(a=vec(a), b=vec(b))])
    terms, product, cosine = np.multiply(a, b).tolist(), dot(a, b), cosine_alignment(a, b)
    draft.ask_number(
        _(r"Find the element-wise product $a \odot b$."),
        terms,
        WHOLE,
        [equation(r"a \odot b", vec((sum_of_products([p], [q]) for p, q in zip(a, b, strict=True)), str), vec(terms))],
        slips={ENTRIES_ADDED: np.add(a, b), DOT_SIGNS_DROPPED: np.abs(terms)},
    )
    draft.ask_number(
        _(r"Find the dot product $a \cdot b$."),
        product,
        WHOLE,
        [equation(r"a \cdot b", sum_of(terms), num(product))],
        slips={DOT_SIGNS_DROPPED: sum(map(abs, terms)), DOT_OF_SUMS: sum(a) * sum(b), ENTRIES_ADDED: sum([*a, *b])},
        optional_slips=sum_slips(terms),
        follows=" + ".join(f"@a{i + 1}" for i in range(len(a))),
    )
    lengths = vector_norm(a), vector_norm(b)
    draft.ask_number(
        _("Find the cosine of the angle between $a$ and $b$."),
        cosine,
        HUNDREDTHS,
        [
            equation(r"\|a\|", root(sum_of_squares(a)), root(num(dot(a, a)))),
            equation(r"\|b\|", root(sum_of_squares(b)), root(num(dot(b, b)))),
            equation(
                r"\cos \theta",
                frac(r"a \cdot b", r"\|a\| \cdot \|b\|"),
                frac(num(product), rf"{root(num(dot(a, a)))} \cdot {root(num(dot(b, b)))}"),
                final_value(cosine, HUNDREDTHS),
            ),
        ],
        slips={
            COSINE_WRONG_LENGTH: product / dot(a, a) / dot(b, b),
            COSINE_LENGTHS_ADDED: product / sum(lengths),
            COSINE_ONE_LENGTH: product / lengths[0],
            COSINE_NOT_NORMALIZED: product,
        },
        optional_slips={COSINE_ONE_LENGTH: product / lengths[1]},
        follows=f"@b / sqrt({num(dot(a, a) * dot(b, b))})",
    )
    draft.ask_choice(
        _("What is the angle between $a$ and $b$?"),
        [_("acute"), _("obtuse")],
        int(product < 0),
        [
            _("The dot product is negative, so the vectors point more against each other than with each other.")
            if product < 0
            else _("The dot product is positive, so the vectors point more with each other than against each other.")
        ],
        slips={ALIGNMENT_REVERSED: int(product > 0)},
        follows="step(-@b)",
    )
    if c:
        rest = dot(a[:-1], c)
        t = -rest / a[-1]
        draft.ask_number(
            _("For which $t$ is {vector} orthogonal to $a$?").format(vector=f"${vec([*map(num, c), 't'], str)}$"),
            t,
            HUNDREDTHS,
            [
                _("Orthogonal vectors have a dot product of 0."),
                equation(
                    "0", f"{sum_of_products(a[:-1], c)} + {operand(a[-1])} t", f"{num(rest)} + {operand(a[-1])} t"
                ),
                equation("t", frac(num(-rest), num(a[-1])), final_value(t, HUNDREDTHS)),
            ],
            slips={ORTHOGONAL_SIGN: -t, ORTHOGONAL_NOT_DIVIDED: -rest},
            optional_slips=sum_slips(np.multiply(a[:-1], c), lambda total: -total / a[-1]),
        )
    return draft


KIND = ProblemKind("dot-product", "The dot product", _draw, _pose)
