"""This chapter covers update rules that keep state between steps."""

from pathlib import Path

from grader.authoring import Chapter, ExerciseModules, ProblemModules

_EXERCISES = ["sgd", "sgd_momentum", "rmsprop", "adam"]

CHAPTER = Chapter(
    "optimizers.py",
    "Optimisers",
    ExerciseModules(__name__, _EXERCISES),
    problems=ProblemModules(__name__, ["momentum-step", "rmsprop-step", "adam-step"]),
    questions=Path(__file__).with_name("questions.toml"),
    formulas=Path(__file__).with_name("formulas.toml"),
)
