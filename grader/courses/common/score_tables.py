"""Worked problems on any loss draw, show and average a table of scores with these."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

import numpy as np

from grader.authoring import Exercise, Mistake, _
from grader.authoring.problems import LABELS, DataTable, Draft, Matrix, Slips, Vector, distinct, results_of, sum_slips
from grader.authoring.problems.notation import about_if_rounded, equation, final_value, frac, literal, num, sum_of
from grader.authoring.problems.precision import HUNDREDTHS, Precision, enough_places
from grader.courses.common.averaging import LOSS_NOT_AVERAGED, MEAN_OVER_WRONG_COUNT

CLASSIC_TABLE = {"scores": [[3.2, 5.1, -1.7], [1.3, 4.9, 2.0], [2.2, 2.5, -3.1]], "labels": [0, 1, 2]}
CLASSIC_ROW = {"scores": [3.2, 5.1, -1.7], "label": 0}


def class_names(count: int) -> list[str]:
    return [_("cat"), _("car"), _("frog"), _("ship")][:count]


def on_scores(
    exercise: Exercise, mistakes: Sequence[Mistake], scores: Vector, label: int
) -> Iterator[tuple[Mistake, float, Any]]:
    """Yields each mistake with its loss and dS on one sample. With x = [1], W is the scores and dW their gradient."""
    arguments = np.array([scores], dtype=float), np.ones((1, 1)), np.array([label]), 0.0
    for mistake, (loss, dW) in results_of(exercise, mistakes, *arguments):
        yield mistake, float(loss), dW[0]


def draw_row(rng: Random, classes: int, label: int, whole: bool = False, low: int = -3, high: int = 5) -> list[float]:
    """Draws scores with no tie, and no margin of exactly 0, where it is arguable whether a class violates it."""
    while True:
        row: list[float] = [
            rng.randint(low, high) if whole else rng.randint(10 * low, 10 * high) / 10 for _class in range(classes)
        ]
        if distinct([*row, row[label] - 1]):
            return row


def score_table(scores: Matrix, labels: Sequence[int], classes: Sequence[str] = ()) -> DataTable:
    names = list(map(literal, classes)) or class_names(len(scores[0]))
    places = max(len(num(score).partition(".")[2]) for row in scores for score in row)
    rows = [
        [f"${i}$", *(f"${score + 0:.{places}f}$" for score in row), names[label]]
        for i, (row, label) in enumerate(zip(scores, labels, strict=True), 1)
    ]
    if len(rows) == 1:
        return DataTable([*names, _("True class")], [rows[0][1:]])
    return DataTable([_("Sample"), *names, _("True class")], rows)


def ask_mean(draft: Draft, first: int, precision: Precision, classes: int, slips: Slips) -> None:
    """Asks for the mean of the parts from the first on, which are each one sample's loss."""
    losses = [part.answer[0] for part in draft.parts[first:]]
    N, total = len(losses), sum(losses)
    shown = enough_places(losses, lambda values: [sum(values) / N], HUNDREDTHS, precision.digits)
    draft.ask_number(
        _("Find the loss of the whole batch: the mean over the samples."),
        total / N,
        HUNDREDTHS,
        [
            equation(
                "L",
                about_if_rounded(frac(sum_of(shown), N) if N <= 6 else frac(num(sum(shown)), N), shown, losses),
                frac(num(sum(shown)), N),
                final_value(sum(shown) / N, HUNDREDTHS),
            )
        ],
        slips=[(LOSS_NOT_AVERAGED, total), *slips],
        optional_slips=[
            *((MEAN_OVER_WRONG_COUNT, total / count) for count in (classes, N * classes, N - 1) if count),
            *sum_slips(losses, lambda wrong: wrong / N, signed=False),
        ],
        follows=f"({' + '.join(f'@{label}' for label in LABELS[first : first + N])}) / {N}",
    )
