"""This chapter covers softmax and cross-entropy."""

from grader.authoring import Chapter, ExerciseModules

CHAPTER = Chapter(
    "softmax.py",
    "Softmax and cross-entropy",
    ExerciseModules(__name__, ["softmax", "cross_entropy", "kl_divergence", "softmax_loss", "softmax_loss_vectorized"]),
)
