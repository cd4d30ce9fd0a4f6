"""Training, validation and test sets, and choosing hyperparameters."""

from __future__ import annotations

from grader.authoring import Chapter, Check, Exercise, KeepsArguments
from grader.courses.basics import _cross_validation, _folds, _selection, _splitting
from reference import validation

TRAIN_VAL_TEST_SPLIT = Exercise(
    id="train_val_test_split",
    title="Share out the samples among three sets",
    reference=validation.train_val_test_split,
    takes={"n": "", "n_val": "", "n_test": "", "seed": ""},
    returns=("train", "val", "test"),
    valid=_splitting.is_valid,
    driver=_splitting.call_often,
    observe=_splitting.facts,
    checks=[
        Check("sizes of the parts", 2, _splitting.three_parts, _splitting.OF_SIZES),
        Check("each sample in exactly one part", 3, _splitting.three_parts, _splitting.OF_PARTITION),
        Check("shuffled before it is cut", 2, _splitting.three_parts, _splitting.OF_SHUFFLING),
        # An answer with no randomness at all is repeatable too, so that alone earns nothing.
        Check("randomness from rng", 2, _splitting.three_parts, (_splitting.PARTS_VARY, _splitting.REPEATABLE)),
        Check("an empty part", 1, _splitting.empty_parts, _splitting.OF_SIZES + _splitting.OF_PARTITION),
    ],
    model=_splitting.model,
    mistakes=_splitting.MISTAKES,
    working={_splitting.SIZES: _splitting.working},
    hints=[
        "How would you share out a pack of cards among three people, so that no card is in two hands?",
        "Shuffle all n indices once, with rng.permutation, and cut that one array in two places.",
        "Training gets the first n - n_val - n_test. Each later slice starts where the one before it ended. Count "
        "from the front, since x[-0:] is the whole array.",
    ],
)

KFOLD_INDICES = Exercise(
    id="kfold_indices",
    title="Let each fold be the validation set once",
    reference=validation.kfold_indices,
    takes={"n": "", "num_folds": ""},
    returns="a list of (train, val) pairs",
    valid=_folds.is_valid,
    observe=_folds.facts,
    checks=[
        Check("validation parts", 3, _folds.even, (_folds.COUNT, _folds.VAL_SIZES, _folds.VAL)),
        Check("training parts", 3, _folds.even, (_folds.TRAIN_SIZES, _folds.TRAIN)),
        Check("folds of unequal size", 3, _folds.uneven),
        Check("one sample in each fold", 1, _folds.leave_one_out),
    ],
    model=_folds.model,
    mistakes=_folds.MISTAKES,
    working=dict.fromkeys(
        (_folds.COUNT, _folds.VAL_SIZES, _folds.VAL, _folds.TRAIN_SIZES, _folds.TRAIN), _folds.working
    ),
    hints=[
        "Work out the folds' sizes first. What are they for 7 samples and 3 folds?",
        "Keep a running start: each fold begins where the last one ended, and is one longer if its number is "
        "below n % num_folds.",
        "With indices = np.arange(n), val is indices[start:end], and train joins what lies before it to what lies "
        "after it.",
    ],
)

CROSS_VALIDATE_KNN = Exercise(
    id="cross_validate_knn",
    title="The accuracy of kNN on each fold",
    reference=validation.cross_validate_knn,
    takes={"X": "N D", "y": "N", "k": "", "num_folds": ""},
    returns="accuracies",
    valid=_cross_validation.is_valid,
    checks=[
        Check("k = 1", 3, _cross_validation.nearest_only),
        Check("a vote among k", 3, _cross_validation.clear_votes),
        Check("folds of unequal size", 2, _cross_validation.uneven_folds),
        Check("tied votes", 1, _cross_validation.tied_votes),
        KeepsArguments(),
    ],
    model=_cross_validation.model,
    mistakes=_cross_validation.MISTAKES,
    working={"accuracies": _cross_validation.working},
    hints=[
        "Take one fold. Which samples may the classifier know, and which does it have to label?",
        "Loop over kfold_indices(len(X), num_folds). X[train] and y[train] are that turn's training set.",
        "Classify X[val] with your knn_classify, compare the result with y[val], and keep the mean of that "
        "comparison for each fold.",
    ],
)

SELECT_HYPERPARAMETER = Exercise(
    id="select_hyperparameter",
    title="Choose by the right accuracy",
    reference=validation.select_hyperparameter,
    takes={"results": ""},
    returns="value",
    valid=_selection.is_valid,
    checks=[
        Check("a clear winner", 5, _selection.clear_winner),
        Check("a best accuracy of 0", 1, _selection.nothing_right),
        Check("tied accuracies", 3, _selection.tied_winners),
        KeepsArguments(),
    ],
    model=_selection.model,
    mistakes=_selection.MISTAKES,
    working={"value": _selection.working},
    hints=[
        "One of the three sets rewards memorising, and one has to stay untouched until the end. Which is left?",
        'results[value]["val"] is the number to compare, and value is what to return.',
        "Go through sorted(results), and replace the best so far only when an accuracy is strictly higher.",
    ],
)

CHAPTER = Chapter(
    "validation.py", "Validation", [TRAIN_VAL_TEST_SPLIT, KFOLD_INDICES, CROSS_VALIDATE_KNN, SELECT_HYPERPARAMETER]
)
