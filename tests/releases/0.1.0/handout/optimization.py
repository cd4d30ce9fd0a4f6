"""Optimisation.

A loss says how bad some weights are. Optimisation is the search for weights that make it low.

The simplest search is to guess: try many random weights and keep the best. But no guess learns from the ones
before it, and a CIFAR-10 classifier has 30,730 numbers to get right at once. Random search reaches about 15%
accuracy there, where chance is 10%.

It is better to follow the slope. The *gradient* of a loss holds its slope along each weight, so it points to
where the loss rises fastest. There are two ways to get it:

- The *numerical* gradient nudges one weight at a time by a small h, and sees how the loss changes. It is easy
  to write, but approximate, and slow: two evaluations of the loss for every weight.
- The *analytic* gradient is a formula from calculus. It is exact and fast, but easy to get wrong. So train
  with the analytic gradient, and check it against the numerical one.

Such formulas come from the *chain rule*: if L depends on e, and e on m, then dL/dm = dL/de * de/dm. For the
squared error L = e^2 with e = m*x + b - y, that gives dL/dm = 2e * x and dL/db = 2e * 1.

*Gradient descent* takes a small step against the gradient, again and again. The *learning rate* sets the size
of a step: too small and progress is slow, too large and the loss jumps about or explodes.

NumPy for this chapter: `rng = np.random.default_rng(seed)` makes a source of random numbers that gives the same
draws for the same seed, such as `rng.standard_normal(shape)`. `np.ndindex(x.shape)` runs through the index of
every entry of x. `x.copy()` is a new array, while `y = x` is just another name for the same one.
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
