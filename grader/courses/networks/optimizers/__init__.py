"""This chapter covers update rules that keep state between steps."""

from grader.authoring import Chapter, ExerciseModules

_EXERCISES = ["sgd", "sgd_momentum", "rmsprop", "adam"]

CHAPTER = Chapter(
    "optimizers.py",
    "Optimisers",
    ExerciseModules(__name__, _EXERCISES),
)
