"""This chapter covers training on minibatches."""

from pathlib import Path

from grader.authoring import Chapter, ExerciseModules

CHAPTER = Chapter(
    "training.py",
    "Training",
    ExerciseModules(__name__, ["minibatches", "train_linear_classifier"]),
    questions=Path(__file__).with_name("questions.toml"),
    formulas=Path(__file__).with_name("formulas.toml"),
)
