"""Regression.

kNN memorises. Learning, in the rest of this course, has four steps:

    1. choose a *model*, a formula with parameters;
    2. choose a *loss*, one number for how badly given parameters fit the training data;
    3. find the parameters that minimise the loss;
    4. predict with them.

We would like a low loss on all future data, but can measure it only on the samples that we have. So a loss is
the mean of what each sample costs, which is called the *empirical error*.

The smallest example is *regression*, predicting a number, with a straight line: y = m x + b, for a slope m and
an intercept b. A point's *error* is its prediction minus its target, e = m x + b - y. It costs e^2, so that
misses above and below cannot cancel, and large ones count most. The mean of that is the *mean squared error*.

Step 3 needs to know which way is downhill. A function's *derivative* is its slope: how much it rises for each
unit of a tiny step in its input. With several inputs, a *partial derivative* moves one and holds the others
still, and all of them together are the *gradient*. We write dm for the loss's partial derivative by m. If it
is positive, a slightly smaller m fits better. Four rules are enough here:

    - a * t + c, with a and c held still, changes with t at the rate a;
    - t^2 changes with t at the rate 2t;
    - rates multiply along a chain: if m moves e, and e moves e^2, multiply the two (the *chain rule*);
    - the derivative of a mean is the mean of the derivatives.

You can always test a derivative: (f(t + h) - f(t - h)) / (2h), with h = 0.0001, should come out nearly the same.

NumPy for this chapter: `m * x + b` acts on every entry of x, `u * v` multiplies two vectors entry by entry,
and `np.mean(v)` averages one.
"""

import numpy as np


def mse_loss(m, b, x, y):
    """The mean squared error of the line m x + b on the points (x[i], y[i]).

        e[i] = m * x[i] + b - y[i]
        loss = (sum over i of e[i]^2) / N

    m, b: floats.  x, y: floats (N,).  N is at least 1.
    Returns loss: a number.  Loops are fine.  Leave x and y unchanged.

    There is no factor 1/2, and no root. x and y may be as large as timestamps, and the errors still small.

    Example: m = 2, b = 1, x = [1, 2] and y = [4, 2] have e = [-1, 3], and give (1 + 9) / 2 = 5.
    """
    raise NotImplementedError  # replace this line with your code


def mse_gradients(m, b, x, y):
    """The partial derivatives of mse_loss by m and by b. Try to derive them from the four rules first.

        e[i] = m * x[i] + b - y[i]
        dm   = (sum over i of 2 * e[i] * x[i]) / N
        db   = (sum over i of 2 * e[i]) / N

    m, b: floats.  x, y: floats (N,).  N is at least 1.
    Returns (dm, db): two numbers, in that order.  Loops are fine.  Leave x and y unchanged.

    Example: m = 2, b = 1, x = [1, 2] and y = [4, 2] have e = [-1, 3], and give dm = 5 and db = 2.
    """
    raise NotImplementedError  # replace this line with your code
