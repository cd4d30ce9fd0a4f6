"""This chapter covers images as data."""

from pathlib import Path

from grader.authoring import Chapter, ExerciseModules, ProblemModules

CHAPTER = Chapter(
    "images.py",
    "Images as data",
    ExerciseModules(__name__, ["flatten_images", "center_data", "accuracy"]),
    problems=ProblemModules(__name__, ["parameter-count"]),
    questions=Path(__file__).with_name("questions.toml"),
    formulas=Path(__file__).with_name("formulas.toml"),
)
