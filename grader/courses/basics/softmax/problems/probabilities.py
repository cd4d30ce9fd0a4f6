"""These work one sample's probabilities and softmax loss term by term."""

from __future__ import annotations

import math
from random import Random

import numpy as np

from grader.authoring import Mistake, _
from grader.authoring.problems import Draft, Slips, Vector
from grader.authoring.problems.notation import ABOUT, equation, frac, num, rounded, vec
from grader.authoring.problems.precision import HUNDREDTHS, enough_places
from grader.courses.basics.softmax.softmax import SOFTMAX_NO_EXP, SOFTMAX_NOT_NORMALISED
from grader.courses.basics.softmax.softmax_loss import SOFTMAX_LOSS
from grader.courses.common.score_tables import draw_row, on_scores
from grader.courses.common.softmax import SOFTMAX_LOG_BASE, SOFTMAX_LOSS_SIGN, SOFTMAX_NO_LOG
from reference.softmax import log_loss, softmax

SOFTMAX_WRONG_CLASS = Mistake(
    "softmax_wrong_class", "That uses the probability of another class. The loss looks at the true one."
)
SOFTMAX_TRUE_LEFT_OUT = Mistake(
    "softmax_true_left_out", "The sum in the denominator should include the true class too."
)


def cross_entropy(scores: Vector, label: int) -> float:
    return float(log_loss([scores], [label])[0])


def cross_entropy_slips(scores: Vector, label: int) -> tuple[Slips, Slips]:
    """Returns the slips that have to show, and those that may."""
    loss, others = cross_entropy(scores, label), np.delete(scores, label)
    forms = on_scores(SOFTMAX_LOSS, [SOFTMAX_LOSS_SIGN, SOFTMAX_NO_LOG], scores, label)
    slips = [(SOFTMAX_LOG_BASE, loss / math.log(base)) for base in (10, 2)]
    slips += [(mistake, value) for mistake, value, _dS in forms]
    return slips, [
        *((SOFTMAX_WRONG_CLASS, loss + scores[label] - other) for other in dict.fromkeys(others.tolist())),
        (SOFTMAX_NO_LOG, math.exp(-loss)),
        (SOFTMAX_TRUE_LEFT_OUT, np.logaddexp.reduce(others) - scores[label]),
        (SOFTMAX_NOT_NORMALISED, -scores[label]),
    ]


def draw_sample(rng: Random, classes: int, label: int) -> list[float]:
    """Draws scores whose probabilities are all worth writing to two places."""
    while True:
        scores = draw_row(rng, classes, label, low=-1, high=3)
        p = softmax(scores).tolist()
        if min(p) > 0.02 and 0.05 < p[label] < 0.85 and not any(map(HUNDREDTHS.is_borderline, p)):
            return scores


def exponentials(scores: Vector, label: int) -> tuple[list[str], list[float], float]:
    """Returns the steps as far as the denominator, the exponentials as printed, and the true class's exponent."""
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
    steps.append(equation(r"\sum e^{s_j}", [f"e^{{{num(score)}}}" for score in scores], about, num(sum(exps))))
    return steps, exps, true_score


def two_places(values: Vector) -> str:
    return ABOUT + vec(values, lambda value: rounded(value, HUNDREDTHS))


def ask_probabilities(draft: Draft, prompt: str, scores: Vector, label: int) -> None:
    steps, exps, _true_score = exponentials(scores, label)
    probabilities = softmax(scores).tolist()
    fractions = vec(exps, lambda value: frac(num(value), num(sum(exps))))
    slips = {SOFTMAX_NOT_NORMALISED: exps}
    if sum(scores):
        slips[SOFTMAX_NO_EXP] = np.divide(scores, sum(scores)).tolist()
    draft.ask_number(
        prompt,
        probabilities,
        HUNDREDTHS,
        [*steps, equation("p", ABOUT + fractions, two_places(probabilities))],
        slips=slips,
    )
