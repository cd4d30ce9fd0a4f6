"""This chapter covers convolution and max pooling."""

from grader.authoring import Chapter, ExerciseModules

_EXERCISES: list[str] = []

CHAPTER = Chapter(
    "convolution.py",
    "Convolution and pooling",
    ExerciseModules(__name__, _EXERCISES),
)
