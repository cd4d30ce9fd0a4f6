"""The student finds out which changes alter the SVM loss."""

from __future__ import annotations

from random import Random

import numpy as np

from grader.authoring import Mistake, _
from grader.authoring.problems import EASY, HARD, TERM_TWICE, Draft, Given, ProblemKind, Vector
from grader.authoring.problems.notation import equation, final_value, frac, num
from grader.authoring.problems.precision import HUNDREDTHS, TENTHS
from grader.courses.basics.svm.problems.hinge import (
    hinge,
    hinge_slips,
    hinge_sum_slips,
    hinge_working,
    require_both_sides,
)
from grader.courses.common.score_tables import CLASSIC_ROW, draw_row, score_table
from grader.courses.common.svm import SVM_MARGIN_REVERSED, SVM_NO_DELTA

SVM_DELTA_SCALED = Mistake(
    "svm_delta_scaled", "The scores are scaled but the margin of 1 is not, so the loss does not simply scale."
)
SVM_SHIFT_MATTERS = Mistake(
    "svm_shift_matters", "Only differences of scores count, and a shift of all the scores leaves them alone."
)
SVM_UNCHANGED = Mistake("svm_unchanged", "That is the loss before the change.")
SVM_MEAN_OVER_ALL = Mistake("svm_mean_over_all", "There are $C - 1$ wrong classes to average over, not $C$.")


def _draw(rng: Random, level: int) -> Given:
    C = 3 if level == EASY else 4
    label = rng.randrange(C)
    given: Given = {"scores": draw_row(rng, C, label, level == EASY), "label": label, "scale": rng.randint(2, 3)}
    require_both_sides(given["scores"], label)
    return given | ({"shift": rng.randint(2, 9)} if level == HARD else {})


def _pose(scores: Vector, label: int, scale: int = 2, shift: int = 0) -> Draft:
    story = _("One sample has these scores. Use the multiclass SVM loss with a margin of 1. Each change starts afresh.")
    draft = Draft([story, score_table([scores], [label])])
    loss, C = hinge(scores, label), len(scores)
    draft.ask_number(
        _("Find the loss."),
        loss,
        TENTHS,
        [hinge_working("L", scores, label)],
        slips=hinge_slips(scores, label),
        optional_slips=hinge_sum_slips(scores, label),
    )
    draft.ask_number(
        _("What would the loss be if the sum also ran over the true class?"),
        loss + 1,
        TENTHS,
        [_(r"That adds $\max(0, s_y - s_y + 1) = 1$."), equation("L", f"{num(loss)} + 1", num(loss + 1))],
        slips={SVM_UNCHANGED: loss, TERM_TWICE: loss + 2},
        follows="@a + 1",
    )
    draft.ask_number(
        _("What would the loss be if it took the mean over the wrong classes, in place of their sum?"),
        loss / (C - 1),
        HUNDREDTHS,
        [
            equation("L", frac(num(loss), C - 1), final_value(loss / (C - 1), HUNDREDTHS)),
            _("That only rescales the data loss, so it prefers the same weights."),
        ],
        slips={SVM_MEAN_OVER_ALL: loss / C, SVM_UNCHANGED: loss},
        follows=f"@a / {C - 1}",
    )
    scaled = [scale * score for score in scores]
    draft.ask_number(
        _("What would the loss be if every score were multiplied by {factor}?").format(factor=scale),
        hinge(scaled, label),
        TENTHS,
        [hinge_working("L", scaled, label)],
        slips=[(SVM_DELTA_SCALED, scale * loss), (SVM_UNCHANGED, loss), *hinge_slips(scaled, label)],
    )
    rival = max(np.delete(scores, label))
    draft.ask_number(
        _("What is the lowest score for the true class that would make the loss 0?"),
        rival + 1,
        TENTHS,
        [
            _("It has to lead the best of the others by the margin."),
            equation("s_y", f"{num(rival)} + 1", num(rival + 1)),
        ],
        slips={SVM_NO_DELTA: rival, SVM_MARGIN_REVERSED: rival - 1},
    )
    if shift:
        shifted = [score + shift for score in scores]
        draft.ask_number(
            _("What would the loss be if {shift} were added to every score?").format(shift=shift),
            hinge(shifted, label),
            TENTHS,
            [hinge_working("L", shifted, label), _("The differences between the scores have not changed.")],
            slips=[(SVM_SHIFT_MATTERS, loss + shift * count) for count in (1, C - 1)],
            follows="@a",
        )
    return draft


KIND = ProblemKind("svm-what-if", "What changes the SVM loss", _draw, _pose, classic=CLASSIC_ROW)
