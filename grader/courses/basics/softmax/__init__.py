"""This chapter covers softmax and cross-entropy."""

from pathlib import Path

from grader.authoring import Chapter, ExerciseModules, ProblemModules

CHAPTER = Chapter(
    "softmax.py",
    "Softmax and cross-entropy",
    ExerciseModules(__name__, ["softmax", "cross_entropy", "kl_divergence", "softmax_loss", "softmax_loss_vectorized"]),
    problems=ProblemModules(__name__, ["softmax-loss", "softmax-gradient", "initial-loss", "svm-vs-softmax"]),
    questions=Path(__file__).with_name("questions.toml"),
    formulas=Path(__file__).with_name("formulas.toml"),
)
