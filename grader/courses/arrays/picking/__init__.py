"""This chapter covers slices, masks, arrays of indices, views, and doing without loops."""

from pathlib import Path

from grader.authoring import Chapter, ExerciseModules

CHAPTER = Chapter(
    "picking.py",
    "Picking entries",
    ExerciseModules(
        __name__, ["crop", "values_between", "pick_per_row", "one_hot", "swap_rows", "sums_by_label", "total_rise"]
    ),
    questions=Path(__file__).with_name("questions.toml"),
    formulas=Path(__file__).with_name("formulas.toml"),
)
