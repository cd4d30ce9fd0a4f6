"""Optimisation.

The gradient of a loss holds its slope along each weight, so it points to where the loss rises fastest.
Gradient descent takes a small step the other way, again and again. The learning rate sets the size of a
step: too small and progress is slow, too large and the loss jumps about or explodes.
"""

import numpy as np


def gd_step(W, dW, lr):
    """The weights after one step of gradient descent.

        new W = W - lr * dW

    W: floats of any shape.  dW: the gradient of the loss at W, of the same shape.  lr: a float above 0.
    Returns a new array of W's shape.  Leave W and dW unchanged.

    Example: W = [1, 2], dW = [10, -10] and lr = 0.1 give [0, 3].
    """
    raise NotImplementedError  # replace this line with your code
