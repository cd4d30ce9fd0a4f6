"""This chapter covers fitting a line."""

from pathlib import Path

from grader.authoring import Chapter, ExerciseModules, ProblemModules

CHAPTER = Chapter(
    "regression.py",
    "Regression",
    ExerciseModules(__name__, ["mse_loss", "mse_gradients"]),
    problems=ProblemModules(__name__, ["regression-step"]),
    questions=Path(__file__).with_name("questions.toml"),
    formulas=Path(__file__).with_name("formulas.toml"),
)
