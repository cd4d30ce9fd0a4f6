"""What the SVM and softmax problems share: a table of scores, and each loss worked term by term."""

from __future__ import annotations

import math
from collections.abc import Sequence
from random import Random

import numpy as np

from grader.courses.basics.softmax.softmax_loss import SOFTMAX_LOSS
from grader.courses.basics.svm.svm_loss import SVM_LOSS
from grader.language import _
from grader.problems.kinds._parts import (
    Draft,
    Matrix,
    Results,
    Vector,
    class_names,
    distinct,
    enough_places,
    link,
    miscounts,
    on_scores,
    require,
    these,
)
from grader.problems.model import LABELS, Table
from grader.problems.notation import eq, frac, literal, num, plus, result, term
from grader.problems.precision import HUNDREDTHS, Precision
from reference.softmax import log_loss
from reference.svm import hinge_loss, margins

CLASSIC_TABLE = {"scores": [[3.2, 5.1, -1.7], [1.3, 4.9, 2.0], [2.2, 2.5, -3.1]], "labels": [0, 1, 2]}
CLASSIC_ROW = {"scores": [3.2, 5.1, -1.7], "label": 0}


def draw_row(rng: Random, classes: int, label: int, whole: bool = False, low: int = -3, high: int = 5) -> list[float]:
    """Scores with no tie, and with no margin of exactly 0, where it is arguable whether a class violates it."""
    while True:
        row: list[float] = [
            rng.randint(low, high) if whole else rng.randint(10 * low, 10 * high) / 10 for _class in range(classes)
        ]
        if distinct([*row, row[label] - 1]):
            return row


def violations(scores: Vector, label: int) -> int:
    return int((margins([scores], [label]) > 0).sum())


def require_both_sides(scores: Vector, label: int) -> None:
    """One margin violated and one kept, so that both sides of the hinge are used."""
    require(0 < violations(scores, label) < len(scores) - 1)


def score_table(scores: Matrix, labels: Sequence[int], classes: Sequence[str] = ()) -> Table:
    names = list(map(literal, classes)) or class_names(len(scores[0]))
    places = max(len(num(score).partition(".")[2]) for row in scores for score in row)
    rows = [
        [f"${i}$", *(f"${score + 0:.{places}f}$" for score in row), names[label]]
        for i, (row, label) in enumerate(zip(scores, labels, strict=True), 1)
    ]
    if len(rows) == 1:
        return Table([*names, _("True class")], [rows[0][1:]])
    return Table([_("Sample"), *names, _("True class")], rows)


def hinge(scores: Vector, label: int) -> float:
    return float(hinge_loss([scores], [label])[0])


def hinge_working(name: str, scores: Vector, label: int) -> str:
    others = [j for j in range(len(scores)) if j != label]
    return eq(
        name,
        [rf"\max(0, {num(scores[j])} - {term(scores[label])} + 1)" for j in others],
        [rf"\max(0, {num(scores[j] - scores[label] + 1)})" for j in others],
        [num(margin) for margin in margins([scores], [label])[0, others]],
        num(hinge(scores, label)),
    )


def hinge_slips(scores: Vector, label: int) -> list[tuple[str, float]]:
    ids = "svm_true_class_in_loss svm_no_delta svm_no_hinge svm_margin_reversed"
    return [(name, loss) for name, loss, _dS in on_scores(SVM_LOSS, ids, scores, label)]


def hinge_miscounts(scores: Vector, label: int) -> Results:
    """With the sign of one score lost, as in 2.2 - 3.1 for 2.2 - (-3.1), and then the slips of any sum."""
    for j in np.flatnonzero(np.less(scores, 0)):
        yield "term_sign", hinge([abs(s) if i == j else s for i, s in enumerate(scores)], label)
    yield from miscounts(np.delete(margins([scores], [label])[0], label), signed=False)


def cross_entropy(scores: Vector, label: int) -> float:
    return float(log_loss([scores], [label])[0])


def cross_entropy_slips(scores: Vector, label: int) -> tuple[Results, Results]:
    """Those that have to show, and those that may."""
    loss, others = cross_entropy(scores, label), np.delete(scores, label)
    forms = on_scores(SOFTMAX_LOSS, "softmax_loss_sign softmax_no_log", scores, label)
    slips = [("softmax_log_base", loss / math.log(base)) for base in (10, 2)] + [(n, value) for n, value, _dS in forms]
    return slips, [
        *(("softmax_wrong_class", loss + scores[label] - other) for other in dict.fromkeys(others.tolist())),
        *these(softmax_no_log=math.exp(-loss), softmax_true_left_out=np.logaddexp.reduce(others) - scores[label]),
        *these(softmax_not_normalised=-scores[label]),
    ]


def add_mean(draft: Draft, first: int, precision: Precision, classes: int, slips: Results) -> None:
    """The mean of the parts from the first on, which are each one sample's loss."""
    losses = [part.answer[0] for part in draft.parts[first:]]
    N, total = len(losses), sum(losses)
    shown = enough_places(losses, lambda values: [sum(values) / N], HUNDREDTHS, precision.digits)
    draft.number(
        _("Find the loss of the whole batch: the mean over the samples."),
        total / N,
        HUNDREDTHS,
        [
            eq(
                "L",
                link(frac(plus(shown), N) if N <= 6 else frac(num(sum(shown)), N), shown, losses),
                frac(num(sum(shown)), N),
                result(sum(shown) / N, HUNDREDTHS),
            )
        ],
        slips=[("loss_not_averaged", total), *slips],
        maybe=[
            *(("mean_over_wrong_count", total / count) for count in (classes, N * classes, N - 1) if count),
            *miscounts(losses, lambda wrong: wrong / N, signed=False),
        ],
        follows=f"({' + '.join(f'@{label}' for label in LABELS[first : first + N])}) / {N}",
    )
