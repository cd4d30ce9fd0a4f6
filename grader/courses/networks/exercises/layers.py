"""Layers.

A linear classifier has one template for each class. Stacking linear maps does not help, since (x @ W1) @ W2 is just
x @ (W1 @ W2). Put a *non-linearity* between them, such as max(0, x), and the stack can bend: that is a neural network.

Nobody derives a whole network's gradient on paper. Each *layer* is a gate of a computation graph, with two functions:

    out, cache = layer_forward(x, ...)       the output, and whatever the backward pass will need
    dx, ... = layer_backward(dout, cache)    from the loss's gradient for out, its gradient for each input

The cache is your own business: a tuple, a dict, anything. Your backward pass gets just what your forward pass put
there. A gradient always has the shape of the array that it belongs to.

Write each forward pass first. If it is wrong, that is not charged again in its backward pass.
"""

import numpy as np


def affine_forward(x, w, b):
    """A fully connected layer: each sample becomes one row, which is multiplied by w, and b is added.

    x: floats (N, d1, ..., dk).  w: floats (D, M), where D = d1 * ... * dk.  b: floats (M,).
    Returns (out, cache): out is floats (N, M).

    A sample is flattened in NumPy's usual order, with the last axis running fastest.

    Example: x = [[[1, 2], [3, 4]]], w = [[1], [0], [0], [2]] and b = [5] give out = [[14]].
    """
    raise NotImplementedError  # replace this line with your code


def affine_backward(dout, cache):
    """The gradients of the loss for the x, w and b of affine_forward.

    dout: floats (N, M).  cache: from your affine_forward.
    Returns (dx, dw, db), shaped like x, w and b.

    Nothing is divided by N: if the loss takes a mean, that factor is already in dout.

    Example: after x = [[1, 0], [3, 4]] and w = [[5], [6]], dout = [[1], [2]] gives dx = [[5, 6], [10, 12]],
    dw = [[7], [8]] and db = [3].
    """
    raise NotImplementedError  # replace this line with your code


def relu_forward(x):
    """The rectified linear unit: max(0, x) for each entry.

    x: floats of any shape.
    Returns (out, cache): out is shaped like x.

    Example: x = [[-1, 2], [3, -4]] gives out = [[0, 2], [3, 0]].
    """
    raise NotImplementedError  # replace this line with your code


def relu_backward(dout, cache):
    """The gradient of the loss for the x of relu_forward: dout where x was positive, and 0 where it was negative.

    dout: floats shaped like x.  cache: from your relu_forward.
    Returns dx, shaped like x.  Where x was exactly 0, either choice is right.

    Example: after x = [-1, 2, 3], dout = [5, 6, -7] gives [0, 6, -7].
    """
    raise NotImplementedError  # replace this line with your code


def sigmoid_forward(x):
    """The sigmoid: 1 / (1 + exp(-x)) for each entry, which lies between 0 and 1.

    x: floats of any shape.
    Returns (out, cache): out is shaped like x.

    An entry such as 20000 or -20000 has to give 1 or 0, and not nan. NumPy's warning of an overflow costs nothing.

    Example: x = [0, 2] gives out = [0.5, 0.881].
    """
    raise NotImplementedError  # replace this line with your code


def sigmoid_backward(dout, cache):
    """The gradient of the loss for the x of sigmoid_forward. The sigmoid's slope is out * (1 - out).

    dout: floats shaped like x.  cache: from your sigmoid_forward.
    Returns dx, shaped like x.

    Far from 0 the slope is 0, and not nan. That is why gradients vanish in a deep stack of sigmoids.

    Example: after x = [0, 2], dout = [4, 1] gives [1, 0.105].
    """
    raise NotImplementedError  # replace this line with your code


def softmax_loss(x, y):
    """A network's last step: the mean cross-entropy of its scores, and the gradient that starts the backward pass.

        p[i, c] = exp(x[i, c]) / sum over j of exp(x[i, j])
        loss    = mean over i of -log p[i, y[i]]

    x: scores, floats (N, C).  y: labels, integers (N,), from 0 to C - 1.
    Returns (loss, dx): a number, and its gradient, floats (N, C).  The logarithm is natural. There is no penalty.

    Subtract each row's maximum first. Neither that nor a tiny p is graded here, but training will meet both.

    Example: x = [[0, 0], [0, 0]] and y = [0, 1] give loss = 0.693 and dx = [[-0.25, 0.25], [0.25, -0.25]].
    """
    raise NotImplementedError  # replace this line with your code


def svm_loss(x, y):
    """Another last step for the same network: the mean hinge loss of its scores, and its gradient.

        loss = mean over i of the sum over j != y[i] of max(0, x[i, j] - x[i, y[i]] + 1)

    x: scores, floats (N, C).  y: labels, integers (N,), from 0 to C - 1.
    Returns (loss, dx): a number, and its gradient, floats (N, C).  There is no penalty.

    The gradient at a margin of exactly 0 is not graded.

    Example: x = [[3, 5, -2], [1, 4, 2]] and y = [0, 1] give loss = 1.5 and dx = [[-0.5, 0.5, 0], [0, 0, 0]].
    """
    raise NotImplementedError  # replace this line with your code
