"""The student compares the two losses as the true class pulls ahead."""

from __future__ import annotations

from random import Random

import numpy as np

from grader.authoring import Mistake, _
from grader.authoring.problems import EASY, HARD, Draft, Given, ProblemKind, Vector, distinct, require
from grader.authoring.problems.notation import equation, final_value, num, operand
from grader.authoring.problems.precision import TENTHS, THREE_FIGURES
from grader.courses.basics.softmax.problems.probabilities import cross_entropy, cross_entropy_slips
from grader.courses.basics.svm.problems.hinge import (
    hinge,
    hinge_slips,
    hinge_sum_slips,
    hinge_working,
    require_both_sides,
)
from grader.courses.common.score_tables import draw_row, score_table

SOFTMAX_SATISFIED = Mistake(
    "softmax_satisfied", "Softmax is never satisfied: its loss keeps falling, and never reaches 0."
)


def _draw(rng: Random, level: int) -> Given:
    C = 4 if level == HARD else 3
    label = rng.randrange(C)
    scores = draw_row(rng, C, label, level == EASY)
    require_both_sides(scores, label)
    raised = round(scores[label] + rng.randint(1, 4), 1)
    after = [raised if j == label else score for j, score in enumerate(scores)]
    # Canvas reads no more than four decimals.
    require(distinct([*after, raised - 1]) and cross_entropy(after, label) > 0.0105)
    return {"scores": scores, "label": label, "raised": raised}


def _pose(scores: Vector, label: int, raised: float) -> Draft:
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
        draft.ask_number(
            prompt,
            hinge(row, label),
            TENTHS,
            steps,
            optional_slips=[*hinge_slips(row, label), *hinge_sum_slips(row, label)],
        )
    prompts = _("Find the softmax loss before the rise."), _("Find the softmax loss after the rise.")
    for prompt, row in zip(prompts, (scores, after), strict=True):
        others, loss = np.delete(row, label), cross_entropy(row, label)
        slips, optional = cross_entropy_slips(row, label)
        working = equation(
            "L",
            r"-\ln p_y",
            rf"\ln(1 + {' + '.join(f'e^{{{num(score)} - {operand(row[label])}}}' for score in others)})",
            rf"\ln(1 + {' + '.join(f'e^{{{num(score - row[label])}}}' for score in others)})",
            final_value(loss, THREE_FIGURES),
        )
        remark = [_("It has fallen, but softmax is never satisfied: it stays above 0.")] if row is after else []
        draft.ask_number(
            prompt,
            loss,
            THREE_FIGURES,
            [working, *remark],
            slips=slips,
            optional_slips=[(SOFTMAX_SATISFIED, 0), *optional],
        )
    return draft


_FAR_AHEAD = {"scores": [10, -2, 3], "label": 0, "raised": 20}
KIND = ProblemKind("svm-vs-softmax", "SVM against softmax", _draw, _pose, classic=_FAR_AHEAD)
