"""Softmax and cross-entropy.

Scores (also called logits) can be any numbers. Softmax turns a row of them into probabilities: exp makes them
positive, and dividing by their sum makes them add up to 1.

    p_j = exp(s_j) / sum over k of exp(s_k)

exp overflows above about 710, and is 0 below about -745. But subtracting the same number from a whole row
cancels in the ratio, so we may subtract the row's maximum first. Then the largest term is exp(0) = 1.

The *cross-entropy* loss is -log p_y: 0 when the true class is certain, and without bound as it is ruled out.
With small random weights every p is near 1 / C, so the loss is about log C: a good first test of your code.

There are two ways to see why. The *likelihood* is the probability that the model gives to all the true labels
at once: the product of every sample's p_y. Its -log, divided by N, is the mean loss, so lowering the one raises
the other. Or write the truth as a distribution too: one_hot(y) is 1 at the true class and 0 elsewhere. The
*KL divergence* says how far a predicted distribution is from the true one:

    KL(true || predicted) = sum over j of true_j * log(true_j / predicted_j)

It is 0 when they are equal and positive otherwise, and it changes if you swap them. With a one-hot truth only
one term is left, and that is -log p_y.

The loss's gradient with respect to the scores is dS = p - one_hot(y). Since s_j = x . W[:, j], a slope of dS[j]
in that score is a slope of dS[j] * x in column j of W.
The SVM is satisfied once the margins hold. This gradient is never quite 0, so softmax never is.

NumPy for this chapter: `x.max(axis=1, keepdims=True)` has shape (N, 1), and so broadcasts along each row.
`p[np.arange(N), y]` picks one entry from each row, and `x[x > 0]` keeps the positive entries. `np.log` is the
natural logarithm; `np.log(0)` is -inf, and 0 times that is nan.
"""

import numpy as np


def softmax(scores):
    """Turn each row of scores into probabilities.

        probs[i, j] = exp(scores[i, j]) / sum over k of exp(scores[i, k])

    scores: floats (N, C).  N or C may be 1.
    Returns probs: floats (N, C), with rows that add up to 1.  Loops are fine.  Leave scores unchanged.

    Stability is graded: scores may be of any size, such as near +50000 in one row and near -50000 in the next.
    Within a row they differ by less than 30.

    Example: scores = [[0, 0], [1000, 1001]] give [[0.5, 0.5], [0.269, 0.731]].
    """
    raise NotImplementedError  # replace this line with your code


def cross_entropy(probs, y):
    """The mean cross-entropy loss of a batch, from its predicted probabilities.

        loss = mean over i of -log(probs[i, y[i]])

    probs: floats (N, C), probabilities already: each row adds up to 1.  N may be 1.
    y: integers (N,), from 0 to C - 1.
    Returns loss: one number.  Loops are fine.  Leave the arguments unchanged.

    The logarithm is natural. A wrong class may have a probability of exactly 0. The true class's may be small
    but is never 0, so add no epsilon to it.

    Example: probs = [[0.5, 0.5, 0], [0.1, 0.8, 0.1]] and y = [0, 2] give (0.693 + 2.303) / 2 = 1.498.
    """
    raise NotImplementedError  # replace this line with your code


def kl_divergence(p, q):
    """KL(p || q): how far the predicted distribution q is from the true one, p.

        divergence = sum over j of p[j] * log(p[j] / q[j])

    p, q: floats (C,), 0 or more, and each adds up to 1.
    Returns divergence: one number.  Loops are fine.  Leave p and q unchanged.

    The logarithm is natural. A class with p[j] = 0 adds 0, even if q[j] is 0 too. Wherever p[j] is above 0, so
    is q[j], though it may be small: add no epsilon to it.

    Example: p = [0.5, 0.5, 0] and q = [0.25, 0.5, 0.25] give 0.5 * log 2 + 0 + 0 = 0.347.
    """
    raise NotImplementedError  # replace this line with your code


def softmax_loss(W, X, y, reg):
    """The softmax loss of a batch, and its gradient with respect to W.

        scores = X @ W
        L[i]   = -log(exp(scores[i, y[i]]) / sum over j of exp(scores[i, j]))
        loss   = mean of L  +  reg * sum(W^2)

    W: floats (D, C).  X: floats (N, D).  y: integers (N,), from 0 to C - 1.  reg: a float, 0 or more.
    Returns (loss, dW): a number, and floats (D, C).  Loops are fine.  Leave the arguments unchanged.

    The logarithm is natural. The penalty has no factor 1/2 and is not divided by N. dW is the gradient of
    the whole loss, penalty included.

    Stability is graded: scores may be of any size, such as near +50000 in one row and near -50000 in the next.
    Within a row they differ by less than 30.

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
