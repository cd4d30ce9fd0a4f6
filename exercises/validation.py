"""Validation.

Which k is best, and which metric? Settings like these, which we choose and the model does not learn, are
*hyperparameters*. We try several and keep the best. The question is which data to try them on.

Not the data that the model was trained on: with k = 1 each sample is its own nearest neighbour, so memorising
would always win. And not the test data: the winner would be partly whichever was luckiest on those samples. The
test set would have *leaked* into the choice, and its accuracy would promise too much. So we need three sets:

    training     the model learns from it
    validation   we choose the hyperparameters by it
    test         used once, at the very end, to say how well the chosen model does on new data

Data often comes sorted, by class or by date, so shuffle it before you cut it.

A small validation set is a noisy judge. *Cross-validation* cuts the data that is not for testing into folds, and
lets each fold be the validation set once while the others train. The mean of those accuracies is steadier, and
their spread shows how far to trust it. It is also called k-fold, but that k is not kNN's, so here it is
num_folds. It costs a training run for each fold and each setting: fine for small data, but usually too much for
a deep network, which makes do with a single validation set.

NumPy for this chapter: `rng = np.random.default_rng(seed)` is a source of random numbers that can be replayed
from its seed, and `rng.permutation(n)` gives 0 to n - 1 in a random order. `x[a:b]` runs from position a up to,
but not including, b. `X[indices]` picks rows, `np.concatenate([a, b])` joins arrays, and `(a == b).mean()` is
the share of places at which two arrays agree.
"""

import numpy as np


def train_val_test_split(n, n_val, n_test, rng):
    """Share out the indices 0 to n - 1 at random among a training, a validation and a test set.

        len(val) = n_val,  len(test) = n_test,  len(train) = n - n_val - n_test

    n, n_val, n_test: integers. n_val and n_test may be 0, and leave at least one sample for training.
    rng: a NumPy generator, as from np.random.default_rng(seed).
    Returns (train, val, test): three flat arrays or lists of indices, each in any order.

    Any fair split is right; yours need not match ours. What is graded, over many calls:
    - The sizes are exact, and every index is in exactly one part, once.
    - All samples are shuffled before they are cut, so that any of them can land in any part.
    - All randomness comes from rng: the same seed gives the same split, and a further call gives a new one.

    Example: n = 6, n_val = 2 and n_test = 1 might give ([3, 2, 5], [4, 0], [1]).
    """
    raise NotImplementedError  # replace this line with your code


def kfold_indices(n, num_folds):
    """Cut the indices 0 to n - 1 into folds, and let each fold in turn be the validation set.

    The folds are blocks of consecutive indices, starting from 0, with no shuffling. Each has n // num_folds
    indices, except that the first n % num_folds folds have one more.

    n: an integer.  num_folds: an integer from 2 to n.
    Returns a list of num_folds pairs (train, val), in the order of the folds. val holds one fold's indices and
    train all the others, as flat arrays or lists, each in any order.

    Example: n = 5 and num_folds = 3 give [([2, 3, 4], [0, 1]), ([0, 1, 4], [2, 3]), ([0, 1, 2, 3], [4])].
    """
    raise NotImplementedError  # replace this line with your code


def cross_validate_knn(X, y, k, num_folds):
    """The accuracy of kNN on each fold, when it is trained on all the other folds.

        accuracies[f] = samples of fold f that get their true label / samples in fold f

    X: floats (N, D), where D may be 1. No sample is equally far from two others.
    y: integers (N,), the labels. They are from 0 to 100,000, and need not be consecutive.
    k: an integer, from 1 to the size of the smallest training part.  num_folds: an integer from 2 to N.
    Returns accuracies: floats (num_folds,), from 0 to 1, in the order of the folds.  Leave X and y unchanged.

    The folds are those of kfold_indices: consecutive, not shuffled, and the longer ones first. Distances are
    L2, and a tied vote goes to the smallest label. You may call kfold_indices, and import your own functions
    from other chapters, as in `from knn import knn_classify`.

    Example: X = [[0], [10], [1], [3]], y = [0, 1, 0, 1], k = 1 and num_folds = 2 give [1, 0.5]:
    trained on the first two samples, it gives the point 3 the label of the point 0, which is wrong.
    """
    raise NotImplementedError  # replace this line with your code


def select_hyperparameter(results):
    """The value of a hyperparameter that should be chosen, given how each candidate did.

    results: a dict {value: {"train": accuracy, "val": accuracy, "test": accuracy}} with at least one entry.
             The values are integers or floats, in any order. The accuracies are from 0 to 1.
    Returns value: one of the dict's keys.  Leave results unchanged.

    Choose the highest accuracy on the one set that is there for choosing (see the top of this file). The other
    two must have no say at all. When several values tie for it, the smallest of them wins.

    Example: {1: {"train": 1.0, "val": 0.6, "test": 0.7}, 5: {"train": 0.8, "val": 0.7, "test": 0.6}} gives 5.
    """
    raise NotImplementedError  # replace this line with your code
