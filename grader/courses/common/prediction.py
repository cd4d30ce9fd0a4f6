"""These mistakes can be made in picking a class from its scores. Each exercise gives them its own forms."""

from __future__ import annotations

from grader.authoring import Mistake

PREDICT_LOWEST_SCORE = Mistake(
    "predict_lowest_score",
    "It picks the class with the lowest score. With distances the smallest is best, but a score says how "
    "well a class fits. Look at which end you take.",
    by_hand="The highest score wins, not the lowest.",
)

PREDICT_WRONG_AXIS = Mistake(
    "predict_wrong_axis",
    "It finds the best sample for each class, or the best of all scores, not the best class for each sample. The "
    "axis that you name is the one that disappears: look at which one holds the classes.",
    drill="best_columns",
)

PREDICT_BEST_STARTS_AT_ZERO = Mistake(
    "predict_best_starts_at_zero",
    "A class can win only with a score above 0, yet all of a sample's scores may be negative. Look at what "
    "your best score so far starts as.",
)
