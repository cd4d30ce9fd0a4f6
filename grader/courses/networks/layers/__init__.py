"""This chapter covers the layers of a network, forward and backward."""

from grader.authoring import Chapter, ExerciseModules

_EXERCISES: list[str] = []

CHAPTER = Chapter(
    "layers.py",
    "Layers",
    ExerciseModules(__name__, _EXERCISES),
)
