"""This chapter covers penalties on large weights."""

from grader.authoring import Chapter, ExerciseModules

CHAPTER = Chapter(
    "regularization.py",
    "Regularisation",
    ExerciseModules(__name__, ["l2_penalty", "l1_penalty"]),
)
