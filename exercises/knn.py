"""Nearest neighbours.

The simplest classifier remembers every training sample. To label a new point, it finds the nearest of them
and copies its label. One mislabelled sample then claims a whole island of the space, so it is safer to let
the k nearest vote. A larger k gives smoother boundaries; with k = N, every point gets the same answer.

Training takes no time, since it only stores the data. Each prediction compares D values with all N samples,
which is the wrong way round for an application: we can wait for training, but not for answers.

NumPy for this chapter: `np.argsort(x)` gives the positions of x's values from smallest to largest, and
`y[positions]` picks several elements at once. `np.bincount([2, 0, 2])` counts each whole number: [1, 0, 2].
`np.argmin` and `np.argmax` give the position of the smallest and the largest value, the first if several tie.
"""

import numpy as np


def knn_predict(dists, y_train, k):
    """For each test point, the commonest label among its k nearest training samples.

    dists: floats (M, N), where dists[i, j] is the distance from test point i to training sample j.
           No two distances in a row are equal.
    y_train: integers (N,), the training labels. They are 0 or more, of any size, and need not be consecutive.
    k: an integer from 1 to N.
    Returns labels: (M,), as integers or whole floats.  Leave the arguments unchanged.

    When labels tie for the most votes, the smallest of them wins.

    Example: dists = [[0.3, 0.1, 0.2, 0.9]] and y_train = [4, 7, 4, 7] give
    [7] for k = 1, [4] for k = 2 (a tie) and [4] for k = 3.
    """
    raise NotImplementedError  # replace this line with your code
