"""Backpropagation: the chain rule, applied one gate at a time from the output back to the inputs."""

from __future__ import annotations

import math

from reference._types import ArrayLike, Floats, floats


def add_backward(dout: float, a: float, b: float) -> tuple[float, float]:
    """(da, db) for out = a + b. The add gate hands the gradient to both inputs, whatever they are."""
    return dout, dout


def multiply_backward(dout: float, a: float, b: float) -> tuple[float, float]:
    """(da, db) for out = a * b. The multiply gate scales the gradient by the other input."""
    return dout * b, dout * a


def max_backward(dout: float, a: float, b: float) -> tuple[float, float]:
    """(da, db) for out = max(a, b). The max gate routes the gradient to the winner, which is a at a tie."""
    return (dout, 0.0) if a >= b else (0.0, dout)


def graph_backward(x: float, y: float, z: float, w: float) -> tuple[float, float, float, float]:
    """The partial derivatives (dx, dy, dz, dw) of f = (x * y + max(z, w)) * x."""
    x, y, z, w = float(x), float(y), float(z), float(w)
    product, larger = x * y, max(z, w)
    total = product + larger

    dtotal, dx_outer = multiply_backward(1.0, total, x)
    dproduct, dlarger = add_backward(dtotal, product, larger)
    dx_inner, dy = multiply_backward(dproduct, x, y)
    dz, dw = max_backward(dlarger, z, w)
    return dx_outer + dx_inner, dy, dz, dw  # x is used twice, and gradients add up at a fork


def linear_backward(dS: ArrayLike, X: ArrayLike, W: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """(dX, dW, db) for S = X @ W + b. dS (N, C), X (N, D), W (D, C) -> (N, D), (D, C), (C,)."""
    dS = floats(dS)
    return dS @ floats(W).T, floats(X).T @ dS, dS.sum(axis=0)


class Value:
    """A number that remembers how it was computed, and so can be differentiated automatically.

    >>> x = Value(3)
    >>> f = x * x + 2 * x
    >>> f.backward()
    >>> f.data, x.grad
    (15.0, 8.0)
    """

    __slots__ = ("_inputs", "data", "grad")

    def __init__(self, data: float) -> None:
        self.data = float(data)
        self.grad = 0.0
        self._inputs: tuple[tuple[Value, float], ...] = ()  # each with its local derivative, d self / d input

    def __add__(self, other: Value | float) -> Value:
        other = _value(other)
        return _gate(self.data + other.data, (self, 1.0), (other, 1.0))

    def __sub__(self, other: Value | float) -> Value:
        other = _value(other)
        return _gate(self.data - other.data, (self, 1.0), (other, -1.0))

    def __mul__(self, other: Value | float) -> Value:
        other = _value(other)
        return _gate(self.data * other.data, (self, other.data), (other, self.data))

    def __truediv__(self, other: Value | float) -> Value:
        other = _value(other)
        out = self.data / other.data
        return _gate(out, (self, 1 / other.data), (other, -out / other.data))

    def __pow__(self, n: float) -> Value:
        slope = n * math.pow(self.data, n - 1) if n != 0 else 0.0
        return _gate(math.pow(self.data, n), (self, float(slope)))

    def __rpow__(self, base: float) -> Value:
        out = math.pow(base, self.data)
        return _gate(out, (self, out * math.log(base)))

    def __neg__(self) -> Value:
        return _gate(-self.data, (self, -1.0))

    def __radd__(self, other: float) -> Value:
        return Value(other) + self

    def __rsub__(self, other: float) -> Value:
        return Value(other) - self

    def __rmul__(self, other: float) -> Value:
        return Value(other) * self

    def __rtruediv__(self, other: float) -> Value:
        return Value(other) / self

    def relu(self) -> Value:
        """max(0, self), with slope 0 at 0 as for the hinge."""
        return _gate(max(self.data, 0.0), (self, float(self.data > 0)))

    def exp(self) -> Value:
        """e to the power of self, which is its own derivative."""
        out = math.exp(self.data)
        return _gate(out, (self, out))

    def log(self) -> Value:
        """The natural logarithm."""
        return _gate(math.log(self.data), (self, 1 / self.data))

    def backward(self) -> None:
        """Set the grad of every value behind this one to d self / d value, replacing what was there."""
        # Count how often each value is used. Loops, because a long graph would overflow Python's stack.
        uses, graph = {self: 0}, [self]
        for out in graph:
            out.grad = 0.0
            for value, _ in out._inputs:
                if value not in uses:
                    graph.append(value)
                uses[value] = uses.get(value, 0) + 1

        # A value passes its gradient on only when all of its uses have added their share to it.
        self.grad, ready = 1.0, [self]
        for out in ready:
            for value, local in out._inputs:
                value.grad += local * out.grad  # the chain rule
                uses[value] -= 1
                if uses[value] == 0:
                    ready.append(value)

    def __repr__(self) -> str:
        return f"Value(data={self.data}, grad={self.grad})"


def _value(x: Value | float) -> Value:
    return x if isinstance(x, Value) else Value(x)


def _gate(data: float, *inputs: tuple[Value, float]) -> Value:
    """The output of an operation, from its result and each (input, local derivative)."""
    out = Value(data)
    out._inputs = inputs
    return out
