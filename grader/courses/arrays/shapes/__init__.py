"""This chapter covers shape and dtype, reshaping, transposing and stacking."""

from pathlib import Path

from grader.authoring import Chapter, ExerciseModules

CHAPTER = Chapter(
    "shapes.py",
    "Shapes and types",
    ExerciseModules(
        __name__, ["samples_and_features", "pixel_difference", "shares", "as_rows", "channels_first", "append_column"]
    ),
    questions=Path(__file__).with_name("questions.toml"),
    formulas=Path(__file__).with_name("formulas.toml"),
)
