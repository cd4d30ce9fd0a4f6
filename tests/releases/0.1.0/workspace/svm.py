"""The multiclass SVM.

A linear classifier gives each class a score. The SVM wants the true class's score s_y to lead every other
score s_j by a margin of 1, and charges for each shortfall:

    L = sum over j != y of max(0, s_j - s_y + 1)

This *hinge loss* is 0 once every lead is large enough, and has no upper bound. With small random weights all
scores are near 0, so L is about C - 1: a good first test of your code.

Two variations change little. Letting the sum include j = y adds exactly 1 to every loss. Taking the mean over
the classes in place of their sum only rescales it. Both prefer the same scores, but here we use neither.

A class *violates* the margin when its term is above 0. Such a term rises by 1 with s_j and falls by 1 with
s_y; any other term is flat. So the gradient with respect to the scores, dS, is 1 for each violating class,
and minus their number for the true one. Since s_j = x . W[:, j], a slope of dS[j] in that score is a slope of
dS[j] * x in column j of W.

If W has no hinge loss, neither has 2W, which doubles every lead. The penalty reg * sum(W^2) chooses among them,
in favour of small weights.

NumPy for this chapter: `scores[np.arange(N), y]` picks one entry from each row, to read or to assign, and
`v[:, None]` turns shape (N,) into the column (N, 1). Subtract such a column from the (N, C) scores, and you
have all the differences at once. `np.maximum(0, x)` acts on each element, whereas `np.max` finds the largest.
"""

import numpy as np


def hinge_loss(scores, y):
    """Each sample's hinge loss, from its scores.

        losses[i] = sum over j != y[i] of max(0, scores[i, j] - scores[i, y[i]] + 1)

    scores: floats (N, C), a row for each sample.  y: integers (N,), from 0 to C - 1.  N may be 1.
    Returns losses: floats (N,), with no mean and no penalty.  Loops are fine.  Leave the arguments unchanged.

    Example: scores = [[3.2, 5.1, -1.7], [1.3, 4.9, 2.0]] and y = [0, 1] give [2.9 + 0, 0 + 0] = [2.9, 0].
    """
    raise NotImplementedError  # replace this line with your code


def svm_loss(W, X, y, reg):
    """The SVM loss of a batch, and its gradient with respect to W.

        scores = X @ W
        L[i]   = sum over j != y[i] of max(0, scores[i, j] - scores[i, y[i]] + 1)
        loss   = mean of L  +  reg * sum(W^2)

    W: floats (D, C).  X: floats (N, D).  y: integers (N,), from 0 to C - 1.  reg: a float, 0 or more.
    Returns (loss, dW): a number, and floats (D, C).  Loops are fine.  Leave the arguments unchanged.

    The penalty has no factor 1/2 and is not divided by N. dW is the gradient of the whole loss, penalty
    included. The kink of the hinge, where it has no slope, is not graded.

    Example: W = [[1, 2]], X = [[3]], y = [0] and reg = 0.1 give loss = 4 + 0.5 = 4.5 and dW = [[-2.8, 3.4]].
    """
    raise NotImplementedError  # replace this line with your code


def svm_loss_vectorized(W, X, y, reg):
    """The same result as svm_loss, under the same conventions, with no Python loop.

    Comprehensions, np.vectorize and np.apply_along_axis are loops too.

    W: floats (D, C).  X: floats (N, D).  y: integers (N,), from 0 to C - 1.  reg: a float, 0 or more.
    Returns (loss, dW): a number, and floats (D, C).  Leave the arguments unchanged.

    Example: W = [[1, 2]], X = [[3]], y = [0] and reg = 0.1 give loss = 4.5 and dW = [[-2.8, 3.4]].
    """
    raise NotImplementedError  # replace this line with your code
