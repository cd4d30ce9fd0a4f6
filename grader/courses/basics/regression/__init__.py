"""This chapter covers fitting a line."""

from grader.authoring import Chapter, ExerciseModules

CHAPTER = Chapter(
    "regression.py",
    "Regression",
    ExerciseModules(__name__, ["mse_loss", "mse_gradients"]),
)
