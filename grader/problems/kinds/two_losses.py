"""The SVM and softmax losses side by side: at the start of training, and as the true class pulls ahead."""

from __future__ import annotations

import math
from random import Random

import numpy as np

from grader.language import _
from grader.problems.kinds._parts import EASY, HARD, Draft, Given, Kind, Vector, distinct, require, these
from grader.problems.kinds._scores import (
    cross_entropy,
    cross_entropy_slips,
    draw_row,
    hinge,
    hinge_miscounts,
    hinge_slips,
    hinge_working,
    require_both_sides,
    score_table,
)
from grader.problems.notation import eq, frac, num, result, term
from grader.problems.precision import HUNDREDTHS, TENTHS, THREE_FIGURES, WHOLE
from reference.regularization import l2_penalty


def _draw_initial(rng: Random, level: int) -> Given:
    given: Given = {"classes": rng.randint(3, 100)}
    if level > EASY:
        given["observed"] = round(math.log(rng.randint(3, 40)), 3)
    if level == HARD:
        given |= {"inputs": rng.randrange(100, 1001, 100), "weight": 0.01, "reg": rng.choice((0.1, 0.2, 0.5))}
    return given


def _initial(classes: int, observed: float = 0.0, inputs: int = 0, weight: float = 0.0, reg: float = 0.0) -> Draft:
    story = _("At the start of training, a classifier gives the same score to each of its {C} classes.")
    draft = Draft([story.format(C=f"$C = {classes}$")])
    scores = [0.0] * classes
    svm, softmax = hinge(scores, 0), cross_entropy(scores, 0)
    slips, maybe = cross_entropy_slips(scores, 0)
    draft.number(
        _("Find one sample's multiclass SVM loss, with a margin of 1."),
        svm,
        WHOLE,
        [_(r"Each wrong class adds $\max(0, 0 + 1) = 1$."), eq("L", "C - 1", f"{classes} - 1", num(svm))],
        slips=hinge_slips(scores, 0)[:2],
    )
    draft.number(
        _("Find one sample's softmax loss."),
        softmax,
        HUNDREDTHS,
        [
            _("Each class has the probability $1 / C$."),
            eq("L", rf"-\ln {frac(1, classes)}", rf"\ln {classes}", result(softmax, HUNDREDTHS)),
        ],
        slips=slips,
        maybe=maybe,
    )
    if observed:
        count = round(math.exp(observed))
        draft.number(
            _(
                "Another classifier starts with equal scores and a softmax loss of {loss}. How many classes has it?"
            ).format(loss=f"${observed:.3f}$"),
            count,
            WHOLE,
            [_(r"The loss is $\ln C$."), eq("C", f"e^{{{observed:.3f}}}", result(math.exp(observed), WHOLE))],
            slips=[("softmax_log_base", round(base**observed)) for base in (10, 2)],
            maybe=these(softmax_true_left_out=count + 1),
        )
    if inputs:
        penalty = l2_penalty(np.full((inputs, classes), weight), reg)[0]
        draft.number(
            _(
                "Each class has {D} weights, all equal to {weight}. Find the softmax loss plus the penalty {penalty}."
            ).format(D=f"${inputs}$", weight=f"${num(weight)}$", penalty=rf"${num(reg)} \sum W_{{ij}}^2$"),
            softmax + penalty,
            HUNDREDTHS,
            [
                eq(
                    "L",
                    rf"\ln {classes} + {num(reg)} \cdot {classes} \cdot {inputs} \cdot {num(weight)}^2",
                    rf"\ln {classes} + {num(penalty)}",
                    result(softmax + penalty, HUNDREDTHS),
                )
            ],
            slips=these(
                reg_omitted=softmax,
                reg_half_convention=softmax + penalty / 2,
                reg_loss_no_lambda=softmax + penalty / reg,
                reg_l1_for_l2=softmax + penalty / weight,
                one_template=softmax + penalty / classes,
            ),
            follows=f"@b + {num(penalty)}",
        )
    return draft


def _draw_contrast(rng: Random, level: int) -> Given:
    C = 4 if level == HARD else 3
    label = rng.randrange(C)
    scores = draw_row(rng, C, label, level == EASY)
    require_both_sides(scores, label)
    raised = round(scores[label] + rng.randint(1, 4), 1)
    after = [raised if j == label else score for j, score in enumerate(scores)]
    # Canvas reads no more than four decimals.
    require(distinct([*after, raised - 1]) and cross_entropy(after, label) > 0.0105)
    return {"scores": scores, "label": label, "raised": raised}


def _contrast(scores: Vector, label: int, raised: float) -> Draft:
    story = _(
        "One sample has these scores. Then the true class's score rises to {raised}, and the others stay. The SVM's "
        "margin is 1."
    )
    draft = Draft([story.format(raised=f"${num(raised)}$"), score_table([scores], [label])])
    after = [raised if j == label else score for j, score in enumerate(scores)]
    prompts = _("Find the SVM loss before the rise."), _("Find the SVM loss after the rise.")
    for prompt, row in zip(prompts, (scores, after), strict=True):
        steps = [hinge_working("L", row, label)]
        if not hinge(row, label):
            steps.append(_("Every margin is met, so the SVM asks for no more."))
        draft.number(
            prompt, hinge(row, label), TENTHS, steps, maybe=[*hinge_slips(row, label), *hinge_miscounts(row, label)]
        )
    prompts = _("Find the softmax loss before the rise."), _("Find the softmax loss after the rise.")
    for prompt, row in zip(prompts, (scores, after), strict=True):
        others, loss = np.delete(row, label), cross_entropy(row, label)
        slips, maybe = cross_entropy_slips(row, label)
        working = eq(
            "L",
            r"-\ln p_y",
            rf"\ln(1 + {' + '.join(f'e^{{{num(score)} - {term(row[label])}}}' for score in others)})",
            rf"\ln(1 + {' + '.join(f'e^{{{num(score - row[label])}}}' for score in others)})",
            result(loss, THREE_FIGURES),
        )
        remark = [_("It has fallen, but softmax is never satisfied: it stays above 0.")] if row is after else []
        draft.number(
            prompt, loss, THREE_FIGURES, [working, *remark], slips=slips, maybe=[("softmax_satisfied", 0), *maybe]
        )
    return draft


_FAR_AHEAD = {"scores": [10, -2, 3], "label": 0, "raised": 20}
KINDS = [
    Kind("initial-loss", "softmax", _("The loss at initialisation"), _draw_initial, _initial, {"classes": 10}),
    Kind("svm-vs-softmax", "softmax", _("SVM against softmax"), _draw_contrast, _contrast, _FAR_AHEAD),
]
