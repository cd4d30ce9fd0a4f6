"""This chapter covers whole networks."""

from grader.authoring import Chapter, ExerciseModules

_EXERCISES: list[str] = []

CHAPTER = Chapter(
    "two_layers.py",
    "Two layers and more",
    ExerciseModules(__name__, _EXERCISES),
)
