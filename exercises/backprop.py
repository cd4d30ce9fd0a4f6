"""Backpropagation.

Deriving a whole gradient on paper stops being practical as models grow. Instead, break the formula into a
*computation graph* of small operations, called gates. The forward pass calculates each gate's output. The
backward pass then finds the derivative of the final result f with respect to every value v, written dv.

It starts from df = 1 and goes through the gates in reverse. Each gate needs only the chain rule:

    gradient of an input = local derivative of the gate * gradient of its output

    out = a + b        da = dout          db = dout          add hands the gradient to both
    out = a * b        da = b * dout      db = a * dout      multiply scales it by the other input
    out = max(a, b)    dout for the larger, 0 for the other  max routes it to the winner

A value that is used in several places is a *fork*. It affects f along each path, so its gradients add up. That
also sets the order: a value may pass its gradient on only when all of its uses have added their share. List the
values so that each comes after its inputs (a *topological order*), and go through that list backwards.

The same rules hold for arrays, entry by entry, and a gradient always has the shape of the array it belongs to.

None of this needs insight, so a program can do it. If every operation records its inputs as it runs, the graph
builds itself. That is *automatic differentiation*, the heart of every deep-learning library.

Python for this chapter: `a + b` calls `a.__add__(b)`. In `2 + a`, the number does not know how to add a Value, so
Python calls `a.__radd__(2)`. `isinstance(other, Value)` tells a Value from a plain number.
"""

import numpy as np


def graph_backward(x, y, z, w):
    """The four partial derivatives of f = (x*y + max(z, w)) * x, whose graph is:

        p = x * y        q = max(z, w)        s = p + q        f = s * x

    x, y, z, w: floats.
    Returns (dx, dy, dz, dw): four numbers, the derivatives of f with respect to each.

    If z equals w, then z counts as the winner and gets the whole gradient.

    Example: x = 3, y = 2, z = 5 and w = 4 give f = 33, and the result (17, 9, 3, 0).
    """
    raise NotImplementedError  # replace this line with your code


def linear_backward(dS, X, W):
    """The gradients of a loss with respect to X, W and b, given its gradient dS with respect to S = X @ W + b.

        S[i, c]  = sum over d of X[i, d] * W[d, c]  +  b[c]

        dX[i, d] = sum over c of dS[i, c] * W[d, c]
        dW[d, c] = sum over i of dS[i, c] * X[i, d]
        db[c]    = sum over i of dS[i, c]

    dS: floats (N, C).  X: floats (N, D).  W: floats (D, C).
    Returns (dX, dW, db): floats (N, D), (D, C) and (C,).  Loops are fine.  Leave the arguments unchanged.

    Nothing is divided by N: if the loss takes a mean, that factor is already in dS.

    Example: dS = [[1], [2]], X = [[1, 0], [3, 4]] and W = [[5], [6]] give dX = [[5, 6], [10, 12]],
    dW = [[7], [8]] and db = [3].
    """
    raise NotImplementedError  # replace this line with your code


class Value:
    """A number that remembers how it was calculated, and so can be differentiated automatically.

    Value(3.0) makes an input. Every Value has two numbers: `data`, and `grad`, which starts at 0. An operation
    returns a new Value and leaves its operands as they are. Add any attributes, optional arguments and helpers
    that you need.

    A Value may be used any number of times, even twice in one operation, as in a * a. Graphs are small, and
    backward() is called just once on each. Each group of methods earns points, so begin with + and *.

    Example:
        a = Value(3.0)
        b = Value(-2.0)
        c = a * b
        out = c + a ** 2       # out.data is 3
        out.backward()         # a.grad is 4, b.grad is 3, c.grad is 1, out.grad is 1
    """

    def __init__(self, data):
        self.data = data
        self.grad = 0.0

    def __add__(self, other):
        """self + other, where other is a Value or a plain number (an int or a float)."""
        raise NotImplementedError  # replace this line with your code

    def __mul__(self, other):
        """self * other, where other is a Value or a plain number."""
        raise NotImplementedError  # replace this line with your code

    def __radd__(self, other):
        """other + self, where other is a plain number."""
        raise NotImplementedError  # replace this line with your code

    def __rmul__(self, other):
        """other * self, where other is a plain number."""
        raise NotImplementedError  # replace this line with your code

    def __pow__(self, n):
        """self ** n, where n is a plain number, perhaps negative or a fraction. The slope of a^n is n * a^(n - 1).

        Inputs where the power or its slope is undefined, such as 0 ** -1, are not graded.
        """
        raise NotImplementedError  # replace this line with your code

    def relu(self):
        """max(0, self). Its slope is 1 above 0, and 0 elsewhere, also at exactly 0."""
        raise NotImplementedError  # replace this line with your code

    def backward(self):
        """Fill in the grad of self, which is 1, and of every Value that it was calculated from, directly or not.

        Each gets the derivative of self with respect to that Value. Nothing is returned.
        """
        raise NotImplementedError  # replace this line with your code
