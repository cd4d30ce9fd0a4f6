"""This chapter covers training, validation and test sets, and choosing hyperparameters."""

from pathlib import Path

from grader.authoring import Chapter, ExerciseModules, ProblemModules

CHAPTER = Chapter(
    "validation.py",
    "Validation",
    ExerciseModules(__name__, ["train_val_test_split", "kfold_indices", "cross_validate_knn", "select_hyperparameter"]),
    problems=ProblemModules(__name__, ["cross-validation"]),
    questions=Path(__file__).with_name("questions.toml"),
    formulas=Path(__file__).with_name("formulas.toml"),
)
