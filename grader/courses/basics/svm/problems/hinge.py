"""These work one sample's SVM loss term by term."""

from __future__ import annotations

import numpy as np

from grader.authoring import Mistake
from grader.authoring.problems import TERM_SIGN, Slips, Vector, require, sum_slips
from grader.authoring.problems.notation import equation, num, operand
from grader.courses.basics.svm.svm_loss import SVM_LOSS
from grader.courses.common.score_tables import on_scores
from grader.courses.common.svm import SVM_MARGIN_REVERSED, SVM_NO_DELTA, SVM_NO_HINGE, SVM_TRUE_CLASS_IN_LOSS
from reference.svm import hinge_loss, margins


def violations(scores: Vector, label: int) -> int:
    return int((margins([scores], [label]) > 0).sum())


def require_both_sides(scores: Vector, label: int) -> None:
    """Requires one margin to be violated and one to be kept, so that both sides of the hinge are used."""
    require(0 < violations(scores, label) < len(scores) - 1)


def hinge(scores: Vector, label: int) -> float:
    return float(hinge_loss([scores], [label])[0])


def hinge_working(name: str, scores: Vector, label: int) -> str:
    others = [j for j in range(len(scores)) if j != label]
    return equation(
        name,
        [rf"\max(0, {num(scores[j])} - {operand(scores[label])} + 1)" for j in others],
        [rf"\max(0, {num(scores[j] - scores[label] + 1)})" for j in others],
        [num(margin) for margin in margins([scores], [label])[0, others]],
        num(hinge(scores, label)),
    )


def hinge_slips(scores: Vector, label: int) -> list[tuple[Mistake, float]]:
    mistakes = [SVM_TRUE_CLASS_IN_LOSS, SVM_NO_DELTA, SVM_NO_HINGE, SVM_MARGIN_REVERSED]
    return [(mistake, loss) for mistake, loss, _dS in on_scores(SVM_LOSS, mistakes, scores, label)]


def hinge_sum_slips(scores: Vector, label: int) -> Slips:
    """Loses the sign of one score, as in 2.2 - 3.1 for 2.2 - (-3.1), and then makes the slips of any sum."""
    for j in np.flatnonzero(np.less(scores, 0)):
        yield TERM_SIGN, hinge([abs(s) if i == j else s for i, s in enumerate(scores)], label)
    yield from sum_slips(np.delete(margins([scores], [label])[0], label), signed=False)
