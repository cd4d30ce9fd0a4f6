"""Regularisation.

Many different weights fit the same training data. On x = [1, 1, 1, 1], the weights [1, 0, 0, 0],
[0.25, 0.25, 0.25, 0.25] and [100, -99, 0, 0] all give the score 1. But with the last, a little noise in one
feature swings the score wildly: it fits this data and would fail on new data, which is called *overfitting*.
The data cannot choose among them, so we add a *penalty* that depends on the weights alone:

    loss = data loss + reg * R(W)

This is Occam's razor: of the explanations that fit, prefer the simplest. The strength reg is a hyperparameter,
chosen on validation data. At 0 only the fit counts, and when it is huge the weights stay near 0 and fit nothing.

    L2    R = sum of W^2    prefers weight spread over many features: it rates those first two at 1 and 0.25
    L1    R = sum of |W|    rates both 1, and in training drives many weights to 0, so that few features are used

Their slopes explain the difference. That of w^2 is 2w, a pull towards 0 that fades as the weight shrinks. That
of |w| is 1 to the right of 0 and -1 to the left, a pull that is as strong on a tiny weight as on a large one.

Small weights also mean a wide *margin*. A difference of scores w . x + c changes by at most |w| for each unit
that x moves. So for the same lead in score, the smaller w is, the farther the sample lies from the boundary.

The gradient dW has the shape of W: each entry is the partial derivative of the penalty by that one weight.

NumPy for this chapter: `np.abs` and `np.sign` act on every entry, and `np.sum` with no axis adds up all of them.
"""

import numpy as np


def l2_penalty(W, reg):
    """The L2 penalty, and its gradient with respect to W.

        penalty  = reg * (sum over d and c of W[d, c]^2)
        dW[d, c] = the partial derivative of penalty by W[d, c]

    W: floats (D, C).  D or C may be 1, and any weight may be 0.  reg: a float, 0 or more.
    Returns (penalty, dW): a number, and floats (D, C).  Leave W unchanged.

    There is no factor 1/2, no root and no mean. Every weight counts.

    Example: W = [[1, -2], [0, 3]] and reg = 0.1 give penalty = 1.4 and dW = [[0.2, -0.4], [0, 0.6]].
    """
    raise NotImplementedError  # replace this line with your code


def l1_penalty(W, reg):
    """The L1 penalty, and its gradient with respect to W.

        penalty  = reg * (sum over d and c of |W[d, c]|)
        dW[d, c] = the partial derivative of penalty by W[d, c]

    W: floats (D, C).  D or C may be 1, and any weight may be 0.  reg: a float, 0 or more.
    Returns (penalty, dW): a number, and floats (D, C).  Leave W unchanged.

    |w| has a corner at 0, and so no slope there. Where a weight is exactly 0, dW must be 0.

    Example: W = [[1, -2], [0, 3]] and reg = 0.1 give penalty = 0.6 and dW = [[0.1, -0.1], [0, 0.1]].
    """
    raise NotImplementedError  # replace this line with your code
