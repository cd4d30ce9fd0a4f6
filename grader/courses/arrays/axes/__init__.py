"""This chapter covers work along an axis, broadcasting, and the two products."""

from pathlib import Path

from grader.authoring import Chapter, ExerciseModules

CHAPTER = Chapter(
    "axes.py",
    "Axes and broadcasting",
    ExerciseModules(
        __name__,
        ["sums_and_means", "best_columns", "normalize_rows", "scale_and_shift", "pairwise_differences", "two_products"],
    ),
    questions=Path(__file__).with_name("questions.toml"),
    formulas=Path(__file__).with_name("formulas.toml"),
)
