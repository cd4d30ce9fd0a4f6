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


def random_search(loss_fn, shape, num_tries, rng):
    """The best of num_tries random guesses at the weights, and its loss.

    Each guess is a new array of the given shape, whose entries are drawn from the standard normal distribution
    (mean 0, standard deviation 1). loss_fn(W) gives the loss of one guess: a finite float, perhaps negative or huge.

    loss_fn: a function.  shape: a tuple of integers.  num_tries: 1 or more.  rng: a NumPy random generator.
    Returns (best_W, best_loss): the guess with the lowest loss, and that loss.

    Try exactly num_tries guesses. At a tie, keep the one that you tried first. Draw from rng alone, not from
    np.random; which numbers you get from it is not graded.

    Example: if the guesses [0.3], [-1.2] and [0.8] have the losses 5, 2 and 4, the result is ([-1.2], 2).
    """
    raise NotImplementedError  # replace this line with your code


def numerical_gradient(f, x, h=1e-5):
    """The gradient of f at x, by central differences. For each entry i of x:

        grad[i] = (f(x with entry i raised by h) - f(x with entry i lowered by h)) / (2h)

    f: a function from an array of x's shape to a number.  h: a float above 0.
    x: floats of any shape, perhaps a transposed array, of which ravel and reshape give a copy.
    Returns floats of x's shape.  Loops are fine.

    Use this very formula with the given h, even a large one, and keep h's default. When you return, x must
    hold the numbers that it came with, up to rounding.

    Example: f(x) = sum(x^3), x = [1, 2] and h = 0.5 give [3.25, 12.25]. The exact gradient is [3, 12].
    """
    raise NotImplementedError  # replace this line with your code


def gd_step(W, dW, lr):
    """The weights after one step of gradient descent.

        new W = W - lr * dW

    W: floats of any shape.  dW: the gradient of the loss at W, of the same shape.  lr: a float above 0.
    Returns a new array of W's shape.  Leave W and dW unchanged.

    Example: W = [1, 2], dW = [10, -10] and lr = 0.1 give [0, 3].
    """
    raise NotImplementedError  # replace this line with your code


def fit_line(x, y, lr, num_steps):
    """The line y = m*x + b after num_steps steps of gradient descent on the mean squared error.

    Start from m = 0 and b = 0. In each step, find both slopes at the current m and b, and then move both:

        errors = m*x + b - y
        dm = 2 * mean(errors * x)        new m = m - lr * dm
        db = 2 * mean(errors)            new b = b - lr * db

    x, y: floats (N,), with N at least 1.  lr: a float above 0.  num_steps: an integer, 0 or more.
    Returns (m, b): two numbers.  Leave x and y unchanged.

    Take exactly num_steps steps, whether or not the line has settled. You may use your earlier work:
    `from regression import mse_gradients`.

    Example: x = [1, 2], y = [2, 4] and lr = 0.1 give (1, 0.6) after one step, and (1.32, 0.78) after two.
    """
    raise NotImplementedError  # replace this line with your code
