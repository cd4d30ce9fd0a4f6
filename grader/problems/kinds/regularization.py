"""The L1 and L2 penalties, and their gradients."""

from __future__ import annotations

from random import Random

import numpy as np

from grader.language import _
from grader.problems.kinds._parts import EASY, HARD, Draft, Given, Kind, Matrix, integers, miscounts, tenths, these
from grader.problems.notation import eq, let, mat, num, plus, squares
from grader.problems.precision import HUNDREDTHS
from reference.regularization import l1_penalty, l2_penalty


def _draw(rng: Random, level: int) -> Given:
    W = [integers(rng, 3 if level == HARD else 2, 4) for _row in range(2)]
    if level == HARD:
        W[rng.randrange(2)][rng.randrange(3)] = 0
    reg = rng.choice((0.1, 0.2, 0.5) if level == EASY else (0.02, 0.05, 0.1, 0.25, 0.3))
    return {"W": W, "reg": reg, "data_loss": tenths(rng, 1, 0.5, 4)[0], "gradients": ["l2", "l1"][:level]}


def _pose(W: Matrix, reg: float, data_loss: float, gradients: list[str]) -> Draft:
    story = _("A classifier with these weights has a data loss of {loss}.").format(loss=f"${num(data_loss)}$")
    draft = Draft([story, let(**{"W": mat(W), r"\lambda": num(reg)})])
    (l2, dl2), (l1, dl1), w = l2_penalty(W, reg), l1_penalty(W, reg), np.ravel(W)
    draft.number(
        _(r"Find the L2 penalty, with its factor $\lambda$ and no half."),
        l2,
        HUNDREDTHS,
        [eq(r"\lambda \sum W_{ij}^2", f"{num(reg)} ({squares(w)})", rf"{num(reg)} \cdot {num(float(w @ w))}", num(l2))],
        slips=these(
            reg_loss_no_lambda=l2 / reg,
            reg_half_convention=l2 / 2,
            reg_loss_not_squares=reg * (w @ w) ** 0.5,
            reg_l1_for_l2=l1,
            square_keeps_sign=reg * w @ abs(w),
        ),
        maybe=miscounts(reg * w**2, signed=False),
    )
    draft.number(
        _(r"Find the L1 penalty, with its factor $\lambda$."),
        l1,
        HUNDREDTHS,
        [eq(r"\lambda \sum |W_{ij}|", f"{num(reg)} ({plus(abs(w))})", num(l1))],
        slips=these(l1_no_abs=reg * w.sum(), reg_loss_no_lambda=l1 / reg, reg_l2_for_l1=l2),
        maybe=miscounts(reg * abs(w), signed=False),
    )
    draft.number(
        _("Find the total loss with the L2 penalty."),
        data_loss + l2,
        HUNDREDTHS,
        [eq("L", plus([data_loss, l2]), num(data_loss + l2))],
        slips=these(reg_omitted=data_loss, reg_subtracted=data_loss - l2, reg_scales_data=reg * data_loss + l2),
        maybe=these(reg_loss_no_lambda=data_loss + l2 / reg, term_twice=data_loss + 2 * l2),
        follows=f"{data_loss} + @a",
    )
    if "l2" in gradients:
        draft.number(
            _("Find the gradient of the L2 penalty with respect to $W$."),
            dl2,
            HUNDREDTHS,
            [eq(r"2 \lambda W", f"{num(2 * reg)} {mat(W)}", mat(dl2))],
            slips=these(reg_grad_half=dl2 / 2, reg_grad_no_lambda=dl2 / reg, reg_l1_for_l2=dl1),
        )
    if "l1" in gradients:
        draft.number(
            _("Find the gradient of the L1 penalty with respect to $W$, taking the slope at 0 to be 0."),
            dl1,
            HUNDREDTHS,
            [eq(r"\lambda \, \mathrm{sign}(W)", f"{num(reg)} {mat(np.sign(W))}", mat(dl1))],
            slips=these(reg_grad_no_lambda=dl1 / reg, reg_l2_for_l1=dl2, l1_slope_at_zero=np.where(dl1, dl1, reg)),
        )
    return draft


KINDS = [Kind("regularization", "regularization", _("Penalties on the weights"), _draw, _pose)]
