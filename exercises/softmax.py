"""Softmax and cross-entropy.

Scores (also called logits) can be any numbers. Softmax turns a row of them into probabilities: exp makes them
positive, and dividing by their sum makes them add up to 1.

    p_j = exp(s_j) / sum over k of exp(s_k)

exp overflows above about 710, and is 0 below about -745. But subtracting the same number from a whole row
cancels in the ratio, so we may subtract the row's maximum first. Then the largest term is exp(0) = 1.

The *cross-entropy* loss is -log p_y: 0 when the true class is certain, and without bound as it is ruled out.
With small random weights every p is near 1 / C, so the loss is about log C: a good first test of your code.

Its gradient with respect to the scores is dS = p - one_hot(y), where one_hot(y) is 1 at the true class and 0
elsewhere. Since s_j = x . W[:, j], a slope of dS[j] in that score is a slope of dS[j] * x in column j of W.
The SVM is satisfied once the margins hold. This gradient is never quite 0, so softmax never is.

NumPy for this chapter: `x.max(axis=1, keepdims=True)` has shape (N, 1), and so broadcasts along each row.
"""

import numpy as np


def softmax_loss(W, X, y, reg):
    """The softmax loss of a batch, and its gradient with respect to W.

        scores = X @ W
        L[i]   = -log(exp(scores[i, y[i]]) / sum over j of exp(scores[i, j]))
        loss   = mean of L  +  reg * sum(W^2)

    W: floats (D, C).  X: floats (N, D).  y: integers (N,), from 0 to C - 1.  reg: a float, 0 or more.
    Returns (loss, dW): a number, and floats (D, C).  Loops are fine.  Leave the arguments unchanged.

    The logarithm is natural. The penalty has no factor 1/2 and is not divided by N. dW is the gradient of
    the whole loss, penalty included.

    Stability is graded: one row's scores may be near +50000 and the next row's near -50000. Within a row they
    differ by less than 30.

    Example: W = [[0, 0]], X = [[3]], y = [0] and reg = 0.1 give loss = log 2 = 0.693 and dW = [[-1.5, 1.5]].
    """
    raise NotImplementedError  # replace this line with your code


def softmax_loss_vectorized(W, X, y, reg):
    """The same result as softmax_loss, under the same conventions and as stable, with no Python loop.

    Comprehensions, np.vectorize and np.apply_along_axis are loops too.

    W: floats (D, C).  X: floats (N, D).  y: integers (N,), from 0 to C - 1.  reg: a float, 0 or more.
    Returns (loss, dW): a number, and floats (D, C).  Leave the arguments unchanged.

    Example: W = [[0, 0]], X = [[3]], y = [0] and reg = 0.1 give loss = 0.693 and dW = [[-1.5, 1.5]].
    """
    raise NotImplementedError  # replace this line with your code
