"""Nearest neighbours.

The simplest classifier remembers every training sample. To label a new point, it finds the nearest of them
and copies its label. One mislabelled sample then claims a whole island of the space, so it is safer to let
the k nearest vote. A larger k gives smoother boundaries; with k = N, every point gets the same answer.

Training takes no time, since it only stores the data. Each prediction compares D values with all N samples,
which is the wrong way round for an application: we can wait for training, but not for answers. In short,
training is O(1) and a prediction O(ND). Large systems use *approximate* search, which looks at only a promising
share of the samples, and now and then misses the nearest.

The classifier is only as good as its distance, and distance between pixels says little about meaning. So people
used to compare hand-made *features* instead: the directions of edges (HoG), small patterns of texture (LBP), or
descriptions of distinctive spots (SIFT). The method stays the same; only the D values change.

NumPy for this chapter: `np.argsort(x)` gives the positions of x's values from smallest to largest, and
`y[positions]` picks several elements at once. `np.bincount([2, 0, 2])` counts each whole number: [1, 0, 2].
`np.argmin` and `np.argmax` give the position of the smallest and the largest value, the first if several tie.
"""

import numpy as np


def nearest_neighbor(dists, y_train):
    """For each test point, the label of its nearest training sample.

        labels[i] = y_train[the j for which dists[i, j] is smallest]

    dists: floats (M, N), where dists[i, j] is the distance from test point i to training sample j.
           Distances are 0 or more, of any size, and no two in a row are equal. M or N may be 1.
    y_train: integers (N,), the training labels. They are from 0 to 100,000, and need not be consecutive.
    Returns labels: (M,), as integers or whole floats.  Leave the arguments unchanged.

    Example: dists = [[0.3, 0.1, 0.2], [0.5, 0.9, 0.4]] and y_train = [4, 7, 5] give [7, 5].
    """
    raise NotImplementedError  # replace this line with your code


def knn_predict(dists, y_train, k):
    """For each test point, the commonest label among its k nearest training samples.

    dists: floats (M, N), where dists[i, j] is the distance from test point i to training sample j.
           No two distances in a row are equal.
    y_train: integers (N,), the training labels. They are from 0 to 100,000, and need not be consecutive.
    k: an integer from 1 to N.
    Returns labels: (M,), as integers or whole floats.  Leave the arguments unchanged.

    When labels tie for the most votes, the smallest of them wins.

    Example: dists = [[0.3, 0.1, 0.2, 0.9]] and y_train = [4, 7, 4, 7] give
    [7] for k = 1, [4] for k = 2 (a tie) and [4] for k = 3.
    """
    raise NotImplementedError  # replace this line with your code


def knn_classify(X_train, y_train, X_test, k, metric="l2"):
    """The whole classifier: for each row of X_test, the commonest label among its k nearest rows of X_train.

        "l1":  distance = sum over d of |a[d] - b[d]|
        "l2":  distance = sqrt(sum over d of (a[d] - b[d])^2)

    X_train: floats (N, D).  X_test: floats (M, D).  M or D may be 1.
    y_train: integers (N,), the training labels. They are from 0 to 100,000, and need not be consecutive.
    k: an integer from 1 to N.  metric: "l1" or "l2", and "l2" when it is left out.
    Returns labels: (M,), as integers or whole floats.  Leave the arguments unchanged.

    When labels tie for the most votes, the smallest of them wins. The order of equally distant samples is
    not graded.

    You have written the parts already, and may use them: call knn_predict, and import your own functions from
    other chapters at the top of this file, as in `from distances import l2_distances`.

    Example: X_train = [[3, 0], [2, 2]], y_train = [4, 7], X_test = [[0, 0]] and k = 1 give
    [4] for "l1" (distances 3 and 4), and [7] for "l2" (distances 3 and 2.83).
    """
    raise NotImplementedError  # replace this line with your code
