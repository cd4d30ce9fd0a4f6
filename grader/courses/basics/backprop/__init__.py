"""This chapter covers backpropagation."""

from grader.authoring import Chapter, ExerciseModules

CHAPTER = Chapter(
    "backprop.py",
    "Backpropagation",
    ExerciseModules(__name__, ["graph_backward", "linear_backward", "Value"]),
)
