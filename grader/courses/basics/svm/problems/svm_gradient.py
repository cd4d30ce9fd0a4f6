"""The student finds the gradient of one sample's SVM loss."""

from __future__ import annotations

from random import Random

import numpy as np

from grader.authoring import _, listed
from grader.authoring.problems import EASY, HARD, Draft, Given, Matrix, ProblemKind, Vector, distinct, integers, require
from grader.authoring.problems.notation import (
    definitions,
    derivative,
    equation,
    mat,
    num,
    operand,
    sum_of_products,
    vec,
)
from grader.authoring.problems.precision import TENTHS, WHOLE
from grader.courses.basics.svm.problems.hinge import hinge, hinge_slips, hinge_sum_slips, hinge_working, violations
from grader.courses.basics.svm.svm_loss import SVM_LOSS
from grader.courses.common.penalty import REG_GRAD_HALF, REG_GRAD_MISSING, REG_GRAD_NO_LAMBDA
from grader.courses.common.score_tables import class_names, on_scores
from grader.courses.common.svm import (
    SVM_GRAD_USES_MARGINS,
    SVM_TRUE_CLASS_GRAD_MISSING,
    SVM_TRUE_CLASS_GRAD_SIGN,
    SVM_TRUE_CLASS_IN_COUNT,
    SVM_TRUE_CLASS_PULLED_ONCE,
)
from reference.linear import linear_scores
from reference.svm import hinge_gradient, svm_loss


def _draw(rng: Random, level: int) -> Given:
    # Two violations and one margin kept: with any fewer classes, some mistake would go unseen.
    C, D, limit = 4, (3 if level == HARD else 2), (2 if level == EASY else 4)
    W, x, label = [integers(rng, D, limit) for _class in range(C)], integers(rng, D, limit), rng.randrange(C)
    scores = linear_scores([x], np.transpose(W), 0)[0].tolist()
    require(distinct([*scores, scores[label] - 1]) and violations(scores, label) == 2)
    return {"W": W, "x": x, "label": label} | ({"reg": rng.choice((0.1, 0.2, 0.5))} if level == HARD else {})


def _pose(W: Matrix, x: Vector, label: int, reg: float = 0.0) -> Draft:
    names = class_names(len(W))
    story = _(
        "One sample is scored as $s = Wx$, with a row of $W$ for each class: {names}. Its true class is {name}, and "
        "$L$ is its multiclass SVM loss with a margin of 1."
    )
    draft = Draft([story.format(names=listed(names), name=names[label]), definitions(W=mat(W), x=mat(zip(x)))])
    scores = linear_scores([x], np.transpose(W), 0)[0].tolist()
    others = [j for j in range(len(W)) if j != label]
    draft.ask_number(
        _("Find the scores."),
        scores,
        WHOLE,
        [equation(f"s_{j + 1}", sum_of_products(row, x), num(scores[j])) for j, row in enumerate(W)],
    )
    their_margins = {j: f"@a{j + 1} - @a{label + 1} + 1" for j in others}
    draft.ask_number(
        _("Find the loss."),
        hinge(scores, label),
        WHOLE,
        [hinge_working("L", scores, label)],
        slips=hinge_slips(scores, label),
        optional_slips=hinge_sum_slips(scores, label),
        follows=" + ".join(f"max(0; {margin})" for margin in their_margins.values()),
    )
    dS = hinge_gradient([scores], [label])[0]
    mistakes = [
        SVM_TRUE_CLASS_IN_COUNT,
        SVM_TRUE_CLASS_GRAD_MISSING,
        SVM_TRUE_CLASS_PULLED_ONCE,
        SVM_TRUE_CLASS_GRAD_SIGN,
        SVM_GRAD_USES_MARGINS,
    ]
    wrong = [(mistake, theirs) for mistake, _loss, theirs in on_scores(SVM_LOSS, mistakes, scores, label)]
    their_slopes = {j: f"step({margin})" for j, margin in their_margins.items()}
    their_slopes[label] = f"-({' + '.join(their_slopes.values())})"
    draft.ask_number(
        _("Find the gradient of the loss with respect to the scores."),
        dS,
        WHOLE,
        [
            _("Each class that violates the margin gets 1, and the true class gets minus their number."),
            equation(derivative("L", "s"), vec(dS)),
        ],
        slips=wrong,
        follows=[their_slopes[j] for j in range(len(W))],
    )
    dW = svm_loss(np.transpose(W), [x], [label], 0)[1].T
    draft.ask_number(
        _("Find the gradient of the loss with respect to $W$."),
        dW,
        WHOLE,
        [
            _("Each row is $x$ times the gradient of that row's score."),
            equation(derivative("L", "W"), mat(zip(dS)) + mat([x]), mat(dW)),
        ],
        slips=[(mistake, np.outer(theirs, x)) for mistake, theirs in wrong],
        follows=[f"@c{j + 1} * {operand(value)}" for j in range(len(W)) for value in x],
    )
    if reg:
        row, full = np.array(W[label]), svm_loss(np.transpose(W), [x], [label], reg)[1][:, label]
        draft.ask_number(
            _("Add the penalty {penalty} to the loss. What is the gradient for the row of {name} now?").format(
                penalty=rf"${num(reg)} \sum W_{{ij}}^2$", name=names[label]
            ),
            full,
            TENTHS,
            [equation(rf"{vec(dW[label])} + 2 \cdot {num(reg)} \cdot {vec(row)}", vec(full))],
            slips={
                REG_GRAD_HALF: full - reg * row,
                REG_GRAD_MISSING: dW[label],
                REG_GRAD_NO_LAMBDA: dW[label] + 2 * row,
            },
            follows=[f"@d{label * len(x) + d + 1} + {operand(2 * reg * weight)}" for d, weight in enumerate(row)],
        )
    return draft


KIND = ProblemKind("svm-gradient", "The gradient of the SVM loss", _draw, _pose)
