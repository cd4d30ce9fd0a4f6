"""The student finds the cosine of the angle between two vectors."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.authoring import (
    Array,
    Check,
    Exercise,
    Inputs,
    KeepsArguments,
    Mistake,
    Rng,
    show,
    sizes,
    unchanged,
)
from grader.courses.basics.linear_algebra import norms
from grader.courses.common.by_hand import sum_of_products, sum_of_squares
from grader.courses.common.inputs import extreme_numbers, large_arrays, mixed_signs, probing_check
from reference import linear_algebra


def _angles(rng: Rng) -> Inputs:
    """The angles are acute and obtuse, between vectors both longer and shorter than 1."""
    for D, cosine, lengths in ((2, 0.6, (5, 2)), (3, -0.4, (2, 7)), (6, 0.25, (0.4, 0.7)), (11, -0.8, (90, 3))):
        along, across = np.linalg.qr(rng.normal(size=(D, 2)))[0].T
        angle = np.arccos(cosine + rng.uniform(-0.05, 0.05))
        length_a, length_b = lengths * rng.uniform(0.9, 1.1, size=2)
        yield length_a * along, length_b * (np.cos(angle) * along + np.sin(angle) * across)


def _special_angles(rng: Rng) -> Inputs:
    a = mixed_signs(rng, 4)
    yield a, rng.uniform(2, 3) * a
    yield a, -rng.uniform(0.3, 0.6) * a
    p, q = sizes(rng, 2)  # whole numbers, so that the products cancel exactly
    yield np.array([p, 0.0, q]), np.array([-2.0 * q, 1, 2 * p])
    yield mixed_signs(rng, 1), -mixed_signs(rng, 1)


def _extremes(rng: Rng) -> Inputs:
    yield from extreme_numbers((np.array([3.0, -1.0, 2.0]), np.array([2.0, 5.0, 4.0])), (1, 1), (1, -1))
    for across in (5e-10, 120.0):  # These are all but orthogonal, and all but parallel.
        yield np.array([3.0, 0.0]), np.array([across * rng.uniform(1, 1.1), 1.0])
    yield np.array([3.0, 0.0]), np.array([-120.0, 1.0])
    yield np.array([1.0, -2, 2]), np.array([1.0, 2, -2])
    yield np.array([0.6, 0.80004]), np.array([0.80004, 0.6])
    for a, b in large_arrays(rng, "D", "D"):
        yield a, a + 2 * b


def _model(
    a: Array,
    b: Array,
    *,
    dot: Callable[[Array, Array], Any] = np.dot,
    length: Callable[[Array], Any] = np.linalg.norm,
    scale: Callable[[Any, Any, Any], Any] = lambda dot, length_a, length_b: dot / (length_a * length_b),
    finish: Callable[[Any], Any] = unchanged,
) -> Any:
    return finish(scale(dot(a, b), length(a), length(b)))


def _working(a: Array, b: Array) -> Iterator[str]:
    length_a, length_b = show(np.linalg.norm(a)), show(np.linalg.norm(b))
    yield f"a · b = {sum_of_products(a, b)} = {show(a @ b)}"
    yield f"|a| = sqrt({sum_of_squares(a)}) = {length_a}"
    yield f"|b| = sqrt({sum_of_squares(b)}) = {length_b}"
    yield f"cosine = {show(a @ b)} / ({length_a} · {length_b}) = {show(linear_algebra.cosine_alignment(a, b))}"


COSINE_NOT_NORMALIZED = Mistake(
    "cosine_not_normalized",
    "It returns the dot product itself, which grows when either vector gets longer, though the angle stays "
    "the same. Look at the denominator of the formula.",
    {"scale": lambda dot, length_a, length_b: dot},
    by_hand="That is the dot product. Divide it by both lengths.",
)

COSINE_ONE_LENGTH = Mistake(
    "cosine_one_length",
    "Only one vector's length is divided out, so stretching the other changes the result. Look at which "
    "vector each length in your denominator belongs to.",
    {"scale": lambda dot, length_a, length_b: dot / length_a},
    {"scale": lambda dot, length_a, length_b: dot / length_b},
    {"scale": lambda dot, length_a, length_b: dot / length_a**2},
    {"scale": lambda dot, length_a, length_b: dot / length_b**2},
    by_hand="Only one of the two lengths is divided out.",
)

COSINE_LENGTHS_ADDED = Mistake(
    "cosine_lengths_added",
    "The two lengths are added. Doubling one vector doubles the dot product, so it has to double the "
    "denominator too. Look at how the lengths combine.",
    {"scale": lambda dot, length_a, length_b: dot / (length_a + length_b)},
    by_hand="The lengths are added where they should be multiplied.",
)

COSINE_WRONG_LENGTH = Mistake(
    "cosine_wrong_length",
    "What it divides by is not the Euclidean length, but the number of entries or the sum of their absolute "
    "values. The bars in |a| mean the length that vector_norm finds. Look at how you measure each vector.",
    {"length": len},
    {"length": lambda x: np.abs(x).sum()},
    by_hand="The division is by the squared lengths. Take their roots.",
)

DOT_OF_SUMS = Mistake(
    "dot_of_sums",
    "Each vector is added up before the two are multiplied, which pairs every entry with every other. A dot "
    "product pairs entries at the same position. Look at the order of product and sum.",
    {"dot": lambda a, b: a.sum() * b.sum()},
    by_hand="Each vector is summed before multiplying. Multiply matching entries, and then add.",
)

_MISTAKES = [
    COSINE_NOT_NORMALIZED,
    Mistake(
        "cosine_missing_brackets",
        "It divides by one length and multiplies by the other. Python reads p / q * r as (p / q) * r. Look at "
        "the brackets in your denominator.",
        {"scale": lambda dot, length_a, length_b: dot / length_a * length_b},
        {"scale": lambda dot, length_a, length_b: dot / length_b * length_a},
    ),
    COSINE_ONE_LENGTH,
    COSINE_LENGTHS_ADDED,
    norms.NORM_NO_SQRT.reworded(
        "It divides by the squared lengths, so longer vectors seem less aligned. Look at the last step of "
        "finding each length."
    ).with_forms({"length": lambda x: x @ x}),
    COSINE_WRONG_LENGTH,
    Mistake(
        "dot_not_summed",
        "It returns a vector, because a * b multiplies entry by entry and stops there. A dot product is a single "
        "number. Look at what still has to happen to those products.",
        {"dot": np.multiply},
        drill="two_products",
    ),
    DOT_OF_SUMS,
    Mistake(
        "cosine_sign_lost",
        "The result is never negative, so vectors that point in opposite directions cannot be told from others. "
        "Look for an absolute value, or a bound at 0.",
        {"finish": np.abs},
        {"finish": lambda cosine: np.maximum(cosine, 0)},
    ),
    Mistake(
        "cosine_converted",
        "It finds the cosine and then turns it into something else: the angle, the distance 1 - cosine, or the "
        "cosine of the cosine. The quotient in the formula is already the answer. Look at your last step.",
        {"finish": lambda cosine: np.arccos(np.clip(cosine, -1, 1))},
        {"finish": lambda cosine: 1 - cosine},
        {"finish": np.cos},
    ),
]

COSINE_ALIGNMENT = Exercise(
    id="cosine_alignment",
    title="How far two vectors point the same way",
    reference=linear_algebra.cosine_alignment,
    takes={"a": "D", "b": "D"},
    returns="cosine",
    valid=lambda a, b: bool(a.any() and b.any()),
    checks=[
        Check("acute and obtuse angles", 6, _angles),
        Check("parallel, opposite and orthogonal vectors", 2, _special_angles),
        probing_check(_extremes),
        KeepsArguments(),
    ],
    model=_model,
    mistakes=_MISTAKES,
    working={"cosine": _working},
    hints=[
        "The formula needs three numbers. Which of them can you already calculate?",
        "The dot product multiplies entries at the same position and adds up the results. You may call your own "
        "vector_norm for the two lengths.",
        "np.sum(a * b) is the dot product. Divide it by the product of both lengths, and put that product in brackets.",
    ],
)
