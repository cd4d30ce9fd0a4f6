"""This chapter covers training, validation and test sets, and choosing hyperparameters."""

from grader.authoring import Chapter
from grader.courses.basics.validation.cross_validate_knn import CROSS_VALIDATE_KNN
from grader.courses.basics.validation.kfold_indices import KFOLD_INDICES
from grader.courses.basics.validation.select_hyperparameter import SELECT_HYPERPARAMETER
from grader.courses.basics.validation.train_val_test_split import TRAIN_VAL_TEST_SPLIT

CHAPTER = Chapter(
    "validation.py", "Validation", [TRAIN_VAL_TEST_SPLIT, KFOLD_INDICES, CROSS_VALIDATE_KNN, SELECT_HYPERPARAMETER]
)
