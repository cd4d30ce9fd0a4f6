"""The multiclass SVM: its loss, what changes it, and its gradient."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

import numpy as np

from grader.courses.basics.svm.svm_loss import SVM_LOSS
from grader.language import _, listed
from grader.problems.kinds._parts import (
    EASY,
    HARD,
    Draft,
    Given,
    Kind,
    Matrix,
    Vector,
    class_names,
    distinct,
    integers,
    on_scores,
    require,
    these,
)
from grader.problems.kinds._scores import (
    CLASSIC_ROW,
    CLASSIC_TABLE,
    add_mean,
    draw_row,
    hinge,
    hinge_miscounts,
    hinge_slips,
    hinge_working,
    require_both_sides,
    score_table,
    violations,
)
from grader.problems.notation import eq, frac, let, mat, num, partial, products, result, term, vec
from grader.problems.precision import HUNDREDTHS, TENTHS, WHOLE, Precision
from reference.linear import linear_scores
from reference.svm import hinge_gradient, svm_loss


def _draw_table(rng: Random, level: int) -> Given:
    N, C = ((2, 3), (3, 3), (4, 4))[level]
    labels = rng.sample(range(C), N)
    scores = [draw_row(rng, C, label, level == EASY, -4, 6) for label in labels]
    counts = list(map(violations, scores, labels))
    require(counts.count(0) <= 1 and any(0 < count < C - 1 for count in counts))
    return {"scores": scores, "labels": labels}


def _table(scores: Matrix, labels: Sequence[int], classes: Sequence[str] = ()) -> Draft:
    story = _("A classifier gives these scores. Use the multiclass SVM loss, with a margin of 1.")
    draft = Draft([story, score_table(scores, labels, classes)])
    # An instructor's table may have more decimals than ours.
    precision = Precision(max(1, *(len(num(score).partition(".")[2]) for row in scores for score in row)))
    slips = list(map(hinge_slips, scores, labels))
    for i, (row, label) in enumerate(zip(scores, labels, strict=True)):
        draft.number(
            _("Find the loss {loss} of sample {number}.").format(loss=f"$L_{{{i + 1}}}$", number=i + 1),
            hinge(row, label),
            precision,
            [hinge_working(f"L_{{{i + 1}}}", row, label)],
            maybe=[*slips[i], *hinge_miscounts(row, label)],
        )
    in_every_row = [
        (column[0][0], sum(loss for _id, loss in column) / len(scores)) for column in zip(*slips, strict=True)
    ]
    add_mean(draft, 0, precision, len(scores[0]), in_every_row)
    return draft


def _draw_what_if(rng: Random, level: int) -> Given:
    C = 3 if level == EASY else 4
    label = rng.randrange(C)
    given: Given = {"scores": draw_row(rng, C, label, level == EASY), "label": label, "scale": rng.randint(2, 3)}
    require_both_sides(given["scores"], label)
    return given | ({"shift": rng.randint(2, 9)} if level == HARD else {})


def _what_if(scores: Vector, label: int, scale: int = 2, shift: int = 0) -> Draft:
    story = _("One sample has these scores. Use the multiclass SVM loss with a margin of 1. Each change starts afresh.")
    draft = Draft([story, score_table([scores], [label])])
    loss, C = hinge(scores, label), len(scores)
    draft.number(
        _("Find the loss."),
        loss,
        TENTHS,
        [hinge_working("L", scores, label)],
        slips=hinge_slips(scores, label),
        maybe=hinge_miscounts(scores, label),
    )
    draft.number(
        _("What would the loss be if the sum also ran over the true class?"),
        loss + 1,
        TENTHS,
        [_(r"That adds $\max(0, s_y - s_y + 1) = 1$."), eq("L", f"{num(loss)} + 1", num(loss + 1))],
        slips=these(svm_unchanged=loss, term_twice=loss + 2),
        follows="@a + 1",
    )
    draft.number(
        _("What would the loss be if it took the mean over the wrong classes, in place of their sum?"),
        loss / (C - 1),
        HUNDREDTHS,
        [
            eq("L", frac(num(loss), C - 1), result(loss / (C - 1), HUNDREDTHS)),
            _("That only rescales the data loss, so it prefers the same weights."),
        ],
        slips=these(svm_mean_over_all=loss / C, svm_unchanged=loss),
        follows=f"@a / {C - 1}",
    )
    scaled = [scale * score for score in scores]
    draft.number(
        _("What would the loss be if every score were multiplied by {factor}?").format(factor=scale),
        hinge(scaled, label),
        TENTHS,
        [hinge_working("L", scaled, label)],
        slips=[*these(svm_delta_scaled=scale * loss, svm_unchanged=loss), *hinge_slips(scaled, label)],
    )
    rival = max(np.delete(scores, label))
    draft.number(
        _("What is the lowest score for the true class that would make the loss 0?"),
        rival + 1,
        TENTHS,
        [_("It has to lead the best of the others by the margin."), eq("s_y", f"{num(rival)} + 1", num(rival + 1))],
        slips=these(svm_no_delta=rival, svm_margin_reversed=rival - 1),
    )
    if shift:
        shifted = [score + shift for score in scores]
        draft.number(
            _("What would the loss be if {shift} were added to every score?").format(shift=shift),
            hinge(shifted, label),
            TENTHS,
            [hinge_working("L", shifted, label), _("The differences between the scores have not changed.")],
            slips=[("svm_shift_matters", loss + shift * count) for count in (1, C - 1)],
            follows="@a",
        )
    return draft


def _draw_gradient(rng: Random, level: int) -> Given:
    # Two violations and one margin kept: with any fewer classes, some mistake would go unseen.
    C, D, limit = 4, (3 if level == HARD else 2), (2 if level == EASY else 4)
    W, x, label = [integers(rng, D, limit) for _class in range(C)], integers(rng, D, limit), rng.randrange(C)
    scores = linear_scores([x], np.transpose(W), 0)[0].tolist()
    require(distinct([*scores, scores[label] - 1]) and violations(scores, label) == 2)
    return {"W": W, "x": x, "label": label} | ({"reg": rng.choice((0.1, 0.2, 0.5))} if level == HARD else {})


def _gradient(W: Matrix, x: Vector, label: int, reg: float = 0.0) -> Draft:
    names = class_names(len(W))
    story = _(
        "One sample is scored as $s = Wx$, with a row of $W$ for each class: {names}. Its true class is {name}, and "
        "$L$ is its multiclass SVM loss with a margin of 1."
    )
    draft = Draft([story.format(names=listed(names), name=names[label]), let(W=mat(W), x=mat(zip(x)))])
    scores = linear_scores([x], np.transpose(W), 0)[0].tolist()
    others = [j for j in range(len(W)) if j != label]
    draft.number(
        _("Find the scores."),
        scores,
        WHOLE,
        [eq(f"s_{j + 1}", products(row, x), num(scores[j])) for j, row in enumerate(W)],
    )
    their_margins = {j: f"@a{j + 1} - @a{label + 1} + 1" for j in others}
    draft.number(
        _("Find the loss."),
        hinge(scores, label),
        WHOLE,
        [hinge_working("L", scores, label)],
        slips=hinge_slips(scores, label),
        maybe=hinge_miscounts(scores, label),
        follows=" + ".join(f"max(0; {margin})" for margin in their_margins.values()),
    )
    dS = hinge_gradient([scores], [label])[0]
    ids = (
        "svm_true_class_in_count svm_true_class_grad_missing svm_true_class_pulled_once svm_true_class_grad_sign "
        "svm_grad_uses_margins"
    )
    wrong = [(name, theirs) for name, _loss, theirs in on_scores(SVM_LOSS, ids, scores, label)]
    their_slopes = {j: f"step({margin})" for j, margin in their_margins.items()}
    their_slopes[label] = f"-({' + '.join(their_slopes.values())})"
    draft.number(
        _("Find the gradient of the loss with respect to the scores."),
        dS,
        WHOLE,
        [
            _("Each class that violates the margin gets 1, and the true class gets minus their number."),
            eq(partial("L", "s"), vec(dS)),
        ],
        slips=wrong,
        follows=[their_slopes[j] for j in range(len(W))],
    )
    dW = svm_loss(np.transpose(W), [x], [label], 0)[1].T
    draft.number(
        _("Find the gradient of the loss with respect to $W$."),
        dW,
        WHOLE,
        [
            _("Each row is $x$ times the gradient of that row's score."),
            eq(partial("L", "W"), mat(zip(dS)) + mat([x]), mat(dW)),
        ],
        slips=[(name, np.outer(theirs, x)) for name, theirs in wrong],
        follows=[f"@c{j + 1} * {term(value)}" for j in range(len(W)) for value in x],
    )
    if reg:
        row, full = np.array(W[label]), svm_loss(np.transpose(W), [x], [label], reg)[1][:, label]
        draft.number(
            _("Add the penalty {penalty} to the loss. What is the gradient for the row of {name} now?").format(
                penalty=rf"${num(reg)} \sum W_{{ij}}^2$", name=names[label]
            ),
            full,
            TENTHS,
            [eq(rf"{vec(dW[label])} + 2 \cdot {num(reg)} \cdot {vec(row)}", vec(full))],
            slips=these(
                reg_grad_half=full - reg * row, reg_grad_missing=dW[label], reg_grad_no_lambda=dW[label] + 2 * row
            ),
            follows=[f"@d{label * len(x) + d + 1} + {term(2 * reg * weight)}" for d, weight in enumerate(row)],
        )
    return draft


KINDS = [
    Kind("svm-table", "svm", _("The SVM loss of a score table"), _draw_table, _table, CLASSIC_TABLE),
    Kind("svm-what-if", "svm", _("What changes the SVM loss"), _draw_what_if, _what_if, CLASSIC_ROW),
    Kind("svm-gradient", "svm", _("The gradient of the SVM loss"), _draw_gradient, _gradient),
]
