"""The student finds the L1 and L2 penalties, and their gradients."""

from __future__ import annotations

from random import Random

import numpy as np

from grader.authoring import Mistake, _
from grader.authoring.problems import (
    EASY,
    HARD,
    TERM_TWICE,
    Draft,
    Given,
    Matrix,
    ProblemKind,
    integers,
    sum_slips,
    tenths,
)
from grader.authoring.problems.notation import definitions, equation, mat, num, sum_of, sum_of_squares
from grader.authoring.problems.precision import HUNDREDTHS
from grader.courses.basics.regularization.l1_penalty import L1_NO_ABS, L1_SLOPE_AT_ZERO, REG_L2_FOR_L1
from grader.courses.basics.regularization.l2_penalty import REG_L1_FOR_L2
from grader.courses.common.arithmetic import SQUARE_KEEPS_SIGN
from grader.courses.common.penalty import (
    REG_GRAD_HALF,
    REG_GRAD_NO_LAMBDA,
    REG_HALF_CONVENTION,
    REG_LOSS_NO_LAMBDA,
    REG_LOSS_NOT_SQUARES,
    REG_OMITTED,
)
from reference.regularization import l1_penalty, l2_penalty

REG_SUBTRACTED = Mistake("reg_subtracted", "The penalty should be added to the loss, not subtracted.")
REG_SCALES_DATA = Mistake("reg_scales_data", r"$\lambda$ scales the penalty alone, not the data loss.")


def _draw(rng: Random, level: int) -> Given:
    W = [integers(rng, 3 if level == HARD else 2, 4) for _row in range(2)]
    if level == HARD:
        W[rng.randrange(2)][rng.randrange(3)] = 0
    reg = rng.choice((0.1, 0.2, 0.5) if level == EASY else (0.02, 0.05, 0.1, 0.25, 0.3))
    return {"W": W, "reg": reg, "data_loss": tenths(rng, 1, 0.5, 4)[0], "gradients": ["l2", "l1"][:level]}


def _pose(W: Matrix, reg: float, data_loss: float, gradients: list[str]) -> Draft:
    story = _("A classifier with these weights has a data loss of {loss}.").format(loss=f"${num(data_loss)}$")
    draft = Draft([story, definitions(**{"W": mat(W), r"\lambda": num(reg)})])
    (l2, dl2), (l1, dl1), w = l2_penalty(W, reg), l1_penalty(W, reg), np.ravel(W)
    draft.ask_number(
        _(r"Find the L2 penalty, with its factor $\lambda$ and no half."),
        l2,
        HUNDREDTHS,
        [
            equation(
                r"\lambda \sum W_{ij}^2",
                f"{num(reg)} ({sum_of_squares(w)})",
                rf"{num(reg)} \cdot {num(float(w @ w))}",
                num(l2),
            )
        ],
        slips={
            REG_LOSS_NO_LAMBDA: l2 / reg,
            REG_HALF_CONVENTION: l2 / 2,
            REG_LOSS_NOT_SQUARES: reg * (w @ w) ** 0.5,
            REG_L1_FOR_L2: l1,
            SQUARE_KEEPS_SIGN: reg * w @ abs(w),
        },
        optional_slips=sum_slips(reg * w**2, signed=False),
    )
    draft.ask_number(
        _(r"Find the L1 penalty, with its factor $\lambda$."),
        l1,
        HUNDREDTHS,
        [equation(r"\lambda \sum |W_{ij}|", f"{num(reg)} ({sum_of(abs(w))})", num(l1))],
        slips={L1_NO_ABS: reg * w.sum(), REG_LOSS_NO_LAMBDA: l1 / reg, REG_L2_FOR_L1: l2},
        optional_slips=sum_slips(reg * abs(w), signed=False),
    )
    draft.ask_number(
        _("Find the total loss with the L2 penalty."),
        data_loss + l2,
        HUNDREDTHS,
        [equation("L", sum_of([data_loss, l2]), num(data_loss + l2))],
        slips={REG_OMITTED: data_loss, REG_SUBTRACTED: data_loss - l2, REG_SCALES_DATA: reg * data_loss + l2},
        optional_slips={REG_LOSS_NO_LAMBDA: data_loss + l2 / reg, TERM_TWICE: data_loss + 2 * l2},
        follows=f"{data_loss} + @a",
    )
    if "l2" in gradients:
        draft.ask_number(
            _("Find the gradient of the L2 penalty with respect to $W$."),
            dl2,
            HUNDREDTHS,
            [equation(r"2 \lambda W", f"{num(2 * reg)} {mat(W)}", mat(dl2))],
            slips={REG_GRAD_HALF: dl2 / 2, REG_GRAD_NO_LAMBDA: dl2 / reg, REG_L1_FOR_L2: dl1},
        )
    if "l1" in gradients:
        draft.ask_number(
            _("Find the gradient of the L1 penalty with respect to $W$, taking the slope at 0 to be 0."),
            dl1,
            HUNDREDTHS,
            [equation(r"\lambda \, \mathrm{sign}(W)", f"{num(reg)} {mat(np.sign(W))}", mat(dl1))],
            slips={REG_GRAD_NO_LAMBDA: dl1 / reg, REG_L2_FOR_L1: dl2, L1_SLOPE_AT_ZERO: np.where(dl1, dl1, reg)},
        )
    return draft


KIND = ProblemKind("regularization", "Penalties on the weights", _draw, _pose)
