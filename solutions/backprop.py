"""Backpropagation, solved."""


def graph_backward(x, y, z, w):
    # Forward, keeping the values that the way back needs.
    p = x * y
    q = max(z, w)
    s = p + q

    # Backward, one gate at a time. f = s * x scales by the other input.
    ds = x
    dx = s
    # s = p + q hands the gradient to both.
    dp = ds
    dq = ds
    # q = max(z, w) routes it to the winner.
    dz = dq if z >= w else 0.0
    dw = dq - dz
    # p = x * y is the second use of x, so its share is added to the first.
    dx += y * dp
    dy = x * dp
    return dx, dy, dz, dw


def linear_backward(dS, X, W):
    # As for one multiply gate, each gradient is dS times the other input. The shapes say where the transpose goes.
    dX = dS @ W.T
    dW = X.T @ dS
    # b is added to every row of S: a fork with N branches.
    db = dS.sum(axis=0)
    return dX, dW, db


class Value:
    def __init__(self, data, inputs=()):
        self.data = data
        self.grad = 0.0
        # Pairs of an input and the local derivative with respect to it. Not a dict: a * a has the same input twice.
        self.inputs = inputs

    def __add__(self, other):
        other = as_value(other)
        return Value(self.data + other.data, [(self, 1.0), (other, 1.0)])

    def __mul__(self, other):
        other = as_value(other)
        return Value(self.data * other.data, [(self, other.data), (other, self.data)])

    def __radd__(self, other):
        return self + other

    def __rmul__(self, other):
        return self * other

    def __pow__(self, n):
        slope = n * self.data ** (n - 1)
        return Value(self.data**n, [(self, slope)])

    def relu(self):
        slope = 1.0 if self.data > 0 else 0.0
        return Value(max(0.0, self.data), [(self, slope)])

    def backward(self):
        order = []
        seen = set()

        def visit(value):
            if value in seen:
                return
            seen.add(value)
            for source, _ in value.inputs:
                visit(source)
            order.append(value)  # only now, after all of its inputs

        visit(self)
        self.grad = 1.0
        # In reverse, each value comes after all of its uses, so its gradient is complete when it is passed on.
        for value in reversed(order):
            for source, slope in value.inputs:
                source.grad += slope * value.grad


def as_value(x):
    if isinstance(x, Value):
        return x
    return Value(x)
