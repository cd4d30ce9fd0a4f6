"""This chapter covers training, validation and test sets, and choosing hyperparameters."""

from grader.authoring import Chapter, ExerciseModules

CHAPTER = Chapter(
    "validation.py",
    "Validation",
    ExerciseModules(__name__, ["train_val_test_split", "kfold_indices", "cross_validate_knn", "select_hyperparameter"]),
)
