"""The student finds the SVM and softmax losses at the start of training."""

from __future__ import annotations

import math
from random import Random

import numpy as np

from grader.authoring import _
from grader.authoring.problems import EASY, HARD, Draft, Given, ProblemKind
from grader.authoring.problems.notation import equation, final_value, frac, num
from grader.authoring.problems.precision import HUNDREDTHS, WHOLE
from grader.courses.basics.regularization.l2_penalty import REG_L1_FOR_L2
from grader.courses.basics.softmax.problems.probabilities import (
    SOFTMAX_TRUE_LEFT_OUT,
    cross_entropy,
    cross_entropy_slips,
)
from grader.courses.basics.svm.problems.hinge import hinge, hinge_slips
from grader.courses.common.arithmetic import ONE_TEMPLATE
from grader.courses.common.penalty import REG_HALF_CONVENTION, REG_LOSS_NO_LAMBDA, REG_OMITTED
from grader.courses.common.softmax import SOFTMAX_LOG_BASE
from reference.regularization import l2_penalty


def _draw(rng: Random, level: int) -> Given:
    given: Given = {"classes": rng.randint(3, 100)}
    if level > EASY:
        given["observed"] = round(math.log(rng.randint(3, 40)), 3)
    if level == HARD:
        given |= {"inputs": rng.randrange(100, 1001, 100), "weight": 0.01, "reg": rng.choice((0.1, 0.2, 0.5))}
    return given


def _pose(classes: int, observed: float = 0.0, inputs: int = 0, weight: float = 0.0, reg: float = 0.0) -> Draft:
    story = _("At the start of training, a classifier gives the same score to each of its {C} classes.")
    draft = Draft([story.format(C=f"$C = {classes}$")])
    scores = [0.0] * classes
    svm, softmax = hinge(scores, 0), cross_entropy(scores, 0)
    slips, optional = cross_entropy_slips(scores, 0)
    draft.ask_number(
        _("Find one sample's multiclass SVM loss, with a margin of 1."),
        svm,
        WHOLE,
        [_(r"Each wrong class adds $\max(0, 0 + 1) = 1$."), equation("L", "C - 1", f"{classes} - 1", num(svm))],
        slips=hinge_slips(scores, 0)[:2],
    )
    draft.ask_number(
        _("Find one sample's softmax loss."),
        softmax,
        HUNDREDTHS,
        [
            _("Each class has the probability $1 / C$."),
            equation("L", rf"-\ln {frac(1, classes)}", rf"\ln {classes}", final_value(softmax, HUNDREDTHS)),
        ],
        slips=slips,
        optional_slips=optional,
    )
    if observed:
        count = round(math.exp(observed))
        draft.ask_number(
            _(
                "Another classifier starts with equal scores and a softmax loss of {loss}. How many classes has it?"
            ).format(loss=f"${observed:.3f}$"),
            count,
            WHOLE,
            [
                _(r"The loss is $\ln C$."),
                equation("C", f"e^{{{observed:.3f}}}", final_value(math.exp(observed), WHOLE)),
            ],
            slips=[(SOFTMAX_LOG_BASE, round(base**observed)) for base in (10, 2)],
            optional_slips={SOFTMAX_TRUE_LEFT_OUT: count + 1},
        )
    if inputs:
        penalty = l2_penalty(np.full((inputs, classes), weight), reg)[0]
        draft.ask_number(
            _(
                "Each class has {D} weights, all equal to {weight}. Find the softmax loss plus the penalty {penalty}."
            ).format(D=f"${inputs}$", weight=f"${num(weight)}$", penalty=rf"${num(reg)} \sum W_{{ij}}^2$"),
            softmax + penalty,
            HUNDREDTHS,
            [
                equation(
                    "L",
                    rf"\ln {classes} + {num(reg)} \cdot {classes} \cdot {inputs} \cdot {num(weight)}^2",
                    rf"\ln {classes} + {num(penalty)}",
                    final_value(softmax + penalty, HUNDREDTHS),
                )
            ],
            slips={
                REG_OMITTED: softmax,
                REG_HALF_CONVENTION: softmax + penalty / 2,
                REG_LOSS_NO_LAMBDA: softmax + penalty / reg,
                REG_L1_FOR_L2: softmax + penalty / weight,
                ONE_TEMPLATE: softmax + penalty / classes,
            },
            follows=f"@b + {num(penalty)}",
        )
    return draft


KIND = ProblemKind("initial-loss", "The loss at initialisation", _draw, _pose, classic={"classes": 10})
