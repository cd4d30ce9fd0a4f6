"""Softmax: probabilities, the cross-entropy loss and its gradient."""

from __future__ import annotations

import math
from collections.abc import Sequence
from random import Random

import numpy as np

from grader.courses.basics.softmax.softmax_loss import SOFTMAX_LOSS
from grader.language import _
from grader.problems.kinds._parts import (
    EASY,
    HARD,
    Draft,
    Given,
    Kind,
    Matrix,
    Vector,
    class_names,
    enough_places,
    integers,
    link,
    on_scores,
    these,
)
from grader.problems.kinds._scores import (
    CLASSIC_ROW,
    CLASSIC_TABLE,
    add_mean,
    cross_entropy,
    cross_entropy_slips,
    draw_row,
    score_table,
)
from grader.problems.notation import ABOUT, eq, frac, num, partial, result, rounded, term, vec
from grader.problems.precision import HUNDREDTHS
from reference.optimization import gd_step
from reference.softmax import log_loss_gradient, one_hot, softmax, softmax_loss


def _exponentials(scores: Vector, label: int) -> tuple[list[str], list[float], float]:
    """The steps as far as the denominator, the exponentials as they are printed, and the true class's exponent."""
    steps = []
    if not 0 <= max(scores) <= 10:
        top, scores = max(scores), [score - max(scores) for score in scores]
        words = _("Subtracting the largest score, {top}, changes no probability and leaves {scores}.")
        steps.append(words.format(top=f"${num(top)}$", scores=f"${vec(scores)}$"))
    true_score = scores[label]
    exps = enough_places(
        [math.exp(score) for score in scores],
        lambda values: [*(value / sum(values) for value in values), math.log(sum(values)) - true_score],
        HUNDREDTHS,
        start=2,
    )
    about = [ABOUT + num(exps[0]), *map(num, exps[1:])]
    steps.append(eq(r"\sum e^{s_j}", [f"e^{{{num(score)}}}" for score in scores], about, num(sum(exps))))
    return steps, exps, true_score


def _two_places(values: Vector) -> str:
    return ABOUT + vec(values, lambda value: rounded(value, HUNDREDTHS))


def _add_probabilities(draft: Draft, prompt: str, scores: Vector, label: int) -> None:
    steps, exps, _true_score = _exponentials(scores, label)
    probabilities = softmax(scores).tolist()
    fractions = vec(exps, lambda value: frac(num(value), num(sum(exps))))
    draft.number(
        prompt,
        probabilities,
        HUNDREDTHS,
        [*steps, eq("p", ABOUT + fractions, _two_places(probabilities))],
        slips=these(
            softmax_not_normalised=exps, **({"softmax_no_exp": np.divide(scores, sum(scores))} if sum(scores) else {})
        ),
    )


def _draw_sample(rng: Random, classes: int, label: int) -> list[float]:
    """Scores whose probabilities are all worth writing to two places."""
    while True:
        scores = draw_row(rng, classes, label, low=-1, high=3)
        p = softmax(scores).tolist()
        if min(p) > 0.02 and 0.05 < p[label] < 0.85 and not any(map(HUNDREDTHS.is_borderline, p)):
            return scores


def _draw_loss(rng: Random, level: int) -> Given:
    labels = rng.sample(range(3), 1 + level)
    scores = [_draw_sample(rng, 3, label) for label in labels]
    if level == HARD:  # beyond a calculator's exp, until the maximum is subtracted
        offset = rng.choice((-1, 1)) * rng.randrange(300, 901, 100)
        scores[-1] = [round(score + offset, 1) for score in scores[-1]]
    return {"scores": scores, "labels": labels}


def _loss(scores: Matrix, labels: Sequence[int], classes: Sequence[str] = ()) -> Draft:
    story = _("A classifier gives these scores. Use the softmax loss, with natural logarithms.")
    draft = Draft([story, score_table(scores, labels, classes)])
    is_alone = len(scores) == 1
    prompt = _("Find the probabilities of the classes.") if is_alone else _("Find the probabilities for sample 1.")
    _add_probabilities(draft, prompt, scores[0], labels[0])
    for i, (row, label) in enumerate(zip(scores, labels, strict=True)):
        steps, exps, true_score = _exponentials(row, label)
        name, total, loss = "L" if is_alone else f"L_{{{i + 1}}}", num(sum(exps)), cross_entropy(row, label)
        slips, maybe = cross_entropy_slips(row, label)
        prompt = _("Find the loss {loss} of sample {number}.").format(loss=f"${name}$", number=i + 1)
        draft.number(
            _("Find the loss.") if is_alone else prompt,
            loss,
            HUNDREDTHS,
            [
                *(steps if i else ()),
                eq(
                    name,
                    r"-\ln p_y",
                    rf"{ABOUT}-\ln(e^{{{num(true_score)}}} / {total})",
                    rf"\ln {total} - {term(true_score)}",
                    ABOUT + rounded(loss, HUNDREDTHS),
                ),
            ],
            slips=slips,
            maybe=maybe,
            follows=() if i else f"-ln(@a{label + 1})",
        )
    if not is_alone:
        add_mean(draft, 1, HUNDREDTHS, len(scores[0]), ())
    return draft


def _draw_gradient(rng: Random, level: int) -> Given:
    C = 4 if level == HARD else 3
    label = rng.randrange(C)
    given: Given = {"scores": _draw_sample(rng, C, label), "label": label}
    if level > EASY:
        given["x"] = rng.sample([-4, -3, -2, 2, 3, 4], 2)
    return given | ({"lr": rng.choice((0.1, 0.2, 0.5)), "bias": integers(rng, 1, 3)[0]} if level == HARD else {})


def _gradient(scores: Vector, label: int, x: Vector = (), lr: float = 0.0, bias: float = 0.0) -> Draft:
    C, name = len(scores), class_names(len(scores))[label]
    story = _("One sample has these scores $s = Wx + b$, with a row of $W$ for each class. $L$ is its softmax loss.")
    draft = Draft([story, score_table([scores], [label])])
    _add_probabilities(draft, _("Find the probabilities of the classes."), scores, label)
    dS, target = log_loss_gradient([scores], [label])[0], one_hot(label, C)
    ids = (
        "softmax_grad_reversed softmax_onehot_missing softmax_true_entry_set_minus_1 softmax_true_prob_twice "
        "softmax_grad_true_class_only"
    )
    wrong = [(slip, theirs) for slip, _loss, theirs in on_scores(SOFTMAX_LOSS, ids, scores, label)]
    draft.number(
        _("Find the gradient of the loss with respect to the scores."),
        dS,
        HUNDREDTHS,
        [
            _("It is the probabilities minus the one-hot label."),
            eq(partial("L", "s"), f"{_two_places(softmax(scores).tolist())} - {vec(target)}", _two_places(dS.tolist())),
        ],
        slips=wrong,
        follows=[f"@a{j + 1} - {num(target[j])}" for j in range(C)],
    )
    if x:
        # Any W that gives this sample these scores has the same gradient.
        dW = softmax_loss(np.outer(x, scores) / np.dot(x, x), [x], [label], 0)[1][:, label]
        shown = enough_places([dS[label]], lambda slope: [slope[0] * value for value in x], HUNDREDTHS, 2)
        draft.number(
            _("The sample is {x}. Find the gradient of the loss with respect to the row of $W$ for {name}.").format(
                x=f"$x = {vec(x)}$", name=name
            ),
            dW,
            HUNDREDTHS,
            [eq("(p_y - 1) x", link(rf"{num(shown[0])} \cdot {vec(x)}", shown, [dS[label]]), _two_places(dW.tolist()))],
            slips=[(slip, theirs[label] * np.array(x)) for slip, theirs in wrong],
            maybe=these(grad_input_missing=[dS[label]] * len(x)),
            follows=[f"@b{label + 1} * {term(value)}" for value in x],
        )
    if lr:
        moved = float(gd_step(bias, dS[label], lr))
        (slope,) = enough_places([dS[label]], lambda values: [bias - lr * values[0]], HUNDREDTHS, 2)
        draft.number(
            _(
                "The bias for {name} is {bias}. What is it after one step on this sample with learning rate {lr}?"
            ).format(name=name, bias=f"${num(bias)}$", lr=f"${num(lr)}$"),
            moved,
            HUNDREDTHS,
            [
                _("A bias has the same gradient as its score."),
                eq("b'", rf"{ABOUT}{num(bias)} - {num(lr)} \cdot {term(slope)}", result(moved, HUNDREDTHS)),
            ],
            slips=these(gd_uphill=2 * bias - moved, gd_no_learning_rate=bias - dS[label], gd_returns_step=moved - bias),
            follows=f"{num(bias)} - {lr} * @b{label + 1}",
        )
    return draft


KINDS = [
    Kind("softmax-loss", "softmax", _("The softmax loss of a score table"), _draw_loss, _loss, CLASSIC_TABLE),
    Kind("softmax-gradient", "softmax", _("The gradient of the softmax loss"), _draw_gradient, _gradient, CLASSIC_ROW),
]
