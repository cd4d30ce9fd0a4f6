"""This chapter covers the multiclass SVM."""

from pathlib import Path

from grader.authoring import Chapter, ExerciseModules, ProblemModules

CHAPTER = Chapter(
    "svm.py",
    "The multiclass SVM",
    ExerciseModules(__name__, ["hinge_loss", "svm_loss", "svm_loss_vectorized"]),
    problems=ProblemModules(__name__, ["svm-table", "svm-what-if", "svm-gradient"]),
    questions=Path(__file__).with_name("questions.toml"),
    formulas=Path(__file__).with_name("formulas.toml"),
)
