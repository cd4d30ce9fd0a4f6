"""This chapter covers training on minibatches."""

from grader.authoring import Chapter, ExerciseModules

CHAPTER = Chapter(
    "training.py",
    "Training",
    ExerciseModules(__name__, ["minibatches", "train_linear_classifier"]),
)
