"""This chapter covers batch norm, layer norm and dropout."""

from grader.authoring import Chapter, ExerciseModules

_EXERCISES: list[str] = []

CHAPTER = Chapter(
    "normalization.py",
    "Normalising and dropout",
    ExerciseModules(__name__, _EXERCISES),
)
