"""The student finds the gradient of one sample's softmax loss."""

from __future__ import annotations

from random import Random

import numpy as np

from grader.authoring import Mistake, _
from grader.authoring.problems import EASY, HARD, Draft, Given, ProblemKind, Vector, integers
from grader.authoring.problems.notation import (
    ABOUT,
    about_if_rounded,
    derivative,
    equation,
    final_value,
    num,
    operand,
    vec,
)
from grader.authoring.problems.precision import HUNDREDTHS, enough_places
from grader.courses.basics.softmax.problems.probabilities import ask_probabilities, draw_sample, two_places
from grader.courses.basics.softmax.softmax_loss import SOFTMAX_LOSS
from grader.courses.common.descent import GD_NO_LEARNING_RATE, GD_RETURNS_STEP, GD_UPHILL
from grader.courses.common.score_tables import CLASSIC_ROW, class_names, on_scores, score_table
from grader.courses.common.softmax import (
    SOFTMAX_GRAD_REVERSED,
    SOFTMAX_GRAD_TRUE_CLASS_ONLY,
    SOFTMAX_ONEHOT_MISSING,
    SOFTMAX_TRUE_ENTRY_SET_MINUS_1,
    SOFTMAX_TRUE_PROB_TWICE,
)
from reference.optimization import gd_step
from reference.softmax import log_loss_gradient, one_hot, softmax, softmax_loss

GRAD_INPUT_MISSING = Mistake(
    "grad_input_missing", "That is the gradient of the score. For a weight, multiply by its input."
)


def _draw(rng: Random, level: int) -> Given:
    C = 4 if level == HARD else 3
    label = rng.randrange(C)
    given: Given = {"scores": draw_sample(rng, C, label), "label": label}
    if level > EASY:
        given["x"] = rng.sample([-4, -3, -2, 2, 3, 4], 2)
    return given | ({"lr": rng.choice((0.1, 0.2, 0.5)), "bias": integers(rng, 1, 3)[0]} if level == HARD else {})


def _pose(scores: Vector, label: int, x: Vector = (), lr: float = 0.0, bias: float = 0.0) -> Draft:
    C, name = len(scores), class_names(len(scores))[label]
    story = _("One sample has these scores $s = Wx + b$, with a row of $W$ for each class. $L$ is its softmax loss.")
    draft = Draft([story, score_table([scores], [label])])
    ask_probabilities(draft, _("Find the probabilities of the classes."), scores, label)
    dS, target = log_loss_gradient([scores], [label])[0], one_hot(label, C)
    mistakes = [
        SOFTMAX_GRAD_REVERSED,
        SOFTMAX_ONEHOT_MISSING,
        SOFTMAX_TRUE_ENTRY_SET_MINUS_1,
        SOFTMAX_TRUE_PROB_TWICE,
        SOFTMAX_GRAD_TRUE_CLASS_ONLY,
    ]
    wrong = [(slip, theirs) for slip, _loss, theirs in on_scores(SOFTMAX_LOSS, mistakes, scores, label)]
    draft.ask_number(
        _("Find the gradient of the loss with respect to the scores."),
        dS,
        HUNDREDTHS,
        [
            _("It is the probabilities minus the one-hot label."),
            equation(
                derivative("L", "s"), f"{two_places(softmax(scores).tolist())} - {vec(target)}", two_places(dS.tolist())
            ),
        ],
        slips=wrong,
        follows=[f"@a{j + 1} - {num(target[j])}" for j in range(C)],
    )
    if x:
        # Any W that gives this sample these scores has the same gradient.
        dW = softmax_loss(np.outer(x, scores) / np.dot(x, x), [x], [label], 0)[1][:, label]
        shown = enough_places([dS[label]], lambda slope: [slope[0] * value for value in x], HUNDREDTHS, 2)
        draft.ask_number(
            _("The sample is {x}. Find the gradient of the loss with respect to the row of $W$ for {name}.").format(
                x=f"$x = {vec(x)}$", name=name
            ),
            dW,
            HUNDREDTHS,
            [
                equation(
                    "(p_y - 1) x",
                    about_if_rounded(rf"{num(shown[0])} \cdot {vec(x)}", shown, [dS[label]]),
                    two_places(dW.tolist()),
                )
            ],
            slips=[(slip, theirs[label] * np.array(x)) for slip, theirs in wrong],
            optional_slips={GRAD_INPUT_MISSING: [dS[label]] * len(x)},
            follows=[f"@b{label + 1} * {operand(value)}" for value in x],
        )
    if lr:
        moved = float(gd_step(bias, dS[label], lr))
        (slope,) = enough_places([dS[label]], lambda values: [bias - lr * values[0]], HUNDREDTHS, 2)
        draft.ask_number(
            _(
                "The bias for {name} is {bias}. What is it after one step on this sample with learning rate {lr}?"
            ).format(name=name, bias=f"${num(bias)}$", lr=f"${num(lr)}$"),
            moved,
            HUNDREDTHS,
            [
                _("A bias has the same gradient as its score."),
                equation(
                    "b'", rf"{ABOUT}{num(bias)} - {num(lr)} \cdot {operand(slope)}", final_value(moved, HUNDREDTHS)
                ),
            ],
            slips={GD_UPHILL: 2 * bias - moved, GD_NO_LEARNING_RATE: bias - dS[label], GD_RETURNS_STEP: moved - bias},
            follows=f"{num(bias)} - {lr} * @b{label + 1}",
        )
    return draft


KIND = ProblemKind("softmax-gradient", "The gradient of the softmax loss", _draw, _pose, classic=CLASSIC_ROW)
